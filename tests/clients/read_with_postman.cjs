// Sends each imported request that a guest may, with a token and then without: node read_with_postman.cjs URL
const { promisify } = require("node:util");
const { convertV2 } = require("openapi-to-postmanv2");
const newman = require("newman");

const requestsIn = (folder) => folder.item.flatMap((item) => (item.item ? requestsIn(item) : [item]));

async function main(url) {
  const { TOKEN, GAME, TOURNAMENT } = process.env;
  const data = await (await fetch(`${url}/openapi.json`)).text();
  const collection = (await promisify(convertV2)({ type: "string", data }, {})).output[0].data;
  const operations = Object.values(JSON.parse(data).paths).flatMap(({ get }) => get ?? []);
  const open = operations.filter(({ security }) => security?.some((schemes) => !Object.keys(schemes).length));
  const isOpen = ({ name, request }) => request.url.path[0] === "v1" && open.some(({ summary }) => summary === name);
  const item = requestsIn(collection).filter(isOpen);
  for (const { request } of item) {
    const ids = { id: request.url.path[1] === "games" ? GAME : TOURNAMENT, name: "match", n: "1" };
    for (const variable of request.url.variable ?? []) variable.value = ids[variable.key];
    for (const parameter of request.url.query) {
      if (parameter.key === "scope") parameter.value = "open";
      if (parameter.key === "ticket") parameter.disabled = true; // An empty ticket is a wrong one, and not a guest's.
    }
  }
  for (const value of [TOKEN, ""]) {
    const envVar = [{ key: "bearerToken", value }];
    const { run } = await promisify(newman.run)({ collection: { ...collection, item }, envVar });
    for (const { response } of run.executions) console.log(String(response.stream).slice(0, 200));
  }
}

main(process.argv[2]);
