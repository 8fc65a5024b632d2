// One ladder, best first. The player's own row is shown even if it lies far below the pages that have been read.

import { ladderPages } from "../api/results.js";
import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { deadEnd } from "../parts/dead-end.js";
import { explain, reporting } from "../parts/notices.js";
import { ladderName } from "../parts/rules.js";
import { tallyCells, tallyHeadings } from "../parts/tally.js";
import { MY_PAGE } from "../routes.js";

const PAGE_SIZE = 25;

export async function showLadder(root, { ladder }, signal) {
  const pages = ladderPages(ladder, { limit: PAGE_SIZE }, signal);

  function draw() {
    const { ladder: name, size, you } = pages.answer;
    const onMore = () => reporting(pages.readMore().then(draw), signal);
    const title = h("h1", {}, t("ladder.title", { ladder: ladderName(name) }));
    redraw(
      root,
      h(
        "div.narrow.ladder",
        {},
        h("header.heading", {}, title, h("a.button", { href: MY_PAGE }, t("myPage"))),
        h(
          "section.panel.stack",
          {},
          h("p.remark", {}, ownStanding(pages.answer)),
          size > 0 && table(pages.items, you),
          pages.hasMore && h("button", { onclick: busyWith(onMore) }, t("list.more")),
          h("p.quiet", {}, t("ladder.about")),
        ),
      ),
    );
  }

  try {
    await pages.readMore();
  } catch (error) {
    if (!signal.aborted) root.append(deadEnd([404, 422].includes(error.status) ? t("ladder.unknown") : explain(error)));
    return;
  }
  draw();
}

function ownStanding({ ladder, size, you }) {
  if (you) return t("ladder.you", { ...you, size });
  if (ladder !== "match") return t("ladder.closed");
  return t(size ? "ladder.join" : "ladder.empty");
}

function table(standings, you) {
  const isYou = ({ player_id }) => player_id === you?.player_id;
  const row = (standing) =>
    h(
      "tr",
      { "data-key": standing.player_id, "aria-current": isYou(standing) && "true" },
      h("td.place", {}, standing.rank),
      h("th", { scope: "row" }, h("bdi", {}, standing.name), isYou(standing) && [" ", h("span.tag", {}, t("role.you"))]),
      h("td.points", {}, standing.rating, h("span.doubt", {}, standing.provisional && "?")),
      tallyCells(standing),
    );
  const heading = (tag, words) => h(tag, { scope: "col" }, words);
  const headings = [heading("th.place", "#"), heading("th", t("ladder.player")), heading("th.points", t("rating"))];
  return h(
    "table.figures",
    {},
    h("thead", {}, h("tr", {}, headings, tallyHeadings())),
    h("tbody", {}, standings.map(row)),
    you && !standings.some(isYou) && h("tfoot", {}, row(you)),
  );
}
