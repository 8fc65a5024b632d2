// Deadlines are in the server's time, and this device's clock may be wrong. Every answer's `Date` corrects it.

const RESOLUTION_MS = 1000;
let offset = 0;

export function noteServerTime(dateHeader) {
  const measured = Date.parse(dateHeader) + RESOLUTION_MS / 2 - Date.now();
  // The header has whole seconds: following every small difference would make the clock stutter.
  if (Math.abs(measured - offset) > 1.5 * RESOLUTION_MS) offset = measured;
}

const secondsAhead = (time) => (Date.parse(time) - Date.now() - offset) / 1000;

export const secondsUntil = (time) => Math.max(0, secondsAhead(time));

export const secondsSince = (time) => Math.max(0, -secondsAhead(time));
