// The routes of games.

import { recall, remember } from "../storage.js";
import { call } from "./player.js";

export const readGame = (id, query, options) => call("GET", `/v1/games/${id}`, { ...options, query, keepTrying: true });

export const readHint = (id, signal) => call("GET", `/v1/games/${id}/hint`, { signal });

export const listGames = (query, options) =>
  call("GET", "/v1/games", { ...options, query, keepTrying: true, outlastSuspension: true });

export const createGame = (options, signal) =>
  call("POST", "/v1/games", { body: { ...options, ...joining() }, key: newKey(), signal });

export const joinMatch = (options) => call("POST", "/v1/match", { body: { ...options, ...joining() }, key: newKey() });

/** Any action in a game. Every retry carries the same key, so it takes effect once however often it is sent. */
export const act = (id, action, body, { after, ...options } = {}) =>
  call("POST", `/v1/games/${id}/${action}`, { ...options, body, query: { after }, key: newKey() });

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
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
