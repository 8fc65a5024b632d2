// There is an outage for as long as any call is being repeated.

const failing = new Map();
let listener = () => {};

export function watchOutages(onChange) {
  listener = onChange;
}

/** `kind` is "throttled" or "outage". The listener gets the kind, or null when all is well. */
export function outageBegan(call, kind) {
  failing.set(call, kind);
  listener(kind);
}

export function outageEnded(call) {
  if (failing.delete(call)) listener([...failing.values()].at(-1) ?? null);
}
