// Ways to start a game, and lists of games to return to, join or watch.

import { createGame, listGames } from "../api/games.js";
import { currentPlayer, rename } from "../api/player.js";
import { mayMend } from "../api/request.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { account } from "../parts/account.js";
import { choice, LEVELS, nameField, submitting } from "../parts/fields.js";
import { gameList } from "../parts/game-list.js";
import { showProblem } from "../parts/notices.js";
import { levelName } from "../parts/sitter.js";
import { pause } from "../pause.js";
import { goToGame, NEW_TABLE } from "../routes.js";

const REFRESH_MS = 5000;
const PAGE_SIZE = 8;

export function showLobby(root, _route, signal) {
  const greeting = h("h1", {}, t("lobby.hello", currentPlayer()));
  const onRename = submitting(async ({ name }) => {
    await rename(name, signal);
    greeting.textContent = t("lobby.hello", currentPlayer());
    renaming.open = false;
    renaming.firstElementChild.focus();
  }, signal);
  const renaming = h(
    "details.rename",
    {},
    h("summary", {}, t("lobby.rename")),
    h("form.row", { onsubmit: onRename }, nameField(currentPlayer().name), h("button", {}, t("lobby.save"))),
  );
  const friends = h(
    "section.panel.stack",
    {},
    h("h2", {}, t("welcome.friends")),
    h("p", {}, t("lobby.friends")),
    h("div.row", {}, h("a.button.primary", { href: NEW_TABLE }, t("newTable"))),
  );
  const lists = ["mine", "open", "live"].map((scope) => liveList(scope, signal));
  root.append(
    h(
      "div.lobby",
      {},
      h("div.greeting", {}, greeting, renaming),
      h("div.columns", {}, quickGame(signal), friends),
      h("div.columns", {}, lists),
      account(signal),
      h("p.footer", {}, h("a", { href: "/docs" }, t("apiLink"))),
    ),
  );
}

function quickGame(signal) {
  const onsubmit = submitting(async ({ level, count }) => {
    goToGame((await createGame({ bots: Array(Number(count)).fill(level) }, signal)).id);
  }, signal);
  return h(
    "form.panel.stack",
    { onsubmit },
    h("h2", {}, t("lobby.quick")),
    h("p", {}, t("lobby.bots")),
    h(
      "div.row",
      {},
      choice(t("lobby.botCount"), { name: "count" }, [1, 2, 3, 4, 5], 1),
      choice(t("level"), { name: "level" }, LEVELS, "medium", levelName),
      h("button.primary", {}, t("playBot")),
    ),
  );
}

function liveList(scope, signal) {
  const section = h("section.panel", { "aria-labelledby": `list-${scope}` });
  const heading = () => h("h2", { id: `list-${scope}` }, t(`list.${scope}`));
  let pages = 1;

  async function load() {
    const wanted = pages;
    const games = [];
    let cursor;
    for (let page = 0; page < wanted && cursor !== null; page++) {
      const answer = await listGames({ scope, cursor, limit: PAGE_SIZE }, signal);
      games.push(...answer.games);
      cursor = answer.next_cursor;
    }
    if (wanted !== pages) return;
    redraw(section, heading(), gameList(scope, games), cursor && h("button", { onclick: showMore }, t("list.more")));
  }

  function showMore() {
    pages++;
    load().catch(report);
  }

  async function keepLoading() {
    while (!signal.aborted) {
      if (!document.hidden || !section.children[1]) await load().catch(unlessPassing);
      await pause(REFRESH_MS, signal);
    }
  }

  function unlessPassing(error) {
    if (!mayMend(error)) throw error;
  }

  const report = (error) => signal.aborted || showProblem(error);
  section.append(heading());
  keepLoading().catch(report);
  return section;
}
