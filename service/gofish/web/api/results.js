// The routes of results and ladders.

import { pause } from "../pause.js";
import { call } from "./player.js";
import { backoff } from "./request.js";
import { secondsSince } from "./server-time.js";

// A result can be read within a second, or within 20 s if a worker has crashed.
const TRIES_FOR_A_RESULT = 15;
const RECORDING_SECONDS = 60;

const read = (path, query, signal) => call("GET", path, { query, signal, keepTrying: true });

export const readStats = (query, signal) => read("/v1/players/me/stats", query, signal);

/** A game's id alone would not do: it can be used again once the game has expired. */
export const resultKey = ({ game_id, finished_at }) => `${game_id} ${finished_at}`;

export const resultPages = (query, signal) => new Pages("/v1/players/me/results", "results", resultKey, query, signal);

export const ladderPages = (name, query, signal) =>
  new Pages(`/v1/ladders/${name}`, "standings", ({ player_id }) => player_id, query, signal);

/** A list that is read a page at a time. */
class Pages {
  items = [];
  /** The latest answer, or null before the first. */
  answer = null;
  #readPage;
  #reading = null;

  constructor(path, name, keyOf, query, signal) {
    this.#readPage = async () => {
      this.answer = await read(path, { ...query, cursor: this.answer?.next_cursor }, signal);
      // An item that has moved down since an earlier page comes again, and is kept only in its newer place.
      const keys = new Set(this.answer[name].map(keyOf));
      this.items = [...this.items.filter((item) => !keys.has(keyOf(item))), ...this.answer[name]];
    };
  }

  get hasMore() {
    return this.answer?.next_cursor !== null;
  }

  /** A second call while a page is on its way gets that page, and not a copy of it. */
  readMore() {
    this.#reading ??= this.#readPage().finally(() => (this.#reading = null));
    return this.#reading;
  }
}

/** The player's seat in the result of a rated game, with its ratings. Null if no result appears. */
export async function awaitRating(game, signal) {
  for (let tries = 0; tries < TRIES_FOR_A_RESULT; tries++) {
    const result = await findResult(game, signal);
    if (result) return result.ladder ? result.seats[result.seat] : null;
    if (secondsSince(game.updated_at) > RECORDING_SECONDS) break;
    await pause(backoff(tries), signal);
  }
  return null;
}

async function findResult({ id, ladder, created_at }, signal) {
  const pages = resultPages({ ladder }, signal);
  const isOlder = ({ finished_at }) => Date.parse(finished_at) < Date.parse(created_at);
  const match = () => pages.items.find((result) => result.game_id === id && !isOlder(result));
  while (pages.hasMore && !match() && !pages.items.some(isOlder)) await pages.readMore();
  return match();
}
