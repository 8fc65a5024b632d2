"""A complete Go Fish player: python bot.py [URL [GAME_ID]]. Without a game to join, it plays a bot.

It signs up, unless GOFISH_TOKEN holds the token of the player to be. With that token, python bot.py URL all
plays every game of theirs, until it is stopped.
"""

import json
import os
import random
import sys
import time
import uuid
from urllib.error import HTTPError
from urllib.request import Request, urlopen


class RefusedError(SystemExit):
    """Unless it is caught, the program ends with the service's advice."""


def choose(game):
    """Pick a move. `gofish arena` can play this same function, as bot:choose."""
    can = game["you"]["can"]
    if can["give"]:
        return "give", {"give": "one"}
    return "ask", {"rank": random.choice(can["ask"]["ranks"]), "target": random.choice(can["ask"]["targets"])}


def call(url, token, body=None, player=None):
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid.uuid4())}
    if player:  # for whom the admin key acts
        headers["Gofish-Player"] = player
    for _ in range(30):  # Under one key, a call is safe to repeat.
        try:
            return json.load(urlopen(Request(url, None if body is None else json.dumps(body).encode(), headers)))
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise RefusedError(json.load(error)["detail"]) from None
            time.sleep(2)
    sys.exit(f"{url} does not answer.")


def play_all(server, token):
    """One held read serves any number of games: it is answered when there is a move to make in one."""
    while True:
        for game in call(f"{server}/v1/games?scope=turn&wait=25&limit=100", token)["games"]:
            action, body = choose(game)
            try:
                for event in call(f"{server}/v1/games/{game['id']}/{action}", token, body)["events"]:
                    print(game["id"], event["text"], flush=True)
            except RefusedError as refusal:  # Its clock may have run out meanwhile.
                print(game["id"], refusal, flush=True)
                time.sleep(1)


def play(server="http://localhost:8000", game_id=None):
    if game_id == "all":
        return play_all(server, os.environ.get("GOFISH_TOKEN") or sys.exit("Set GOFISH_TOKEN to say whose games."))
    token = os.environ.get("GOFISH_TOKEN") or call(f"{server}/v1/players", "", {"name": "Example bot"})["token"]
    path, body = (f"/{game_id}/join", {"give_policy": "decide"}) if game_id else ("", {"bots": ["medium"]})
    url, seen = f"{server}/v1/games/{call(f'{server}/v1/games{path}', token, body)['id']}", 0
    while True:
        game = call(f"{url}?wait=25&until=turn&after={seen}", token)
        seen = game["version"]
        for event in game["events"]:
            print(event["text"])
        if game["status"] in ("finished", "cancelled"):
            return None
        if game["turn"] and game["turn"]["seat"] == game["you"]["seat"]:
            action, body = choose(game)
            call(f"{url}/{action}", token, body)


if __name__ == "__main__":
    play(*sys.argv[1:])
