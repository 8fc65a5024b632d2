// Labelled form controls.

import { whileBusy } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { clearNotice, showProblem } from "./notices.js";

export const LEVELS = ["easy", "medium", "hard"];
// A clock is the default, so that somebody who walks away does not hold up the rest.
export const USUAL_TURN_SECONDS = 120;

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const nameField = (value) =>
  field(t("name"), h("input", { name: "name", value, required: true, autocomplete: "nickname", dir: "auto" }));

/** A <select> of `values`, each worded by `wording`. */
export function choice(label, attributes, values, chosen, wording = String) {
  const options = values.map((value) => h("option", { value, selected: value === chosen }, wording(value)));
  return field(label, h("select", attributes, options));
}

export function tick(name, checked, label, explanation) {
  const words = h("span", {}, h("strong", {}, label), h("small", {}, explanation));
  return h("label.tick", {}, h("input", { type: "checkbox", name, checked }), words);
}

/** Runs `rebuild`, and puts what had been typed and chosen under `root` into the new fields of the same names. */
export function keepingFields(root, rebuild) {
  const before = [...root.querySelectorAll("[name]")];
  rebuild();
  for (const { name, value, checked } of before) {
    const control = root.querySelector(`[name="${name}"]`);
    if (!control || (control.value === value && control.checked === checked)) continue;
    Object.assign(control, control.type === "checkbox" ? { checked } : { value });
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** A submit handler that runs `work(values, button)` once at a time, and shows a refusal. */
export function submitting(work, signal) {
  let isBusy = false;
  return async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    clearNotice();
    const { target: form, submitter } = event;
    try {
      await whileBusy(submitter ?? form, () => work(Object.fromEntries(new FormData(form)), submitter));
    } catch (error) {
      if (!signal.aborted) showProblem(error);
    } finally {
      isBusy = false;
    }
  };
}
