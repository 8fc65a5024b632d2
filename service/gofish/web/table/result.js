// Who won, and the way to a rematch.

import { h } from "../dom/elements.js";
import { GUARDED } from "../dom/presses.js";
import { isEmbedded } from "../embedded.js";
import { areRivalsDeleted } from "../game/deleted.js";
import { isRated } from "../game/standing.js";
import { knows, listed, t } from "../language.js";
import { ratingChange } from "../parts/rating.js";
import { avatar, labelOf } from "../parts/sitter.js";
import { gameAddress, ladderAddress, LOBBY, replayAddress, tournamentAddress } from "../routes.js";

export function result(scene) {
  const { game, log, controls } = scene;
  const { tournament_id } = game;
  const offersLobby = !tournament_id && !isEmbedded;
  const rematch = rematchStanding(scene);
  const { winners, forfeited } = game.result;
  const hasForfeited = ({ seat }) => forfeited.includes(seat);
  const standings = game.seats.toSorted((a, b) => hasForfeited(a) - hasForfeited(b) || b.books.length - a.books.length);
  const line = (seat) =>
    h(
      "li",
      { "data-winner": winners.includes(seat.seat) },
      avatar(seat),
      h("bdi.name", {}, labelOf(seat)),
      h("strong", {}, hasForfeited(seat) ? t("result.forfeited") : t("books", { count: seat.books.length })),
    );
  return h(
    "div.result",
    {},
    winners.includes(game.you?.seat) &&
      h(
        "div.confetti",
        { "aria-hidden": "true" },
        Array.from({ length: 12 }, () => h("i")),
      ),
    h("h2", {}, headline(game)),
    h("p.quiet", {}, whyItEnded(game, log), scene.isReturning && ` ${t("result.returning")}`),
    h("ol.standings", {}, standings.map(line)),
    isRated(game) && ratingLine(game, scene.rated),
    knows(`rematch.${rematch}`) && h("p.remark", {}, t(`rematch.${rematch}`)),
    h(
      "div.moves",
      {},
      wayToRematch(rematch, game, controls),
      tournament_id && h("a.button.primary", { href: tournamentAddress(tournament_id), ...GUARDED }, t("standings")),
      h("a.button", { href: replayAddress({ gameId: game.id }), ...GUARDED }, t("replay")),
      offersLobby && h("a.button", { href: LOBBY, "aria-label": t("toLobby"), ...GUARDED }, t("lobby")),
    ),
  );
}

/** The line is there before the rating is known, so that the buttons below it do not move when it comes. */
function ratingLine({ ladder }, rated) {
  const change = rated && [`${rated.rating_before} → ${rated.rating_after} `, ratingChange(rated)];
  return h("p.rating-line", {}, h("a", { href: ladderAddress(ladder) }, t("rating.yours")), " ", change || "…");
}

/** A player whose going ended the game, or let a rival claim it, is told that. */
function whyItEnded({ result: { reason, forfeited }, you }, log) {
  const departures = log.filter(({ type }) => type === "left");
  const own = forfeited.includes(you?.seat) && departures.findLast(({ seat }) => seat === you.seat);
  const isOwnDoing = own && (reason === "claimed" || own === departures.at(-1));
  const key = [isOwnDoing && `result.${reason}.${own.reason}`, `result.${reason}`].filter(Boolean).find(knows);
  return key && t(key);
}

function rematchStanding({ game, rematch }) {
  if (!rematch || game.is_removed) return null;
  return rematch !== "seated" && areRivalsDeleted(game) ? "deleted" : rematch;
}

function wayToRematch(rematch, game, controls) {
  if (rematch === "seated") return h("a.button.primary", { href: gameAddress(game.rematch_id) }, t("rematch.go"));
  const words = { none: t("rematch"), open: t("rematch.join") }[rematch];
  return words && h("button.primary", { onclick: () => controls.rematch(), ...GUARDED }, words);
}

export function headline({ result: { winners }, seats, you }) {
  const others = winners.filter((seat) => seat !== you?.seat);
  const values = { names: listed(others.map((seat) => labelOf(seats[seat]))), count: others.length };
  if (!winners.length) return t("result.nobody");
  if (others.length === winners.length) return t(others.length > 1 ? "result.others" : "result.other", values);
  return t(others.length ? "result.shared" : "result.you", values);
}
