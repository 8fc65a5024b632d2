// The bar above every screen, and the tab's title.

import { currentPlayer } from "../api/player.js";
import { site } from "../api/site.js";
import { h, icon } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { siteLink } from "../embedded.js";
import { language, ownName, switchLanguage, t } from "../language.js";
import { currentRoute, LOBBY } from "../routes.js";
import { helpButton } from "./help.js";

const turns = {};

/** The game on the screen says whether it `isMyMove`, and the list of turns whether it `isMyMoveElsewhere`. */
export function setTitle(news) {
  const { isMyMove, isMyMoveElsewhere } = Object.assign(turns, news);
  document.title = isMyMove || isMyMoveElsewhere ? `${t("yourTurn")} · ${t("title")}` : t("title");
}

export const resetTitle = () => setTitle({ isMyMove: false, isMyMoveElsewhere: false });

/** The welcome screen has the help on the page itself, and so goes without `hasHelp`. */
export function drawMasthead(onLanguage, { hasHelp }) {
  const onchange = ({ target }) => switchLanguage(target.value).then(onLanguage);
  const option = (code) => h("option", { value: code, lang: code, selected: code === language }, ownName(code));
  redraw(
    document.querySelector("#masthead"),
    h("a.brand", siteLink(LOBBY), icon("fish"), h("span", {}, t("title"))),
    currentPlayer() && currentRoute().screen !== "lobby" && h("a.button.to-lobby", { href: LOBBY }, t("lobby")),
    hasHelp && helpButton(),
    h("select", { "aria-label": t("language"), onchange }, site.languages.map(option)),
  );
}
