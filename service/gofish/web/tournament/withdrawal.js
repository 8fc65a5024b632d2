// Finds out why the player is withdrawn. A Tournament does not say, but a forfeit shows in their last game.

import { readGame } from "../api/games.js";
import { readRound } from "../api/tournaments.js";
import { recall, remember } from "../storage.js";
import { tableOf } from "./facts.js";

/** Their last game may be a forfeit from before they came back, so leaving by choice is noted when it happens. */
export const noteOwnWithdrawal = (tournamentId) => remember("withdrewFrom", tournamentId);

/** Resolves to "timed_out" or "left" for a forfeit, "own" if they withdrew in this browser, or else "other". */
export async function whyWithdrawn(tournament, signal) {
  if (recall("withdrewFrom") === tournament.id) return "own";
  const table = await lastTable(tournament, signal);
  for (const id of table?.game_ids.toReversed() ?? []) {
    const { you, result, events } = await readGame(id, { after: 0 }, { signal });
    // At a larger table, the others play on without them.
    if (!you) continue;
    if (!result?.forfeited.includes(you.seat)) break;
    const departure = events.findLast(({ type, seat }) => type === "left" && seat === you.seat);
    return ["timed_out", "left"].includes(departure?.reason) ? departure.reason : "other";
  }
  return "other";
}

/** A round robin goes on giving them tables, at which they play no game and win no points. */
async function lastTable({ id, round, tables, you, format }, signal) {
  for (let number = round; number > 0; number--) {
    const table = tableOf(you.entrant, number === round ? tables : (await readRound(id, number, signal)).tables);
    if (table && (format === "swiss" || table.game_ids.length)) return table;
  }
  return null;
}
