// A link or other text to hand to somebody, with a button that copies it.

import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { announce } from "./announcements.js";
import { field } from "./fields.js";

let copiedText = null;

export const absolute = (address) => new URL(`/${address}`, location).href;

/** A screen's main link has the id `link`. Any other gives `id: null`. */
export const linkField = (label, address, { id = "link" } = {}) =>
  copyField(label, absolute(address), { id, words: t("link.copy") });

export function copyField(label, text, { id, words }) {
  async function copy({ currentTarget: button }) {
    getSelection().selectAllChildren(button.parentElement.querySelector("output"));
    // Over plain HTTP there is no Clipboard API, and elsewhere it may be refused.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    if (!isCopied && !document.execCommand("copy")) return;
    copiedText = text;
    button.textContent = t("link.copied");
    announce(t("link.copied"));
  }

  return h(
    "div.row.link-field",
    {},
    // Not an <input>, which would cut a long link short.
    field(label, h("output", { id }, text)),
    h("button.primary", { onclick: copy }, copiedText === text ? t("link.copied") : words),
  );
}
