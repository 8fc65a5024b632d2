// Beside a replay's table: the log so far, whose seat to watch from, and ways to keep or pass on the game.

import { currentPlayer } from "../api/player.js";
import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { isEmbedded } from "../embedded.js";
import { t } from "../language.js";
import { choice } from "../parts/fields.js";
import { houseRules } from "../parts/rules.js";
import { sharing } from "../parts/sharing.js";
import { labelOf } from "../parts/sitter.js";
import { gameAddress, MY_PAGE } from "../routes.js";
import { audienceOf, logView, paceChoice, tournamentLink } from "../table/sidebar.js";
import { filePicker } from "./files.js";

export const NO_SEAT = "none";

/** `source` is the Game. Without one, the replay is of a file: it has no link that would work for anybody else. */
export function replaySidebar({ cursor, source, address, onSeat, onSave }) {
  const isShareable = Boolean(source) && !isEmbedded;
  const save = isShareable && h("button", { onclick: busyWith(onSave) }, t("record.save"));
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
      isShareable && shareStep(source, address),
      !isEmbedded && h("div.pair", {}, save, currentPlayer() && filePicker()),
      h(
        "p.row.links",
        {},
        source && h("a", { href: gameAddress(source.id) }, t("replay.toResult")),
        source && tournamentLink({ game: source }),
        currentPlayer() && h("a", { href: MY_PAGE }, t("myPage")),
      ),
    ),
  );
}

const shareStep = (game, address) =>
  h(
    "details",
    {},
    h("summary", {}, t("replay.share")),
    sharing(t("share.link"), address, audienceOf(game), { isPrivate: game.visibility === "private" }),
  );

function summary({ position, positions, differences }) {
  if (!position.game.you) return t("replay.chooseSeat");
  const moves = positions.filter((each) => each.choice).length;
  if (!moves) return t("replay.noMoves");
  return t(differences.length ? "replay.differences" : "replay.noDifference", { count: differences.length });
}
