// The form that opens a table with house rules.

import { createGame } from "../api/games.js";
import { h } from "../dom/elements.js";
import { duration, t } from "../language.js";
import { choice, submitting, tick } from "../parts/fields.js";
import { isIdle, SWITCHES } from "../parts/rules.js";
import { goToGame } from "../routes.js";

const MOST_CARDS_DEALT = 50;
// A clock is the default, so that somebody who walks away does not hold up the rest.
const USUAL_TURN_SECONDS = 120;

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

const select = (name, values, chosen, wording = (value) => t(`new.${name}.${value}`)) =>
  choice(t(`new.${name}`), { name }, values, chosen, wording);

const group = (title, selects, ticks) =>
  h("fieldset.panel", {}, h("legend", {}, title), h("div.fields", {}, selects), h("div.fields", {}, ticks));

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

function ruleFields() {
  const handSize = (count) => (count ? t("cards", { count }) : t("new.hand_size.usual"));
  return group(
    t("houseRules"),
    [
      select("hand_size", [0, 3, 4, 5, 6, 7, 8, 9, 10], 0, handSize),
      select("book_size", [4, 3, 2], 4),
      select("giving", ["choice", "all"], "choice"),
      select("end", ["stock", "stock_or_hand", "all_books"], "stock"),
    ],
    Object.entries(SWITCHES).map(([name, isOn]) => tick(name, isOn, t(`new.${name}`), t(`rule.${name}`))),
  );
}

function keepInStep({ target, currentTarget: { elements } }) {
  const { hand_size, max_seats, visibility, hints, steal_on_miss, book_size } = elements;
  const largestHand = Math.floor(MOST_CARDS_DEALT / max_seats.value);
  for (const option of hand_size.options) option.disabled = option.value > largestHand;
  if (hand_size.value > largestHand) hand_size.value = largestHand;
  const rules = { steal_on_miss: steal_on_miss.checked, book_size: Number(book_size.value) };
  for (const name of Object.keys(SWITCHES)) {
    elements[name].disabled = isIdle(name, rules);
    if (elements[name].disabled) elements[name].checked = false;
  }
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
    rules: {
      hand_size: Number(values.hand_size) || null,
      book_size: Number(values.book_size),
      giving: values.giving,
      end: values.end,
      ...Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, name in values])),
    },
  };
}
