// A table before the deal: who may come, its seats, its rules and the host's controls.

import { currentPlayer } from "../api/player.js";
import { h } from "../dom/elements.js";
import { BRIEFLY_GUARDED, GUARDED } from "../dom/presses.js";
import { isEmbedded, siteLink } from "../embedded.js";
import { hasHost } from "../game/standing.js";
import { t } from "../language.js";
import { challengedName } from "../parts/challenges.js";
import { confirmThen } from "../parts/confirm.js";
import { LEVELS } from "../parts/fields.js";
import { houseRules, ratedSentence } from "../parts/rules.js";
import { sharing, whoCanOpen } from "../parts/sharing.js";
import { botName, labelOf, nameplate } from "../parts/sitter.js";
import { gameAddress } from "../routes.js";
import { countdown } from "./clock.js";
import { givePolicy } from "./sidebar.js";

export function waitingRoom(scene) {
  const { game, controls } = scene;
  return h(
    "div.narrow.waiting",
    { "data-version": game.version, "aria-busy": String(controls.busy) },
    h("h1", { tabindex: -1 }, t("waiting")),
    game.ladder && h("p.remark", {}, ratedSentence(game.ladder)),
    game.starts_at && botsCountdown(game),
    game.you ? whoMayCome(game) : sitOrWatch(scene),
    seats(scene),
    h("section.panel.stack", {}, h("h2", {}, t("houseRules")), houseRules(game), game.you && givePolicy(scene)),
  );
}

const panel = (name, ...content) => h("section.panel.stack", { "data-key": name }, content);

const botsCountdown = (game) => h("section.panel.countdown", {}, countdown(game), h("p", {}, t("waiting.bots")));

function whoMayCome({ id, invited, seats, visibility }) {
  if (!invited) {
    const isPrivate = visibility === "private";
    const audience = isPrivate ? t("share.privateTable") : `${whoCanOpen()} ${t("share.table")}`;
    return panel("link", sharing(t("waiting.link"), gameAddress(id), audience, { isPrivate }));
  }
  const count = invited.filter((playerId) => !seats.some((seat) => seat.player_id === playerId)).length;
  const name = challengedName(id);
  const awaited = name ? t("waiting.challenged", { name }) : t("waiting.invited", { count });
  return panel("invited", h("p", {}, count ? awaited : t("waiting.nobodyInvited")));
}

function sitOrWatch({ game, controls }) {
  const me = currentPlayer();
  const watching = h("p.quiet", {}, t(game.visibility === "private" ? "waiting.noWatching" : "waiting.watching"));
  const barred = (sentence) => panel("barred", h("p", {}, sentence), watching);
  if (game.is_removed) return barred(t("waiting.removed"));
  if (game.invited && !game.invited.includes(me?.id)) return barred(t("waiting.notInvited"));
  if (isEmbedded) return panel("embedded", h("a", siteLink(gameAddress(game.id)), t("embed.sit")), watching);
  return panel(
    "choice",
    h("h2", {}, t("waiting.choice")),
    game.seats.some(({ name, bot }) => !bot && name === me?.name) && h("p.remark", {}, t("waiting.namesake", me)),
    h(
      "div.row",
      {},
      h("button.primary", { onclick: () => controls.join(), ...GUARDED }, t("waiting.join")),
      game.invited && h("button", { onclick: () => controls.decline(), ...GUARDED }, t("invitation.decline")),
    ),
    watching,
  );
}

function seats(scene) {
  const { game, log, controls, absent } = scene;
  const isHost = hasHost(game) && game.you?.seat === game.host;
  const move = (action, body) => () => controls.move(game.version, action, body);
  const taken = (seat) =>
    h(
      "li",
      { "data-key": seat.player_id ?? seat.name },
      nameplate(seat, game, absent),
      isHost && seat.seat !== game.host && removeButton(seat, scene),
    );
  const free = () => h("li.free", {}, t("waiting.free"));
  // A bot can be removed again, unless it takes the last seat and so starts the game.
  const guard = game.seats.length === game.max_seats - 1 ? GUARDED : BRIEFLY_GUARDED;
  const addBot = (level) => h("button", { onclick: move("bots", { level }), ...guard }, `+ ${botName(level)}`);
  const start = h("button.primary", { "data-key": "start", onclick: move("start"), ...GUARDED }, t("waiting.start"));
  return panel(
    "seats",
    h("h2", {}, t("status.waiting", { taken: game.seats.length, seats: game.max_seats })),
    h("ol.chairs", {}, game.seats.map(taken), Array.from({ length: game.max_seats - game.seats.length }, free)),
    h("p.quiet", {}, log.at(-1)?.text),
    isHost && h("div.row", { role: "group", "aria-label": t("waiting.addBot") }, LEVELS.map(addBot)),
    h("p.quiet", {}, isHost ? t("waiting.host") : t(hasHost(game) ? "waiting.guest" : "waiting.noHost")),
    game.you && h("div.row", { "data-key": "own" }, isHost && game.seats.length > 1 && start, leaveButton(scene)),
  );
}

function removeButton(seat, { game, controls }) {
  const name = labelOf(seat);
  // A bot can be added again, but a person who is removed cannot return. Their id holds while the question is open.
  const ban = () => controls.ban(seat.player_id);
  const onclick = seat.player_id
    ? () => confirmThen(t("waiting.removeQuestion", { name }), t("waiting.remove"), ban)
    : () => controls.move(game.version, "remove", { target: seat.seat });
  return h("button", { "aria-label": t("waiting.removeName", { name }), onclick, ...GUARDED }, t("waiting.remove"));
}

function leaveButton({ game, controls }) {
  const leave = () => controls.leave(game.version);
  const isLastPerson = game.seats.filter((seat) => seat.player_id).length === 1;
  const onclick = isLastPerson ? () => confirmThen(t("waiting.closeQuestion"), t("waiting.close"), leave) : leave;
  return h("button", { onclick, "aria-busy": String(controls.isLeaving), ...GUARDED }, t("leave"));
}
