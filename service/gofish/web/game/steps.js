// The table between two Games. A Game says only how things stand after its last event, so to show events one at a
// time their cards are moved here. No rule is needed for that, and the server's Game always has the last word.

import { DECK_SIZE, inOrder } from "./cards.js";

export const STOCK = "stock";

/** Where an event takes its cards from and to: a seat or the stock. Null if it moves none between places. */
export function passage({ type, seat, target }) {
  if (type === "received" || type === "stole") return { from: target, to: seat };
  if (type === "drew") return { from: STOCK, to: seat };
  return type === "booked" ? { from: seat, to: seat } : null;
}

/** `before` with one event applied, on the way to the Game `final`. */
export function step(before, event, final) {
  if (event.type === "started") return dealt(final, event);
  const game = structuredClone(before);
  const changesHands = ["left", "joined"].includes(event.type) && before.status === "playing" && !final.result;
  if (changesHands) game.seats[event.seat].stand_in = event.type === "left";
  if (changesHands && event.seat === game.you?.seat) {
    game.is_removed = final.is_removed;
    game.you.can_return = final.you.can_return || !final.seats[event.seat].stand_in;
  }
  const way = passage(event);
  if (!way) return game;
  shift(game, way.from, -event.count, (hand) => hand.filter((card) => !event.cards.includes(card)));
  if (event.type === "booked") game.seats[event.seat].books.push({ rank: event.rank, cards: event.cards });
  else shift(game, way.to, event.count, (hand) => inOrder([...hand, ...event.cards]));
  return game;
}

function shift(game, place, count, changeHand) {
  if (place === STOCK) game.stock_count += count;
  else game.seats[place].card_count += count;
  if (place === game.you?.seat) game.you.hand = changeHand(game.you.hand);
}

function dealt(final, { count, cards }) {
  return {
    ...final,
    status: "playing",
    result: null,
    seats: final.seats.map((seat) => ({ ...seat, card_count: count, books: [] })),
    stock_count: DECK_SIZE - count * final.seats.length,
    you: final.you && { ...final.you, hand: cards ?? [] },
  };
}
