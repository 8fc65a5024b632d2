// One tournament, live: for its organizer, its entrants, a guest, or a projector.

import { currentPlayer } from "../api/player.js";
import { isOver, TournamentFeed } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { guardingPresses } from "../dom/presses.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { deadEnd } from "../parts/dead-end.js";
import { explainTable } from "../parts/help.js";
import { keepLinkSuggestion } from "../parts/keep-link.js";
import { explain } from "../parts/notices.js";
import { aboutPanel, invitationPanel } from "../tournament/about.js";
import { screenKeeper } from "../tournament/awake.js";
import { TournamentControls } from "../tournament/controls.js";
import { entrantNames, stageOf } from "../tournament/facts.js";
import { organizerPanel } from "../tournament/organizer.js";
import { turnPages } from "../tournament/paging.js";
import { standingsPanel } from "../tournament/standings.js";
import { statusPanel, statusSentences } from "../tournament/status.js";
import { tablesPanel } from "../tournament/tables.js";
import { whyWithdrawn } from "../tournament/withdrawal.js";

export async function showTournament(root, { tournamentId, projector }, signal, attention) {
  const isProjector = Boolean(projector);
  const feed = new TournamentFeed(tournamentId, onTournament, signal);
  const controls = new TournamentControls(feed, draw, signal);
  const keepLink = keepLinkSuggestion(draw);
  const keepScreenOn = screenKeeper(signal);
  let wasWithdrawn = false;
  let withdrawal = null;
  let announced = null;

  async function onTournament(tournament) {
    const isWithdrawn = tournament.you?.status === "withdrawn";
    const isNews = isWithdrawn && !wasWithdrawn;
    wasWithdrawn = isWithdrawn;
    if (isNews) withdrawal = null;
    draw();
    keepScreenOn(!isOver(tournament) && (isProjector || tournament.you?.status === "active"));
    if (isProjector) return;
    attention.bringToGame(tournament);
    if (!isNews) return;
    // Their last game may have expired.
    withdrawal = await whyWithdrawn(tournament, signal).catch(() => "other");
    draw();
  }

  function draw() {
    if (signal.aborted) return;
    // A projector shows the room the same, whoever is signed in at it.
    const tournament = isProjector ? { ...feed.tournament, you: null } : feed.tournament;
    const isBig = isProjector || !currentPlayer();
    const scene = { tournament, names: entrantNames(tournament), controls, withdrawal, isProjector, isBig };
    const own = tournament.standings.find(({ entrant }) => entrant === tournament.you?.entrant);
    explainTable(tournament, tournament.you?.give_policy ?? undefined);
    guardingPresses(() => redraw(root, view(scene, own && isOver(tournament) && keepLink(own.games))));
    const [headline] = statusSentences(scene);
    if (headline !== announced) announce((announced = headline));
  }

  turnPages(root, signal);
  try {
    await feed.follow();
  } catch (error) {
    if (!signal.aborted) redraw(root, deadEnd(explain(error)));
  }
}

function view(scene, suggestion) {
  const { tournament, isBig, isProjector } = scene;
  const { name, format, status, you } = tournament;
  return h(
    "div.tournament",
    { "data-status": status, "data-big": isBig, "data-projector": isProjector, "data-organizer": you?.is_organizer },
    h(
      "header.heading",
      {},
      h("h1", {}, h("bdi", {}, name)),
      h("p.stage", {}, h("strong", {}, stageOf(tournament)), ` · ${t(`format.${format}`)}`),
    ),
    h("div.main", {}, statusPanel(scene), suggestion, organizerPanel(scene), standingsPanel(scene), tablesPanel(scene)),
    h("div.side", {}, invitationPanel(scene), !isProjector && aboutPanel(scene)),
  );
}
