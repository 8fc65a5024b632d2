// Keeps lists of games up to date.

import { pause } from "../pause.js";
import { listGames, readGame } from "./games.js";
import { untilQueueIsLeft } from "./queue.js";
import { askingToHold, pauseBetweenReads, untilTabChanges } from "./tab.js";

// A player has at most this many unfinished games, and as many invitations.
export const ALL = 100;
const PAGE_SIZE = 8;
const WAIT_SECONDS = 25;
const SHORTEST_ROUND_MS = 1000;
const EVENTS_SEARCHED = 20;

export class GameList {
  /** Null until the first answer. A finished Game is given a `finished_at`. */
  games = null;
  hasMore = false;
  #query;
  #onChange;
  #signal;
  #isQuiet;
  #pages = 1;
  #loads = 0;
  #finishTimes = new Map();

  constructor(query, onChange, signal, { isQuiet = false } = {}) {
    this.#isQuiet = isQuiet;
    this.#query = { limit: PAGE_SIZE, ...query };
    this.#onChange = onChange;
    this.#signal = signal;
  }

  /** Reads the list every `ms` while the tab is seen, or `evenIfHidden()` is true. */
  async poll(ms, { evenIfHidden = () => false } = {}) {
    for (;;) {
      if (!document.hidden || !this.games || evenIfHidden()) await this.load();
      await pauseBetweenReads(this.#signal, ms);
    }
  }

  /**
   * While the list is empty and `shouldHold()` is true, the server holds the answer. A list that is not empty would be
   * answered at once, so it is polled.
   */
  async watch({ shouldHold }) {
    const hold = (stop) => this.load(WAIT_SECONDS, stop);
    await this.load();
    for (;;) {
      await pause(SHORTEST_ROUND_MS, this.#signal);
      await askingToHold(async (mayHold) => {
        if (mayHold && shouldHold() && !this.games.length) return untilTabChanges(this.#signal, hold);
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
    // Otherwise the lobby would list a quick match that the player is just leaving.
    await untilQueueIsLeft();
    const games = [];
    let cursor;
    for (let page = 0; page < this.#pages && cursor !== null; page++) {
      const answer = await listGames({ ...this.#query, cursor, wait }, { signal, isQuiet: this.#isQuiet });
      games.push(...(await Promise.all(answer.games.map((game) => this.#withFinishTime(game, signal)))));
      cursor = answer.next_cursor;
    }
    if (thisLoad !== this.#loads) return;
    // A game that moves down the list between two pages is on both.
    this.games = [...new Map(games.map((game) => [game.id, game])).values()];
    this.hasMore = cursor !== null;
    this.#onChange();
  }

  /** A Game has only the time of its latest event. Once a rematch is offered, the finish must be found in its log. */
  async #withFinishTime(game, signal) {
    const { id, version, result, rematch_id, updated_at, created_at } = game;
    if (!result) return game;
    if (!rematch_id) return { ...game, finished_at: updated_at ?? created_at };
    if (!this.#finishTimes.has(id)) {
      // The game may have expired since it was listed.
      const end = await readGame(id, { after: Math.max(0, version - EVENTS_SEARCHED) }, { signal }).catch(() => null);
      signal.throwIfAborted();
      this.#finishTimes.set(id, end?.events.find(({ type }) => type === "finished")?.at ?? created_at);
    }
    return { ...game, finished_at: this.#finishTimes.get(id) };
  }
}
