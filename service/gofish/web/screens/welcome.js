// For somebody with no name yet: at the front door, or following a link to a table.

import { act, createGame, joining, readGame } from "../api/games.js";
import { announcePlayer, formerName, signUp } from "../api/player.js";
import { Problem } from "../api/request.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { cardFace } from "../parts/card.js";
import { field, nameField, submitting } from "../parts/fields.js";
import { howToPlay } from "../parts/rules.js";
import { gameAddress } from "../routes.js";

// Outlives the screen, which a change of language builds again.
let typedName = null;

export function showWelcome(root, { gameId }, signal) {
  let needsKey = false;

  const onsubmit = submitting(async ({ name, key }, button) => {
    try {
      // No key has other characters, and a header could not carry them.
      await signUp(name, key?.trim().replace(/[^ -~]/g, "?"), signal);
    } catch (error) {
      if (error.status !== 401) throw error;
      return askForKey();
    }
    if (gameId) await sitDownIfPossible();
    else if (button?.value === "bot") {
      const game = await createGame({ bots: ["medium"] }, signal);
      history.pushState(null, "", gameAddress(game.id));
    }
    announcePlayer();
  }, signal);

  async function sitDownIfPossible() {
    try {
      const { status } = await readGame(gameId, {}, signal);
      if (status === "waiting") await act(gameId, "join", joining(), { signal });
    } catch (error) {
      // The table's own screen will let them watch, or say what is wrong.
      if (!(error instanceof Problem)) throw error;
    }
  }

  function askForKey() {
    if (needsKey) throw new Problem(401, { code: "signup_key" });
    needsKey = true;
    draw();
    root.querySelector("[name=key]").focus();
  }

  function draw() {
    const buttons = gameId
      ? h("button.primary", {}, t("welcome.join"))
      : [h("button.primary", { value: "bot" }, t("playBot")), h("button", {}, t("welcome.friends"))];
    const form = h(
      "form.stack",
      { onsubmit, oninput: ({ currentTarget }) => (typedName = currentTarget.elements.name.value) },
      formerName() && h("p.remark", { role: "alert" }, t("welcome.again")),
      nameField(typedName ?? formerName()),
      needsKey && field(t("welcome.key"), h("input", { name: "key", type: "password", required: true })),
      h("div.row", {}, buttons),
    );
    const hero = h("div.hero", { "aria-hidden": "true" }, ["8C", "JD", "KS", "QH", "AS"].map(cardFace));
    const heading = [h("h1", {}, t("title")), h("p.lead", {}, t(gameId ? "welcome.invited" : "welcome.lead"))];
    redraw(
      root,
      h(
        "div.welcome",
        {},
        h("section.panel.door", {}, hero, heading, form),
        h("section.panel", {}, h("h2", {}, t("how")), howToPlay()),
        h("p.footer", {}, h("a", { href: "/docs" }, t("apiLink"))),
      ),
    );
  }

  draw();
}
