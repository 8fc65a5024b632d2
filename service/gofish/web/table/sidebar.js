// Beside the table: the log, the player's settings, the rules and the way out.

import { h } from "../dom/elements.js";
import { isEmbedded } from "../embedded.js";
import { currentPace, PACES, setPace } from "../game/playback.js";
import { isAway, isLastPerson } from "../game/standing.js";
import { t } from "../language.js";
import { confirmThen } from "../parts/confirm.js";
import { choice } from "../parts/fields.js";
import { houseRules } from "../parts/rules.js";
import { sharing, whoCanOpen } from "../parts/sharing.js";
import { gameAddress, tournamentAddress } from "../routes.js";

export function sidebar(scene) {
  const { game, log, controls } = scene;
  const isPlaying = game.status === "playing" && game.you && !isAway(game);
  return h(
    "aside.sidebar",
    {},
    logView(log),
    h(
      "section.panel.stack",
      { "aria-label": t("settings") },
      tournamentLink(scene),
      paceChoice(),
      isPlaying && givePolicy(scene),
      scene.can?.give && controls.givePolicy !== "decide" && h("p.remark", { role: "status" }, t("policy.nextTime")),
      h("details", {}, h("summary", {}, t("houseRules")), houseRules(game)),
      game.visibility !== "private" && !isEmbedded && shareGame(game),
      isPlaying && leaveButton(scene),
    ),
  );
}

export function tournamentLink({ game: { tournament_id }, setting }) {
  const name = setting && [": ", h("bdi", {}, setting.name)];
  return tournament_id && h("a.to-standings", { href: tournamentAddress(tournament_id) }, t("standings"), name);
}

/** A tournament's game leads to the tournament, so its link is an invitation too. */
export function audienceOf({ visibility, tournament_id }) {
  if (visibility === "private") return t("share.private");
  return tournament_id ? `${whoCanOpen()} ${t("share.tournamentGame")}` : whoCanOpen();
}

const shareGame = (game) =>
  h(
    "details.share",
    {},
    h("summary", {}, t("share")),
    sharing(t("share.link"), gameAddress(game.id), audienceOf(game)),
  );

/** What leaving costs depends on the `latest` Game, which the table that is drawn may lag behind. */
function leaveButton({ latest, setting, controls }) {
  const leave = () => (latest.you.wins_by_leaving ? controls.leaveByClaiming() : controls.leave());
  const onclick = () => confirmThen(t(leaveQuestion(latest, setting)), t("leave"), leave);
  return h("button", { onclick, "aria-busy": String(controls.isLeaving) }, t("leave"));
}

function leaveQuestion(game, setting) {
  if (game.you.wins_by_leaving) return "leave.question.claim";
  if (game.you.can_claim) return "leave.question.unclaimed";
  if (game.tournament_id && !setting?.isUncounted) {
    return isLastPerson(game) ? "leave.question.alone.tournament" : "leave.question.tournament";
  }
  if (isLastPerson(game)) return game.ladder ? "leave.question.alone.rated" : "leave.question.alone";
  return game.ladder ? "leave.question.rated" : "leave.question";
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
