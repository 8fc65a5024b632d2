// A table's house rules, a sentence each.

import { h } from "../dom/elements.js";
import { duration, knows, t } from "../language.js";

/** The rules that are on or off, with their defaults. */
export const SWITCHES = { hit_again: true, lucky_draw: false, steal_on_miss: false, early_books: false };

/** Whether a switch has no effect under the other rules: whoever steals does not draw, and pairs cannot be laid early. */
export const isIdle = (name, { steal_on_miss, book_size }) =>
  (name === "lucky_draw" && steal_on_miss) || (name === "early_books" && book_size === 2);

const isAloneWithBots = ({ status, seats }) =>
  status !== "waiting" && seats?.filter(({ bot }) => !bot).length === 1;

export const ladderName = (ladder) => (ladder === "match" ? t("ladder.match") : ladder);

export const ratedSentence = (ladder) => t("rule.ladder", { ladder: ladderName(ladder) });

/** A replay knows only the `rules`, so each of the other sentences is left out if its field is missing. */
export function houseRules(game) {
  const { rules, turn_seconds, is_practice, visibility, hints, organizer, ladder } = game;
  const switches = Object.keys(SWITCHES).filter((name) => rules[name] && !isIdle(name, rules));
  const keys = [
    `giving.${rules.giving}`,
    ...switches,
    switches.includes("early_books") && "leftovers",
    !rules.hit_again && "one_ask",
    `end.${rules.end}`,
  ];
  const sentences = [
    rules.hand_size && t("rule.hand_size", { count: rules.hand_size }),
    t("rule.book_size", { count: rules.book_size }),
    ...keys
      .map((key) => `rule.${key}`)
      .filter(knows)
      .map((key) => t(key)),
    turn_seconds && t(isAloneWithBots(game) ? "rule.clock.alone" : "rule.clock", { time: duration(turn_seconds) }),
    turn_seconds && organizer === "match" && t("rule.clock.match"),
    organizer === "tournament" && t("rule.clock.tournament"),
    organizer === "tournament" && t("rule.leaving.tournament"),
    knows(`rule.visibility.${visibility}`) && t(`rule.visibility.${visibility}`),
    "hints" in game && t(hints ? "rule.hints" : "rule.no_hints"),
    is_practice && t("rule.practice"),
    ladder && ratedSentence(ladder),
  ];
  return h(
    "ul.rules",
    {},
    sentences.filter(Boolean).map((sentence) => h("li", {}, sentence)),
  );
}
