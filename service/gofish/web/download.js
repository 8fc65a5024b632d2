import { h } from "./dom/elements.js";

/** Has the browser save a Blob as a file. The Blob is let go when `signal` aborts. */
export function download(blob, fileName, signal) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: fileName }).click();
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
}
