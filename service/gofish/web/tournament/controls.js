// What the organizer and an entrant can do, and the little state that the tournament's screen keeps.

import { joining } from "../api/games.js";
import { currentPlayer } from "../api/player.js";
import { readRound, readStandingsFile } from "../api/tournaments.js";
import { whileBusy } from "../dom/busy.js";
import { download } from "../download.js";
import { t } from "../language.js";
import { confirmThen } from "../parts/confirm.js";
import { askNameThen } from "../parts/name-dialog.js";
import { clearNotice, reporting } from "../parts/notices.js";
import { noteOwnWithdrawal } from "./withdrawal.js";

/** A method that takes a `button` shows it as busy until the server has answered. */
export class TournamentControls {
  /** The earlier round that is being looked at, as `{round, tables}`. Null follows the latest. */
  earlierRound = null;
  /** Whether the standings offer to remove each entrant. */
  isRemoving = false;
  #wantedRound = null;
  #feed;
  #onChange;
  #signal;

  constructor(feed, onChange, signal) {
    this.#feed = feed;
    this.#onChange = onChange;
    this.#signal = signal;
  }

  join(button) {
    const join = () => {
      noteOwnWithdrawal(null);
      return this.#feed.act("join", joining());
    };
    return currentPlayer() ? this.#run(button, join) : askNameThen(t("tournament.join"), join);
  }

  leave(button) {
    const leave = () => {
      noteOwnWithdrawal(this.#feed.tournament.id);
      return this.#act(button, "leave");
    };
    if (this.#feed.tournament.status === "waiting") return leave();
    return confirmThen(t("tournament.leave.question"), t("tournament.leave"), leave);
  }

  start(button) {
    return this.#act(button, "start");
  }

  setEntry(button, isOpen) {
    return this.#act(button, "entry", { is_entry_open: isOpen });
  }

  toggleRemoving() {
    this.isRemoving = !this.isRemoving;
    this.#onChange();
  }

  remove(button, entrant, name) {
    confirmThen(t("tournament.remove.question", { name }), t("waiting.remove"), () => {
      this.isRemoving = false;
      this.#act(button, "remove", { entrant });
    });
  }

  end(button) {
    const key = this.#feed.tournament.status === "waiting" ? "tournament.cancel" : "tournament.end";
    confirmThen(t(`${key}.question`), t(key), () => this.#act(button, "end"));
  }

  saveStandings(button) {
    const { id, name } = this.#feed.tournament;
    const save = async () => download(await readStandingsFile(id, this.#signal), `${name}.csv`, this.#signal);
    return this.#run(button, save);
  }

  showRound(button, number) {
    const { id, round } = this.#feed.tournament;
    this.#wantedRound = number;
    return this.#run(button, async () => {
      const earlier = number === round ? null : await readRound(id, number, this.#signal);
      if (this.#wantedRound !== number) return;
      this.earlierRound = earlier;
      this.#onChange();
    });
  }

  #act(button, action, body = {}) {
    return this.#run(button, () => this.#feed.act(action, body));
  }

  #run(button, work) {
    clearNotice();
    return whileBusy(button, () => reporting(work(), this.#signal));
  }
}
