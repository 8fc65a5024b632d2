// What the page must know of its server before it shows anything.

import { request } from "./request.js";

/** `{languages, lets_guests_in, needs_signup_key}` */
export const site = {};

export async function loadSite() {
  Object.assign(site, await request("GET", "/web/site.json"));
}
