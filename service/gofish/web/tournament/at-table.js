// A tournament as seen from one of its games.

import { readTournament } from "../api/tournaments.js";
import { t } from "../language.js";
import { isUncounted, tableNumber } from "./facts.js";

/**
 * Resolves to `{name, place, isUncounted}`. The `place` lists the round, table and game, or is null for an earlier
 * round's game. A game `isUncounted` if the tournament was ended while it was being played.
 */
export async function readSetting({ id, tournament_id }, signal) {
  const tournament = await readTournament(tournament_id, signal);
  const { name, round, tables, games } = tournament;
  const table = tables.find(({ game_ids }) => game_ids.includes(id));
  if (!table) return { name, place: null, isUncounted: false };
  const parts = [
    t("tables.round", { round }),
    t("tables.table", { table: tableNumber(table, tables) }),
    games > 1 && t("tables.gameOf", { number: table.game_ids.indexOf(id) + 1, games }),
  ];
  return { name, place: parts.filter(Boolean), isUncounted: isUncounted(id, table, tournament) };
}
