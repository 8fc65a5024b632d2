"""Scripts that measure a page, in any browser. Each returns a list of what is wrong."""

LAYOUT_FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const box = (element) => element.getBoundingClientRect();
    const name = (element) => `${element.className} "${element.textContent.slice(0, 12)}"`;
    const isInside = (a, b) => Math.min(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) > -1;
    const overlap = (a, b) => Math.min(b.right - a.left, a.right - b.left, b.bottom - a.top, a.bottom - b.top) > 1;
    const isSmall = ({ width, height }) => Math.min(width, height) < 24;  // WCAG 2.2, Target Size (Minimum)
    const isHardToHit = (control) => Math.min(box(control).width, box(control).height) < 40;
    const isTiny = (text) => parseFloat(getComputedStyle(text).fontSize) < 12;
    const isSqueezed = (text) =>
        text.scrollWidth > text.clientWidth && text.clientWidth < 2.5 * parseFloat(getComputedStyle(text).fontSize);
    const frame = (element) => element.parentElement.closest(".seat, .felt, .prompt");

    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const parts = all("#masthead > *, .seat, .stock, .caption, .story, .rank, .felt > .open-hand, .prompt");
    const contents = [
        ...all(".seat, .rank, .seat :is(.name, .card, .book, p span)"),
        ...all(".prompt :is(p, h2, li, a, button, .clock)"),
    ];
    const pairs = parts.flatMap((a, index) => parts.slice(0, index).map((b) => [a, b]));
    return [
        ...parts.filter((part) => !isInside(box(part), screen)).map((part) => `${name(part)} is off the screen`),
        ...pairs.filter(([a, b]) => overlap(box(a), box(b))).map(([a, b]) => `${name(a)} covers ${name(b)}`),
        ...contents.filter((each) => !isInside(box(each), box(frame(each)))).map((each) => `${name(each)} sticks out`),
        ...all(".play button").filter((button) => isSmall(box(button))).map((button) => `${name(button)} is too small`),
        ...all("#masthead > :not(.brand)").filter(isHardToHit).map((each) => `${name(each)} is hard to hit`),
        ...all(".counts span, .stock p, .seat .name").filter(isTiny).map((each) => `${name(each)} is in tiny type`),
        ...all(".standings .name, .seat .name").filter(isSqueezed).map((each) => `${name(each)} cannot be read`),
        ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
    ];
}"""

# A <select> does not report an overflow, so each choice is laid out in a block of the same size and style.
CLIPPED_FIELDS = """() => {
    const arrowAndInset = (select) => (getComputedStyle(select).appearance === "none" ? 0 : 24);
    const overflows = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    const isClipped = (option) => {
        const select = option.closest("select");
        const { font, whiteSpace, paddingLeft } = getComputedStyle(select);
        const block = document.body.appendChild(document.createElement("div"));
        const width = Math.ceil(select.clientWidth - 2 * parseFloat(paddingLeft) - arrowAndInset(select)) + 4;
        Object.assign(block.style, { font, whiteSpace, width: `${width}px`, height: `${select.clientHeight}px` });
        block.textContent = option.text;
        const result = overflows(block);
        block.remove();
        return result;
    };
    const all = (selector) => [...document.querySelectorAll(selector)];
    return [...all("option").filter(isClipped), ...all("#link").filter(overflows)].map((each) => each.value);
}"""
