// Beside the standings: the way to join, how the tournament is played and scored, and an entrant's own settings.

import { isOver } from "../api/tournaments.js";
import { notificationSwitch } from "../attention/notifications.js";
import { h } from "../dom/elements.js";
import { isEmbedded } from "../embedded.js";
import { t } from "../language.js";
import { absolute } from "../parts/link-field.js";
import { houseRules } from "../parts/rules.js";
import { sharing, whoCanOpen } from "../parts/sharing.js";
import { projectorAddress, tournamentAddress } from "../routes.js";
import { entryBar } from "./facts.js";

export function invitationPanel({ tournament, isBig }) {
  const { id, status } = tournament;
  if (status === "cancelled") return null;
  const bar = entryBar(tournament);
  const title = t(bar ? "invite.follow" : "invite.join");
  const address = tournamentAddress(id);
  const audience = bar === "over" ? whoCanOpen() : `${whoCanOpen()} ${t(bar ? `entry.${bar}` : "invite.mayJoin")}`;
  // The server learns the site's public address from the referrer, since a proxy may hide it.
  const code = { referrerpolicy: "origin", src: `/web/tournaments/${id}/qr.svg`, alt: t("invite.code") };
  return h(
    "section.panel.stack.invitation",
    { "aria-label": title },
    h("h2", {}, title),
    h("img.qr", code),
    isBig || isEmbedded
      ? h("p.address", {}, breakable(absolute(address)))
      : [
          sharing(t("invite.link"), address, audience),
          h("a", { href: projectorAddress(id), target: "_blank" }, t("invite.projector")),
        ],
  );
}

/** Somebody may be typing it from across the room, so a line ends only after a slash. */
const breakable = (link) => link.split(/(?<=\/)(?!\/)/).map((part) => h("span", {}, part));

export function aboutPanel({ tournament, controls }) {
  const { format, rules, turn_seconds, ladder, table_size, games, you } = tournament;
  const scoring = [
    t(`format.${format}.about`),
    games > 1 && t("scoring.games", { count: games }),
    t(table_size === 2 ? "scoring.duel" : "scoring.table"),
    table_size === 2 && t(`scoring.bye.${format}`),
    t("scoring.opponents"),
    t("scoring.forfeit"),
  ];
  const sentence = (words) => h("li", {}, words);
  const section = (title, content) => h("details", { "data-key": title }, h("summary", {}, title), content);
  const onclick = ({ currentTarget }) => controls.leave(currentTarget);
  return h(
    "section.panel.stack.about",
    { "aria-label": t("tournament.about") },
    section(t("scoring"), h("ul.rules", {}, scoring.filter(Boolean).map(sentence))),
    section(t("houseRules"), houseRules({ rules, turn_seconds, ladder, hints: false, organizer: "tournament" })),
    you?.status === "active" &&
      !isOver(tournament) && [notificationSwitch(), h("div.row", {}, h("button", { onclick }, t("tournament.leave")))],
  );
}
