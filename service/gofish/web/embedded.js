// Whether this is the page that other sites may frame. It is always a guest, uses no storage, and changes nothing.

// Being framed is enough, since the server also answers to other spellings of the path, such as /%65mbed.
export const isEmbedded = location.pathname === "/embed" || window.top !== window;

/** The attributes of a link to one of the full site's addresses. From an embedded page it opens in a new tab. */
export const siteLink = (address) => (isEmbedded ? { href: `/${address}`, target: "_blank" } : { href: address });
