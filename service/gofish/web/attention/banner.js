// The strip over the masthead that leads to the most urgent turn or invitation at another table.

import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { rivalsOf } from "../parts/game-list.js";
import { gameAddress } from "../routes.js";
import { clock } from "../table/clock.js";

const dismissed = new Set();
let announced = null;

/** Names one turn, or one invitation. A game's next turn has another key. */
export const keyOf = ({ id, version, turn }) => (turn ? `${id} ${version}` : id);

const deadlineOf = ({ turn }) => (turn.deadline ? Date.parse(turn.deadline) : Number.MAX_SAFE_INTEGER);

export function drawBanner(turns, invitations) {
  const soonestFirst = turns.toSorted((a, b) => deadlineOf(a) - deadlineOf(b));
  const games = [...soonestFirst, ...invitations].filter((game) => !dismissed.has(keyOf(game)));

  function dismiss() {
    for (const game of games) dismissed.add(keyOf(game));
    drawBanner(turns, invitations);
  }

  redraw(document.querySelector("#banner"), games.length > 0 && banner(games, dismiss));
  if (!games.length || announced === keyOf(games[0])) return;
  announced = keyOf(games[0]);
  announce(`${headlineOf(games[0])} ${companyOf(games[0])}`);
}

export const headlineOf = ({ turn }) => t(turn ? "yourTurn" : "invitation");

export const companyOf = (game) => t(game.turn ? "banner.with" : "banner.from", { names: rivalsOf(game) });

const banner = ([game, ...others], dismiss) =>
  h(
    "div.banner",
    {},
    h(
      "a",
      { href: gameAddress(game.id) },
      game.turn?.deadline && clock(game, false),
      h("strong", {}, headlineOf(game)),
      h("span.name", {}, companyOf(game)),
      others.length > 0 && h("span", { title: t("banner.more", { count: others.length }) }, `+${others.length}`),
    ),
    h("button", { onclick: dismiss, "aria-label": t("banner.dismiss") }, "×"),
  );
