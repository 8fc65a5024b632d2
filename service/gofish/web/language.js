// The page's words, from one catalogue a language. Events and hints come worded by the server.

import { request } from "./api/request.js";
import { site } from "./api/site.js";
import { recall, remember } from "./storage.js";

const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 });

export let language = "en";
let catalogue = {};

export async function loadLanguage() {
  const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.toLowerCase().split("-")[0])];
  await use(wanted.find((code) => site.languages.includes(code)) ?? "en");
}

export async function switchLanguage(code) {
  await use(code);
  remember("language", code);
}

async function use(code) {
  catalogue = await request("GET", `/web/languages/${code}.json`);
  language = document.documentElement.lang = code;
}

export const knows = (key) => key in catalogue;

/** The sentence under `key`, filled in. An entry with plural forms is chosen by `values.count`. */
export function t(key, values = {}) {
  const entry = catalogue[key] ?? key;
  const template = entry.other ? (entry[new Intl.PluralRules(language).select(values.count)] ?? entry.other) : entry;
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** A rank's forms, as values for `t`: each as it is (`plural`) and with a capital (`Plural`). */
export function rankForms(rank) {
  const forms = Object.entries(catalogue[`rank.${rank}`]);
  const capitals = forms.map(([name, word]) => [capitalised(name, "en"), capitalised(word, language)]);
  return Object.fromEntries([...forms, ...capitals]);
}

export const listed = (words) => new Intl.ListFormat(language).format(words);

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds % each === 0);
  return new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

export function ago(seconds) {
  if (seconds < 60) return t("justNow");
  const [unit, size] = UNITS.find(([, each]) => seconds >= each);
  return new Intl.RelativeTimeFormat(language).format(-Math.floor(seconds / size), unit);
}

export const date = (time) => new Intl.DateTimeFormat(language, { dateStyle: "medium" }).format(new Date(time));

export const ownName = (code) => capitalised(new Intl.DisplayNames(code, { type: "language" }).of(code), code);

const capitalised = (word, code) => word[0].toLocaleUpperCase(code) + word.slice(1);
