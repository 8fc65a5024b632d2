// Cards crossing the table. The table is drawn as it will be, and copies fly to where the real cards wait unseen.

import { passage, STOCK } from "../game/steps.js";
import { cardBack, cardFace } from "../parts/card.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const running = new Set();

/** Calls `draw`, and shows within `ms` how the event's cards got to where it puts them. */
export function animate(root, event, ms, draw) {
  landAll();
  if (reducedMotion.matches) return draw();
  if (event.type === "started") {
    draw();
    return deal(root, ms);
  }
  const way = passage(event);
  if (!way) return draw();
  const cards = event.cards ?? Array(event.count).fill(null);
  const starts = cards.map((card) => spot(root, way.from, card)?.getBoundingClientRect());
  draw();
  const book = event.type === "booked" && root.querySelector(`[data-book="${cards[0]}"]`);
  cards.forEach((card, index) => {
    const timing = { duration: ms * 0.55, delay: ms * 0.08 * index };
    fly(card, starts[index], book || spot(root, way.to, card), timing);
  });
}

export function landAll() {
  running.forEach((animation) => animation.finish());
}

function deal(root, ms) {
  const start = spot(root, STOCK).getBoundingClientRect();
  for (const pile of root.querySelectorAll(".hand, .fan")) {
    const cards = pile.querySelectorAll(".card");
    cards.forEach((card, index) =>
      fly(null, start, card, { duration: ms * 0.3, delay: (ms * 0.6 * index) / cards.length }),
    );
  }
}

/** The card itself if it is on show at that place, else the top of the pile there. */
function spot(root, place, card) {
  const pile = root.querySelector(`[data-pile="${place}"]`);
  return pile?.querySelector(`[data-card="${card}"]`) ?? pile?.lastElementChild ?? pile;
}

function fly(card, from, destination, { duration, delay }) {
  if (!from || !destination) return;
  const copy = card ? cardFace(card) : cardBack();
  copy.classList.add("flying");
  copy.ariaHidden = "true";
  document.body.append(copy);
  const { width, height } = copy.getBoundingClientRect();
  const over = (box) => ({
    translate: `${box.x + (box.width - width) / 2}px ${box.y + (box.height - height) / 2}px`,
    scale: Math.min(box.height / height, 1.2),
    opacity: 1,
  });
  const path = [over(from), over(destination.getBoundingClientRect())];
  track(copy.animate(path, { duration, delay, easing: "ease-in-out", fill: "forwards" }), () => copy.remove());
  track(destination.animate({ opacity: [0, 0] }, duration + delay));
}

function track(animation, onEnd) {
  running.add(animation);
  animation.onfinish = () => {
    running.delete(animation);
    onEnd?.();
  };
}
