// One's own player: renaming them, taking them to another device, and deleting them.

import { currentPlayer, deletePlayer, rename } from "../api/player.js";
import { notificationSwitch } from "../attention/notifications.js";
import { whileBusy } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { signInAddress } from "../routes.js";
import { confirmThen } from "./confirm.js";
import { nameField, submitting } from "./fields.js";
import { linkField } from "./link-field.js";
import { reporting } from "./notices.js";

export function account(onRenamed, signal) {
  const { token, external_id } = currentPlayer();
  const device = section(
    t("account.device"),
    h("p.remark", {}, t("account.private")),
    linkField(t("account.link"), signInAddress(token)),
  );
  // A player whom a backend manages can be renamed and deleted only by it.
  const sections = external_id ? device : [renaming(onRenamed, signal), device, deleting(signal)];
  return h("section.panel.stack.account", {}, h("h2", {}, t("account")), notificationSwitch(), sections);
}

const section = (title, ...content) => h("details", {}, h("summary", {}, title), h("div.stack", {}, content));

function renaming(onRenamed, signal) {
  const onsubmit = submitting(async ({ name }) => {
    await rename(name, signal);
    onRenamed();
    details.open = false;
    details.firstElementChild.focus();
  }, signal);
  const form = h("form.row", { onsubmit }, nameField(currentPlayer().name), h("button", {}, t("account.save")));
  const details = section(t("account.rename"), form);
  return details;
}

function deleting(signal) {
  const erase = () => whileBusy(button, () => reporting(deletePlayer(signal), signal));
  const onclick = () => confirmThen(t("account.deleteQuestion"), t("account.deleteForGood"), erase);
  const button = h("button.danger", { onclick }, t("account.delete"));
  return h("div.row", {}, button);
}
