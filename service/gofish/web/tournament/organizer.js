// The organizer's controls.

import { isOver } from "../api/tournaments.js";
import { h } from "../dom/elements.js";
import { GUARDED } from "../dom/presses.js";
import { t } from "../language.js";
import { canStart, entryBar } from "./facts.js";

export function organizerPanel({ tournament, controls }) {
  const { status, round, next_round_at, is_entry_open, you } = tournament;
  if (!you?.is_organizer || status === "cancelled") return null;
  const button = (tag, key, press, attributes = GUARDED) =>
    h(
      tag,
      { "data-key": key, onclick: ({ currentTarget }) => press(currentTarget), ...attributes },
      t(key, { round: round + 1 }),
    );
  const isWaiting = status === "waiting";
  const isDue = isWaiting || Boolean(next_round_at);
  const startKey = isWaiting ? "tournament.start" : "tournament.startNext";
  const entryKey = is_entry_open ? "tournament.closeEntry" : "tournament.openEntry";
  const running = !isOver(tournament) && [
    isDue && canStart(tournament) && button("button.primary", startKey, (each) => controls.start(each)),
    entryBar(tournament) !== "late" && button("button", entryKey, (each) => controls.setEntry(each, !is_entry_open)),
    !isWaiting &&
      button("button", "tournament.remove", () => controls.toggleRemoving(), {
        "aria-pressed": String(controls.isRemoving),
      }),
    button("button.danger", isWaiting ? "tournament.cancel" : "tournament.end", (each) => controls.end(each), {}),
  ];
  const save = !isWaiting && button("button", "tournament.csv", (each) => controls.saveStandings(each), {});
  return h(
    "section.panel.stack.organizer",
    { "aria-label": t("tournament.organizer") },
    h("h2", {}, t("tournament.organizer")),
    isDue && !canStart(tournament) && h("p.remark", {}, t("problem.too_few_players")),
    h("div.row", {}, running, save),
  );
}
