// Games in the lobby, each a link to its table.

import { secondsSince } from "../api/server-time.js";
import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { GUARDED } from "../dom/presses.js";
import { isAway, isMyMove, isQueued } from "../game/standing.js";
import { ago, knows, listed, t } from "../language.js";
import { gameAddress, replayAddress } from "../routes.js";
import { clock } from "../table/clock.js";
import { avatar, labelOf } from "./sitter.js";

const MOST_FACES = 3;

/** A panel of `rows`, headed by the list's name. While the list is still loading (null), it has only its heading. */
export const gamePanel = (name, rows, onMore, whenEmpty = t(`list.${name}.none`)) =>
  h(
    "section.panel",
    { "aria-labelledby": `list-${name}`, "data-key": name },
    h("h2", { id: `list-${name}` }, t(`list.${name}`)),
    rows && (rows.length ? h("ul.games", {}, rows) : !onMore && h("p.quiet", {}, whenEmpty)),
    onMore && h("button", { onclick: busyWith(onMore) }, t("list.more")),
  );

export const gameRow = (game) =>
  row(game, standing(game), game.result && h("a.button", { href: replayAddress({ gameId: game.id }) }, t("replay")));

export function invitationRow(game, { isRematch, onAccept, onDecline }) {
  const answers = h(
    "div.row",
    {},
    h("button.primary", { onclick: busyWith(onAccept), ...GUARDED }, t("invitation.accept")),
    h("button", { onclick: busyWith(onDecline), ...GUARDED }, t("invitation.decline")),
  );
  return row(game, `${t(isRematch ? "rematch" : "invitation")} · ${standing(game)}`, answers);
}

const row = (game, remark, buttons) =>
  h(
    "li",
    { "data-key": game.id, "data-urgent": isMyMove(game) },
    h(
      "a",
      { href: gameAddress(game.id) },
      company(game.seats, game.you?.seat, [remark, game.ladder && ratedTag()]),
      isMyMove(game) && game.turn.deadline && clock(game, false),
    ),
    buttons,
  );

export const rivalsOf = ({ seats, you }) => listed(seats.filter(({ seat }) => seat !== you?.seat).map(labelOf));

export const ratedTag = () => [" ", h("span.tag", {}, t("rated"))];

/** The pictures and names in a row. The viewer's own are left out, to leave the room to their opponents. */
export function company(seats, ownSeat, remark) {
  const others = seats.filter(({ seat }) => seat !== ownSeat);
  const names = others.length ? listed(others.map(labelOf)) : t("status.alone");
  return [
    h("span.faces", {}, (others.length ? others : seats).slice(0, MOST_FACES).map(avatar)),
    h("span.who", {}, h("bdi.name", {}, names), h("small", {}, remark)),
  ];
}

function standing(game) {
  const { status, seats, max_seats, stock_count, result, finished_at } = game;
  if (result) return `${outcome(game)} · ${ago(secondsSince(finished_at))}`;
  if (isMyMove(game)) return t("yourTurn");
  if (isQueued(game)) return t("status.queued");
  if (isAway(game)) return t("status.away");
  if (!knows(`status.${status}`)) return status;
  return t(`status.${status}`, { taken: seats.length, seats: max_seats, count: stock_count });
}

function outcome({ result: { winners }, seats, you }) {
  if (!winners.length) return t("status.nobodyWon");
  const others = winners.filter((seat) => seat !== you?.seat);
  const names = listed(others.map((seat) => labelOf(seats[seat])));
  if (others.length === winners.length) return t("status.othersWon", { names });
  return t(others.length ? "status.shared" : "status.won", { names });
}
