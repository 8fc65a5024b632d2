// Who has come and, once the tournament has started, how they stand.

import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { avatar, botName } from "../parts/sitter.js";
import { pointsText } from "./facts.js";

const COLOURS = 6;

export function standingsPanel(scene) {
  const { round, standings } = scene.tournament;
  const title = round ? t("standings") : t("standings.entrants", { count: standings.length });
  return h(
    "section.panel.stack.entrants",
    { "aria-label": title },
    h("h2", {}, title),
    h("div.paged", {}, round ? table(scene) : arrivals(scene)),
    round > 0 && h("p.quiet.tie-breaks", {}, t("standings.order")),
  );
}

function arrivals(scene) {
  const { tournament, names } = scene;
  if (!tournament.standings.length) return h("p.quiet", {}, t("standings.nobody"));
  const chair = (standing) => {
    const name = names.get(standing.entrant);
    const who = h("span.who", {}, h("bdi.name", {}, name), h("small", {}, roleOf(standing, tournament)));
    return h(
      "li",
      { "data-key": standing.entrant },
      h("span.nameplate", {}, avatar({ seat: standing.entrant % COLOURS, name, bot: standing.bot }), who),
      removeButton(standing, scene),
    );
  };
  return h("ol.chairs", {}, tournament.standings.map(chair));
}

function table(scene) {
  const { tournament, names, controls } = scene;
  const row = (standing) =>
    h(
      "tr",
      {
        "data-key": standing.entrant,
        "data-status": standing.status,
        "aria-current": standing.entrant === tournament.you?.entrant && "true",
      },
      h("td.place", {}, h("span", { "data-medal": medalOf(standing, tournament) }, standing.rank)),
      h(
        "th",
        { scope: "row" },
        h("bdi", {}, names.get(standing.entrant)),
        " ",
        h("small", {}, roleOf(standing, tournament)),
        controls.isRemoving && removeButton(standing, scene),
      ),
      h("td.points", {}, pointsText(standing.points)),
      h("td.tally", {}, pointsText(standing.opponents_points)),
      h("td.tally", {}, standing.books),
    );
  const heading = (tag, words) => h(tag, { scope: "col" }, words);
  const headings = [
    heading("th.place", "#"),
    heading("th", t("ladder.player")),
    heading("th.points", t("standings.points")),
    heading("th.tally", t("standings.opponents")),
    heading("th.tally", t("standings.books")),
  ];
  return h("table.figures", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, tournament.standings.map(row)));
}

const medalOf = ({ rank, points, status }, tournament) =>
  isOver(tournament) && rank <= 3 && points > 0 && status !== "removed" && rank;

function roleOf({ entrant, bot, status }, { you }) {
  const roles = [
    bot && botName(bot),
    entrant === you?.entrant && t("role.you"),
    status !== "active" && t(`role.${status}`),
  ];
  return roles.filter(Boolean).join(", ");
}

/** An organizer who plays leaves as any entrant does, and so can come back. */
function removeButton({ entrant, status }, { tournament, names, controls }) {
  const { you } = tournament;
  if (!you?.is_organizer || isOver(tournament) || status === "removed" || entrant === you.entrant) return null;
  const name = names.get(entrant);
  const onclick = ({ currentTarget }) => controls.remove(currentTarget, entrant, name);
  return h("button.remove", { "aria-label": t("waiting.removeName", { name }), onclick }, t("waiting.remove"));
}
