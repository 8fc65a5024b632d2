// Who is playing in this browser, and calls made in their name.

import { isEmbedded } from "../embedded.js";
import { language } from "../language.js";
import { recall, remember } from "../storage.js";
import { request } from "./request.js";

let listener = () => {};
let refusedAddress = null;

/** `{id, name, token}`, or null before signing up and after the token has died. */
export const currentPlayer = () => (recall("player")?.token ? recall("player") : null);

/** The name of a player whose token has died. */
export const formerName = () => (currentPlayer() ? undefined : recall("player")?.name);

/** Whether the server has refused a guest what the address names: it is private, or does not exist. */
export const isGuestRefused = () => refusedAddress === location.hash;

export function watchPlayer(onChange) {
  listener = onChange;
  if (isEmbedded) return;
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

/** Lets somebody whose token has died go on as a guest. */
export function forgetFormerPlayer() {
  remember("player", null);
  announcePlayer();
}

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

/** If a guest is refused, the screen gives way to the one that asks for a name, unless the call `isOptional`. */
export async function call(method, path, { query, isOptional, ...options } = {}) {
  const player = currentPlayer();
  try {
    return await request(method, path, { ...options, query: { ...query, lang: language }, token: player?.token });
  } catch (error) {
    // Another tab may have signed up again in the meantime.
    if (error.status === 401 && (player || !isOptional) && currentPlayer()?.token === player?.token) {
      if (player) remember("player", { name: player.name });
      else refusedAddress = location.hash;
      announcePlayer();
    }
    throw error;
  }
}
