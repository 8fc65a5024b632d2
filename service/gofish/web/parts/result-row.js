// One of the player's results, as a link to its replay.

import { resultKey } from "../api/results.js";
import { h } from "../dom/elements.js";
import { date, t } from "../language.js";
import { replayAddress } from "../routes.js";
import { company } from "./game-list.js";
import { ratingChange } from "./rating.js";
import { botName, labelOf } from "./sitter.js";

/** `nameOf(seat)` is what the page calls a person. */
export function resultRow(result, nameOf, onOpen) {
  const { game_id, finished_at, seat, seats, outcome, ladder, has_replay } = result;
  const own = seats[seat];
  // The names and the scores are both in this order, best first.
  const others = seats
    .filter((each) => each !== own)
    .toSorted((a, b) => a.place - b.place)
    .map((each) => (each.player_id ? { ...each, label: nameOf(each) } : each));
  const remarks = [
    date(finished_at),
    own.forfeited ? t("results.forfeited") : others.every(({ forfeited }) => forfeited) && t("results.byForfeit"),
    !has_replay && t("results.tooOld"),
  ];
  const score = [own, ...others].map(({ books }) => books).join("–");
  const content = [
    company(others.length === 1 ? others.map(withLevel) : others, seat, remarks.filter(Boolean).join(" · ")),
    h(
      "span.score",
      {},
      h("strong", { "data-outcome": outcome }, t(`outcome.${outcome}`)),
      h("small", {}, score, ladder && [" ", ratingChange(own)]),
    ),
  ];
  const link = { href: replayAddress({ gameId: game_id }), title: t("replay"), onclick: onOpen };
  return h("li", { "data-key": resultKey(result) }, has_replay ? h("a", link, content) : h("div.entry", {}, content));
}

const withLevel = (seat) => (seat.bot ? { ...seat, label: `${labelOf(seat)} (${botName(seat.bot)})` } : seat);
