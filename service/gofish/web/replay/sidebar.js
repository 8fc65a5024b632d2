// Beside a replay's table: the log so far, whose seat to watch from, and ways to keep or pass on the game.

import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { choice } from "../parts/fields.js";
import { linkField } from "../parts/link-field.js";
import { houseRules } from "../parts/rules.js";
import { labelOf } from "../parts/sitter.js";
import { gameAddress, MY_PAGE } from "../routes.js";
import { logView, paceChoice } from "../table/sidebar.js";
import { filePicker } from "./files.js";

export const NO_SEAT = "none";

/** Without a `gameId`, the replay is of a file: it has no link that would work for anybody else. */
export function replaySidebar({ cursor, gameId, address, onSeat, onSave }) {
  const { game, log } = cursor.position;
  const seats = [...game.seats.keys(), NO_SEAT];
  const name = (seat) => (seat === NO_SEAT ? t("replay.noSeat") : labelOf(game.seats[seat]));
  const onchange = ({ target }) => onSeat(target.value);
  return h(
    "aside.sidebar",
    {},
    logView(log),
    h(
      "section.panel.stack",
      { "aria-label": t("settings") },
      h("p.quiet", {}, summary(cursor)),
      h("div.pair", {}, choice(t("replay.seat"), { onchange }, seats, game.you?.seat ?? NO_SEAT, name), paceChoice()),
      h("details", {}, h("summary", {}, t("houseRules")), houseRules(game)),
      gameId && h("details", {}, h("summary", {}, t("replay.share")), linkField(t("replay.link"), address)),
      h("div.pair", {}, gameId && h("button", { onclick: busyWith(onSave) }, t("record.save")), filePicker()),
      h(
        "p.row.links",
        {},
        gameId && h("a", { href: gameAddress(gameId) }, t("replay.toResult")),
        h("a", { href: MY_PAGE }, t("myPage")),
      ),
    ),
  );
}

function summary({ position, positions, differences }) {
  if (!position.game.you) return t("replay.chooseSeat");
  const moves = positions.filter((each) => each.choice).length;
  if (!moves) return t("replay.noMoves");
  return t(differences.length ? "replay.differences" : "replay.noDifference", { count: differences.length });
}
