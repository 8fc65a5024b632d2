// Records as files: saving one, and opening one that is picked or dropped.

import { readRecord } from "../api/replays.js";
import { h } from "../dom/elements.js";
import { download } from "../download.js";
import { isEmbedded } from "../embedded.js";
import { t } from "../language.js";
import { showNotice } from "../parts/notices.js";
import { currentRoute, replayAddress } from "../routes.js";

const LARGEST_RECORD_BYTES = 2 ** 20;
// Opening a file leaves the screen. On any but these, that could cost a seat, a turn or a half-filled form.
const SCREENS_THAT_TAKE_DROPS = ["lobby", "openRecord", "replay", "myPage", "ladder"];

/** The files that were opened since the page loaded, by the `fileId` in their address. */
const opened = new Map();

/** `{name, bytes}`, or `{name, fault}` for a file that cannot be sent. Undefined after a reload. */
export const openedFile = (fileId) => opened.get(fileId);

export async function saveRecord(gameId, signal) {
  const record = await readRecord(gameId, signal);
  download(new Blob([JSON.stringify(record)], { type: "application/json" }), `gofish-${gameId}.json`, signal);
}

export function filePicker(tag = "label.button") {
  const onchange = ({ target }) => target.files.length && open(target.files[0]);
  return h(tag, {}, t("record.pick"), h("input.unseen", { type: "file", accept: ".json,application/json", onchange }));
}

/** Every drop is caught, even where it is refused: the browser would show the file in place of the page. */
export function watchDrops() {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (isEmbedded) return;
    if (SCREENS_THAT_TAKE_DROPS.includes(currentRoute().screen)) open(event.dataTransfer.files[0]);
    else showNotice(t("record.notHere"));
  });
}

async function open(file) {
  const fileId = String(Date.now() + opened.size);
  opened.set(fileId, { name: file.name, ...(await read(file)) });
  location.hash = replayAddress({ fileId });
}

async function read(file) {
  if (file.size > LARGEST_RECORD_BYTES) return { fault: "tooLarge" };
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return { fault: "unreadable" };
  return bytes.byteLength ? { bytes } : { fault: "empty" };
}
