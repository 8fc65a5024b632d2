// What this browser remembers. Where storage is blocked or full, it lasts until the page closes.
// An embedded page never touches the browser's storage.

import { isEmbedded } from "./embedded.js";

const unsaved = new Map();

export function canRemember() {
  remember("probe", true);
  return !unsaved.has("probe");
}

export function recall(name) {
  if (isEmbedded || unsaved.has(name)) return unsaved.get(name) ?? null;
  try {
    return JSON.parse(localStorage.getItem(`gofish.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  if (isEmbedded) {
    unsaved.set(name, value);
    return;
  }
  try {
    localStorage.setItem(`gofish.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** Leaves a string for the next page that loads in this tab. */
export function noteForTab(name, value) {
  if (isEmbedded) return;
  try {
    sessionStorage.setItem(`gofish.${name}`, value);
  } catch {
    // Where storage is blocked, the next page has no player to use the note for.
  }
}

/** What `noteForTab` left, or null. A note is read only once. */
export function takeTabNote(name) {
  if (isEmbedded) return null;
  try {
    const value = sessionStorage.getItem(`gofish.${name}`);
    sessionStorage.removeItem(`gofish.${name}`);
    return value;
  } catch {
    return null;
  }
}
