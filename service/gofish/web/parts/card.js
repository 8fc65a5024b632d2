// A playing card, drawn on a 100 × 140 grid.

import { h, icon, svg } from "../dom/elements.js";
import { rankOf, suitOf } from "../game/cards.js";
import { rankForms, t } from "../language.js";

const sides = (...rows) =>
  rows.flatMap((y) => [
    [37, y],
    [63, y],
  ]);
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(46, 94),
  3: middle(42, 70, 98),
  4: sides(46, 94),
  5: [...sides(46, 94), ...middle(70)],
  6: sides(42, 70, 98),
  7: [...sides(42, 70, 98), ...middle(56)],
  8: [...sides(42, 70, 98), ...middle(56, 84)],
  9: [...sides(34, 58, 82, 106), ...middle(70)],
  10: [...sides(34, 58, 82, 106), ...middle(46, 94)],
};

export const cardName = (card) => t("card", { suit: t(`suit.${suitOf(card)}`), ...rankForms(rankOf(card)) });

export function cardFace(card) {
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const corner = (transform) =>
    svg(
      "g",
      { transform },
      svg("text", { x: 15, y: 26, ...(rank === "10" && { textLength: 24, lengthAdjust: "spacingAndGlyphs" }) }, rank),
      drawing(`suit-${suit}`, [15, 38], 14),
    );
  return h(
    "span.card",
    { "data-key": card, "data-card": card, "data-suit": suit, role: "img", "aria-label": cardName(card) },
    svg(
      "svg",
      { viewBox: "0 0 100 140", "aria-hidden": "true" },
      corner(),
      corner("rotate(180 50 70)"),
      centre(rank, suit),
      svg("g.large-suit", {}, drawing(`suit-${suit}`, [58, 100], 56)),
    ),
  );
}

export const cardBack = () => h("span.card.back", {}, icon("fish"));

function centre(rank, suit) {
  if (rank === "A") return drawing(`suit-${suit}`, [50, 70], 44);
  if (rank in PIPS) return PIPS[rank].map((point) => drawing(`suit-${suit}`, point, rank < 7 ? 22 : 16.5));
  return [
    svg("circle.halo", { cx: 50, cy: 74, r: 29 }),
    drawing("fish", [49, 76], 58),
    svg("g.hat", {}, drawing(`hat-${rank}`, [58, 50], 28)),
  ];
}

const drawing = (name, [x, y], size) =>
  svg("use", { href: `#${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
