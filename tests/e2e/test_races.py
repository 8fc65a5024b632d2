"""Twelve requests at once, across two processes."""

from collections import Counter
from functools import partial

import pytest

from tests.support.games import dealt, play_out, seated, types
from tests.support.waiting import at_once

POSITION = dealt("2C 3C 8C / 2D 8D 8H", stock="KS QS")


@pytest.fixture
def twelve(instances):
    def race(players, call):
        players = (players * 12)[:12]
        return at_once(partial(call, player.at(instances[index // 6])) for index, player in enumerate(players))

    return race


def codes(replies):
    return Counter(reply.code for reply in replies)


def test_racing_asks_make_one_move(ada, bo, twelve):
    game = seated(ada, bo, **POSITION)
    assert codes(twelve([ada], lambda player: player.post(game, "ask", rank="3"))) == {None: 1, "not_your_turn": 11}
    assert types(ada.read(game, after=game["version"])) == "asked missed drew"


def test_racing_asks_on_one_version_make_one_move(ada, bo, twelve):
    game = seated(ada, bo, **POSITION)
    replies = twelve([ada], lambda player: player.post(game, "ask", rank="8", if_version=game["version"]))
    assert codes(replies) == {None: 1, "stale_version": 11}


def test_repeated_asks_make_one_move_and_all_succeed(ada, bo, twelve):
    game = seated(ada, bo, **POSITION)
    replies = twelve([ada], lambda player: player.post(game, "ask", key="k", rank="8"))
    assert {types(reply.ok) for reply in replies} == {"asked received"}
    assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == 11


def test_repeated_creates_make_one_game(ada, twelve):
    (game_id,) = {reply.ok["id"] for reply in twelve([ada], lambda player: player.call("POST", "/v1/games", key="k"))}
    assert [game["id"] for game in ada.games()["games"]] == [game_id]


def test_racing_joins_fill_each_seat_once(instances, ada, twelve):
    game = ada.create(max_seats=6, visibility="unlisted")
    crowd = [instances[0].api.sign_up() for _ in range(12)]
    assert codes(twelve(crowd, lambda player: player.post(game, "join"))) == {None: 5, "game_already_started": 7}
    assert len({seat["player_id"] for seat in ada.read(game)["seats"]}) == 6


def test_racing_rematches_open_one_game(ada, bo, twelve):
    old = play_out(seated(ada, bo, **dealt("2C 3C 8C / 2D 3D 8H", book_size=2, end="stock_or_hand")), ada, bo)
    (new_id,) = {reply.ok["id"] for reply in twelve([ada, bo], lambda player: player.post(old, "rematch"))}
    assert types(ada.read({"id": new_id}, after=0)).startswith("joined joined started")
    assert types(ada.read(old, after=old["version"])) == "rematch"
