// The page's addresses. They live in the fragment, so the server has just one page to serve.

import { address } from "./api/request.js";

export const LOBBY = "#/";
export const NEW_TABLE = "#/new";
export const MY_PAGE = "#/me";
export const OPEN_RECORD = "#/records";
export const NEW_TOURNAMENT = "#/new-tournament";
export const tournamentAddress = (id) => `#/tournaments/${id}`;
export const projectorAddress = (id) => `${tournamentAddress(id)}/projector`;
export const gameAddress = (id) => `#/games/${id}`;
export const ladderAddress = (name) => `#/ladders/${name}`;
export const signInAddress = (token) => address("#/sign-in", { token });

/** The replay of a game on the server (`gameId`), or of a file that was opened in this tab (`fileId`). */
export const replayAddress = ({ gameId, fileId, seat, step }) =>
  address(gameId ? `#/games/${gameId}/replay` : `${OPEN_RECORD}/${fileId}`, { seat, step });

// The first pattern that matches names the screen, and its groups become part of the route.
const SCREENS = [
  [/^#\/games\/(?<gameId>\w+)\/replay/, "replay"],
  [/^#\/games\/(?<gameId>\w+)/, "game"],
  [/^#\/records\/(?<fileId>\d+)/, "replay"],
  [/^#\/records/, "openRecord"],
  [/^#\/ladders\/(?<ladder>\w[\w.-]*)/, "ladder"],
  [/^#\/tournaments\/(?<tournamentId>\w+)(?<projector>\/projector)?/, "tournament"],
  [/^#\/new-tournament$/, "newTournament"],
  [/^#\/me$/, "myPage"],
  [/^#\/new$/, "newTable"],
  [/^/, "lobby"],
];

export function currentRoute() {
  const [path, query] = location.hash.split("?");
  const [pattern, screen] = SCREENS.find(([each]) => each.test(path));
  return { screen, ...path.match(pattern).groups, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Whether a guest may be shown this route: a game, its replay or a tournament. */
export const isWatchable = ({ gameId, tournamentId }) => Boolean(gameId ?? tournamentId);

/** If the address is a sign-in link, replaces it with where the link leads, and returns its token. */
export function takeSignInToken() {
  const query = location.hash.match(/^#\/sign-in\?(.*)/)?.[1];
  if (!query) return null;
  const { token, game } = Object.fromEntries(new URLSearchParams(query));
  history.replaceState(null, "", game ? gameAddress(game) : LOBBY);
  return token;
}

export function goToGame(id) {
  location.hash = gameAddress(id);
}
