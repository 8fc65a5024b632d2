// The routes of tournaments, and keeping one up to date.

import { pause } from "../pause.js";
import { newKey } from "./games.js";
import { call } from "./player.js";
import { pauseBetweenReads, untilTabChanges } from "./tab.js";

const WAIT_SECONDS = 25;
// Every finish wakes every follower. With this pause, a burst of finishes costs each follower one read.
const BETWEEN_READS_MS = 1000;

const read = (path, query, signal) => call("GET", `/v1/tournaments${path}`, { query, signal, keepTrying: true });

export const isOver = ({ status }) => !["waiting", "playing"].includes(status);

/** For a screen that can do without it. */
export const readTournament = (id, signal) => call("GET", `/v1/tournaments/${id}`, { signal, isOptional: true });

export const readRound = (id, number, signal) => read(`/${id}/rounds/${number}`, {}, signal);

export const waitForGame = (id, wait, signal) =>
  call("GET", `/v1/tournaments/${id}`, { query: { wait, until: "game" }, signal, isQuiet: true });

export const listTournaments = (signal) =>
  call("GET", "/v1/tournaments", { signal, keepTrying: true, outlastSuspension: true, isQuiet: true });

export const createTournament = (body, signal) => call("POST", "/v1/tournaments", { body, key: newKey(), signal });

export const actInTournament = (id, action, body, signal) =>
  call("POST", `/v1/tournaments/${id}/${action}`, { body, key: newKey(), signal });

export const readStandingsFile = (id, signal) =>
  call("GET", `/v1/tournaments/${id}/standings.csv`, { signal, asBlob: true });

export class TournamentFeed {
  /** The newest Tournament, or null before the first. */
  tournament = null;
  #id;
  #onChange;
  #signal;

  constructor(id, onChange, signal) {
    this.#id = id;
    this.#onChange = onChange;
    this.#signal = signal;
  }

  /** Follows the tournament until it is over. */
  async follow() {
    await this.#read({}, this.#signal);
    while (!isOver(this.tournament)) {
      if (document.hidden) {
        await pauseBetweenReads(this.#signal);
        await this.#read({}, this.#signal);
      } else {
        const query = { after: this.tournament.version, wait: WAIT_SECONDS };
        await untilTabChanges(this.#signal, (stop) => this.#read(query, stop));
        await pause(BETWEEN_READS_MS, this.#signal);
      }
    }
  }

  async act(action, body) {
    const known = this.tournament.version;
    this.#accept(await actInTournament(this.#id, action, body, this.#signal), known);
  }

  async #read(query, signal) {
    const known = this.tournament?.version ?? 0;
    this.#accept(await read(`/${this.#id}`, query, signal), known);
  }

  /** Answers may overtake each other. But a version below the one `known` at the call means a restored store. */
  #accept(tournament, known) {
    if (tournament.version < this.tournament?.version && tournament.version >= known) return;
    this.tournament = tournament;
    this.#onChange(tournament);
  }
}
