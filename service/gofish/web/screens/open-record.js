// Asks for a saved record, and says why the last one could not be replayed.

import { h, icon } from "../dom/elements.js";
import { t } from "../language.js";
import { filePicker } from "../replay/files.js";

export function showOpenRecord(root) {
  root.append(openRecordView());
}

export const openRecordView = (badFile, why, detail) =>
  h(
    "section.panel.dead-end.drop-zone",
    {},
    icon("fish"),
    h("h1", {}, t("record.open")),
    badFile && h("div.remark", { role: "alert" }, h("strong", {}, t("record.bad", badFile)), h("p", {}, why)),
    detail && h("details", {}, h("summary", {}, t("record.detail")), h("p.quiet", { lang: "en" }, detail)),
    h("p", {}, t("record.about")),
    filePicker("label.button.primary"),
  );
