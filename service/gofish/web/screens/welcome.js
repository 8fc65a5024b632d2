// For somebody with no name yet: at the front door, or following a link to what a guest may not see.

import { createGame } from "../api/games.js";
import {
  announcePlayer,
  currentPlayer,
  forgetFormerPlayer,
  formerName,
  isGuestRefused,
  rename,
  signUp,
} from "../api/player.js";
import { Problem } from "../api/request.js";
import { site } from "../api/site.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { cardFace } from "../parts/card.js";
import { field, nameField, submitting } from "../parts/fields.js";
import { howToPlay } from "../parts/how-to-play.js";
import { gameAddress, isWatchable } from "../routes.js";
import { canRemember } from "../storage.js";

export function showWelcome(root, route, signal) {
  const { gameId, tournamentId, screen } = route;
  const mayWatch = site.lets_guests_in && isWatchable(route) && !isGuestRefused();
  let needsKey = false;
  let wantsFriends = false;

  const onsubmit = submitting(async ({ name, key }, button) => {
    try {
      // The player exists already if it was their first game that failed.
      await (currentPlayer() ? rename(name, signal) : signUp(name, key, signal));
    } catch (error) {
      if (error.status !== 401) throw error;
      if (!needsKey) wantsFriends = button?.value === "friends";
      return askForKey();
    }
    if (button?.value === "bot") {
      const game = await createGame({ bots: ["medium"] }, signal);
      history.pushState(null, "", gameAddress(game.id));
    }
    announcePlayer();
  }, signal);

  function askForKey() {
    if (needsKey) throw new Problem(401, { code: "signup_key" });
    needsKey = true;
    draw();
    root.querySelector("[name=key]").focus();
  }

  function draw() {
    // Enter presses the first button, so once the key is asked for, only the one that was chosen stays.
    const bot = h("button.primary", { value: "bot" }, t("playBot"));
    const friends = h(needsKey ? "button.primary" : "button", { value: "friends" }, t("welcome.friends"));
    const ways = needsKey ? (wantsFriends ? friends : bot) : [bot, friends];
    // Somebody who followed a link wants to see what it leads to.
    const buttons = screen === "lobby" ? ways : h("button.primary", {}, t(gameId ? "welcome.join" : "welcome.goOn"));
    const watch = h("button", { type: "button", onclick: forgetFormerPlayer }, t("welcome.watch"));
    const form = h(
      "form.stack",
      { onsubmit },
      formerName() && h("p.remark", { role: "alert" }, t("welcome.again")),
      !canRemember() && h("p.remark", {}, t("noStorage")),
      nameField(formerName()),
      needsKey && field(t("welcome.key"), h("input", { name: "key", type: "password", required: true })),
      h("div.row", {}, buttons, mayWatch && watch),
      gameId && h("small", {}, t(formerName() ? "welcome.oldSeat" : "welcome.noPlayer")),
    );
    const hero = h("div.hero", { "aria-hidden": "true" }, ["8C", "JD", "KS", "QH", "AS"].map(cardFace));
    const lead = gameId ? "welcome.table" : tournamentId ? "welcome.tournament" : "welcome.lead";
    const heading = [h("h1", {}, t("title")), h("p.lead", {}, t(lead))];
    // A table has rules of its own, which cannot be read without a player.
    const rules = isWatchable(route) ? h("p", {}, t("welcome.tableRules")) : howToPlay();
    redraw(
      root,
      h(
        "div.welcome",
        {},
        h("section.panel.door", {}, hero, heading, form),
        h("section.panel", {}, h("h2", {}, t("how")), rules),
        h("p.footer", {}, h("a", { href: "/docs" }, t("apiLink"))),
      ),
    );
  }

  draw();
}
