// Reads a game's Server-Sent Events with `fetch`. EventSource hides the server's heartbeats, so with it a quiet game
// and a dead connection look the same.

import { language } from "../language.js";
import { currentPlayer } from "./player.js";
import { address } from "./request.js";

// A heartbeat comes every 7 s.
const LONGEST_SILENCE_MS = 10_000;

/**
 * Gives `onGame` each Game, until the stream ends or fails, falls silent, or `signal` aborts.
 * Resolves to `{isCutShort, retryMs}`: whether it was one of the last two, and how long the server says to stay away.
 */
export async function readStream(id, after, onGame, signal) {
  const silence = new AbortController();
  const stop = AbortSignal.any([signal, silence.signal]);
  let retryMs = 0;
  let timer;

  function expectMore() {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MS);
  }

  expectMore();
  try {
    for await (const line of linesOf(address(`/v1/games/${id}/stream`, { after, lang: language }), stop, expectMore)) {
      // The service puts each Game on one line.
      if (line.startsWith("data:")) onGame(JSON.parse(line.slice("data:".length)));
      if (line.startsWith("retry:")) retryMs = Number(line.slice("retry:".length));
    }
    return { isCutShort: stop.aborted, retryMs };
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

/** Whole lines. A failure or a refusal only ends them: the read that follows will learn why. */
async function* linesOf(url, signal, onBytes) {
  try {
    const player = currentPlayer();
    const response = await fetch(url, { headers: player ? { Authorization: `Bearer ${player.token}` } : {}, signal });
    if (response.status !== 200) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      onBytes();
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      yield* lines;
    }
  } catch {
    return;
  }
}
