// The table itself: seats round the stock, with the viewer at the bottom.

import { h, icon } from "../dom/elements.js";
import { STOCK } from "../game/steps.js";
import { t } from "../language.js";
import { cardBack } from "../parts/card.js";
import { hand, openHand } from "./hand.js";
import { seatView } from "./seat.js";

// For each number of seats, clockwise from the viewer: play passes to the left.
const PLACES = {
  2: ["bottom", "top"],
  3: ["bottom", "top-left", "top-right"],
  4: ["bottom", "left", "top", "right"],
  5: ["bottom", "left", "top-left", "top-right", "right"],
  6: ["bottom", "left", "top-left", "top", "top-right", "right"],
};

export function felt(scene) {
  const { game, event, log } = scene;
  if (game.result && !event) return feltWith(scene);
  return feltWith(scene, h("p.caption", { "aria-hidden": "true" }, log.at(-1)?.text), game.you && hand(scene));
}

/** The felt of a replay, at one of the positions from replay/positions.js. */
export function openFelt(position) {
  const { game, events } = position;
  const caption = h("p.story", {}, events.map(({ text }) => text).join(" "));
  return feltWith(position, caption, openHand(game.seats[game.you?.seat ?? 0]));
}

function feltWith(scene, caption, nearestHand) {
  const { game, event } = scene;
  const count = game.seats.length;
  const nearest = game.you?.seat ?? 0;
  const [near, ...others] = PLACES[count].map((place, index) =>
    seatView(game.seats[(nearest + index) % count], place, scene),
  );
  return h(
    "div.felt",
    { "data-seats": count },
    others,
    stock(scene),
    caption,
    near,
    nearestHand,
  );
}

function stock({ game: { stock_count: count, ladder }, event, setting }) {
  const layers = Array.from({ length: Math.min(Math.ceil(count / 6), 5) }, cardBack);
  return h(
    "div.stock",
    {},
    h("div.pile", { "data-pile": STOCK, "aria-hidden": "true" }, layers),
    h("p", {}, t("stock", { count })),
    ladder && h("p.tag", {}, t("rated")),
    setting?.place && h("p.place", {}, setting.place.map((part) => h("span", {}, `${part} `))),
    event?.type === "missed" &&
      h("p.splash", { "data-key": event.seq, "aria-hidden": "true" }, icon("fish"), t("say.goFish")),
  );
}
