// A browser has six connections to a host for all its tabs, so what a tab may hold open depends on whether it is seen.

import { pause } from "../pause.js";
import { canRemember } from "../storage.js";

const BETWEEN_READS_MS = 10_000;

/**
 * Runs `work(signal)`, and cuts it short when the tab is hidden or shown, or the network comes or goes.
 * Resolves to its result, which is undefined if that made it fail.
 */
export async function untilTabChanges(signal, work) {
  const changed = new AbortController();
  for (const type of ["visibilitychange", "online", "offline"]) {
    addEventListener(type, () => changed.abort(), { capture: true, signal: changed.signal });
  }
  try {
    return await work(AbortSignal.any([signal, changed.signal]));
  } catch (error) {
    if (!changed.signal.aborted) throw error;
  } finally {
    changed.abort();
    signal.throwIfAborted();
  }
}

/** The time between two reads of something that is not held open. */
export const pauseBetweenReads = (signal, ms = BETWEEN_READS_MS) => untilTabChanges(signal, (stop) => pause(ms, stop));

/** Runs `work(mayHold)`. A visible tab may hold a connection open, and so may one hidden tab at a time. */
export function askingToHold(work) {
  // There are no locks over plain HTTP, or where storage is blocked.
  if (!document.hidden || !navigator.locks || !canRemember()) return work(!document.hidden);
  return navigator.locks.request("gofish.connection", { ifAvailable: true }, (lock) => work(Boolean(lock)));
}
