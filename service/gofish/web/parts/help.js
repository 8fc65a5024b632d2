// The help that the masthead's button opens. It is a popover and not a dialog, so the game goes on beside it, and a
// press anywhere else closes it and still counts.

import { h, icon } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { recall, remember } from "../storage.js";
import { howToPlay } from "./how-to-play.js";

const popover = document.querySelector("#help");
const endWatcher = new IntersectionObserver((entries) =>
  popover.toggleAttribute("data-at-end", entries.at(-1).isIntersecting),
);
let rules;
let givePolicy;

/** Makes the help describe this Game's rules and the player's policy in it, or without a Game the usual ones. */
export function explainTable(game, policy) {
  rules = game?.rules;
  givePolicy = policy;
  if (popover.matches(":popover-open")) draw();
}

export const closeHelp = () => popover.togglePopover(false);

/** It stands out until it has been pressed once in this browser. */
export const helpButton = () =>
  h(
    "button.help",
    { popovertarget: "help", "aria-label": t("how"), "data-unread": !recall("hasReadHelp"), onclick: onOpen },
    h("span.mark", {}, "?"),
    h("span.words", {}, t("how")),
  );

function onOpen({ currentTarget: button }) {
  remember("hasReadHelp", true);
  delete button.dataset.unread;
  draw();
}

function scrollOn() {
  const pages = popover.querySelector(".pages");
  pages.scrollBy({ top: pages.clientHeight * 0.7 });
}

function draw() {
  const close = h("button", { popovertarget: "help", popovertargetaction: "hide" }, t("close"));
  redraw(
    popover,
    h("header", {}, h("h2", { id: "help-title" }, t("how")), close),
    h(
      "div.pages",
      { tabindex: 0, autofocus: true, role: "region", "aria-labelledby": "help-title" },
      howToPlay(rules, givePolicy),
      h("p.quiet.keys", {}, t("how.keys")),
      h("div.end"),
    ),
    // A phone draws no scroll bar. The keyboard and a screen reader have their own ways down.
    h("button.more", { onclick: scrollOn, tabindex: -1, "aria-hidden": "true" }, t("how.more"), icon("forward")),
  );
  endWatcher.observe(popover.querySelector(".end"));
}
