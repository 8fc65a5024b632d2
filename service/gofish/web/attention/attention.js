// Watches, behind every screen, for what needs the player: their turn, an invitation, or a tournament's next game.

import { ALL, GameList } from "../api/lists.js";
import { MyTournaments } from "../api/my-tournaments.js";
import { setTitle } from "../parts/masthead.js";
import { reporting } from "../parts/notices.js";
import { pause } from "../pause.js";
import { goToGame } from "../routes.js";
import { recall, remember } from "../storage.js";
import { drawBanner } from "./banner.js";
import { notifyOfGames, notifyOfRound, wantsNotifications } from "./notifications.js";

const INVITATIONS_MS = 5000;
const LONGEST_LOOK_AT_RESULT_MS = 3000;
const SHARE_OF_CLOCK = 0.1;
const VISITS_KEPT = 20;

const visitedGames = () => recall("visitedGames") ?? [];

/** Dispatches "change" when a list has been read, and "leaving" shortly before it takes the player to a game. */
export class Attention extends EventTarget {
  #route;
  #signal;
  #isLeaving = false;

  constructor(route, signal) {
    super();
    this.#route = route;
    this.#signal = signal;
    const onChange = () => this.#onChange();
    // Other screens report on their own connection, which may be back while one of these reads is still stuck.
    const isQuiet = route.screen !== "lobby";
    const list = (scope) => new GameList({ scope, limit: ALL }, onChange, signal, { isQuiet });
    this.turn = list("turn");
    this.invited = list("invited");
    this.entered = new MyTournaments(onChange, signal);
  }

  start() {
    const { screen, tournamentId } = this.#route;
    // A game that is in view holds a stream already, and the tab's other connection is kept for tournaments.
    reporting(this.turn.watch({ shouldHold: () => screen !== "game" || document.hidden }), this.#signal);
    reporting(this.invited.poll(INVITATIONS_MS, { evenIfHidden: wantsNotifications }), this.#signal);
    reporting(this.entered.watch(tournamentId), this.#signal);
    this.#signal.addEventListener("abort", () => drawBanner([], []));
  }

  /** Takes the player to their game in this Tournament. It does so once for each game, so that they can look away. */
  async bringToGame(tournament) {
    const { status, you, turn_seconds } = tournament;
    if (status !== "playing" || you?.status !== "active" || !you.game_id) return;
    if (this.#isLeaving || visitedGames().includes(you.game_id)) return;
    // Each of the player's tabs gets here, and only the one that they are looking at should move.
    if (document.hidden) return notifyOfRound(tournament);
    this.#isLeaving = you.game_id !== this.#route.gameId;
    if (this.#isLeaving && this.#route.screen === "game") {
      this.dispatchEvent(new Event("leaving"));
      await pause(Math.min(LONGEST_LOOK_AT_RESULT_MS, turn_seconds * 1000 * SHARE_OF_CLOCK), this.#signal);
    }
    if (this.#signal.aborted) return;
    remember("visitedGames", [you.game_id, ...visitedGames()].slice(0, VISITS_KEPT));
    goToGame(you.game_id);
  }

  #onChange() {
    if (this.#signal.aborted) return;
    const { screen, gameId } = this.#route;
    const [turns, invitations] = [this.turn.games ?? [], this.invited.games ?? []];
    const elsewhere = (games) => games.filter(({ id }) => screen !== "game" || id !== gameId);
    setTitle({ isMyMoveElsewhere: elsewhere(turns).length > 0 });
    // The lobby lists them all.
    if (screen !== "lobby") drawBanner(elsewhere(turns), elsewhere(invitations));
    notifyOfGames(turns, invitations);
    for (const tournament of this.entered.tournaments) this.bringToGame(tournament);
    this.dispatchEvent(new Event("change"));
  }
}
