// Who is playing in this browser, and calls made in their name.

import { language } from "../language.js";
import { recall, remember } from "../storage.js";
import { request } from "./request.js";

let listener = () => {};

/** `{id, name, token}`, or null before signing up and after the token has died. */
export const currentPlayer = () => (recall("player")?.token ? recall("player") : null);

/** The name of a player whose token has died. */
export const formerName = () => (currentPlayer() ? undefined : recall("player")?.name);

export function watchPlayer(onChange) {
  listener = onChange;
  // Another tab has changed the player, or (no key) cleared the site's data.
  addEventListener("storage", ({ key }) => (key === "gofish.player" || key === null) && onChange());
}

export async function signUp(name, signUpKey, signal) {
  const token = signUpKey && sendable(signUpKey);
  remember("player", await request("POST", "/v1/players", { body: { name }, token, signal }));
}

/** The player whose token this is, with the token. */
export async function readPlayer(token, signal) {
  return { ...(await request("GET", "/v1/players/me", { token: sendable(token), signal })), token };
}

// No token or key has other characters, and a header could not carry them.
const sendable = (secret) => secret.trim().replace(/[^ -~]/g, "?");

export const signIn = (player) => remember("player", player);

export async function deletePlayer(signal) {
  await call("DELETE", "/v1/players/me", { signal });
  remember("player", null);
  announcePlayer();
}

export const announcePlayer = () => listener();

export async function rename(name, signal) {
  const renamed = await call("PATCH", "/v1/players/me", { body: { name }, signal });
  remember("player", { ...currentPlayer(), ...renamed });
}

/** The player may have been renamed on another device, or by a backend. If this fails, the old name stays. */
export async function refreshName(signal) {
  const { token, name } = currentPlayer();
  const now = await readPlayer(token, signal).catch(() => null);
  if (!now || now.name === name || currentPlayer()?.token !== token) return;
  remember("player", now);
  announcePlayer();
}

export async function call(method, path, { query, ...options } = {}) {
  const player = currentPlayer();
  try {
    return await request(method, path, { ...options, query: { ...query, lang: language }, token: player?.token });
  } catch (error) {
    // Another tab may have signed up again in the meantime.
    if (error.status === 401 && currentPlayer()?.token === player?.token) {
      remember("player", { name: player?.name });
      announcePlayer();
    }
    throw error;
  }
}
