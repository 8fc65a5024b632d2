"""Your results, your standing and the ladder, in the terminal."""

import time
from datetime import datetime
from urllib.parse import quote

from gofish.tools.terminal.screen import Screen
from gofish.tools.terminal.server import Json, Server

_ROWS = 10
_TRIES_FOR_A_RESULT = 10  # A result can be read within a second of its game's end.


def show_results(server: Server, screen: Screen) -> None:
    stats = server.get("/players/me/stats")
    if not stats["games"]:
        screen.say("You have no results yet. Every finished game gives one, unless it is for practice.")
        return
    screen.say("Games: {games}. Won {won}, tied {tied}, lost {lost}.".format(**stats), "bold")
    for standing in stats["ladders"]:
        screen.say(f"Ladder {standing['ladder']}: rank {standing['rank']}, rating {_rating(standing)}.")
    results = server.get("/players/me/results", limit=_ROWS)["results"]
    screen.rows(("Finished", "Result", "Books", "Against", "Rating", "Game"), map(_result_row, results))


def show_ladder(server: Server, screen: Screen, name: str) -> None:
    page = server.get(f"/ladders/{quote(name, safe='', errors='replace') or '-'}", limit=_ROWS)
    if not page["size"]:
        advice = "Be the first: gofish play --match" if page["ladder"] == "match" else "Only its players can see it."
        screen.say(f"The ladder {page['ladder']} is empty. {advice}")
        return
    you, standings = page["you"], page["standings"]
    own_id = you and you["player_id"]
    shown = standings if not you or any(each["player_id"] == own_id for each in standings) else [*standings, you]
    screen.say(f"The ladder {page['ladder']}, of {page['size']:,}:", "bold")
    rows = (
        (
            each["rank"],
            each["name"] + " (you)" * (each["player_id"] == own_id),
            _rating(each),
            *(each[key] for key in ("won", "tied", "lost")),
        )
        for each in shown
    )
    screen.rows(("Rank", "Player", "Rating", "Won", "Tied", "Lost"), rows)
    if any(each["provisional"] for each in shown):
        screen.say("A rating with ? is provisional: its player has had under 20 games.", "dim")


def say_rating_change(server: Server, screen: Screen, game: Json) -> None:
    """After a game has finished. Says nothing if it was not rated, or its result is slow to come."""
    for _ in range(_TRIES_FOR_A_RESULT if game.get("ladder") and game["result"]["winners"] else 0):
        for result in server.get("/players/me/results", ladder=game["ladder"], limit=_ROWS)["results"]:
            if result["game_id"] == game["id"]:
                screen.say(f"Your rating on the ladder {game['ladder']}: {_change(result)}.", "bold")
                return
        time.sleep(0.1)


def _result_row(result: Json) -> tuple[str, ...]:
    own = result["seats"][result["seat"]]
    others = [seat for seat in result["seats"] if seat is not own]
    return (
        f"{datetime.fromisoformat(result['finished_at']).astimezone():%Y-%m-%d %H:%M}",
        "forfeited" if own["forfeited"] else result["outcome"],
        "-".join(str(seat["books"]) for seat in (own, *others)),
        ", ".join(f"{seat['bot']} bot" if seat["bot"] else seat["name"] for seat in others),
        _change(result),
        result["game_id"],
    )


def _change(result: Json) -> str:
    own = result["seats"][result["seat"]]
    return f"{own['rating_after']} ({own['rating_after'] - own['rating_before']:+})" if result["ladder"] else ""


def _rating(standing: Json) -> str:
    return f"{standing['rating']}{'?' if standing['provisional'] else ''}"
