// The routes of games.

import { isQueued } from "../game/standing.js";
import { recall, remember } from "../storage.js";
import { call } from "./player.js";

let leavingQueue = Promise.resolve();

export const readGame = (id, query, options) => call("GET", `/v1/games/${id}`, { ...options, query, keepTrying: true });

export const readHint = (id, signal) => call("GET", `/v1/games/${id}/hint`, { signal });

export async function listGames(query, signal) {
  // Otherwise the lobby would list a quick match that the player is just leaving.
  await leavingQueue;
  return call("GET", "/v1/games", { query, signal, keepTrying: true, outlastSuspension: true });
}

export const createGame = (options, signal) =>
  call("POST", "/v1/games", { body: { ...options, ...joining() }, key: newKey(), signal });

export const findMatch = (signal) => call("POST", "/v1/match", { body: joining(), key: newKey(), signal });

/** Gives up the player's seat if this game is a quick match that still waits. If that fails, the lobby lists the game. */
export function leaveQueue(id) {
  // With `if_version`, a game that has begun meanwhile is not forfeited.
  const leave = (game) => isQueued(game) && act(id, "leave", { if_version: game.version });
  leavingQueue = call("GET", `/v1/games/${id}`)
    .then(leave)
    .catch(() => {});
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
