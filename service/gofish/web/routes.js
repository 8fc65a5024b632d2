// The page's addresses. They live in the fragment, so the server has just one page to serve.

export const LOBBY = "#/";
export const NEW_TABLE = "#/new";
export const gameAddress = (id) => `#/games/${id}`;

export function currentRoute() {
  const gameId = location.hash.match(/^#\/games\/(\w+)/)?.[1];
  if (gameId) return { screen: "game", gameId };
  return { screen: location.hash === NEW_TABLE ? "newTable" : "lobby" };
}

export function goToGame(id) {
  location.hash = gameAddress(id);
}
