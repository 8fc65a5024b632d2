// Games in the lobby, each a link to its table.

import { h } from "../dom/elements.js";
import { knows, listed, t } from "../language.js";
import { gameAddress } from "../routes.js";
import { avatar, labelOf } from "./sitter.js";

export function gameList(scope, games) {
  const shown = games.filter((game) => game.status !== "cancelled");
  return shown.length ? h("ul.games", {}, shown.map(entry)) : h("p.quiet", {}, t(`list.${scope}.none`));
}

function entry(game) {
  const isMyTurn = Boolean(game.turn && game.turn.seat === game.you?.seat);
  return h(
    "li",
    { "data-key": game.id },
    h(
      "a",
      { href: gameAddress(game.id), "data-urgent": isMyTurn },
      h("span.faces", {}, game.seats.map(avatar)),
      h(
        "span.who",
        {},
        h("bdi.name", {}, listed(game.seats.map(labelOf))),
        h("small", {}, isMyTurn ? t("yourTurn") : standing(game)),
      ),
    ),
  );
}

function standing({ status, seats, max_seats, stock_count, result, you }) {
  if (result?.winners.includes(you?.seat)) return t("status.won");
  if (!knows(`status.${status}`)) return status;
  return t(`status.${status}`, { taken: seats.length, seats: max_seats, count: stock_count });
}
