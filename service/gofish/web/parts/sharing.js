// Hands out the link to a game, a replay or a tournament, and says who will be able to open it.

import { site } from "../api/site.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { copyField, linkField } from "./link-field.js";

const isLoopback = () => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

/** Who can open a link to something that is not private. */
export function whoCanOpen() {
  if (site.lets_guests_in) return t("share.anybody");
  return t(site.needs_signup_key ? "share.withKey" : "share.withName");
}

/** `audience` is a sentence. What is private has no embed, since an embedded page is a guest. */
export const sharing = (label, address, audience, { isPrivate = false } = {}) =>
  h(
    "div.stack.sharing",
    {},
    linkField(label, address),
    h("p.quiet", {}, audience),
    isLoopback() && h("p.remark", {}, t("share.loopback")),
    !isPrivate && site.lets_guests_in && embedding(address),
  );

function embedding(address) {
  const src = new URL(`/embed${address}`, location).href;
  const frame = h("iframe", { src, title: t("title"), width: "100%", height: 640 });
  return h(
    "details",
    {},
    h("summary", {}, t("share.embed")),
    copyField(t("share.embed.about"), frame.outerHTML, { words: t("share.embed.copy") }),
  );
}
