// Suggests, once, that a player who has something to lose keeps their sign-in link.

import { currentPlayer } from "../api/player.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { signInAddress } from "../routes.js";
import { recall, remember } from "../storage.js";
import { linkField } from "./link-field.js";

const GAMES_WORTH_KEEPING = 3;

/** Returns a view that takes the number of games played. Once shown, it stays until dismissed or the screen goes. */
export function keepLinkSuggestion(onDismiss) {
  let isShown = false;

  function dismiss() {
    isShown = false;
    onDismiss();
  }

  return (gamesPlayed) => {
    const { id, token, external_id } = currentPlayer();
    // A backend signs its own players in.
    if (gamesPlayed >= GAMES_WORTH_KEEPING && !external_id && recall("suggestedLinkTo") !== id) {
      remember("suggestedLinkTo", id);
      isShown = true;
    }
    if (!isShown) return null;
    return h(
      "section.panel.stack.keep-link",
      { "aria-label": t("keepLink") },
      h("header.heading", {}, h("h2", {}, t("keepLink")), h("button", { onclick: dismiss }, t("close"))),
      h("p", {}, t("keepLink.why")),
      // The link is a secret, and others may be looking at this screen.
      h(
        "details",
        {},
        h("summary", {}, t("keepLink.show")),
        linkField(t("account.private"), signInAddress(token), { id: null }),
      ),
    );
  };
}
