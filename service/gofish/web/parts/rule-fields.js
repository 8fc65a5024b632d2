// The house rules as form fields, for a new table and for a new tournament.

import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { choice, tick } from "./fields.js";
import { isIdle, SWITCHES } from "./rules.js";

const MOST_CARDS_DEALT = 50;

export const select = (name, values, chosen, wording = (value) => t(`new.${name}.${value}`)) =>
  choice(t(`new.${name}`), { name }, values, chosen, wording);

export const group = (title, selects, ticks) =>
  h("fieldset.panel", {}, h("legend", {}, title), h("div.fields", {}, selects), h("div.fields", {}, ticks));

export function ruleFields() {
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

/** Disables, among a form's `elements`, the choices that the other rules or this many seats rule out. */
export function keepRulesInStep(elements, seats) {
  const { hand_size, steal_on_miss, book_size } = elements;
  const largestHand = Math.floor(MOST_CARDS_DEALT / seats);
  for (const option of hand_size.options) option.disabled = option.value > largestHand;
  if (hand_size.value > largestHand) hand_size.value = largestHand;
  const rules = { steal_on_miss: steal_on_miss.checked, book_size: Number(book_size.value) };
  for (const name of Object.keys(SWITCHES)) {
    elements[name].disabled = isIdle(name, rules);
    if (elements[name].disabled) elements[name].checked = false;
  }
}

export const rulesFrom = (values) => ({
  hand_size: Number(values.hand_size) || null,
  book_size: Number(values.book_size),
  giving: values.giving,
  end: values.end,
  ...Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, name in values])),
});
