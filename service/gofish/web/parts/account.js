// Taking one's player to another device, and deleting them.

import { currentPlayer, deletePlayer } from "../api/player.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { signInAddress } from "../routes.js";
import { confirmThen } from "./confirm.js";
import { field } from "./fields.js";
import { showProblem } from "./notices.js";

export function account(signal) {
  const link = new URL(`/${signInAddress(currentPlayer().token)}`, location).href;
  const erase = () => deletePlayer(signal).catch((error) => signal.aborted || showProblem(error));
  const askToErase = () => confirmThen(t("account.deleteQuestion"), t("account.deleteForGood"), erase);
  return h(
    "section.panel.stack",
    {},
    h(
      "details",
      {},
      h("summary", {}, t("account.device")),
      h("p.remark", {}, t("account.private")),
      field(t("account.link"), h("input", { value: link, readonly: true, onfocus: ({ target }) => target.select() })),
    ),
    h("div.row", {}, h("button", { onclick: askToErase }, t("account.delete"))),
  );
}
