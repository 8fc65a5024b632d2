// A finished game, step by step, with every hand face up. It is a game on the server, or a file that was opened.

import { readGame } from "../api/games.js";
import { currentPlayer } from "../api/player.js";
import { readReplay, replayRecord } from "../api/replays.js";
import { h } from "../dom/elements.js";
import { redraw } from "../dom/redraw.js";
import { t } from "../language.js";
import { announce } from "../parts/announcements.js";
import { deadEnd } from "../parts/dead-end.js";
import { explainTable } from "../parts/help.js";
import { explain, reporting } from "../parts/notices.js";
import { Cursor } from "../replay/cursor.js";
import { openedFile, saveRecord } from "../replay/files.js";
import { replayPanel, spoken } from "../replay/panel.js";
import { positionsOf } from "../replay/positions.js";
import { NO_SEAT, replaySidebar } from "../replay/sidebar.js";
import { gameAddress, MY_PAGE, replayAddress } from "../routes.js";
import { openFelt } from "../table/felt.js";
import { openRecordView } from "./open-record.js";

// Browsers limit how often an address may change, and a slider or a held key would pass that limit.
const ADDRESS_DELAY_MS = 200;

export async function showReplay(root, { gameId, fileId, query }, signal) {
  const file = fileId && openedFile(fileId);
  if (fileId && !file?.bytes) return root.append(openRecordView(file, file && t(`record.${file.fault}`)));

  const read = (seat) => (file ? replayRecord(file.bytes, seat, signal) : readReplay(gameId, seat, signal));
  // It names the seat even when that is the player's own, since whoever is sent the link has another seat or none.
  const address = () =>
    replayAddress({ gameId, fileId, seat: cursor.position.game.you?.seat ?? NO_SEAT, step: cursor.step });
  /** As the address or the <select> spells it. Undefined means the player's own. */
  let chosenSeat = query.seat;
  let source;
  let cursor;
  let addressTimer;

  async function readPositions(seats) {
    const isWanted = ({ seat, player_id }) =>
      chosenSeat ? String(seat) === chosenSeat : player_id === currentPlayer()?.id;
    const seat = seats.find(isWanted)?.seat ?? null;
    return positionsOf(await read(seat), seat);
  }

  async function chooseSeat(value) {
    chosenSeat = value;
    const positions = await readPositions(cursor.position.game.seats);
    if (chosenSeat !== value) return;
    cursor.positions = positions;
    onChange();
  }

  function onChange() {
    draw();
    announce(spoken(cursor.position));
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", address()), ADDRESS_DELAY_MS);
  }

  function draw() {
    const onSeat = (value) => reporting(chooseSeat(value), signal);
    const onSave = () => reporting(saveRecord(gameId, signal), signal);
    redraw(
      root,
      h(
        "div.table.replay",
        { "data-step": cursor.step },
        h("h1.unseen", {}, t("replay")),
        h("div.play", {}, openFelt(cursor.position), replayPanel(cursor)),
        replaySidebar({ cursor, source: file ? null : source, address: address(), onSeat, onSave }),
      ),
    );
  }

  try {
    // The seats come first, since the Replay must be asked for by the number of the player's own.
    source = await (file ? read(null) : readGame(gameId, {}, { signal }));
    cursor = new Cursor(await readPositions(source.seats), query.step, onChange);
  } catch (error) {
    if (!signal.aborted) root.append(file ? fileRefusal(error, file) : gameRefusal(error, gameId));
    return;
  }
  explainTable(cursor.position.game);
  draw();
  addEventListener("keydown", (event) => onKey(event, cursor), { signal });
  signal.addEventListener("abort", () => {
    cursor.stop();
    clearTimeout(addressTimer);
  });
}

function onKey(event, cursor) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const hasOwnUse = target.closest(key === " " ? "button, summary, select, [type=file], #help" : "input, select, #help");
  const step = { ArrowLeft: cursor.step - 1, ArrowRight: cursor.step + 1, Home: 0, End: cursor.lastStep }[key];
  if (hasOwnUse || altKey || ctrlKey || metaKey || (step === undefined && key !== " ")) return;
  event.preventDefault();
  if (key === " ") cursor.playOrPause();
  else cursor.goTo(step);
}

/** The server says exactly what is wrong with a record, but for a programmer and in English only. */
function fileRefusal(error, file) {
  if (![400, 422].includes(error.status)) return openRecordView(file, explain(error));
  const { pointer, detail } = error.errors[0] ?? error;
  const fault = pointer === "/format" ? "newer" : pointer ? "damaged" : "notRecord";
  return openRecordView(file, t(`record.${fault}`), detail);
}

function gameRefusal(error, gameId) {
  if (error.code === "game_not_found") return deadEnd(t("replay.gone"), MY_PAGE, t("myPage"));
  if (error.code === "not_seated") return deadEnd(t("replay.private"));
  if (error.status === 409) return deadEnd(t("replay.unfinished"), gameAddress(gameId), t("welcome.join"));
  return deadEnd(explain(error));
}
