// Shows the screen that the address names, and shows it afresh when the player or the language changes.

import { watchOutages } from "./api/outages.js";
import { currentPlayer, formerName, isGuestRefused, watchPlayer } from "./api/player.js";
import { loadSite, site } from "./api/site.js";
import { Attention } from "./attention/attention.js";
import { watchNotificationPresses } from "./attention/notifications.js";
import { guardingPresses, watchPresses } from "./dom/presses.js";
import { isEmbedded } from "./embedded.js";
import { loadLanguage, t } from "./language.js";
import { deadEnd } from "./parts/dead-end.js";
import { keepingFields } from "./parts/fields.js";
import { closeHelp, explainTable } from "./parts/help.js";
import { drawMasthead, resetTitle } from "./parts/masthead.js";
import { clearNotice, showOutage } from "./parts/notices.js";
import { watchDrops } from "./replay/files.js";
import { currentRoute, isWatchable, LOBBY, takeSignInToken } from "./routes.js";
import { showGame } from "./screens/game.js";
import { showLadder } from "./screens/ladder.js";
import { showLobby } from "./screens/lobby.js";
import { showMyPage } from "./screens/my-page.js";
import { showNewTable } from "./screens/new-table.js";
import { showNewTournament } from "./screens/new-tournament.js";
import { showOpenRecord } from "./screens/open-record.js";
import { showReplay } from "./screens/replay.js";
import { showSignIn } from "./screens/sign-in.js";
import { showTournament } from "./screens/tournament.js";
import { showWelcome } from "./screens/welcome.js";
import { runClocks } from "./table/clock.js";

const SCREENS = {
  lobby: showLobby,
  newTable: showNewTable,
  game: showGame,
  replay: showReplay,
  openRecord: showOpenRecord,
  myPage: showMyPage,
  ladder: showLadder,
  newTournament: showNewTournament,
  tournament: showTournament,
};
const main = document.querySelector("#screen");
let visit = new AbortController();
// Taken before anything is awaited, so that the token is in the address for as short a time as can be.
let linkToken = takeSignInToken();
addEventListener("hashchange", () => (linkToken = takeSignInToken()));

function show() {
  visit.abort();
  visit = new AbortController();
  clearNotice();
  closeHelp();
  explainTable(null);
  resetTitle();
  drawMasthead(() => keepingFields(main, show), { hasHelp: mayEnter(currentRoute()) });
  guardingPresses(() => fill(visit.signal), { isExpected: true });
}

function fill(signal) {
  const root = document.createElement("div");
  main.replaceChildren(root);
  if (linkToken && !isEmbedded) return showSignIn(root, linkToken, signal, () => (linkToken = null));
  const route = currentRoute();
  if (!mayEnter(route)) return isEmbedded ? root.append(notEmbeddable(route)) : showWelcome(root, route, signal);
  const attention = new Attention(route, signal);
  // A projector must stay on the standings, even if it is the organizer's laptop and they are playing.
  if (currentPlayer() && !route.projector) attention.start();
  SCREENS[route.screen](root, route, signal, attention);
}

/** Somebody whose token has died is first told so, or they would take their own game for one that they cannot play. */
const mayEnter = (route) =>
  Boolean(currentPlayer()) || (site.lets_guests_in && isWatchable(route) && !isGuestRefused() && !formerName());

const notEmbeddable = (route) =>
  isWatchable(route)
    ? deadEnd(t("embed.refused"), location.hash, t("embed.open"))
    : deadEnd(t("embed.nothing"), LOBBY, t("embed.open"));

function arrive() {
  scrollTo(0, 0);
  // An embedded page must not take the focus from the page round it.
  if (!isEmbedded) main.focus({ preventScroll: true });
  show();
}

await loadSite();
await loadLanguage();
runClocks();
watchNotificationPresses();
watchPresses();
watchDrops();
watchOutages(showOutage);
watchPlayer(arrive);
addEventListener("hashchange", arrive);
// A table's keys need the focus. Elsewhere, Tab starts from the top of the page.
if (currentRoute().screen === "game") arrive();
else show();
