// There is an outage for as long as any call is being repeated.

const failing = new Set();
let listener = () => {};

export function watchOutages(onChange) {
  listener = onChange;
}

export function outageBegan(call) {
  failing.add(call);
  listener(true);
}

export function outageEnded(call) {
  if (failing.delete(call)) listener(failing.size > 0);
}
