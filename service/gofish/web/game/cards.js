// Cards as the API writes them: `8H`, `10S`.

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

export const DECK_SIZE = 52;
export const rankOf = (card) => card.slice(0, -1);
export const suitOf = (card) => card.slice(-1);

export const inOrder = (cards) =>
  cards.toSorted((a, b) => RANKS.indexOf(rankOf(a)) - RANKS.indexOf(rankOf(b)) || suitOf(a).localeCompare(suitOf(b)));

/** `[rank, cards]` for each rank held. */
export const byRank = (cards) =>
  [...new Set(cards.map(rankOf))].map((rank) => [rank, cards.filter((card) => rankOf(card) === rank)]);
