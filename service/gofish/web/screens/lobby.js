// What waits for the player, then ways to start a game, then games to return to, join or watch.

import { act, createGame, joining } from "../api/games.js";
import { ALL, GameList } from "../api/lists.js";
import { currentPlayer, refreshName } from "../api/player.js";
import { findMatch } from "../api/queue.js";
import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { GUARDED, guardingPresses } from "../dom/presses.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { account } from "../parts/account.js";
import { choice, LEVELS, submitting } from "../parts/fields.js";
import { gamePanel, gameRow, invitationRow } from "../parts/game-list.js";
import { keepLinkSuggestion } from "../parts/keep-link.js";
import { clearNotice, reporting } from "../parts/notices.js";
import { levelName } from "../parts/sitter.js";
import { goToGame, ladderAddress, MY_PAGE, NEW_TABLE, NEW_TOURNAMENT, OPEN_RECORD } from "../routes.js";
import { canRemember } from "../storage.js";
import { tournamentRow } from "../tournament/list.js";

const OFTEN_MS = 5000;
const SELDOM_MS = 15_000;
const PAST_TOURNAMENTS = 8;

export function showLobby(root, _route, signal, attention) {
  const list = (query) => new GameList(query, draw, signal);
  const { turn, invited, entered } = attention;
  // An old game that is still going may lie many pages down among the recent ones.
  const unfinished = list({ scope: "mine", status: "waiting,playing", limit: ALL });
  const recent = list({ scope: "mine" });
  const open = list({ scope: "open" });
  const live = list({ scope: "live" });

  const keepLink = keepLinkSuggestion(draw);
  const greeting = h("h1");
  const pending = h("div.pending");
  const others = h("div.columns.lists");

  function draw() {
    if (signal.aborted || !currentPlayer()) return;
    const running = entered.tournaments.filter((each) => !isOver(each));
    const past = entered.tournaments.filter(isOver).slice(0, PAST_TOURNAMENTS);
    const more = (paged) => paged.hasMore && (() => reporting(paged.showMore(), signal));
    const mine = turn.games && unfinished.games && recent.games && theRest(turn.games, unfinished.games, recent.games);
    const noMore = t(turn.games?.length ? "list.mine.noOthers" : "list.mine.none");
    guardingPresses(() => {
      greeting.textContent = t("lobby.hello", currentPlayer());
      redraw(
        pending,
        turn.games?.length > 0 && gamePanel("turn", turn.games.map(gameRow)),
        invited.games?.length > 0 && gamePanel("invited", invited.games.map(invitation)),
        running.length > 0 && gamePanel("tournaments", running.map(tournamentRow)),
        keepLink(recent.games?.filter(({ result }) => result).length ?? 0),
      );
      redraw(
        others,
        gamePanel("mine", mine?.map(gameRow), more(recent), noMore),
        gamePanel("open", open.games?.map(gameRow), more(open)),
        gamePanel("live", live.games?.map(gameRow), more(live)),
        past.length > 0 && gamePanel("pastTournaments", past.map(tournamentRow)),
      );
    });
  }

  function invitation(game) {
    const answer = (action, body, onDone) => async () => {
      clearNotice();
      await reporting(act(game.id, action, body, { signal }).then(onDone), signal);
      await reporting(invited.load(), signal);
    };
    return invitationRow(game, {
      isRematch: recent.games?.some(({ rematch_id }) => rematch_id === game.id),
      onAccept: answer("join", joining(), () => goToGame(game.id)),
      onDecline: answer("decline", {}),
    });
  }

  root.append(
    h(
      "div.lobby",
      {},
      h("header.heading", {}, greeting, elsewhere()),
      !canRemember() && h("p.remark", {}, t("noStorage")),
      pending,
      h("div.columns", {}, quickMatch(signal), botGame(signal), friends()),
      others,
      account(draw, signal),
      h("p.footer", {}, h("a", { href: "/docs" }, t("apiLink"))),
    ),
  );
  draw();
  refreshName(signal);
  attention.addEventListener("change", draw);
  reporting(open.poll(OFTEN_MS), signal);
  for (const each of [unfinished, recent, live]) reporting(each.poll(SELDOM_MS), signal);
}

/** The player's games that do not need their move: those still going, and then the latest to finish. */
function theRest(turn, unfinished, recent) {
  const oldestFirst = [...unfinished, ...recent].toSorted((a, b) => a.version - b.version);
  const games = new Map(oldestFirst.map((game) => [game.id, game]));
  for (const { id } of turn) games.delete(id);
  // Games that are going keep their order, so that a move in one does not shuffle the rows.
  const time = (game) => Date.parse(game.finished_at ?? game.created_at);
  return [...games.values()]
    .filter(({ status }) => status !== "cancelled")
    .toSorted((a, b) => Boolean(a.result) - Boolean(b.result) || time(b) - time(a));
}

const elsewhere = () =>
  h(
    "nav.row",
    {},
    h("a.button", { href: MY_PAGE }, t("myPage")),
    h("a.button", { href: ladderAddress("match") }, t("ladder")),
    h("a.button", { href: OPEN_RECORD }, t("record.pick")),
  );

const way = (name, attributes, ...controls) =>
  h("form.panel.stack", attributes, h("h2", {}, t(name)), h("p", {}, t(`${name}.about`)), h("div.row", {}, controls));

function quickMatch(signal) {
  const onsubmit = submitting(async () => goToGame((await findMatch({}, signal)).id), signal);
  return way("lobby.match", { onsubmit }, h("button.primary", GUARDED, t("lobby.playNow")));
}

function botGame(signal) {
  const onsubmit = submitting(async ({ level, count }) => {
    goToGame((await createGame({ bots: Array(Number(count)).fill(level) }, signal)).id);
  }, signal);
  return way(
    "lobby.bots",
    { onsubmit },
    choice(t("lobby.botCount"), { name: "count" }, [1, 2, 3, 4, 5], 1),
    choice(t("level"), { name: "level" }, LEVELS, "medium", levelName),
    h("button.primary", GUARDED, t("playBot")),
  );
}

const friends = () =>
  way(
    "lobby.friends",
    {},
    h("a.button.primary", { href: NEW_TABLE }, t("newTable")),
    h("a.button", { href: NEW_TOURNAMENT }, t("newTournament")),
  );
