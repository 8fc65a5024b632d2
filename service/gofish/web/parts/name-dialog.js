// Asks a guest for a name, at the moment when they choose to play.

import { announcePlayer, signUp } from "../api/player.js";
import { Problem } from "../api/request.js";
import { site } from "../api/site.js";
import { whileBusy } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { field, nameField } from "./fields.js";
import { explain, showProblem } from "./notices.js";

/** Signs the guest up, and then runs `play()`. The dialog's button says `words`. */
export function askNameThen(words, play) {
  const refusal = h("p.remark", { role: "alert", hidden: true });
  const submit = h("button.primary", {}, words);

  async function enter({ name, key }) {
    try {
      await signUp(name, key);
    } catch (error) {
      refusal.textContent = error.status === 401 ? t("problem.signup_key") : explain(error);
      refusal.hidden = false;
      return;
    }
    let failure = null;
    await play().catch((error) => (failure = error));
    // This shows the screen afresh, for the new player, and clears any notice.
    announcePlayer();
    if (failure instanceof Problem) showProblem(failure);
  }

  function onsubmit(event) {
    event.preventDefault();
    whileBusy(submit, () => enter(Object.fromEntries(new FormData(event.target))));
  }

  const dialog = h(
    "dialog.panel",
    { "aria-label": words, onclose: () => dialog.remove() },
    h(
      "form.stack",
      { onsubmit },
      nameField(),
      site.needs_signup_key && field(t("welcome.key"), h("input", { name: "key", type: "password", required: true })),
      refusal,
      h("small", {}, t("guest.playedBefore")),
      h("div.row", {}, h("button", { type: "button", onclick: () => dialog.close() }, t("cancel")), submit),
    ),
  );
  document.querySelector("#screen").append(dialog);
  dialog.showModal();
}
