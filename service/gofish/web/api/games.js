// The routes under /v1/games.

import { recall, remember } from "../storage.js";
import { call } from "./player.js";

export const readGame = (id, query, signal) => call("GET", `/v1/games/${id}`, { query, signal });

export const readHint = (id, signal) => call("GET", `/v1/games/${id}/hint`, { signal });

export const listGames = (query, signal) => call("GET", "/v1/games", { query, signal });

export const createGame = (options, signal) =>
  call("POST", "/v1/games", { body: { ...options, give_policy: recall("givePolicy") }, key: newKey(), signal });

export async function createTicket(id, signal) {
  return (await call("POST", `/v1/games/${id}/ticket`, { signal })).ticket;
}

/** Any action in a game. Every retry carries the same key, so it takes effect once however often it is sent. */
export const act = (id, action, body, { after, signal } = {}) =>
  call("POST", `/v1/games/${id}/${action}`, { body, query: { after }, key: newKey(), signal });

/** The body that takes a new seat with the policy last chosen here. */
export const joining = () => ({ give_policy: recall("givePolicy") });

export async function setGivePolicy(id, policy, { after, signal }) {
  const game = await call("PATCH", `/v1/games/${id}/seats/me`, {
    body: { give_policy: policy },
    query: { after },
    signal,
  });
  remember("givePolicy", policy);
  return game;
}

// `crypto.randomUUID` is missing over plain HTTP, which is how a home network serves this page.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
