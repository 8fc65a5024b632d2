// One seat: who it is, how many cards they hold, their books and what they are saying.

import { h, icon } from "../dom/elements.js";
import { BRIEFLY_GUARDED } from "../dom/presses.js";
import { suitOf } from "../game/cards.js";
import { listed, rankForms, t } from "../language.js";
import { cardBack } from "../parts/card.js";
import { labelOf, nameplate } from "../parts/sitter.js";
import { openHand } from "./hand.js";

const MOST_BACKS = 9;

export function seatView(seat, place, { game, event, can, controls, absent }) {
  const isMine = seat.seat === game.you?.seat;
  const isActive = seat.seat === (event ? event.seat : game.turn?.seat);
  const isTarget = Boolean(can?.ask?.targets.includes(seat.seat) && controls.rank);
  const ask = () => controls.move(game.version, "ask", { rank: controls.rank, target: seat.seat });
  const words = speech(seat.seat, game, event);
  return h(
    "div.seat",
    {
      role: "group",
      "aria-label": labelOf(seat),
      "data-key": seat.seat,
      "data-seat": seat.seat,
      "data-place": place,
      "data-active": isActive,
      "data-winner": Boolean(!event && game.result?.winners.includes(seat.seat)),
    },
    nameplate(seat, game, absent),
    seat.hand ? place !== "bottom" && openHand(seat) : !isMine && fan(seat),
    h(
      "p.counts",
      {},
      h("span", {}, t("cards", { count: seat.card_count })),
      h("span", {}, t("books", { count: seat.books.length })),
    ),
    books(seat.books),
    words && h("p.speech", { "data-key": words, "aria-hidden": "true" }, words),
    // A shortcut for the pointer: the prompt has the same ask as a real button.
    isTarget && h("button.target", { onclick: ask, tabindex: -1, "aria-hidden": "true", ...BRIEFLY_GUARDED }),
  );
}

function fan({ seat, card_count }) {
  const backs = Array.from({ length: Math.min(card_count, MOST_BACKS) }, cardBack);
  return h("div.fan", { "data-pile": seat, "aria-hidden": "true" }, backs);
}

function books(laid) {
  const book = ({ rank, cards }) =>
    h(
      "span.book",
      { "data-key": cards[0], "data-book": cards[0], "data-suit": suitOf(cards[0]) },
      rank,
      icon(`suit-${suitOf(cards[0])}`),
    );
  const label = t("booksLaid", { ranks: listed(laid.map(({ rank }) => rankForms(rank).plural)) });
  return h("div.books", laid.length ? { role: "img", "aria-label": label } : {}, laid.map(book));
}

function speech(seat, { turn }, event) {
  if (!event) return turn?.asker === seat && t("say.ask", rankForms(turn.rank));
  if (event.type === "asked" && event.seat === seat) return t("say.ask", rankForms(event.rank));
  if (event.type === "missed" && event.target === seat) return t("say.none", rankForms(event.rank));
  if (event.type === "received" && event.target === seat) return t("say.here");
  if (event.type === "booked" && event.seat === seat) return t("say.book");
  return event.reason === "lucky" && event.seat === seat && t("say.lucky");
}
