// Waiting for a quick match. A seat there is kept only while its page is open: otherwise the player would be dealt
// into a rated game that they never see, and lose it.

import { isQueued } from "../game/standing.js";
import { noteForTab, takeTabNote } from "../storage.js";
import { act, joinMatch, readGame } from "./games.js";
import { call } from "./player.js";

let leaving = Promise.resolve();
/** The latest Game that `findMatch` found. */
let found = null;

/** Resolves once every seat that is being given up has gone. */
export const untilQueueIsLeft = () => leaving;

/** Seats the player at a quick match, and resolves to its Game. If `signal` aborts first, the seat is given up. */
export async function findMatch(options, signal) {
  // Otherwise the server would answer with the very table that the player is leaving.
  await leaving;
  signal.throwIfAborted();
  const finding = joinMatch(options);
  // Aborting the call would not take the seat back, so the answer is awaited to learn which seat to give up.
  const giveUp = () => afterLeaving(async () => leaveIfQueued(await finding));
  signal.addEventListener("abort", giveUp);
  found = await finding.finally(() => signal.removeEventListener("abort", giveUp));
  signal.throwIfAborted();
  return found;
}

/** Gives up the seat if this game is a quick match that still waits. If that fails, the lobby lists the game. */
export const leaveQueue = (id) => afterLeaving(async () => leaveIfQueued(await call("GET", `/v1/games/${id}`)));

/** Gives up the player's seat if the page closes while the game of this Feed is a quick match that still waits. */
export function leaveQueueOnClose(id, feed, signal) {
  function onHide() {
    const game = feed.game ?? found;
    if (game?.id !== id || !isQueued(game)) return;
    // A closing page cannot tell whether it is being reloaded, so the next page in this tab is told to queue again.
    noteForTab("leftQueue", id);
    leaveIfQueued(game, { keepalive: true }).catch(() => {});
    // The browser may also bring this very page back, from its back-forward cache.
    addEventListener("pageshow", () => location.reload(), { signal });
  }

  addEventListener("pagehide", onHide, { signal });
}

/** If a reload has cost the player their seat in this game, finds them one like it and resolves to its Game. */
export async function queueAgain(id, signal) {
  if (takeTabNote("leftQueue") !== id) return null;
  // The old page's call may still be on its way.
  await leaveQueue(id);
  const { you, status, max_seats, rules, turn_seconds } = await readGame(id, {}, { signal });
  // The game began before the seat could be given up.
  if (you && status !== "cancelled") return null;
  return findMatch({ max_seats, rules, turn_seconds }, signal);
}

function afterLeaving(work) {
  leaving = leaving.then(work).catch(() => {});
  return leaving;
}

async function leaveIfQueued(game, options) {
  // With `if_version`, a game that has begun meanwhile is not forfeited.
  if (isQueued(game)) await act(game.id, "leave", { if_version: game.version }, options);
}
