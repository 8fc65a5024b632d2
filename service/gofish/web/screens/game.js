// One game. The feed brings Games, the playback paces their events, and the views draw what it has reached.

import { Feed } from "../api/feed.js";
import { currentPlayer } from "../api/player.js";
import { followPresence } from "../api/presence.js";
import { leaveQueue, leaveQueueOnClose, queueAgain } from "../api/queue.js";
import { followRematch } from "../api/rematch.js";
import { awaitRating } from "../api/results.js";
import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { guardingPresses } from "../dom/presses.js";
import { redraw } from "../dom/redraw.js";
import { Controls } from "../game/controls.js";
import { Playback } from "../game/playback.js";
import { isAway, isMyMove, isQueued, isRated } from "../game/standing.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { deadEnd } from "../parts/dead-end.js";
import { explainTable } from "../parts/help.js";
import { setTitle } from "../parts/masthead.js";
import { explain, reporting } from "../parts/notices.js";
import { pause } from "../pause.js";
import { currentRoute, gameAddress, tournamentAddress } from "../routes.js";
import { felt } from "../table/felt.js";
import { animate, landAll } from "../table/flights.js";
import { keepingFocus, recoverFocus } from "../table/keyboard.js";
import { prompt, question, warning } from "../table/prompt.js";
import { sidebar } from "../table/sidebar.js";
import { waitingRoom } from "../table/waiting-room.js";
import { readSetting } from "../tournament/at-table.js";

const LOOK_AT_RESULT_MS = 6000;

export async function showGame(root, { gameId }, signal, attention) {
  let announcedVersion = null;
  let isClosed = false;
  let rematch = null;
  let rated = null;
  let absent = [];
  let setting = null;
  let isReturning = false;

  const playback = new Playback({ onEvent, onRest });
  const feed = new Feed(gameId, {
    onHistory: (game) => playback.begin(game),
    onNews: (game) => playback.add(game),
    onReworded: (events) => playback.reword(events),
    signal,
  });
  const controls = new Controls(feed, { onChange: draw, onSeatChange, signal });

  function onEvent(event, ms) {
    if (signal.aborted) return;
    controls.reset();
    announce(event.text);
    if (ms) animate(root, event, ms, draw);
  }

  function onRest() {
    const { game } = playback;
    landAll();
    draw();
    if (signal.aborted || announcedVersion === game.version) return;
    announcedVersion = game.version;
    if (isMyMove(game)) [question(game), warning(game)].filter(Boolean).forEach(announce);
  }

  /** Many events may be queued before the player's own, and on a phone the table may be out of view. */
  function onSeatChange() {
    playback.skip();
    scrollTo(0, 0);
  }

  function onRematch(standing) {
    rematch = standing;
    draw();
  }

  async function showRating() {
    rated = await awaitRating(feed.game, signal);
    draw();
  }

  function onAbsent(playerIds) {
    absent = playerIds;
    draw();
  }

  async function showSetting() {
    // A game can outlive its tournament, and is then shown like any other.
    setting = await readSetting(feed.game, signal).catch(() => setting);
    draw();
    if (setting?.isUncounted) announce(t("prompt.uncounted"));
  }

  function watchForTournamentsEnd() {
    const isThisOneOver = (each) => each.id === feed.game.tournament_id && isOver(each);
    // The listener stays, so that the next change tries again if the tournament could not be read.
    attention.addEventListener("change", () => {
      const needsTelling = !feed.game.result && !setting?.isUncounted;
      if (needsTelling && attention.entered.tournaments.some(isThisOneOver)) showSetting();
    });
  }

  async function returnToStandings() {
    isReturning = true;
    // Somebody whose stand-in has finished the game for them is waiting for the standings, and not for those moves.
    if (isAway(feed.game)) playback.skip();
    attention.entered.refresh();
    draw();
    await playback.untilRest();
    await pause(LOOK_AT_RESULT_MS, signal);
    if (!signal.aborted) location.hash = tournamentAddress(feed.game.tournament_id);
  }

  function draw({ isExpected } = {}) {
    if (signal.aborted || isClosed) return;
    const { game, event, log } = playback;
    // The table takes the place of a waiting room that may have been scrolled.
    if (game.status !== "waiting" && !root.querySelector(".table")) scrollTo(0, 0);
    // Moves are offered only once the table has caught up, so that they fit what the player sees.
    const can = !event && isMyMove(game) ? game.you.can : null;
    const askable = isMyMove(feed.game) ? (feed.game.you.can.ask?.ranks ?? []) : [];
    const skip = () => playback.skip();
    const extras = { rematch, rated, absent, setting, isReturning };
    const scene = { game, latest: feed.game, event, log, can, askable, controls, pick, skip, ...extras };
    setTitle({ isMyMove: isMyMove(feed.game) });
    explainTable(game, controls.givePolicy);
    guardingPresses(() => keepingFocus(root, () => redraw(root, view(scene))), { isExpected });
  }

  /** A card may be pressed before the table is ready for it. The table then catches up, so that the press counts. */
  async function pick(rank, { isDoubleClick }) {
    await controls.answered;
    await playback.skip();
    if (!playback.game.you.can.ask?.ranks.includes(rank)) return;
    // Somebody who presses the card that a hint has picked is following the hint, and not putting the card back.
    const isPutBack = rank === controls.rank && !isDoubleClick && !controls.isHinted(rank);
    controls.pick(isPutBack ? null : rank);
  }

  function onkeydown(event) {
    if (document.querySelector("dialog, :popover-open")) return;
    if (event.key !== "Escape") return recoverFocus(root, event);
    if (playback.event) playback.skip();
    else if (controls.rank) controls.pick(null);
  }

  function onGone() {
    playback.skip();
    // Somebody who walks away from a quick match's queue would otherwise be dealt into a game without knowing it.
    // A switch of language ends the screen too, but keeps the address.
    const hasWalkedAway = currentRoute().gameId !== gameId;
    if (hasWalkedAway && !isClosed && (!feed.game || isQueued(feed.game))) leaveQueue(gameId);
  }

  addEventListener("keydown", onkeydown, { signal });
  signal.addEventListener("abort", onGone);
  attention.addEventListener("leaving", () => playback.skip());
  leaveQueueOnClose(gameId, feed, signal);
  try {
    const next = await queueAgain(gameId, signal);
    if (next && next.id !== gameId) return location.replace(gameAddress(next.id));
    await feed.refresh();
    const isOwnTournamentGame = feed.game.tournament_id && feed.game.you && !feed.game.result;
    if (feed.game.tournament_id) showSetting();
    if (isOwnTournamentGame) watchForTournamentsEnd();
    reporting(followPresence(feed, onAbsent, signal), signal);
    await feed.follow();
    if (isOwnTournamentGame) returnToStandings();
    if (isRated(feed.game)) reporting(showRating(), signal);
    if (mayRematch(feed.game)) await followRematch(feed, onRematch, signal);
  } catch (error) {
    if (signal.aborted) return;
    isClosed = true;
    setTitle({ isMyMove: false });
    redraw(root, deadEnd(error.code === "not_seated" ? whyPrivate(feed.game) : explain(error)));
  }
}

/** Only somebody who saw the table wait is known to have missed it. Anybody else may have played as another player. */
const whyPrivate = (lastSeen) => (lastSeen ? t("private.missed") : t("private", currentPlayer()));

// Only the backend, or the tournament, can follow up a game that it opened.
const mayRematch = (game) => game.result && game.you && !["admin", "tournament"].includes(game.organizer);

function view(scene) {
  const { game, event } = scene;
  if (game.status === "cancelled") return deadEnd(t("cancelled"));
  if (game.status === "waiting") return waitingRoom(scene);
  return h(
    "div.table",
    { "data-version": event ? null : game.version },
    h("h1.unseen", {}, t("table")),
    h("div.play", {}, felt(scene), prompt(scene)),
    sidebar(scene),
  );
}
