// What a player can do at a table, and the little state that doing it needs.

import { act, joining, readHint, setGivePolicy } from "../api/games.js";
import { announce } from "../parts/announcements.js";
import { clearNotice, reporting } from "../parts/notices.js";
import { goToGame, LOBBY } from "../routes.js";
import { areRivalsDeleted } from "./deleted.js";

export class Controls {
  /** The rank picked for an ask. */
  rank = null;
  hint = null;
  /** True while a call is under way. No second one starts until it has its answer. */
  busy = false;
  /** Resolves once the latest call has its answer. */
  answered = Promise.resolve();
  #unconfirmedPolicy = null;
  #feed;
  #signal;
  #onChange;

  constructor(feed, onChange, signal) {
    this.#feed = feed;
    this.#onChange = onChange;
    this.#signal = signal;
  }

  pick(rank) {
    if (rank !== this.rank) this.hint = null;
    this.rank = rank;
    this.#onChange({ isExpected: true });
  }

  /** Forgets the pick and the hint, which an event has put out of date. */
  reset() {
    this.rank = this.hint = null;
  }

  /** An action that is right only for the table as the player saw it, at `version`. */
  move(version, action, body) {
    return this.#alone(() => this.#act(action, { ...body, if_version: version }));
  }

  join() {
    return this.#alone(() => this.#act("join", this.#feed.game.you ? {} : joining()));
  }

  /** Leaving a waiting table gives its `version`, since by the next one it might close the table or forfeit a game. */
  leave(version) {
    return this.#alone(async () => {
      await this.#act("leave", { if_version: version });
      if (!this.#feed.game.you) location.hash = LOBBY;
    });
  }

  decline() {
    return this.#alone(async () => {
      await this.#act("decline", {});
      location.hash = LOBBY;
    });
  }

  rematch() {
    return this.#alone(async () => {
      // A deletion adds no event, so the page may not have heard of one.
      await this.#feed.refresh();
      if (areRivalsDeleted(this.#feed.game)) return;
      goToGame((await act(this.#feed.game.id, "rematch", {}, { signal: this.#signal })).id);
    });
  }

  askForHint() {
    return this.#alone(async () => {
      const { id, version } = this.#feed.game;
      const hint = await readHint(id, this.#signal);
      if (this.#feed.game.version !== version) return;
      this.hint = hint;
      this.rank = hint.action === "ask" ? hint.body.rank : null;
      announce(hint.why);
    });
  }

  /** As last chosen. The table that is drawn may be from before that. */
  get givePolicy() {
    return this.#unconfirmedPolicy ?? this.#feed.game.you?.give_policy;
  }

  /** Arrow keys run through a <select> faster than the server answers, so choices are sent in turn. */
  async chooseGivePolicy(policy) {
    const isSending = this.#unconfirmedPolicy !== null;
    this.#unconfirmedPolicy = policy;
    if (isSending) return;
    await reporting(this.#sendGivePolicy(), this.#signal);
    this.#unconfirmedPolicy = null;
    this.#onChange();
  }

  async #sendGivePolicy() {
    for (let sent; sent !== this.#unconfirmedPolicy; ) {
      sent = this.#unconfirmedPolicy;
      const { id, version: after } = this.#feed.game;
      this.#feed.accept(await setGivePolicy(id, sent, { after, signal: this.#signal }), after);
    }
  }

  async #act(action, body) {
    const { id, version: after } = this.#feed.game;
    try {
      this.#feed.accept(await act(id, action, body, { after, signal: this.#signal }), after);
    } catch (error) {
      if (error.status === 409) await this.#feed.refresh();
      throw error;
    }
  }

  async #alone(work) {
    if (this.busy) return;
    this.busy = true;
    clearNotice();
    this.#onChange();
    this.answered = reporting(work(), this.#signal);
    await this.answered;
    this.busy = false;
    this.#onChange();
  }
}
