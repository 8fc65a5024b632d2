// The player's tournaments, as rows in the lobby.

import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { tournamentAddress } from "../routes.js";
import { stageOf } from "./facts.js";

export function tournamentRow(tournament) {
  const { id, name, you } = tournament;
  const isOut = !isOver(tournament) && ["withdrawn", "removed"].includes(you?.status);
  const remarks = [
    stageOf(tournament),
    isOut && t(`tournament.${you.status}`),
    you?.is_organizer && t("role.organizer"),
  ];
  const who = h("span.who", {}, h("bdi.name", {}, name), h("small", {}, remarks.filter(Boolean).join(" · ")));
  return h("li", { "data-key": id }, h("a", { href: tournamentAddress(id) }, who));
}
