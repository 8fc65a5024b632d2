// The form that opens a table with house rules.

import { createGame } from "../api/games.js";
import { h } from "../dom/elements.js";
import { duration, t } from "../language.js";
import { submitting, tick, USUAL_TURN_SECONDS } from "../parts/fields.js";
import { group, keepRulesInStep, ruleFields, rulesFrom, select } from "../parts/rule-fields.js";
import { goToGame } from "../routes.js";

export function showNewTable(root, _route, signal) {
  const onsubmit = submitting(async (values) => goToGame((await createGame(optionsFrom(values), signal)).id), signal);
  const buttons = h("div.row", {}, h("button.primary", {}, t("new.open")));
  root.append(
    h(
      "form.narrow",
      { onsubmit, onchange: keepInStep },
      h("h1", {}, t("newTable")),
      tableFields(),
      ruleFields(),
      buttons,
    ),
  );
}

function tableFields() {
  const clock = (seconds) => (seconds ? duration(seconds) : t("new.turn_seconds.0"));
  return group(
    t("new.table"),
    [
      select("max_seats", [2, 3, 4, 5, 6], 2, String),
      select("visibility", ["private", "unlisted", "public"], "private"),
      select("turn_seconds", [0, 30, 60, USUAL_TURN_SECONDS, 600, 86400], USUAL_TURN_SECONDS, clock),
    ],
    tick("hints", true, t("new.hints"), t("new.hints.about")),
  );
}

function keepInStep({ target, currentTarget: { elements } }) {
  const { max_seats, visibility, hints } = elements;
  keepRulesInStep(elements, Number(max_seats.value));
  // Until the host chooses, hints are on among friends and off among strangers.
  if (target === hints) hints.dataset.chosen = "";
  if (!("chosen" in hints.dataset)) hints.checked = visibility.value !== "public";
}

function optionsFrom(values) {
  return {
    max_seats: Number(values.max_seats),
    visibility: values.visibility,
    turn_seconds: Number(values.turn_seconds),
    hints: "hints" in values,
    rules: rulesFrom(values),
  };
}
