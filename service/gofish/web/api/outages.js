// There is an outage for as long as any call is being repeated.

const failing = new Map();
let listener = () => {};

export function watchOutages(onChange) {
  listener = onChange;
}

/** `cause` is "connection", "server", "rate" or "suspended". The listener gets the cause, or null when all is well. */
export function outageBegan(call, cause) {
  failing.set(call, cause);
  listener(cause);
}

export function outageEnded(call) {
  if (failing.delete(call)) listener([...failing.values()].at(-1) ?? null);
}
