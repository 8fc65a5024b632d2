// Calls each route that a guest may, with a token and then without.
import { client } from "./gofish/client.gen.js";
import * as api from "./gofish/index.js";

const game = { path: { id: process.env.GAME! } };
const id = process.env.TOURNAMENT!;
for (const auth of [process.env.TOKEN, undefined]) {
  client.setConfig({ baseUrl: process.argv[2], auth, throwOnError: true });
  await api.listGames({ query: { scope: "open" } });
  await api.readGame(game);
  await api.readRecord(game);
  await api.readReplay(game);
  await (await api.streamGame({ ...game, sseMaxRetryAttempts: 1 })).stream.next();
  await api.readLadder({ path: { name: "match" } });
  await api.readTournament({ path: { id } });
  await api.readTournamentRound({ path: { id, n: 1 } });
  console.log((await api.readTournamentCsv({ path: { id } })).data);
}
