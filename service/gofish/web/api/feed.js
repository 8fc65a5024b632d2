// Keeps one game up to date. Reads, the stream and answers to moves all bring Games, in any order and overlapping;
// the feed hands on each event exactly once.

import { language } from "../language.js";
import { pause } from "../pause.js";
import { createTicket, readGame } from "./games.js";
import { address, backoff } from "./request.js";

// Scripts cannot see the stream's heartbeats, so a long silence might be a dead connection.
const LONGEST_SILENCE_MS = 40_000;
const WAIT_SECONDS = 25;

export class Feed {
  /** The newest Game, or null before the first. */
  game = null;
  #id;
  #signal;
  #onHistory;
  #onNews;

  /** `onHistory` gets a Game with all its events; `onNews` gets one with only those not yet handed on. */
  constructor(id, { onHistory, onNews, signal }) {
    this.#id = id;
    this.#signal = signal;
    this.#onHistory = onHistory;
    this.#onNews = onNews;
  }

  /** Follows the game until nothing more can happen in it. Rejects if it may no longer be seen. */
  async follow() {
    let ticket;
    let failures = 0;
    await this.refresh();
    while (["waiting", "playing"].includes(this.game.status)) {
      ticket ??= await createTicket(this.#id, this.#signal);
      failures = (await this.#stream(ticket)) ? 0 : failures + 1;
      await pause(backoff(failures), this.#signal);
      // EventSource never says why it failed. A read does, and it rides out an outage.
      await this.refresh();
    }
    while (this.game.status === "finished" && this.game.you && !this.game.rematch_id) {
      await this.refresh(WAIT_SECONDS);
    }
  }

  async refresh(wait) {
    const after = this.game?.version ?? 0;
    this.accept(await readGame(this.#id, { after, wait }, this.#signal), after);
  }

  /** Takes a Game that was asked for with `after`. */
  accept(game, after) {
    // A version below `after` means that the store was restored, and the Game has every event from the first.
    if (!this.game || game.version < after) {
      this.game = game;
      this.#onHistory(game);
    } else if (game.version >= this.game.version) {
      const events = game.events.filter(({ seq }) => seq > this.game.version);
      this.game = game;
      this.#onNews({ ...game, events });
    }
  }

  /** Resolves when the stream ends, to whether it brought anything. */
  #stream(ticket) {
    let after = this.game.version;
    const source = new EventSource(address(`/v1/games/${this.#id}/stream`, { ticket, after, lang: language }));
    return new Promise((resolve) => {
      const listeners = new AbortController();
      let heard = false;
      let silence = setTimeout(close, LONGEST_SILENCE_MS);

      function close() {
        source.close();
        listeners.abort();
        clearTimeout(silence);
        resolve(heard);
      }

      source.onerror = close;
      source.onmessage = ({ data }) => {
        heard = true;
        clearTimeout(silence);
        silence = setTimeout(close, LONGEST_SILENCE_MS);
        const game = JSON.parse(data);
        this.accept(game, after);
        after = game.version;
      };
      const { signal } = listeners;
      this.#signal.addEventListener("abort", close, { signal });
      addEventListener("offline", close, { signal });
      // A phone that slept has lost its connection without being told.
      document.addEventListener("visibilitychange", () => document.hidden || close(), { signal });
    });
  }
}
