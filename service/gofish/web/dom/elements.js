// Builds elements. Strings only ever become text nodes or attribute values, so no name can become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick}, "Play")`. Null and false leave an attribute or a child out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, ...rest);

export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, ...rest);

/** One of the drawings in index.html. */
export const icon = (name) => svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `#${name}` }));

export const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

function build(create, selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}
