// Invites a past opponent to a game for two.

import { createGame } from "../api/games.js";
import { busyWith } from "../dom/busy.js";
import { h } from "../dom/elements.js";
import { GUARDED } from "../dom/presses.js";
import { t } from "../language.js";
import { goToGame } from "../routes.js";
import { recall, remember } from "../storage.js";
import { USUAL_TURN_SECONDS } from "./fields.js";
import { reporting } from "./notices.js";

/** Who was challenged to this game from this browser, or null. A Game has only the ids of those who are invited. */
export function challengedName(gameId) {
  const latest = recall("challenge");
  return latest?.gameId === gameId ? latest.name : null;
}

export function challengeButton(playerId, name, signal) {
  const options = { max_seats: 2, invited: [playerId], turn_seconds: USUAL_TURN_SECONDS };
  const challenge = async () => {
    const { id } = await createGame(options, signal);
    remember("challenge", { gameId: id, name });
    goToGame(id);
  };
  const onclick = busyWith(() => reporting(challenge(), signal));
  return h("button", { "data-key": playerId, onclick, ...GUARDED }, t("challenge.name", { name }));
}
