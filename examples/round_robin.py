"""A classroom tournament: GOFISH_ADMIN_KEY=... python round_robin.py URL NAME NAME...

Everybody plays everybody twice, once from each seat. Each entrant's program is a process with only its own token.
It is bot.py, unless the entrant is given as NAME=their_bot.py, which must take the same arguments.
"""

import os
import subprocess
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path

from bot import call

KEY = os.environ.get("GOFISH_ADMIN_KEY") or sys.exit("Set GOFISH_ADMIN_KEY to the service's admin key.")
TURN_SECONDS = 5  # A program that crashes or stalls forfeits after three of these.


def enter(server, entrant):
    name, _, program = entrant.partition("=")
    player = call(f"{server}/v1/admin/players", KEY, {"name": name, "external_id": f"class:{name}"})
    token = call(f"{server}/v1/admin/players/{player['id']}/tokens", KEY, {"label": "tournament", "expires_in": 86400})
    return player | {"token": token["token"], "program": program or Path(__file__).with_name("bot.py")}


def play(server, pair):
    """Seat two entrants, start their programs, and wait for the result. Neither is a host who could oust the other."""
    options = {"players": [each["id"] for each in pair], "turn_seconds": TURN_SECONDS, "hints": False}
    game = call(f"{server}/v1/admin/games", KEY, options)
    # The programs get no admin key: they could read each other's cards with it.
    env = {name: value for name, value in os.environ.items() if name != "GOFISH_ADMIN_KEY"}
    programs = [
        subprocess.Popen(
            [sys.executable, each["program"], server, game["id"]],
            env=env | {"GOFISH_TOKEN": each["token"]},
            stdout=subprocess.DEVNULL,
        )
        for each in pair
    ]
    while not game["result"]:
        game = call(f"{server}/v1/games/{game['id']}?wait=25&until=turn", KEY)
    for program in programs:
        program.kill()
        program.wait()
    return game


def main(server, *entrants):
    players = [enter(server, entrant) for entrant in entrants]
    points, books = Counter(), Counter()
    for pair in permutations(players, 2):
        game = play(server, pair)
        print(" against ".join(f"{seat['name']} {len(seat['books'])}" for seat in game["seats"]))
        for seat in game["seats"]:
            winners = game["result"]["winners"]
            points[seat["name"]] += 1 / len(winners) if seat["seat"] in winners else 0
            books[seat["name"]] += len(seat["books"])
    print(f"\n{'':<20}points  books")
    for name in sorted(books, key=lambda name: (points[name], books[name]), reverse=True):
        print(f"{name:<20}{points[name]:>6g}{books[name]:>7}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
