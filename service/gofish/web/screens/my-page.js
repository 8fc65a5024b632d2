// The player's own page: their totals, their ratings, their record against each opponent, and their results.

import { currentPlayer } from "../api/player.js";
import { readStats, resultKey, resultPages } from "../api/results.js";
import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { challengeButton } from "../parts/challenges.js";
import { deadEnd } from "../parts/dead-end.js";
import { choice, LEVELS } from "../parts/fields.js";
import { numberingNamesakes } from "../parts/namesakes.js";
import { explain, reporting } from "../parts/notices.js";
import { ratingChart } from "../parts/rating.js";
import { resultRow } from "../parts/result-row.js";
import { ladderName } from "../parts/rules.js";
import { botName } from "../parts/sitter.js";
import { OUTCOMES, tallyCells, tallyHeadings } from "../parts/tally.js";
import { ladderAddress } from "../routes.js";

const PAGE_SIZE = 20;
const GAMES_IN_A_CHART = 50;
// The people who can be chosen as an opponent are those of this many latest results, and of any others that are shown.
const RESULTS_SEARCHED = 100;
const EVERYBODY = "";
const PEOPLE_TO_CHALLENGE = 6;

/** Where the player was when they opened a replay from this page: `{playerId, vs, result, top}`. */
let savedPlace = null;

export async function showMyPage(root, _route, signal) {
  const place = savedPlace?.playerId === currentPlayer().id ? savedPlace : null;
  savedPlace = null;
  const nameOf = numberingNamesakes([t("results.everybody"), ...LEVELS.map(botName)]);
  let overview;
  /** The results against the chosen opponent, with their totals. */
  let shown;
  let wantedVs;

  async function choose(vs) {
    wantedVs = vs;
    const query = { vs: vs || null };
    const pages = resultPages({ ...query, limit: PAGE_SIZE }, signal);
    const [stats] = await Promise.all([vs && readStats(query, signal), pages.readMore()]);
    if (wantedVs === vs) shown = { vs, stats, pages };
  }

  function draw() {
    const drawAfter = (work) => reporting(work.then(draw), signal);
    const keepPlace = (result) => (event) => {
      const { top } = event.currentTarget.getBoundingClientRect();
      savedPlace = { playerId: currentPlayer().id, vs: shown.vs, result, top };
    };
    const people = peopleIn([...overview.latest, ...shown.pages.items]);
    const names = opponents(people, nameOf);
    const rows = shown.pages.items.map((result) => resultRow(result, nameOf, keepPlace(result)));
    const actions = { onChoose: (vs) => drawAfter(choose(vs)), onMore: () => drawAfter(shown.pages.readMore()) };
    redraw(
      root,
      h(
        "div.narrow.my-page",
        {},
        h("header.heading", {}, h("h1", {}, t("myPage")), h("a.button", { href: ladderAddress("match") }, t("ladder"))),
        totals(overview.stats),
        h("div.columns", {}, ratings(overview), againstBots(overview)),
        challenges(people, shown.vs, names, signal),
        results(rows, shown, names, actions),
      ),
    );
  }

  try {
    [overview] = await Promise.all([readOverview(signal), choose(place?.vs ?? EVERYBODY)]);
    if (place) await readAsFarAs(place.result, shown.pages);
  } catch (error) {
    if (!signal.aborted) root.append(deadEnd(explain(error)));
    return;
  }
  draw();
  if (place) returnTo(place, root);
}

async function readOverview(signal) {
  const firstPage = async (query) => {
    const pages = resultPages(query, signal);
    await pages.readMore();
    return pages.items;
  };
  const [stats, latest, ...bots] = await Promise.all([
    readStats({}, signal),
    firstPage({ limit: RESULTS_SEARCHED }),
    ...LEVELS.map((vs) => readStats({ vs }, signal)),
  ]);
  const courses = await Promise.all(stats.ladders.map(({ ladder }) => firstPage({ ladder, limit: GAMES_IN_A_CHART })));
  return { stats, latest, bots, courses };
}

async function readAsFarAs(result, pages) {
  while (pages.hasMore && !pages.items.some((each) => resultKey(each) === resultKey(result))) await pages.readMore();
}

/** Newer results may have pushed the row down, so it is found by its key and put back at its height on the screen. */
function returnTo({ result, top }, root) {
  const entry = root.querySelector(`[data-key="${resultKey(result)}"] > *`);
  if (!entry) return;
  scrollBy(0, entry.getBoundingClientRect().top - top);
  entry.focus({ preventScroll: true });
}

const peopleIn = (results) =>
  results.flatMap(({ seat, seats }) => seats.filter((each) => each.seat !== seat && each.player_id));

/** Names by the value of `vs`: everybody, each level of bot, and each of these people, latest first. */
function opponents(people, nameOf) {
  return new Map([
    [EVERYBODY, t("results.everybody")],
    ...LEVELS.map((level) => [level, botName(level)]),
    ...people.map((person) => [person.player_id, nameOf(person)]),
  ]);
}

const panel = (key, title, ...content) =>
  h("section.panel.stack", { "data-key": key, "aria-label": title }, h("h2", {}, title), content);

/** The latest opponents who still exist, and the one who is chosen under "Against", however long ago that was. */
function challenges(people, vs, names, signal) {
  const existing = new Set(people.filter(({ is_deleted }) => !is_deleted).map(({ player_id }) => player_id));
  const offered = [...existing].filter((id, index) => index < PEOPLE_TO_CHALLENGE || id === vs);
  if (!offered.length) return null;
  const buttons = offered.map((id) => challengeButton(id, names.get(id), signal));
  const about = h("p.quiet", {}, t("challenge.about"));
  return panel("challenges", t("challenge"), about, h("div.row.challenges", {}, buttons));
}

function totals(stats) {
  const tile = (name) => h("div", { "data-outcome": name }, h("dt", {}, t(`tally.${name}`)), h("dd", {}, stats[name]));
  return h("dl.panel.totals", {}, ["games", ...OUTCOMES].map(tile));
}

function ratings({ stats: { ladders }, courses }) {
  if (!ladders.length) return panel("unrated", t("rating.yours"), h("p.quiet", {}, t("rating.none")));
  return ladders.map(({ ladder, rating, rank, provisional }, index) =>
    panel(
      `ladder ${ladder}`,
      t("rating.on", { ladder: ladderName(ladder) }),
      h(
        "p.rating",
        {},
        h("strong", {}, rating),
        h("a", { href: ladderAddress(ladder) }, t("rating.rank", { rank })),
        provisional && h("small", {}, t("rating.provisional")),
      ),
      courses[index].length > 0 && ratingChart(courses[index]),
    ),
  );
}

function againstBots({ bots }) {
  const row = (level, index) => h("tr", {}, h("th", { scope: "row" }, botName(level)), tallyCells(bots[index]));
  const head = h("thead", {}, h("tr", {}, h("td"), tallyHeadings()));
  return panel("bots", t("lobby.bots"), h("table.figures", {}, head, h("tbody", {}, LEVELS.map(row))));
}

function results(rows, { vs, stats, pages }, names, { onChoose, onMore }) {
  const onchange = ({ target }) => onChoose(target.value);
  return panel(
    "results",
    t("results"),
    choice(t("results.opponent"), { onchange }, [...names.keys()], vs, (each) => names.get(each)),
    vs ? h("p.remark", { role: "status" }, t("results.against", { name: names.get(vs), ...stats })) : null,
    rows.length ? h("ul.games", {}, rows) : h("p.quiet", {}, t(vs ? "results.noneAgainst" : "results.none")),
    pages.hasMore && h("button", { onclick: busyWith(onMore) }, t("list.more")),
  );
}
