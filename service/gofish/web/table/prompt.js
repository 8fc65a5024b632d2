// The strip under the table, which says what is wanted and offers the moves in `you.can` and no others.

import { h } from "../dom/elements.js";
import { BRIEFLY_GUARDED, GUARDED } from "../dom/presses.js";
import { rankOf } from "../game/cards.js";
import { isAway, isLastPerson } from "../game/standing.js";
import { rankForms, t } from "../language.js";
import { avatar, labelOf } from "../parts/sitter.js";
import { tournamentAddress } from "../routes.js";
import { clock } from "./clock.js";
import { moveAlong } from "./keyboard.js";
import { result } from "./result.js";

// More buttons than this would push Hint and the clock out of a phone's prompt.
const MOST_LAYS_AT_ONCE = 4;

export function prompt(scene) {
  const { game, event, controls } = scene;
  return h(
    "section.prompt.panel",
    { "aria-label": t("prompt"), "aria-busy": String(controls.busy), "data-mine": Boolean(scene.can), tabindex: -1 },
    game.result && !event ? result(scene) : turn(scene),
  );
}

/** What the player whose move it is has to decide. */
export function question({ turn, seats, you }, rank) {
  if (turn.action === "give") return t("prompt.give", { name: labelOf(seats[turn.asker]), ...rankForms(turn.rank) });
  if (rank) return t("prompt.target", rankForms(rank));
  return t(mustPickToLay(you.can) ? "prompt.rankOrLay" : "prompt.rank");
}

/** With many ways to lay, only those of the picked rank are offered. A rank can be picked if it can be asked for. */
const mustPickToLay = ({ ask, lay }) =>
  Boolean(ask && lay) && lay.flatMap(({ counts }) => counts).length > MOST_LAYS_AT_ONCE;

/** For the player whose move it is: a sentence if this clock's time-out would cost them their seat, else null. */
export function warning(game) {
  if (game.seats[game.you.seat].timeouts_left !== 1) return null;
  if (game.you.wins_by_leaving) return t("prompt.lastChance.claim");
  return t(isLastPerson(game) ? "prompt.lastChance.alone" : "prompt.lastChance");
}

function turn(scene) {
  const { game, latest, event, can, controls, skip, setting } = scene;
  const mayReturn = isAway(game) && game.you.can_return && !latest.result;
  const mayClaim = can && game.you.can_claim && !controls.rank;
  const claim = () => controls.move(game.version, "claim");
  const takeSeatBack = () => controls.takeSeatBack();
  const buttons = [
    can && [asks(scene), gives(scene), lays(scene)],
    can && game.hints && h("button.hint", { onclick: () => controls.askForHint() }, t("hint")),
    mayClaim && h("button.claim", { onclick: claim, ...GUARDED }, t("claim")),
    mayReturn && h("button.primary", { "data-key": "return", onclick: takeSeatBack }, t("takeSeatBack")),
    event && h("button.skip", { onclick: skip }, t("skip")),
  ];
  return [
    !event && game.turn?.deadline && clock(game, Boolean(can)),
    h("p.question", { id: "prompt-question" }, status(scene)),
    h("div.moves", { role: "group", "aria-labelledby": "prompt-question", onkeydown: moveAlong }, buttons),
    can && remarks(scene, mayClaim),
    setting?.isUncounted && uncountedRemark(game),
  ];
}

function uncountedRemark({ tournament_id }) {
  const link = h("a", { href: tournamentAddress(tournament_id) }, t("standings"));
  return h("p.remark", {}, t("prompt.uncounted"), " ", link);
}

/** A phone has little room, so the claim is explained only when there is nothing else to say. */
function remarks({ game, controls: { hint } }, mayClaim) {
  const lastChance = warning(game);
  if (!lastChance && !hint) return mayClaim && h("p.remark", {}, t("prompt.mayClaim"));
  return [lastChance && h("p.remark.warning", {}, lastChance), hint && h("p.remark.why", {}, hint.why)];
}

function status({ game, event, can, controls, absent }) {
  if (isAway(game)) return t(whyAway(game));
  if (controls.isLeaving) return t("prompt.leaving");
  if (event) return t(game.you ? "prompt.playing" : "prompt.watching");
  if (can) return question(game, controls.rank);
  const mover = game.seats[game.turn.seat];
  const name = labelOf(mover);
  if (absent.includes(mover.player_id)) return t("prompt.otherAbsent", { name });
  const waiting = t(game.turn.action === "give" ? "prompt.otherGives" : "prompt.otherAsks", { name });
  return game.you ? waiting : `${t("prompt.watching")} ${waiting}`;
}

function whyAway({ is_removed, you }) {
  if (is_removed) return "prompt.removed";
  return you.can_return ? "prompt.away" : "prompt.noReturn";
}

function asks(scene) {
  const { game, can, controls } = scene;
  if (!can.ask || !controls.rank) return null;
  return can.ask.targets.map((target) => {
    const seat = game.seats[target];
    const label = t("move.ask", { name: labelOf(seat) });
    const words = can.ask.targets.length > 1 ? labelOf(seat) : label;
    return move(scene, "ask", { rank: controls.rank, target }, [avatar(seat), h("bdi.name", {}, words)], label);
  });
}

function gives(scene) {
  const { game, can, controls } = scene;
  if (!can.give) return null;
  const count = game.you.hand.filter((card) => rankOf(card) === game.turn.rank).length;
  // With one card both choices come to the same, so one button stands for either.
  if (count === 1) return move(scene, "give", controls.hint?.body ?? { give: can.give[0] }, t("move.give.only"));
  return can.give.map((give) => move(scene, "give", { give }, t(`move.give.${give}`, { count })));
}

function lays(scene) {
  const { can, controls } = scene;
  const isOffered = ({ rank }) =>
    controls.rank ? rank === controls.rank : !mustPickToLay(can) || controls.isHinted(rank);
  const offered = can.lay?.filter(isOffered);
  return offered?.map(({ rank, counts }) =>
    counts.map((count) => move(scene, "lay", { rank, count }, t("move.lay", { count, ...rankForms(rank) }))),
  );
}

function move({ game, controls }, action, body, content, label) {
  const { hint } = controls;
  const isHinted =
    hint?.action === action && Object.entries(body).every(([name, value]) => (hint.body[name] ?? value) === value);
  return h(
    action === "lay" ? "button.move" : "button.move.primary",
    {
      // With the version, the same move at the next turn is a new button.
      "data-key": `${game.version} ${action} ${Object.values(body)}`,
      "data-action": action,
      "data-hinted": isHinted,
      ...BRIEFLY_GUARDED,
      "aria-label": label,
      onclick: () => controls.move(game.version, action, body),
    },
    content,
  );
}
