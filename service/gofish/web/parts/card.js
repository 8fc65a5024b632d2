// A playing card, drawn on a 100 × 140 grid.

import { h, icon, svg } from "../dom/elements.js";
import { rankOf, suitOf } from "../game/cards.js";
import { rankForms, t } from "../language.js";

const sides = (...rows) =>
  rows.flatMap((y) => [
    [36, y],
    [64, y],
  ]);
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(42, 98),
  3: middle(38, 70, 102),
  4: sides(42, 98),
  5: [...sides(42, 98), ...middle(70)],
  6: sides(38, 70, 102),
  7: [...sides(38, 70, 102), ...middle(54)],
  8: [...sides(38, 70, 102), ...middle(54, 86)],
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
      svg("text", { x: 16, y: 26, ...(rank === "10" && { textLength: 25, lengthAdjust: "spacingAndGlyphs" }) }, rank),
      drawing(`suit-${suit}`, [16, 41], 18),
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
    ),
  );
}

export const cardBack = () => h("span.card.back", {}, icon("fish"));

function centre(rank, suit) {
  if (rank === "A") return drawing(`suit-${suit}`, [50, 70], 44);
  if (rank in PIPS) return PIPS[rank].map((point) => drawing(`suit-${suit}`, point, rank < 7 ? 20 : 15.5));
  return [
    svg("circle.halo", { cx: 50, cy: 74, r: 29 }),
    drawing("fish", [49, 76], 58),
    svg("g.hat", {}, drawing(`hat-${rank}`, [58, 50], 28)),
  ];
}

const drawing = (name, [x, y], size) =>
  svg("use", { href: `#${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
