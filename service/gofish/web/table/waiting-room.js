// A table before the deal: its seats, its link, its rules and the host's controls.

import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { confirmThen } from "../parts/confirm.js";
import { LEVELS } from "../parts/fields.js";
import { houseRules } from "../parts/rules.js";
import { levelName, nameplate } from "../parts/sitter.js";
import { gameAddress } from "../routes.js";
import { givePolicy } from "./sidebar.js";

let copiedLink = null;

export function waitingRoom(scene) {
  const { game, log, controls } = scene;
  const isHost = Boolean(game.you) && game.you.seat === game.host && game.organizer !== "admin";
  const move = (action, body) => () => controls.move(game.version, action, body);
  const canStart = game.seats.length > 1;

  // A bot can be added again, but a person who is removed cannot return.
  function remove(seat) {
    const send = move("remove", { target: seat.seat });
    return seat.player_id ? () => confirmThen(t("waiting.removeQuestion", seat), t("waiting.remove"), send) : send;
  }

  function leave() {
    const isLastPerson = game.seats.filter((seat) => seat.player_id).length === 1;
    if (isLastPerson) confirmThen(t("waiting.closeQuestion"), t("waiting.close"), () => controls.leave());
    else controls.leave();
  }

  const taken = (seat) =>
    h(
      "li",
      { "data-key": seat.player_id ?? seat.name },
      nameplate(seat, game),
      isHost &&
        seat.seat !== game.host &&
        h(
          "button",
          { "aria-label": t("waiting.removeName", seat), onclick: remove(seat) },
          t("waiting.remove"),
        ),
    );
  const free = () => h("li.free", {}, t("waiting.free"));
  const addBot = (level) =>
    h("button", { onclick: move("bots", { level }) }, `+ ${t("role.bot", { level: levelName(level) })}`);

  const seats = h(
    "section.panel.stack",
    {},
    h("h2", {}, t("status.waiting", { taken: game.seats.length, seats: game.max_seats })),
    h("ol.chairs", {}, game.seats.map(taken), Array.from({ length: game.max_seats - game.seats.length }, free)),
    h("p.quiet", {}, log.at(-1)?.text),
    isHost && h("div.row", { role: "group", "aria-label": t("waiting.addBot") }, LEVELS.map(addBot)),
    h("p.quiet", {}, t(isHost ? "waiting.host" : "waiting.guest")),
    h(
      "div.row",
      {},
      isHost && canStart && h("button.primary", { "data-key": "start", onclick: move("start") }, t("waiting.start")),
      !game.you && h("button.primary", { "data-key": "join", onclick: () => controls.join() }, t("waiting.join")),
      game.you && h("button", { onclick: leave }, t("leave")),
    ),
  );
  return h(
    "div.narrow.waiting",
    { "data-version": game.version },
    h("h1", { tabindex: -1 }, t("waiting")),
    invitation(scene),
    seats,
    h("section.panel.stack", {}, h("h2", {}, t("houseRules")), houseRules(game), game.you && givePolicy(scene)),
  );
}

function invitation({ game, draw }) {
  const link = new URL(`/${gameAddress(game.id)}`, location).href;

  async function copy() {
    document.querySelector("#link").select();
    // Over plain HTTP there is no Clipboard API, and elsewhere it may be refused.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    if (!isCopied && !document.execCommand("copy")) return;
    copiedLink = link;
    announce(t("waiting.copied"));
    draw();
  }

  return h(
    "section.panel.row.invitation",
    {},
    h("label.field", {}, h("span", {}, t("waiting.link")), h("input", { id: "link", value: link, readonly: true })),
    h("button.primary", { onclick: copy }, t(copiedLink === link ? "waiting.copied" : "waiting.copy")),
  );
}
