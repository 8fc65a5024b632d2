// The panel at the top of a tournament: where the viewer stands, what they are waiting for, and what they can do.

import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { GUARDED } from "../dom/presses.js";
import { isEmbedded, siteLink } from "../embedded.js";
import { listed, t } from "../language.js";
import { gameAddress, tournamentAddress } from "../routes.js";
import { dial } from "../table/clock.js";
import { entryBar, isBye, ORGANIZERS_PAUSE_SECONDS, pointsText, tableNumber, tableOf } from "./facts.js";

export function statusPanel(scene) {
  const { tournament } = scene;
  const [headline, ...details] = statusSentences(scene);
  const { next_round_at, pause_seconds, you } = tournament;
  const actions = ownActions(scene).filter(Boolean);
  return h(
    "section.panel.status",
    { "aria-label": t("tournament.status"), "data-urgent": needsViewer(tournament), "data-own": Boolean(you?.status) },
    next_round_at && pause_seconds < ORGANIZERS_PAUSE_SECONDS && dial(next_round_at, pause_seconds, false),
    h("div.words", {}, h("h2", {}, headline), details.length > 0 && h("p", {}, details.join(" "))),
    actions.length > 0 && h("div.row", {}, actions),
  );
}

const needsViewer = (tournament) =>
  !isOver(tournament) && (Boolean(tournament.you?.game_id) || tournament.you?.status === "withdrawn");

/** A headline, and then the sentences that explain it. */
export function statusSentences(scene) {
  const { tournament, withdrawal } = scene;
  const { status, you } = tournament;
  const sentences = () => {
    if (status === "cancelled") return [t("tournament.cancelled")];
    if (status === "finished") return outcome(scene);
    if (you?.status === "removed") return [t("tournament.removed"), t("tournament.removed.about")];
    if (you?.status === "withdrawn") {
      return [t("tournament.withdrawn"), withdrawal && t(`withdrawal.${withdrawal}`), progress(tournament)];
    }
    if (you?.status === "active") return forEntrant(scene);
    const bar = entryBar(tournament);
    return [progress(tournament), bar ? t(`entry.${bar}`) : status === "playing" && t("entry.latecomers")];
  };
  return sentences().filter(Boolean);
}

function ownPlace({ standings, you }) {
  const own = standings.find(({ entrant }) => entrant === you?.entrant);
  if (!own) return null;
  const { rank, points } = own;
  return t("tournament.yourPlace", { rank, size: standings.length, count: points, points: pointsText(points) });
}

function outcome({ tournament, names }) {
  const { standings, you } = tournament;
  const winners = standings.filter(({ rank, status, points }) => rank === 1 && status !== "removed" && points > 0);
  const values = { names: listed(winners.map(({ entrant }) => names.get(entrant))) };
  const isWinner = winners.some(({ entrant }) => entrant === you?.entrant);
  const headline = () => {
    if (winners.length > 1) return t("result.others", values);
    if (isWinner) return t("tournament.youWin");
    return winners.length ? t("tournament.winner", values) : t("result.nobody");
  };
  return [headline(), ownPlace(tournament)];
}

/** What everybody is waiting for. */
function progress({ status, round, next_round_at, pause_seconds, tables, you }) {
  if (status === "waiting") return t(you?.is_organizer ? "progress.yourStart" : "progress.start");
  if (!next_round_at) return t("progress.tables", { count: tables.filter(({ is_done }) => !is_done).length });
  return t(pause_seconds < ORGANIZERS_PAUSE_SECONDS ? "progress.pause" : "progress.organizer", { round: round + 1 });
}

function forEntrant({ tournament, names }) {
  const { status, round, rounds, next_round_at, tables, format, games, you } = tournament;
  if (status === "waiting") return [t("entrant.in"), progress(tournament), t("entrant.stay")];
  if (next_round_at) return [progress(tournament), ownPlace(tournament), t("entrant.stay")];
  const table = tableOf(you.entrant, tables);
  const waiting = [progress(tournament), round < rounds && t("entrant.stay")];
  if (!table) return [round < rounds ? t("entrant.next", { round: round + 1 }) : t("entrant.noMore"), ...waiting];
  if (isBye(table)) {
    const worth = format === "swiss" ? t("entrant.bye.points", { count: games }) : t("entrant.bye.nothing");
    return [t("entrant.bye", { round }), worth, ...waiting];
  }
  const rivals = listed(table.entrants.filter((each) => each !== you.entrant).map((each) => names.get(each)));
  const values = { round, table: tableNumber(table, tables), names: rivals };
  if (!table.is_done) return [t("entrant.table", values), !you.game_id && t("entrant.dealing")];
  const count = table.points[table.entrants.indexOf(you.entrant)];
  return [t("entrant.done", values), t("entrant.scored", { count, points: pointsText(count) }), ...waiting];
}

function ownActions({ tournament, controls, isProjector }) {
  const { id, you } = tournament;
  if (isProjector || isOver(tournament)) return [];
  const join = (tag, words) =>
    h(tag, { onclick: ({ currentTarget }) => controls.join(currentTarget), ...GUARDED }, words);
  if (you?.status) {
    const isWithdrawn = you.status === "withdrawn";
    return [
      you.game_id && h("a.button.primary", { href: gameAddress(you.game_id) }, t("tournament.toGame")),
      isWithdrawn && join("button.primary", t("tournament.comeBack")),
    ];
  }
  if (entryBar(tournament)) return [];
  if (isEmbedded) return [h("a.button.primary", siteLink(tournamentAddress(id)), t("tournament.joinOnSite"))];
  return [you ? join("button", t("tournament.playToo")) : join("button.primary", t("tournament.join"))];
}
