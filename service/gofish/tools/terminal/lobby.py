"""Finding the game to sit down at."""

import re
from urllib.parse import quote

from gofish.tools.terminal.game import has_stand_in, is_over
from gofish.tools.terminal.server import Json, Server

_EVENTS_TO_RECALL = 6


def unfinished_game_id(server: Server) -> str | None:
    """The newest game in which you still have a seat."""
    query: Json = {"limit": 100}
    while True:
        page = server.get("/games", **query)
        for game in page["games"]:
            if not is_over(game) and not has_stand_in(game):
                return str(game["id"])
        if not page["next_cursor"]:
            return None
        query["cursor"] = page["next_cursor"]


def id_in(invitation: str) -> str:
    """The id at the end of a link, or the id alone, quoted for use in a path."""
    return quote(re.split("[/#=]", invitation.strip().rstrip("/"))[-1], safe="", errors="replace") or "-"


def join_game(server: Server, invitation: str, policy: str | None, default_policy: str) -> Json:
    """Take a seat, or your own seat again, by a game's id or a link that ends in it."""
    path = f"/games/{id_in(invitation)}"
    game = server.get(path)
    body = {"give_policy": policy or (game["you"]["give_policy"] if game["you"] else default_policy)}
    return server.post(f"{path}/join", body, after=max(game["version"] - _EVENTS_TO_RECALL, 0))
