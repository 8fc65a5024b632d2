// A link to hand to somebody, with a button that copies it.

import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { announce } from "./announcements.js";
import { field } from "./fields.js";

let copiedLink = null;

export function linkField(label, address) {
  const link = new URL(`/${address}`, location).href;

  async function copy({ currentTarget: button }) {
    getSelection().selectAllChildren(button.parentElement.querySelector("output"));
    // Over plain HTTP there is no Clipboard API, and elsewhere it may be refused.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    if (!isCopied && !document.execCommand("copy")) return;
    copiedLink = link;
    button.textContent = t("link.copied");
    announce(t("link.copied"));
  }

  return h(
    "div.row.link-field",
    {},
    // Not an <input>, which would cut a long link short.
    field(label, h("output", { id: "link" }, link)),
    h("button.primary", { onclick: copy }, t(copiedLink === link ? "link.copied" : "link.copy")),
  );
}
