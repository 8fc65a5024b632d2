// Views build their elements afresh from the state. This changes only what differs, which keeps the focus,
// half-typed text, running animations and a screen reader's place.

import { present } from "./elements.js";

// These are set outside the views: by the reader on a <details>, by presses.js and by busy.js.
const KEPT_ATTRIBUTES = ["open", "data-settling", "aria-busy"];
const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onsubmit"];

/** Makes `parent` hold `children`. An element is reused if its tag, class and `data-key` are the same. */
export function redraw(parent, ...children) {
  const spare = [...parent.childNodes];
  const nodes = present(children).map((wanted) => {
    const index = spare.findIndex((node) => identity(node) === identity(wanted));
    return index < 0 ? wanted : update(spare.splice(index, 1)[0], wanted);
  });
  spare.forEach((node) => node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

const identity = (node) => `${node.nodeName} ${node.classList} ${node.dataset?.key}`;

function update(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !KEPT_ATTRIBUTES.includes(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const name of HANDLERS) node[name] = wanted[name];
  const chosen = wanted.value;
  redraw(node, ...wanted.childNodes);
  if (node.matches("select, [type=range]") && node.value !== chosen) node.value = chosen;
  return node;
}
