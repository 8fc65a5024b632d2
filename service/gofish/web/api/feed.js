// Keeps one game up to date. Reads, the stream and answers to moves all bring Games, in any order and overlapping;
// the feed hands on each event exactly once.

import { language } from "../language.js";
import { pause } from "../pause.js";
import { createTicket, readGame } from "./games.js";
import { address, backoff, mayMend } from "./request.js";
import { secondsUntil } from "./server-time.js";

// Scripts cannot see the stream's heartbeats, so a silence might be a dead connection.
const LONGEST_SILENCE_MS = 10_000;
const HIDDEN_REFRESH_MS = 10_000;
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
    for (let faults = 0; ; faults++) {
      try {
        return await this.#followUntilRefused();
      } catch (error) {
        if (!mayMend(error)) throw error;
        await pause(backoff(faults), this.#signal);
      }
    }
  }

  async #followUntilRefused() {
    let ticket;
    let failures = 0;
    await this.refresh();
    while (["waiting", "playing"].includes(this.game.status)) {
      if (document.hidden) await this.#doze();
      else {
        ticket ??= await createTicket(this.#id, this.#signal);
        failures = (await this.#stream(ticket)) ? 0 : failures + 1;
        await pause(backoff(failures), this.#signal);
      }
      // EventSource never says why it failed. A read does, and it rides out an outage.
      await this.refresh();
    }
    while (this.game.status === "finished" && this.game.you && !this.game.rematch_id) {
      if (document.hidden) await this.#doze();
      await this.refresh(document.hidden ? undefined : WAIT_SECONDS);
    }
  }

  /** A browser has six connections to a host, so a hidden tab holds none, and only reads now and then. */
  async #doze() {
    const woken = new AbortController();
    document.addEventListener("visibilitychange", () => woken.abort(), { signal: woken.signal });
    await pause(HIDDEN_REFRESH_MS, AbortSignal.any([woken.signal, this.#signal]));
    woken.abort();
  }

  /** How long the stream may be silent. News is due when the clock runs out. */
  #patienceMs() {
    const deadline = this.game.turn?.deadline;
    const left = deadline ? secondsUntil(deadline) * 1000 : Infinity;
    return Math.min(Math.max(left, 0) + 1000, LONGEST_SILENCE_MS);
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
      let silence = setTimeout(close, this.#patienceMs());

      function close() {
        source.close();
        listeners.abort();
        clearTimeout(silence);
        resolve(heard);
      }

      source.onerror = close;
      source.onmessage = ({ data }) => {
        heard = true;
        const game = JSON.parse(data);
        this.accept(game, after);
        after = game.version;
        clearTimeout(silence);
        silence = setTimeout(close, this.#patienceMs());
      };
      const { signal } = listeners;
      this.#signal.addEventListener("abort", close, { signal });
      addEventListener("offline", close, { signal });
      document.addEventListener("visibilitychange", close, { signal });
    });
  }
}
