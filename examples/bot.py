"""A complete Go Fish player: python bot.py [URL [GAME_ID]]. Without a game to join, it plays a bot.

It signs up, unless GOFISH_TOKEN holds the token of the player to be.
"""

import json
import os
import random
import sys
import time
import uuid
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def choose(game):
    """Pick a move. `gofish arena` can play this same function, as bot:choose."""
    can = game["you"]["can"]
    if can["give"]:
        return "give", {"give": "one"}
    return "ask", {"rank": random.choice(can["ask"]["ranks"]), "target": random.choice(can["ask"]["targets"])}


def call(url, token, body=None):
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid.uuid4())}
    for _ in range(30):  # Under one key, a call is safe to repeat.
        try:
            return json.load(urlopen(Request(url, None if body is None else json.dumps(body).encode(), headers)))
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                sys.exit(json.load(error)["detail"])
            time.sleep(2)
    sys.exit(f"{url} does not answer.")


def play(server="http://localhost:8000", game_id=None):
    token = os.environ.get("GOFISH_TOKEN") or call(f"{server}/v1/players", "", {"name": "Example bot"})["token"]
    path, body = (f"/{game_id}/join", {"give_policy": "decide"}) if game_id else ("", {"bots": ["medium"]})
    url, seen = f"{server}/v1/games/{call(f'{server}/v1/games{path}', token, body)['id']}", 0
    while True:
        game = call(f"{url}?wait=25&until=turn&after={seen}", token)
        seen = game["version"]
        for event in game["events"]:
            print(event["text"])
        if game["status"] in ("finished", "cancelled"):
            return
        if game["turn"] and game["turn"]["seat"] == game["you"]["seat"]:
            action, body = choose(game)
            call(f"{url}/{action}", token, body)


if __name__ == "__main__":
    play(*sys.argv[1:])
