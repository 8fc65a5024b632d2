// The time left for a move, until bots fill a quick match, or until a tournament's next round.

import { secondsUntil } from "../api/server-time.js";
import { h, svg } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { duration, t } from "../language.js";
import { announce } from "../parts/announcements.js";

const TICK_MS = 250;
const WARNING_SECONDS = 10;

export const clock = ({ turn, turn_seconds }, isMine) => dial(turn.deadline, turn_seconds, isMine);

export const countdown = ({ starts_at, created_at }) =>
  dial(starts_at, (Date.parse(starts_at) - Date.parse(created_at)) / 1000, false);

export function dial(deadline, allowed, isMine) {
  const data = { "data-deadline": deadline, "data-allowed": allowed, "data-mine": isMine };
  return h("div.clock", { role: "timer", "aria-label": t("clock"), ...data }, face(deadline, allowed));
}

/** Keeps every clock on the page ticking, without drawing anything else again. */
export function runClocks() {
  let warnedOf = null;

  function tick(element) {
    const { deadline, allowed, mine } = element.dataset;
    redraw(element, face(deadline, allowed));
    const left = Math.ceil(secondsUntil(deadline));
    if (mine === undefined || warnedOf === deadline || left > WARNING_SECONDS || !left) return;
    warnedOf = deadline;
    announce(t("clock.warning", { time: duration(left) }));
  }

  setInterval(() => document.querySelectorAll(".clock").forEach(tick), TICK_MS);
}

function face(deadline, allowed) {
  const left = Math.min(secondsUntil(deadline), allowed);
  const ring = svg("circle", { cx: 12, cy: 12, r: 9, pathLength: 1, "stroke-dasharray": `${left / allowed} 1` });
  return [
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, ring),
    h("span", { "data-urgent": left <= WARNING_SECONDS }, digits(Math.ceil(left))),
  ];
}

export function digits(total) {
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
}
