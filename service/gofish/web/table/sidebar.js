// Beside the table: the log, the player's settings, the rules and the way out.

import { h } from "../dom/elements.js";
import { currentPace, PACES, setPace } from "../game/playback.js";
import { isAway } from "../game/standing.js";
import { t } from "../language.js";
import { confirmThen } from "../parts/confirm.js";
import { choice } from "../parts/fields.js";
import { houseRules } from "../parts/rules.js";

export function sidebar(scene) {
  const { game, log, controls } = scene;
  const isPlaying = game.status === "playing" && game.you && !isAway(game);
  const leave = () => confirmThen(t(leaveQuestion(game)), t("leave"), () => controls.leave());
  return h(
    "aside.sidebar",
    {},
    logView(log),
    h(
      "section.panel.stack",
      { "aria-label": t("settings") },
      paceChoice(),
      isPlaying && givePolicy(scene),
      scene.can?.give && controls.givePolicy !== "decide" && h("p.remark", { role: "status" }, t("policy.nextTime")),
      h("details", {}, h("summary", {}, t("houseRules")), houseRules(game)),
      isPlaying && h("button", { onclick: leave }, t("leave")),
    ),
  );
}

function leaveQuestion({ ladder, you }) {
  if (you.wins_by_leaving) return "leave.question.claim";
  if (!ladder) return "leave.question";
  return you.can_claim ? "leave.question.unclaimed" : "leave.question.rated";
}

export function paceChoice() {
  const onchange = ({ target }) => setPace(target.value);
  return choice(t("pace"), { onchange }, Object.keys(PACES), currentPace(), (pace) => t(`pace.${pace}`));
}

export function givePolicy({ game, controls }) {
  if (game.rules.giving !== "choice") return null;
  const onchange = ({ target }) => controls.chooseGivePolicy(target.value);
  const wording = (policy) => t(`policy.${policy}`);
  return choice(t("policy"), { onchange }, ["all", "one", "decide"], controls.givePolicy, wording);
}

// Every event has `text`, so one of a type that this page has never heard of is logged like any other.
export function logView(events) {
  const line = ({ seq, type, seat, text }) =>
    h("li", { "data-key": seq, "data-type": type, "data-colour": seat }, text);
  return h(
    "section.panel.log",
    {},
    h("h2", { id: "log-title" }, t("log")),
    h(
      "div.scroller",
      { role: "region", tabindex: 0, "aria-labelledby": "log-title" },
      h("ol", {}, events.map(line)),
    ),
  );
}
