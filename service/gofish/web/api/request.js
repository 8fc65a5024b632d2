// One HTTP call, repeated until the service gives a real answer.

import { pause } from "../pause.js";
import { outageBegan, outageEnded } from "./outages.js";
import { noteServerTime } from "./server-time.js";

const PATIENCE_SECONDS = 15;
const LONGEST_PAUSE_MS = 4000;
const PASSING_STATUSES = [429, 502, 503, 504];
const TRIES_AT_A_FAULT = 3;

/** A refusal, with the `code`, `detail` and `errors` of the service's problem document. */
export class Problem extends Error {
  constructor(status, { code = "internal_error", detail = "", errors = [] }) {
    super(detail);
    Object.assign(this, { status, code, detail, errors });
  }
}

/** Resolves to the answer's JSON. Rejects with a Problem, or because `signal` aborted. */
export async function request(method, path, { query = {}, body, token, key, signal } = {}) {
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(key && { "Idempotency-Key": key }),
  };
  const init = { method, headers, body: JSON.stringify(body) };
  const call = Symbol(path);
  let faults = 0;
  try {
    for (let tries = 0; ; tries++) {
      // A retry that waited would look like an outage for as long as it was held.
      const wait = tries ? undefined : query.wait;
      const answer = await tryOnce(address(path, { ...query, wait }), init, PATIENCE_SECONDS + (wait ?? 0), signal);
      signal?.throwIfAborted();
      if (answer?.ok) return answer.json;
      if (answer && !willPass(answer)) {
        if (answer.status < 500 || ++faults === TRIES_AT_A_FAULT) throw new Problem(answer.status, answer.json);
      }
      outageBegan(call, answer?.status === 429 ? "throttled" : "outage");
      await pause(Math.max(backoff(tries), (answer?.retryAfter || 0) * 1000), signal);
    }
  } finally {
    outageEnded(call);
  }
}

export function address(path, query) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)));
  return search ? `${path}?${search}` : path;
}

/** Milliseconds to wait, with jitter so that a restarted server does not meet everybody at once. */
export const backoff = (tries) => Math.min(300 * 2 ** tries, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);

/** Whether a call that was given up is worth making again by a view that keeps itself up to date. */
export const mayMend = (error) => error.status >= 500 && error.code !== "unreadable";

const willPass = ({ status, json }) => PASSING_STATUSES.includes(status) && json.code !== "unreadable";

async function tryOnce(url, init, seconds, signal) {
  const limits = [AbortSignal.timeout(seconds * 1000), signal].filter(Boolean);
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.any(limits) });
    const { ok, status, headers } = response;
    noteServerTime(headers.get("Date"));
    // A proxy's error page is not JSON.
    const json = await (ok && status !== 204 ? response.json() : response.json().catch(() => ({})));
    return { ok, status, json, retryAfter: Number(headers.get("Retry-After")) };
  } catch {
    return null;
  }
}
