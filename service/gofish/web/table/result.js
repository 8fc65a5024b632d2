// Who won, and the way to a rematch.

import { h } from "../dom/elements.js";
import { knows, listed, t } from "../language.js";
import { avatar, labelOf } from "../parts/sitter.js";
import { LOBBY } from "../routes.js";

export function result({ game, controls }) {
  const { winners, reason, forfeited } = game.result;
  const hasForfeited = ({ seat }) => forfeited.includes(seat);
  const standings = game.seats.toSorted((a, b) => hasForfeited(a) - hasForfeited(b) || b.books.length - a.books.length);
  const line = (seat) =>
    h(
      "li",
      { "data-winner": winners.includes(seat.seat) },
      avatar(seat),
      h("bdi.name", {}, labelOf(seat)),
      h("strong", {}, hasForfeited(seat) ? t("result.forfeited") : t("books", { count: seat.books.length })),
    );
  return h(
    "div.result",
    {},
    winners.includes(game.you?.seat) &&
      h(
        "div.confetti",
        { "aria-hidden": "true" },
        Array.from({ length: 12 }, () => h("i")),
      ),
    h("h2", {}, headline(game)),
    knows(`result.${reason}`) && h("p.quiet", {}, t(`result.${reason}`)),
    h("ol.standings", {}, standings.map(line)),
    game.you && game.rematch_id && h("p.remark", {}, t("rematch.open")),
    h(
      "div.moves",
      {},
      game.you &&
        h("button.primary", { onclick: () => controls.rematch() }, t(game.rematch_id ? "rematch.join" : "rematch")),
      h("a.button", { href: LOBBY }, t("toLobby")),
    ),
  );
}

function headline({ result: { winners }, seats, you }) {
  const others = winners.filter((seat) => seat !== you?.seat);
  const values = { names: listed(others.map((seat) => labelOf(seats[seat]))), count: others.length };
  if (!winners.length) return t("result.nobody");
  if (others.length === winners.length) return t(others.length > 1 ? "result.others" : "result.other", values);
  return t(others.length ? "result.shared" : "result.you", values);
}
