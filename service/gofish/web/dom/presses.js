// Keeps a press from landing on something that it was not meant for. A control that has just appeared, moved, changed
// its words or been handed the focus is marked `data-settling` for a moment, and takes no press until the mark goes.
// Nor does the second half of a double click count, or a held Enter.

const CONTROLS = "button, a[href], summary";
const SETTLING_MS = 750;
const NOTICEABLE_PIXELS = 12;

const timers = new WeakMap();
let lastPress = null;

export function watchPresses() {
  const listen = (type, listener) => addEventListener(type, listener, { capture: true });
  listen("pointerdown", (event) => (lastPress = event));
  listen("keydown", (event) => {
    lastPress = null;
    if (event.repeat && event.key === "Enter") swallow(event);
  });
  listen("click", (event) => {
    // The style sheet keeps the pointer off a settling control, so this is for the keyboard.
    const isTooSoon = event.target === document.activeElement && event.target.matches("[data-settling]");
    if (isTooSoon || event.detail > 1) swallow(event);
  });
}

/**
 * Runs `change`, and marks the controls that it has made different. If the player asked for just this change and is
 * about to use it (`isExpected`), only what comes under their finger is marked.
 */
export function guardingPresses(change, { isExpected = false } = {}) {
  const before = survey();
  change();
  for (const [control, now] of survey()) {
    if (differs(before.get(control), now) && (!isExpected || isUnderLastPress(now.box))) letSettle(control);
  }
}

/** The controls that can be pressed. Those beneath a dialog count as appearing when it goes. */
function survey() {
  const controls = (document.querySelector("dialog") ?? document).querySelectorAll(CONTROLS);
  return new Map([...controls].map((control) => [control, lookAt(control)]));
}

const lookAt = (control) => ({
  box: control.getBoundingClientRect(),
  // A row's small print may change without its leading anywhere else.
  meaning: control.href ?? control.textContent,
  hasFocus: control === document.activeElement,
});

function differs(was, now) {
  if (!was || was.meaning !== now.meaning || (now.hasFocus && !was.hasFocus)) return true;
  return Math.hypot(now.box.x - was.box.x, now.box.y - was.box.y) > NOTICEABLE_PIXELS;
}

const isUnderLastPress = ({ left, right, top, bottom }) =>
  lastPress && left <= lastPress.x && lastPress.x <= right && top <= lastPress.y && lastPress.y <= bottom;

function letSettle(control) {
  clearTimeout(timers.get(control));
  control.toggleAttribute("data-settling", true);
  timers.set(control, setTimeout(() => control.removeAttribute("data-settling"), SETTLING_MS));
}

function swallow(event) {
  if (!event.target.closest(CONTROLS)) return;
  event.preventDefault();
  event.stopPropagation();
}
