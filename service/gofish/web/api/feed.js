// Keeps one game up to date. Reads, the stream and answers to moves all bring Games, in any order and overlapping;
// the feed hands on each event exactly once.

import { pause } from "../pause.js";
import { readGame } from "./games.js";
import { backoff } from "./request.js";
import { secondsUntil } from "./server-time.js";
import { readStream } from "./event-stream.js";
import { pauseBetweenReads, untilTabChanges } from "./tab.js";

// How long after a deadline the server's news of it may take.
const GRACE_MS = 1000;

const deletedSeats = ({ seats }) => seats.filter(({ is_deleted }) => is_deleted).length;

export class Feed {
  /** The newest Game, or null before the first. */
  game = null;
  #id;
  #signal;
  #onHistory;
  #onNews;
  #onReworded;
  #emptyStreams = 0;

  /**
   * `onHistory` gets a Game with all its events, and `onNews` a Game with only those not yet handed on.
   * `onReworded` gets all the events again when a player may have been deleted, and their name erased from them.
   */
  constructor(id, { onHistory, onNews, onReworded, signal }) {
    this.#id = id;
    this.#signal = signal;
    this.#onHistory = onHistory;
    this.#onNews = onNews;
    this.#onReworded = onReworded;
  }

  /** After a first `refresh`, follows the game until it is over. Rejects if it may no longer be seen. */
  async follow() {
    while (!this.#isOver) {
      let isInDoubt = true;
      if (document.hidden) await pauseBetweenReads(this.#signal);
      else isInDoubt = await untilTabChanges(this.#signal, (stop) => this.#listen(stop));
      // A read rides out an outage, and tells why a stream was refused.
      if (!this.#isOver) await this.refresh({ afterSilence: isInDoubt && !document.hidden });
    }
  }

  async refresh(options) {
    const after = this.game?.version ?? 0;
    this.accept(await readGame(this.#id, { after }, { ...options, signal: this.#signal }), after);
  }

  /** Takes a Game that was asked for with `after`. */
  accept(game, after) {
    // A version below `after` means that the store was restored, and the Game has every event from the first.
    if (!this.game || game.version < after) {
      this.game = game;
      this.#onHistory(game);
    } else if (game.version >= this.game.version) {
      const events = game.events.filter(({ seq }) => seq > this.game.version);
      // Somebody who is deleted before the deal has no seat any more, and only their `left` tells of it.
      const hasLostSeat = this.game.status === "waiting" && events.some(({ type }) => type === "left");
      if (hasLostSeat || deletedSeats(game) > deletedSeats(this.game)) this.#readSentencesAgain();
      this.game = game;
      this.#onNews({ ...game, events });
    }
  }

  async #readSentencesAgain() {
    // If the game can no longer be read, `follow` finds that out and reports it.
    const game = await readGame(this.#id, { after: 0 }, { signal: this.#signal }).catch(() => null);
    if (game) this.#onReworded(game.events);
  }

  get #isOver() {
    return !["waiting", "playing"].includes(this.game.status);
  }

  /** Streams the game for as long as that works. Resolves to whether the connections may have died unnoticed. */
  async #listen(signal) {
    const overdue = new AbortController();
    let after = this.game.version;
    let timer = this.#atDeadline(() => overdue.abort());
    const onGame = (game) => {
      this.#emptyStreams = 0;
      this.accept(game, after);
      after = game.version;
      clearTimeout(timer);
      timer = this.#atDeadline(() => overdue.abort());
    };
    this.#emptyStreams++;
    const stop = AbortSignal.any([signal, overdue.signal]);
    const { isCutShort, retryMs } = await readStream(this.#id, after, onGame, stop);
    clearTimeout(timer);
    if (!isCutShort && !this.#isOver) await pause(Math.max(backoff(this.#emptyStreams), retryMs), signal);
    return isCutShort;
  }

  /** Something happens when a clock reaches zero, so a stream that says nothing then is not to be trusted. */
  #atDeadline(action) {
    const deadline = this.game.turn?.deadline ?? this.game.starts_at;
    const seconds = deadline ? secondsUntil(deadline) : 0;
    return seconds ? setTimeout(action, seconds * 1000 + GRACE_MS) : null;
  }
}
