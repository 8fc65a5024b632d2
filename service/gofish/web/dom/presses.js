// The second half of a double click, or a held key, would press whichever button has just taken the first one's place.

export function ignoreRepeatedPresses() {
  addEventListener("click", (event) => event.detail > 1 && swallow(event), { capture: true });
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), { capture: true });
}

function swallow(event) {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}
