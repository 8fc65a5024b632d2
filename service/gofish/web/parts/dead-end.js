// A screen that has nothing to show but the reason why.

import { h, icon } from "../dom/elements.js";
import { siteLink } from "../embedded.js";
import { t } from "../language.js";
import { LOBBY } from "../routes.js";

export const deadEnd = (sentence, address = LOBBY, wayOut = t("toLobby")) =>
  h(
    "section.panel.dead-end",
    {},
    icon("fish"),
    h("div", { role: "alert" }, h("h1", {}, sentence)),
    h("a.button.primary", siteLink(address), wayOut),
  );
