// Sentences for a screen reader, spoken in order.

import { h } from "../dom/elements.js";

const KEPT = 40;
const region = document.querySelector("#announcements");

export function announce(sentence) {
  region.append(h("p", {}, sentence));
  if (region.childElementCount > KEPT) region.firstElementChild.remove();
}
