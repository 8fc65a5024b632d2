// Nobody scrolls a projector, so lists that are too long for it turn their own pages.

const PAGE_MS = 8000;
const LEFT_ALONE_MS = 30_000;
// A little of each page shows again on the next, so that no row is hidden under the headings on both.
const SHARE_OF_PAGE = 0.8;

/** Scrolls each `.paged` under `root` that overflows, round and round, unless somebody is using the page. */
export function turnPages(root, signal) {
  let lastUse = -Infinity;
  for (const type of ["pointermove", "pointerdown", "wheel", "keydown"]) {
    addEventListener(type, () => (lastUse = performance.now()), { signal, passive: true });
  }
  const timer = setInterval(() => {
    if (performance.now() - lastUse < LEFT_ALONE_MS) return;
    for (const list of root.querySelectorAll(".paged")) {
      const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
      list.scrollTo({ top: isAtEnd ? 0 : list.scrollTop + list.clientHeight * SHARE_OF_PAGE });
    }
  }, PAGE_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
