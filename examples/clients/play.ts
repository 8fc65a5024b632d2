// A whole game with the generated TypeScript types: node play.js [URL]
import createClient from "openapi-fetch";
import type { components, paths } from "./gofish.js";

type Schemas = components["schemas"];

function ok<T>({ data, error }: { data?: T; error?: Schemas["Problem"] }): T {
  if (!data) throw new Error(error?.detail);
  return data;
}

const baseUrl = process.argv[2] ?? "http://localhost:8000";
const { token } = ok(await createClient<paths>({ baseUrl }).POST("/v1/players", { body: { name: "Ada" } }));
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

let game: Schemas["Game"] = ok(await api.POST("/v1/games", { body: { bots: ["medium", "medium"] } }));
while (true) {
  for (const event of game.events) console.log(event.text);
  const can = game.you?.can.ask;
  if (!can) break;
  const params = { path: { id: game.id }, header: { "Idempotency-Key": crypto.randomUUID() } };
  const body = { rank: can.ranks[game.version % can.ranks.length], target: can.targets[0] };
  game = ok(await api.POST("/v1/games/{id}/ask", { params, body }));
}
console.log(`Game ${game.id} is ${game.status}.`);
