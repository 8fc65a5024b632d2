// One HTTP call, repeated until the service gives a real answer.

import { pause } from "../pause.js";
import { outageBegan, outageEnded } from "./outages.js";
import { noteServerTime } from "./server-time.js";

const FIRST_PATIENCE_SECONDS = 10;
const PATIENCE_SECONDS = 20;
const LONGEST_PAUSE_MS = 4000;
const SUSPENDED_PAUSE_MS = 10_000;
const PASSING_STATUSES = [429, 502, 503, 504];
const TRIES_AT_A_FAULT = 3;
const CONNECTIONS_TO_A_HOST = 6;
const PROBE_MS = 2000;

/** A refusal, with the `code`, `detail` and `errors` of the service's problem document. */
export class Problem extends Error {
  constructor(status, { code = "internal_error", detail = "", errors = [] }) {
    super(detail);
    Object.assign(this, { status, code, detail, errors });
  }
}

/**
 * Resolves to the answer's JSON. Rejects with a Problem, or because `signal` aborted.
 * The `body` is sent as JSON, or as it is if it is an ArrayBuffer.
 * With `keepTrying`, no number of 500s ends the call. With `outlastSuspension`, nor does the player's suspension.
 * With `afterSilence`, it first closes dead connections. With `keepalive`, its first try outlives the page.
 * With `asBlob`, it resolves to the answer's bytes. With `isQuiet`, its retries are not shown as an outage.
 */
export async function request(method, path, options = {}) {
  const { query = {}, body, token, key, signal, keepTrying, outlastSuspension, afterSilence, keepalive } = options;
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(key && { "Idempotency-Key": key }),
  };
  const init = { method, headers, keepalive, body: body instanceof ArrayBuffer ? body : JSON.stringify(body) };
  const call = Symbol(path);
  const report = (cause) => options.isQuiet || outageBegan(call, cause);
  let faultsLeft = keepTrying ? Infinity : TRIES_AT_A_FAULT;
  try {
    if (afterSilence && (await closeDeadConnections())) report("connection");
    for (let tries = 0; ; tries++) {
      // A retry that waited would look like an outage for as long as it was held.
      const wait = tries ? undefined : query.wait;
      const seconds = tries ? PATIENCE_SECONDS : FIRST_PATIENCE_SECONDS + (wait ?? 0);
      const answer = await tryOnce(address(path, { ...query, wait }), init, seconds, options);
      signal?.throwIfAborted();
      if (answer.ok) return answer.blob ?? answer.json;
      if (outlastSuspension && answer.json?.code === "suspended") {
        report("suspended");
        await pause(SUSPENDED_PAUSE_MS, signal);
        continue;
      }
      if (isFinal(answer) || (isFault(answer) && !--faultsLeft)) throw new Problem(answer.status, answer.json);
      report(causeOf(answer));
      if (answer.timedOut) await closeDeadConnections();
      await pause(Math.max(backoff(tries), (answer.retryAfter || 0) * 1000), signal);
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

const isFinal = ({ status, json }) => (status < 500 && status !== 429) || json?.code === "unreadable";

const isFault = ({ status }) => status >= 500 && !PASSING_STATUSES.includes(status);

function causeOf({ status }) {
  if (!status) return "connection";
  return status === 429 ? "rate" : "server";
}

/** The answer, which has no `status` if none came. */
async function tryOnce(url, init, seconds, { signal, asBlob }) {
  const timeout = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.any([timeout, signal].filter(Boolean)) });
    const { ok, status, headers } = response;
    noteServerTime(headers.get("Date"));
    if (ok && asBlob) return { ok, blob: await response.blob() };
    // A proxy's error page is not JSON.
    const json = await (ok && status !== 204 ? response.json() : response.json().catch(() => ({})));
    return { ok, status, json, retryAfter: Number(headers.get("Retry-After")) };
  } catch {
    return { timedOut: timeout.aborted };
  }
}

/**
 * When one connection has died silently, so have those that the browser keeps for reuse, and each would cost a call its
 * whole patience. This uses them all at once, and aborting closes the silent ones. Resolves to whether there were any.
 */
async function closeDeadConnections() {
  const init = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) };
  const probes = Array.from({ length: CONNECTIONS_TO_A_HOST }, () => fetch("/web/icon.svg", init));
  return (await Promise.allSettled(probes)).some(({ status }) => status === "rejected");
}
