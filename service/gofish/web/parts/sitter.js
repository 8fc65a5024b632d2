// Who sits in a seat: their picture, and what they are.

import { h, icon } from "../dom/elements.js";
import { DELETED_NAME } from "../game/deleted.js";
import { hasHost } from "../game/standing.js";
import { knows, t } from "../language.js";

export function avatar({ seat, name, bot, stand_in, is_deleted }) {
  const picture = bot || stand_in ? icon("fish") : [...labelOf({ name, is_deleted })][0];
  return h("span.avatar", { "data-colour": seat, "aria-hidden": "true" }, picture);
}

export const levelName = (level) => (knows(`level.${level}`) ? t(`level.${level}`) : level);

export const botName = (level) => t("role.bot", { level: levelName(level) });

function roleOf({ seat, bot, stand_in }, game, isAbsent) {
  if (bot) return botName(bot);
  if (stand_in) return t("role.standIn");
  const roles = [
    seat === game.you?.seat && t("role.you"),
    game.status === "waiting" && hasHost(game) && seat === game.host && t("role.host"),
    isAbsent && t("role.absent"),
  ];
  return roles.filter(Boolean).join(", ");
}

/** `absent` has the ids of the players who are not online. */
export function nameplate(seat, game, absent = []) {
  const isAbsent = !game.result && !seat.stand_in && absent.includes(seat.player_id);
  return h(
    "span.nameplate",
    { "data-absent": isAbsent },
    avatar(seat),
    h("span.who", {}, h("bdi.name", {}, labelOf(seat)), h("small", {}, roleOf(seat, game, isAbsent))),
  );
}

/** What to call a seat. Its `label`, where it has one, tells namesakes apart. */
export function labelOf({ name, label = name, is_deleted }) {
  return is_deleted ? label.replace(DELETED_NAME, t("deletedPlayer")) : label;
}
