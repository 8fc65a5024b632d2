// The tables of one round, each with the way to its games and their replays.

import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { gameAddress, replayAddress } from "../routes.js";
import { isBye, isUncounted, isUndecided, pointsText, tableNumber } from "./facts.js";

export function tablesPanel(scene) {
  const { tournament, controls } = scene;
  if (!tournament.round) return null;
  const { round, tables } = controls.earlierRound ?? tournament;
  const title = t("tables", { round });
  const rows = tables.toSorted((a, b) => isBye(a) - isBye(b)).map((table) => tableRow(table, tables, scene));
  return h(
    "section.panel.stack.pairings",
    { "aria-label": title },
    h("header.heading", {}, h("h2", {}, title), tournament.round > 1 && roundChoice(round, scene)),
    h("div.paged", {}, h("ol", {}, rows)),
  );
}

function roundChoice(shown, { tournament, controls }) {
  const button = (round) =>
    h(
      "button",
      {
        "data-key": round,
        "aria-label": t("tables.round", { round }),
        "aria-pressed": String(round === shown),
        onclick: ({ currentTarget }) => controls.showRound(currentTarget, round),
      },
      round,
    );
  const rounds = Array.from({ length: tournament.round }, (_, index) => index + 1);
  return h("div.rounds", {}, rounds.map(button));
}

function tableRow(table, tables, { tournament, names }) {
  const { entrants, points, game_ids, is_done } = table;
  const hasScore = is_done || game_ids.length > 1;
  const side = (entrant, index) =>
    h("li", {}, h("bdi.name", {}, names.get(entrant)), hasScore && h("strong", {}, pointsText(points[index])));
  const title = isBye(table) ? t("tables.bye") : t("tables.table", { table: tableNumber(table, tables) });
  return h(
    "li",
    { "data-key": entrants.join(), "aria-current": entrants.includes(tournament.you?.entrant) && "true" },
    h("h3", {}, title),
    h("ul", {}, entrants.map(side)),
    h("div.game-links", {}, gameLinks(table, tournament)),
  );
}

function gameLinks(table, tournament) {
  const { games, you } = tournament;
  return table.game_ids.map((gameId, index) => {
    if (isUncounted(gameId, table, tournament)) return h("a", { href: gameAddress(gameId) }, t("tables.uncounted"));
    if (isUndecided(gameId, table)) {
      return h("a.live", { href: gameAddress(gameId) }, t(gameId === you?.game_id ? "tables.play" : "tables.watch"));
    }
    const result = games > 1 ? t("tables.game", { number: index + 1 }) : t("tables.result");
    return h(
      "span",
      {},
      h("a", { href: gameAddress(gameId) }, result),
      h("a", { href: replayAddress({ gameId }) }, t("replay")),
    );
  });
}
