// The game, explained to somebody who has never played it.

import { h } from "../dom/elements.js";
import { knows, t } from "../language.js";
import { recall } from "../storage.js";
import { cardFace } from "./card.js";
import { isIdle, SWITCHES } from "./rules.js";

const USUAL_RULES = { ...SWITCHES, book_size: 4, giving: "choice", end: "stock" };
const EXAMPLE_BOOK = ["8C", "8D", "8S", "8H"];

/** Each sentence is true of a table with these `rules`. Without a seat, the policy is the next seat's. */
export function howToPlay(rules = USUAL_RULES, givePolicy = recall("givePolicy") ?? "all") {
  const isOn = (name) => rules[name] && !isIdle(name, rules);
  const book = h("div.example", { "aria-hidden": "true" }, EXAMPLE_BOOK.slice(0, rules.book_size).map(cardFace));
  const giving = rules.giving === "all" ? [t("rule.giving.all")] : [t("how.give"), t(`how.give.${givePolicy}`)];
  return h(
    "div.how",
    {},
    topic(
      "books",
      book,
      paragraph(t("how.book", { count: rules.book_size }), isOn("early_books") && t("rule.early_books")),
    ),
    topic(
      "turn",
      paragraph(t("how.ask")),
      paragraph(t(rules.hit_again ? "how.hit" : "how.hit.once")),
      paragraph(t(isOn("steal_on_miss") ? "how.miss.steal" : "how.miss"), isOn("lucky_draw") && t("rule.lucky_draw")),
      paragraph(t("how.tip")),
    ),
    topic("giving", ...giving.map((sentence) => paragraph(sentence))),
    topic(
      "end",
      paragraph(
        knows(`rule.end.${rules.end}`) && t(`rule.end.${rules.end}`),
        t(isOn("early_books") ? "rule.leftovers" : "how.leftovers"),
        t("how.win"),
      ),
    ),
  );
}

const topic = (name, ...content) => h("section", {}, h("h3", {}, t(`how.title.${name}`)), content);

const paragraph = (...sentences) => h("p", {}, sentences.filter(Boolean).join(" "));
