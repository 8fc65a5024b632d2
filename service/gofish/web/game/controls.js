// What a player can do at a table, and the little state that doing it needs.

import { act, joining, readHint, setGivePolicy } from "../api/games.js";
import { currentPlayer } from "../api/player.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { askNameThen } from "../parts/name-dialog.js";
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
  /** True from the moment that leaving is confirmed until it has its answer. */
  isLeaving = false;
  #unconfirmedPolicy = null;
  #feed;
  #signal;
  #onChange;
  #onSeatChange;

  /** `onSeatChange()` is called once the player has left a game in play, or taken their seat in it back. */
  constructor(feed, { onChange, onSeatChange, signal }) {
    this.#feed = feed;
    this.#onChange = onChange;
    this.#onSeatChange = onSeatChange;
    this.#signal = signal;
  }

  pick(rank) {
    if (rank !== this.rank && !this.isHinted(rank)) this.hint = null;
    this.rank = rank;
    this.#onChange({ isExpected: true });
  }

  isHinted(rank) {
    return this.hint?.body.rank === rank;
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
    const join = () => this.#act("join", joining());
    return currentPlayer() ? this.#alone(join) : askNameThen(t("waiting.join"), join);
  }

  takeSeatBack() {
    return this.#alone(async () => {
      await this.#act("join", {});
      this.#onSeatChange();
    });
  }

  /** Removes a person from a waiting table, whatever has changed there since the host was asked to confirm it. */
  ban(playerId) {
    return this.#queued(() => this.#act("remove", { target: playerId }));
  }

  /** Leaving a waiting table gives its `version`, since by the next one it might close the table or forfeit a game. */
  leave(version) {
    return this.#depart("leave", { if_version: version });
  }

  /** For a player who was told that leaving wins. If a rival is back by now, a leave would lose, but a claim fails. */
  leaveByClaiming() {
    return this.#depart("claim", {});
  }

  async #depart(action, body) {
    if (this.isLeaving) return;
    this.isLeaving = true;
    this.#onChange();
    await this.#queued(async () => {
      // The call has no signal, so that going to the lobby straight afterwards does not cancel it.
      if (!this.#feed.game.result) await this.#act(action, body, { signal: null });
      if (this.#signal.aborted) return;
      if (this.#feed.game.you) this.#onSeatChange();
      else location.hash = LOBBY;
    });
    this.isLeaving = false;
    this.#onChange();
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

  async #act(action, body, { signal = this.#signal } = {}) {
    const { id, version: after } = this.#feed.game;
    try {
      this.#feed.accept(await act(id, action, body, { after, signal }), after);
    } catch (error) {
      if (error.status === 409) await this.#feed.refresh();
      throw error;
    }
  }

  /** What the player has confirmed is never dropped: it waits for the call that is under way. */
  async #queued(work) {
    while (this.busy) await this.answered;
    return this.#alone(work);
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
