// What this browser remembers. Where storage is blocked or full, it lasts until the page closes.

const unsaved = new Map();

export function canRemember() {
  remember("probe", true);
  return !unsaved.has("probe");
}

export function recall(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(`gofish.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`gofish.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
