// Keeps a stray press, such as the second half of a double tap, from doing what cannot be undone. A view gives such a
// control the attribute `data-guarded`. When it has just been pressed, or a redraw brings it under the pointer or the
// focus, it is marked `data-settling` for a moment, and takes no press from there. Every other press counts at once.

const CONTROLS = "button, a[href], summary";
// Brisk players make a move every half second, so the guard on a move (`data-guarded="move"`) must end sooner.
const MOVE_SETTLING_MS = 400;
const SETTLING_MS = 750;
// A redraw this soon after a press is taken for its answer, and its guard counts from the press. Otherwise the time
// that the answer spent on the network would lengthen every guard.
const ANSWER_MS = 400;
const NOTICEABLE_PIXELS = 12;

/** The attribute, for a view to spread among a control's own. */
export const GUARDED = { "data-guarded": true };
/** The shorter guard, for a control that is often pressed several times in a row. */
export const BRIEFLY_GUARDED = { "data-guarded": "move" };

/** For each control that is settling: its `timer`, and its `formerBox` if it has only moved. */
const settling = new WeakMap();
/** The latest press that counted: its `control`, its `way` ("pointer" or "focus") and its `time`. */
let lastPress = { time: -Infinity };
/** The latest pointer event: where the mouse rests, or where a finger last touched. */
let pointer = null;

export function watchPresses() {
  const listen = (type, listener) => addEventListener(type, listener, { capture: true });
  for (const type of ["pointermove", "pointerdown"]) listen(type, (event) => (pointer = event));
  listen("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.closest(CONTROLS)) swallow(event);
  });
  listen("click", onClick);
  // Back and Forward are pressed outside the page, so no second half of a double tap is on its way to the new screen.
  globalThis.navigation?.addEventListener("navigate", ({ navigationType }) => {
    if (navigationType === "traverse") pointer = null;
  });
}

function onClick(event) {
  const control = event.target.closest(CONTROLS);
  if (!control) return;
  // `detail` counts the pointer's clicks, so it is 0 for a press by key.
  const way = event.detail ? "pointer" : "focus";
  // A press where the control already stood before it moved was meant for it.
  const wasAimedAt = way === "pointer" && holds(settling.get(control)?.formerBox, event);
  if (control.matches(`[data-settling~="${way}"]`) && !wasAimedAt) return swallow(event);
  lastPress = { control, way, time: performance.now() };
  if (control.hasAttribute("data-guarded")) letSettle(control, [way]);
}

/**
 * Runs `change`, and marks the guarded controls that it has brought under the pointer or the focus. If the player asked
 * for just this change and is about to use it (`isExpected`), only a second press on the same spot is guarded against.
 */
export function guardingPresses(change, { isExpected = false } = {}) {
  const before = survey();
  change();
  for (const [control, now] of survey()) {
    if (!control.hasAttribute("data-guarded")) continue;
    const was = before.get(control);
    const hasComeUnderPointer = holds(now.box, pointer) && !holds(was?.box, pointer);
    const isInTheWay = hasComeUnderPointer || (!isExpected && mayMeetFinger(control, now.box, before));
    const ways = [
      isInTheWay && hasArrived(was, now) && "pointer",
      !isExpected && now.hasFocus && !was?.hasFocus && "focus",
    ].filter(Boolean);
    if (ways.length) letSettle(control, ways, control.dataset.settling ? null : was?.box);
    // Pressing a control can give it a longer guard, as when one more press would start the game.
    else if (control === lastPress.control && was?.guard !== now.guard) letSettle(control, [lastPress.way]);
  }
}

/** The controls that can be pressed. Those beneath a dialog count as appearing when it goes. */
function survey() {
  const controls = (document.querySelector("dialog") ?? document).querySelectorAll(CONTROLS);
  return new Map([...controls].map((control) => [control, lookAt(control)]));
}

const lookAt = (control) => ({
  box: control.getBoundingClientRect(),
  guard: control.dataset.guarded,
  hasFocus: control === document.activeElement,
});

/** New words do not make a new control. A view gives one that does something else another `data-key`. */
const hasArrived = (was, now) => !was || Math.hypot(now.box.x - was.box.x, now.box.y - was.box.y) > NOTICEABLE_PIXELS;

const holds = (box, point) =>
  Boolean(box && point) && box.left <= point.x && point.x <= box.right && box.top <= point.y && point.y <= box.bottom;

/** A finger is unseen until it lands, and may be on its way to another control that was in this place just now. */
const mayMeetFinger = (control, box, before) =>
  pointer?.pointerType === "touch" && [...before].some(([other, was]) => other !== control && overlap(box, was.box));

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function letSettle(control, ways, formerBox) {
  const sincePress = performance.now() - lastPress.time;
  const fullMs = control.dataset.guarded === "move" ? MOVE_SETTLING_MS : SETTLING_MS;
  const ms = sincePress < ANSWER_MS ? fullMs - sincePress : fullMs;
  clearTimeout(settling.get(control)?.timer);
  control.dataset.settling = ways.join(" ");
  settling.set(control, { formerBox, timer: setTimeout(() => delete control.dataset.settling, ms) });
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
