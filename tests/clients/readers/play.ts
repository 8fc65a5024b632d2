// Calls each route that a guest may, with a token and then without.
import createClient from "openapi-fetch";
import type { paths } from "./gofish.js";

const game = { params: { path: { id: process.env.GAME! } } };
const id = process.env.TOURNAMENT!;
for (const headers of [{ Authorization: `Bearer ${process.env.TOKEN}` }, {}]) {
  const api = createClient<paths>({ baseUrl: process.argv[2], headers });
  await api.GET("/v1/games", { params: { query: { scope: "open" } } });
  await api.GET("/v1/games/{id}", game);
  await api.GET("/v1/games/{id}/record", game);
  await api.GET("/v1/games/{id}/replay", game);
  await api.GET("/v1/games/{id}/stream", { ...game, parseAs: "text" });
  await api.GET("/v1/ladders/{name}", { params: { path: { name: "match" } } });
  await api.GET("/v1/tournaments/{id}", { params: { path: { id } } });
  await api.GET("/v1/tournaments/{id}/rounds/{n}", { params: { path: { id, n: 1 } } });
  console.log((await api.GET("/v1/tournaments/{id}/standings.csv", { params: { path: { id } }, parseAs: "text" })).data);
}
