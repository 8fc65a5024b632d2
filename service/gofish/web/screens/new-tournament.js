// The form that opens a tournament.

import { joining } from "../api/games.js";
import { currentPlayer } from "../api/player.js";
import { Problem } from "../api/request.js";
import { actInTournament, createTournament } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { duration, t } from "../language.js";
import { choice, field, LEVELS, submitting, tick } from "../parts/fields.js";
import { keepRulesInStep, ruleFields, rulesFrom } from "../parts/rule-fields.js";
import { tournamentAddress } from "../routes.js";
import { ORGANIZERS_PAUSE_SECONDS } from "../tournament/facts.js";

const LONGEST_NAME = 64;
const MOST_ROUNDS = 15;
const BOTS = { none: [], one: ["medium"], three: LEVELS };

export function showNewTournament(root, _route, signal) {
  const onsubmit = submitting(async (values) => {
    const { id } = await createTournament(optionsFrom(values), signal).catch(rewordName);
    // If this fails, the tournament exists all the same, and its screen offers to join it.
    if ("plays" in values) await actInTournament(id, "join", joining(), signal).catch(() => signal.throwIfAborted());
    location.replace(tournamentAddress(id));
  }, signal);
  root.append(
    h(
      "form.narrow",
      { onsubmit, onchange: keepInStep },
      h("h1", {}, t("newTournament")),
      mainFields(),
      h("details.more", {}, h("summary", {}, t("plan.more")), h("div.stack", {}, timeFields(), ruleFields())),
      h("div.row", {}, h("button.primary", {}, t("plan.open"))),
    ),
  );
}

/** A refusal that points at `/name` would be explained as if it were of a player's name. */
function rewordName(error) {
  throw error.errors?.some(({ pointer }) => pointer === "/name") ? new Problem(422, { code: "tournamentName" }) : error;
}

const select = (name, values, chosen, wording) => choice(t(`plan.${name}`), { name }, values, chosen, wording);

function mainFields() {
  const name = { name: "title", value: t("plan.usualName", currentPlayer()), required: true, maxlength: LONGEST_NAME };
  const rounds = Array.from({ length: MOST_ROUNDS }, (_, index) => index + 1);
  return h(
    "div.panel.stack",
    {},
    field(t("plan.name"), h("input", { ...name, dir: "auto", autocomplete: "off" })),
    h(
      "div.fields",
      {},
      select("format", ["swiss", "round_robin"], "swiss", (format) => t(`plan.format.${format}`)),
      select("bots", Object.keys(BOTS), "none", (bots) => t(`plan.bots.${bots}`)),
      select("rounds", rounds, 5),
      select("table_size", [2, 3, 4, 5, 6], 2),
    ),
    h("p.quiet.format", {}, t("format.swiss.about")),
    tick("plays", true, t("plan.plays"), t("plan.plays.about")),
  );
}

function timeFields() {
  const pause = (seconds) =>
    seconds === ORGANIZERS_PAUSE_SECONDS ? t("plan.pause_seconds.manual") : duration(seconds);
  return h(
    "fieldset.panel",
    {},
    h("legend", {}, t("plan.time")),
    h(
      "div.fields",
      {},
      choice(t("new.turn_seconds"), { name: "turn_seconds" }, [15, 30, 60, 120], 30, duration),
      select("pause_seconds", [10, 30, 60, 300, ORGANIZERS_PAUSE_SECONDS], 30, pause),
      select("games", [1, 2, 3, 4], 1),
    ),
  );
}

function keepInStep({ currentTarget: form }) {
  const { format, rounds, table_size } = form.elements;
  const isSwiss = format.value === "swiss";
  for (const control of [rounds, table_size]) control.closest(".field").hidden = !isSwiss;
  form.querySelector(".format").textContent = t(`format.${format.value}.about`);
  keepRulesInStep(form.elements, isSwiss ? Number(table_size.value) : 2);
}

function optionsFrom(values) {
  const swissOnly = values.format === "swiss" ? ["rounds", "table_size"] : [];
  const numbers = ["games", "turn_seconds", "pause_seconds", ...swissOnly];
  return {
    name: values.title,
    format: values.format,
    bots: BOTS[values.bots],
    rules: rulesFrom(values),
    ...Object.fromEntries(numbers.map((name) => [name, Number(values[name])])),
  };
}
