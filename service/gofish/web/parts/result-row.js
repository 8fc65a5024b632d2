// One of the player's results, as a link to its replay.

import { h } from "../dom/elements.js";
import { date, t } from "../language.js";
import { replayAddress } from "../routes.js";
import { company } from "./game-list.js";
import { ratingChange } from "./rating.js";
import { botName, labelOf } from "./sitter.js";

export function resultRow(result, onOpen) {
  const { game_id, finished_at, seat, seats, outcome, ladder, has_replay } = result;
  const own = seats[seat];
  const others = seats.filter((each) => each !== own);
  const remarks = [
    date(finished_at),
    own.forfeited ? t("results.forfeited") : others.every(({ forfeited }) => forfeited) && t("results.byForfeit"),
    !has_replay && t("results.tooOld"),
  ];
  const score = [own.books, ...others.map(({ books }) => books).toSorted((a, b) => b - a)].join("–");
  const content = [
    company(seats.length === 2 ? seats.map(withLevel) : seats, seat, remarks.filter(Boolean).join(" · ")),
    h(
      "span.score",
      {},
      h("strong", { "data-outcome": outcome }, t(`outcome.${outcome}`)),
      h("small", {}, score, ladder && [" ", ratingChange(own)]),
    ),
  ];
  const link = { href: replayAddress({ gameId: game_id }), title: t("replay"), onclick: onOpen };
  return h("li", { "data-key": keyOf(result) }, has_replay ? h("a", link, content) : h("div.entry", {}, content));
}

/** A game's id alone would not do: it can be used again once the game has expired. */
export const keyOf = ({ game_id, finished_at }) => `${game_id} ${finished_at}`;

const withLevel = (seat) => (seat.bot ? { ...seat, label: `${labelOf(seat)} (${botName(seat.bot)})` } : seat);
