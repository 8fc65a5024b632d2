// A phone that locks itself between rounds would miss its next game, and a projector's computer would go dark.

/** Returns a function that says whether the screen should stay on. Browsers allow this only over HTTPS. */
export function screenKeeper(signal) {
  let isWanted = false;
  /** A promise of the browser's lock, or of null if it refused, as it may to save the battery. */
  let lock = null;

  function update() {
    const shouldHold = isWanted && !document.hidden && !signal.aborted;
    if (shouldHold) lock ??= navigator.wakeLock?.request("screen").catch(() => null);
    else {
      lock?.then((held) => held?.release());
      lock = null;
    }
  }

  // The browser drops the lock whenever the tab is hidden.
  document.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", update);
  return (wanted) => {
    isWanted = wanted;
    update();
  };
}
