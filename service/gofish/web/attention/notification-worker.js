// A service worker that shows notifications, and brings up a game when one is pressed. It handles no request.

self.addEventListener("message", (event) => event.waitUntil(notify(event.data)));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.data));
});

/** The player's tabs. An embedded page or a projector tells them of no turn, and must not be sent elsewhere. */
async function tabs() {
  const all = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  return all.filter(({ url }) => new URL(url).pathname === "/" && !url.endsWith("/projector"));
}

/** Only the worker can see that the player is looking at another of their tabs, and so needs no notification. */
async function notify({ title, options }) {
  if (!(await tabs()).some(({ focused }) => focused)) await self.registration.showNotification(title, options);
}

async function bringUp(address) {
  const open = await tabs();
  const tab = open.find(({ url }) => url.endsWith(address)) ?? open[0];
  if (!tab) return self.clients.openWindow(`/${address}`);
  tab.postMessage(address);
  return tab.focus();
}
