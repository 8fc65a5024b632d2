// Follows what becomes of a finished game's rematch. The old game says only that one was opened.

import { pause } from "../pause.js";
import { readGame } from "./games.js";
import { currentPlayer } from "./player.js";
import { Problem } from "./request.js";
import { pauseBetweenReads, untilTabChanges } from "./tab.js";

const WAIT_SECONDS = 25;
const SHORTEST_ROUND_MS = 500;

/** Tells `onStanding` how the rematch stands for this player: "none", "open", "seated", "barred" or "missed". */
export async function followRematch(feed, onStanding, signal) {
  for (;;) {
    const id = feed.game.rematch_id;
    const rematch = id && (await readOrRefusal(id, {}, signal));
    const standing = standingOf(rematch);
    onStanding(standing);
    const isWaiting = rematch?.status === "waiting";
    if (standing !== "none" && !isWaiting) return;
    await Promise.all([nextChange(isWaiting ? rematch : feed.game, signal), pause(SHORTEST_ROUND_MS, signal)]);
    await feed.refresh();
  }
}

function standingOf(rematch) {
  if (rematch instanceof Problem) return rematch.code === "not_seated" ? "missed" : "none";
  if (!rematch || rematch.status === "cancelled") return "none";
  if (rematch.you) return "seated";
  if (rematch.status !== "waiting") return "missed";
  return rematch.invited?.includes(currentPlayer()?.id) === false ? "barred" : "open";
}

function nextChange({ id, version }, signal) {
  if (document.hidden) return pauseBetweenReads(signal);
  return untilTabChanges(signal, (stop) => readOrRefusal(id, { after: version, wait: WAIT_SECONDS }, stop));
}

/** A rematch may have expired, or have begun in private. */
const readOrRefusal = (id, query, signal) =>
  readGame(id, query, { signal }).catch((error) => {
    if (!["game_not_found", "not_seated"].includes(error.code)) throw error;
    return error;
  });
