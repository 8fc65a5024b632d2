// The browser's own notifications, for a player who has asked for them and is not looking at the page.

import { secondsUntil } from "../api/server-time.js";
import { h } from "../dom/elements.js";
import { t } from "../language.js";
import { showNotice } from "../parts/notices.js";
import { gameAddress } from "../routes.js";
import { canRemember, recall, remember } from "../storage.js";
import { digits } from "../table/clock.js";
import { companyOf, headlineOf, keyOf } from "./banner.js";

// Android shows a notification only through a service worker.
const WORKER = "/web/attention/notification-worker.js";
const KEYS_KEPT = 300;

// Where storage is blocked, a browser refuses service workers too.
const isPossible = () => isSecureContext && "Notification" in window && "serviceWorker" in navigator && canRemember();

export const wantsNotifications = () => isPossible() && recall("notify") && Notification.permission === "granted";

/** The switch. A browser asks for permission only after a press. */
export function notificationSwitch() {
  if (!isPossible()) return h("small", {}, t(isSecureContext ? "notify.unsupported" : "notify.needsHttps"));

  async function onchange({ target }) {
    const isOn = target.checked && (await Notification.requestPermission()) === "granted";
    if (target.checked && !isOn) showNotice(t("notify.blocked"));
    target.checked = isOn;
    remember("notify", isOn);
    if (isOn) await navigator.serviceWorker.register(WORKER);
  }

  const words = h("span", {}, h("strong", {}, t("notify")), h("small", {}, t("notify.about")));
  return h("label.tick", {}, h("input", { type: "checkbox", checked: Boolean(wantsNotifications()), onchange }), words);
}

export function notifyOfGames(turns, invitations) {
  for (const game of [...turns, ...invitations]) {
    const deadline = game.turn?.deadline;
    const timeLeft = deadline && `${t("clock")}: ${digits(Math.ceil(secondsUntil(deadline)))}`;
    notify(keyOf(game), game.id, headlineOf(game), [companyOf(game), timeLeft].filter(Boolean).join(" · "));
  }
}

export function notifyOfRound({ name, you }) {
  notify(`dealt ${you.game_id}`, you.game_id, t("notify.dealt"), name);
}

/** Hands each `key` to the worker once, whichever tab learns of it first. */
async function notify(key, gameId, title, body) {
  const known = recall("notified") ?? [];
  if (!wantsNotifications() || known.includes(key)) return;
  remember("notified", [key, ...known].slice(0, KEYS_KEPT));
  const registration = await navigator.serviceWorker.register(WORKER);
  const options = { body, tag: gameId, renotify: true, icon: "/web/icon.svg", data: gameAddress(gameId) };
  registration.active?.postMessage({ title, options });
}

/** Goes to the game of a notification that is pressed. */
export function watchNotificationPresses() {
  if (isPossible()) navigator.serviceWorker.onmessage = ({ data }) => (location.hash = data);
}
