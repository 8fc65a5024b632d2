// Bots answer at once, so a whole round can arrive in one Game. This plays its events one at a time.

import { secondsUntil } from "../api/server-time.js";
import { pause } from "../pause.js";
import { recall, remember } from "../storage.js";
import { step } from "./steps.js";

export const PACES = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };
const EVENT_MS = { started: 1500, asked: 1300, missed: 1200, booked: 1500, joined: 700, finished: 0, rematch: 0 };
const USUAL_EVENT_MS = 1100;
const SHARE_OF_CLOCK = 0.25;

export const currentPace = () => (recall("pace") in PACES ? recall("pace") : "normal");
export const setPace = (pace) => remember("pace", pace);

export class Playback {
  /** The table as it is drawn, which may lag behind the server's. */
  game = null;
  /** The event that is being shown, or null once the table has caught up. */
  event = null;
  /** Every event shown so far. */
  log = [];
  #queue = [];
  #latest = null;
  #skipping = null;
  #playing = null;
  #onEvent;
  #onRest;

  /** `onEvent(event, ms)` shows an event, for `ms` or (0) not at all. `onRest()` shows the table, caught up. */
  constructor({ onEvent, onRest }) {
    this.#onEvent = onEvent;
    this.#onRest = onRest;
  }

  /** Starts from a Game with its whole history. Only a deal that nobody has answered yet is played out. */
  begin(game) {
    const deal = game.events.findIndex(({ type }) => type === "started");
    const isFresh = deal >= 0 && game.status === "playing" && !game.events.some(({ type }) => type === "asked");
    const past = isFresh ? deal : game.events.length;
    this.skip();
    this.#queue = [];
    this.game = game;
    this.log = game.events.slice(0, past);
    this.add({ ...game, events: game.events.slice(past) });
  }

  add(game) {
    this.#latest = game;
    this.#queue.push(...game.events.map((event) => ({ event, final: game })));
    if (!this.#skipping) this.#playing = this.#play();
  }

  /** Gives the events that are shown, or waiting to be, the sentences of these newer copies. */
  reword(events) {
    const texts = new Map(events.map(({ seq, text }) => [seq, text]));
    for (const event of [...this.log, ...this.#queue.map((each) => each.event)]) {
      event.text = texts.get(event.seq) ?? event.text;
    }
    if (!this.event) this.#onRest();
  }

  /** Resolves once the table has caught up. */
  untilRest() {
    return this.#playing;
  }

  skip() {
    this.#skipping?.abort();
    return this.untilRest();
  }

  async #play() {
    this.#skipping = new AbortController();
    while (this.#queue.length) {
      const { event, final } = this.#queue.shift();
      this.event = event;
      this.game = step(this.game, event, final);
      this.log.push(event);
      const ms = this.#timeFor(event);
      this.#onEvent(event, ms);
      if (ms) await pause(ms, this.#skipping.signal);
      if (event.seq === final.version) this.game = final;
    }
    this.#skipping = this.event = null;
    this.game = this.#latest;
    this.#onRest();
  }

  #timeFor({ type }) {
    if (this.#skipping.signal.aborted || document.hidden || this.game.status !== "playing") return 0;
    const ms = (EVENT_MS[type] ?? USUAL_EVENT_MS) * PACES[currentPace()];
    const { turn, you, turn_seconds: allowed } = this.#latest;
    if (!turn?.deadline || turn.seat !== you?.seat) return ms;
    // The player's clock is already running, so the show may use only the first part of it.
    const spareMs = (secondsUntil(turn.deadline) - allowed * (1 - SHARE_OF_CLOCK)) * 1000;
    return Math.max(0, Math.min(ms, spareMs / (this.#queue.length + 1)));
  }
}
