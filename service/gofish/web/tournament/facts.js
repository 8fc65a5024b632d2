// What a Tournament implies but does not say, and the words that several views use for it.

import { isOver } from "../api/tournaments.js";
import { language, t } from "../language.js";
import { numberingNamesakes } from "../parts/namesakes.js";

const MOST_ENTRANTS = { swiss: 128, round_robin: 32 };
/** The longest pause that the server allows, which in practice leaves each round for the organizer to start. */
export const ORGANIZERS_PAUSE_SECONDS = 86_400;

/** Why a newcomer cannot join: "over", "late", "full" or "closed". Null if they can. */
export function entryBar(tournament) {
  const { format, round, rounds, standings, is_entry_open } = tournament;
  if (isOver(tournament)) return "over";
  if (format === "round_robin" ? round > 0 : round === rounds) return "late";
  if (standings.length >= MOST_ENTRANTS[format]) return "full";
  return is_entry_open ? null : "closed";
}

export function canStart({ standings }) {
  const active = standings.filter(({ status }) => status === "active");
  return active.length > 1 && active.some(({ player_id }) => player_id);
}

export const isBye = ({ entrants }) => entrants.length === 1;

/** Tables are numbered from 1, and a bye has no number. */
export const tableNumber = (table, tables) => tables.filter((each) => !isBye(each)).indexOf(table) + 1;

/** Whether this is the table's latest game, and its result is not in the standings. */
export const isUndecided = (gameId, { game_ids, is_done }) => !is_done && gameId === game_ids.at(-1);

/** Whether the tournament was ended while the table was playing this game. */
export const isUncounted = (gameId, table, tournament) => isOver(tournament) && isUndecided(gameId, table);

export const tableOf = (entrant, tables) => tables.find(({ entrants }) => entrants.includes(entrant));

/** Names by entrant number. Of two namesakes the later to join gets a number, whatever their places. */
export function entrantNames({ standings }) {
  const nameOf = numberingNamesakes([]);
  const named = ({ entrant, name, is_deleted }) => [entrant, nameOf({ player_id: entrant, name, is_deleted })];
  return new Map(standings.toSorted((a, b) => a.entrant - b.entrant).map(named));
}

export const pointsText = (points) => new Intl.NumberFormat(language).format(points);

/** How far the tournament has got, in a few words. */
export function stageOf(tournament) {
  const isPaused = Boolean(tournament.next_round_at);
  return t(`tournament.stage.${isPaused ? "paused" : tournament.status}`, tournament);
}
