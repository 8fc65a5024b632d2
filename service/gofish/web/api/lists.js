// Keeps the lobby's lists of games up to date.

import { pause } from "../pause.js";
import { listGames } from "./games.js";
import { askingToHold, pauseBetweenReads, untilTabChanges } from "./tab.js";

// A player has at most this many unfinished games, and as many invitations.
export const ALL = 100;
const PAGE_SIZE = 8;
const WAIT_SECONDS = 25;
const SHORTEST_ROUND_MS = 1000;

export class GameList {
  /** Null until the first answer. */
  games = null;
  hasMore = false;
  #query;
  #onChange;
  #signal;
  #pages = 1;
  #loads = 0;

  constructor(query, onChange, signal) {
    this.#query = { limit: PAGE_SIZE, ...query };
    this.#onChange = onChange;
    this.#signal = signal;
  }

  /** Reads the list every `ms` while the tab is seen. */
  async poll(ms) {
    for (;;) {
      if (!document.hidden || !this.games) await this.load();
      await pauseBetweenReads(this.#signal, ms);
    }
  }

  /** While the list is empty, the server holds the answer. Otherwise it would answer at once, so the list is polled. */
  async watch() {
    const hold = (stop) => this.load(WAIT_SECONDS, stop);
    await this.load();
    for (;;) {
      await pause(SHORTEST_ROUND_MS, this.#signal);
      await askingToHold(async (mayHold) => {
        if (mayHold && !this.games.length) return untilTabChanges(this.#signal, hold);
        await pauseBetweenReads(this.#signal);
        await this.load();
      });
    }
  }

  showMore() {
    this.#pages++;
    return this.load();
  }

  async load(wait, signal = this.#signal) {
    const thisLoad = ++this.#loads;
    const games = [];
    let cursor;
    for (let page = 0; page < this.#pages && cursor !== null; page++) {
      const answer = await listGames({ ...this.#query, cursor, wait }, signal);
      games.push(...answer.games);
      cursor = answer.next_cursor;
    }
    if (thisLoad !== this.#loads) return;
    this.games = games;
    this.hasMore = cursor !== null;
    this.#onChange();
  }
}
