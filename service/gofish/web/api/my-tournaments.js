// Keeps the list of the player's tournaments up to date, so that they learn of each game as soon as it is dealt.

import { pause } from "../pause.js";
import { askingToHold, pauseBetweenReads, untilTabChanges } from "./tab.js";
import { isOver, listTournaments, waitForGame } from "./tournaments.js";

const WAIT_SECONDS = 10;
const WHILE_ENTERED_MS = 5000;
const OTHERWISE_MS = 15_000;
const SHORTEST_ROUND_MS = 500;

const isEntered = (tournament) => !isOver(tournament) && tournament.you?.status === "active";

export class MyTournaments {
  /** Newest first, without their standings and tables. */
  tournaments = [];
  #onChange;
  #signal;
  #refresh = new AbortController();

  constructor(onChange, signal) {
    this.#onChange = onChange;
    this.#signal = signal;
  }

  /** The screen follows the tournament `shownId` by itself, so no connection is held for that one. */
  async watch(shownId) {
    for (;;) {
      this.#refresh = new AbortController();
      ({ tournaments: this.tournaments } = await listTournaments(this.#signal));
      this.#onChange();
      const entered = this.tournaments.filter((each) => isEntered(each) && each.id !== shownId);
      await Promise.all([this.#untilNews(entered), pause(SHORTEST_ROUND_MS, this.#signal)]);
    }
  }

  /** Reads the list now, because a game has finished and the next may follow at once. */
  refresh() {
    this.#refresh.abort();
  }

  /** Connections are few, so one is held for only the tournament that is likeliest to deal next. */
  async #untilNews(entered) {
    const idle = entered.filter(({ you }) => !you.game_id);
    const next = idle.find(({ status }) => status === "playing") ?? idle[0];
    const stop = AbortSignal.any([this.#signal, this.#refresh.signal]);
    const rest = () => pauseBetweenReads(stop, entered.length ? WHILE_ENTERED_MS : OTHERWISE_MS);
    const hold = () => untilTabChanges(stop, (cut) => waitForGame(next.id, WAIT_SECONDS, cut));
    try {
      await (next ? askingToHold((mayHold) => (mayHold ? hold() : rest())) : rest());
    } catch {
      // The wait only says when to read the list again, and that read reports whatever is wrong.
      this.#signal.throwIfAborted();
    }
  }
}
