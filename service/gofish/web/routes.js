// The page's addresses. They live in the fragment, so the server has just one page to serve.

export const LOBBY = "#/";
export const NEW_TABLE = "#/new";
export const gameAddress = (id) => `#/games/${id}`;

export const signInAddress = (token) => `#/sign-in?${new URLSearchParams({ token })}`;

/** If the address is a sign-in link, replaces it with where the link leads, and returns its token. */
export function takeSignInToken() {
  const query = location.hash.match(/^#\/sign-in\?(.*)/)?.[1];
  if (!query) return null;
  const { token, game } = Object.fromEntries(new URLSearchParams(query));
  history.replaceState(null, "", game ? gameAddress(game) : LOBBY);
  return token;
}

export function currentRoute() {
  const gameId = location.hash.match(/^#\/games\/(\w+)/)?.[1];
  if (gameId) return { screen: "game", gameId };
  return { screen: location.hash === NEW_TABLE ? "newTable" : "lobby" };
}

export function goToGame(id) {
  location.hash = gameAddress(id);
}
