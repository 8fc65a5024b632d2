"""The longest game that a table allows, and the bodies that cost most to refuse or to replay."""

import json
import time
from functools import cache
from random import Random

from msgspec.structs import replace

from gofish.domain.engine.cards import of_rank
from gofish.domain.engine.moves import Give
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import view_of
from gofish.domain.table import seating, turns
from gofish.domain.table.checks import MAX_JOINS
from gofish.domain.table.events import TimedOut
from gofish.domain.table.state import DAY, Person, Setup
from gofish.services.games.replays import MAX_RECORD_BYTES, MAX_RECORD_VALUES
from gofish.store.games import Change, StoredGame
from tests.tools.verify.records import opened, record_of, renumbered, sample


@cache
def longest_game():
    """Six people reach the limits of asks and of joins, and let the clock make two of every three moves."""
    draft, rng = opened(Setup(6, Rules(end="all_books"), "unlisted", turn_seconds=60), policy="decide"), Random(0)
    for seat in range(1, 6):
        seating.seat_person(draft, Person(f"{seat:012}", f"{seat}{'🐟' * 31}"), "decide")
    moves = [0] * 6
    while not draft.table.is_over:
        game = draft.table.game
        if draft.table.joins < MAX_JOINS:
            seating.vacate(draft, (game.to_move + 1) % 6, "left")
            seating.take_seat_back(draft, (game.to_move + 1) % 6)
        moves[game.to_move] += 1
        if moves[game.to_move] % 3:
            draft.log(TimedOut(game.to_move))
        turns.move(draft, game.to_move, Give("one") if game.awaited else _ask_that_makes_no_book(game, rng))
    return draft


def _ask_that_makes_no_book(game, rng):
    def cards_after(ask):
        return len(of_rank(game.hands[game.asker], ask.rank)) + bool(of_rank(game.hands[ask.target], ask.rank))

    asks = view_of(game, game.asker).can.moves()
    return rng.choice([ask for ask in asks if cards_after(ask) < 4] or asks)


def store_longest_game(backend, player):
    """Store it with this player in seat 0, and return its id."""
    draft = longest_game()
    table = draft.sealed(DAY)
    seats = (replace(table.seats[0], player_id=player.id), *table.seats[1:])
    table = replace(table, seats=seats, expires_at=int(time.time() * 1000) + DAY)
    assert backend.store.games.save(StoredGame(0), Change(table, draft.entries))
    return table.id


def compact(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()


def costly_bodies():
    """By name. Each is as large as the route's limits allow."""
    record = sample()

    def padded(item):
        """A true record, with a key that no release knows."""
        values = 1 + sum(map(item.count, ",[{"))
        count = min((MAX_RECORD_BYTES - 20_000) // (len(item) + 1), (MAX_RECORD_VALUES - 2000) // values)
        return compact(record)[:-1] + b',"pad":[' + ",".join([item] * count).encode() + b"]}"

    at = record["events"][0]["at"]
    visit = [
        {"type": "joined", "seat": 1, "name": "V", "bot": None, "at": at},
        {"type": "left", "seat": 1, "name": "V", "reason": "left", "at": at},
    ]
    first, *rest = record["events"]
    return {
        "the longest game": compact(record_of(longest_game())),
        "endless visitors": compact(renumbered(record, [first, *visit * 5400, *rest])),
        "a name of combining marks": compact(record).replace(b'"Cy"', compact("C" + "\u0301\u0323" * 120_000)),
        "unknown keys": compact(record | {f"é{number}": 0 for number in range(70_000)}),
        "a huge hand": compact(record | {"events": [first | {"cards": ["2C"] * (MAX_RECORD_VALUES - 2000)}]}),
        "empty objects": padded("{}"),
        "nested lists": padded("[" * 50 + "]" * 50),
        "empty texts": padded('""'),
        "hard fractions": padded("2.2250738585072011e-308"),
        "long numbers": padded("9" * 4000),
        "only brackets": b"[" * MAX_RECORD_BYTES,
        "broken UTF-8": b"\xff" * MAX_RECORD_BYTES,
        "broken UTF-16": b"\xff\xfe" + b"\x00\xdc" * (MAX_RECORD_BYTES // 2 - 1),
        "broken UTF-32": b"\xff\xfe\x00\x00" + b"\xff" * (MAX_RECORD_BYTES - 4),
    }
