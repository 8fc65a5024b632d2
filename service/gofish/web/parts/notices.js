// The strips at the top of the page: an outage, and the latest refusal.

import { Problem } from "../api/request.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { knows, t } from "../language.js";

let outage = null;
let notice = null;

export function showOutage(cause) {
  outage = cause;
  draw();
}

export function showNotice(sentence) {
  notice = sentence;
  draw();
}

export const showProblem = (error) => showNotice(explain(error));

/** Shows why `work` failed, unless it was because its screen has gone. */
export const reporting = (work, signal) => work.catch((error) => signal.aborted || showProblem(error));

export function clearNotice() {
  notice = null;
  draw();
}

/** A refusal in the page's language, or in the server's words if its code is new. Anything else is a bug. */
export function explain(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.errors.some(({ pointer }) => pointer === "/name")) return t("problem.name");
  return knows(`problem.${error.code}`) ? t(`problem.${error.code}`) : error.detail;
}

function draw() {
  redraw(
    document.querySelector("#notices"),
    outage && h("p.notice.outage", { role: "alert" }, t(`outage.${outage}`)),
    notice &&
      h(
        "div.notice.refusal",
        {},
        h("p", { role: "alert" }, notice),
        h("button", { onclick: clearNotice }, t("dismiss")),
      ),
  );
}
