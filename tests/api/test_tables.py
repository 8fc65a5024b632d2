"""Creating, joining, hosting and looking."""

from hashlib import sha256

import pytest

from tests.support.games import play_out, seated, seqs, types


def test_no_body_opens_a_private_table_for_two(ada):
    reply = ada.call("POST", "/v1/games")
    game = reply.json
    assert (reply.status, reply.headers["Location"]) == (201, f"/v1/games/{game['id']}")
    expected = {"status": "waiting", "visibility": "private", "max_seats": 2, "host": 0, "turn_seconds": 0}
    expected |= {"hints": True, "stock_count": None, "turn": None, "result": None, "is_practice": False}
    assert {key: game[key] for key in expected} == expected
    assert (game["rules"]["hand_size"], game["you"]["hand"], types(game)) == (None, [], "joined")


def test_a_public_table_has_a_clock_and_no_hints_unless_told_otherwise(ada):
    usual, chosen = ada.create(visibility="public"), ada.create(visibility="public", turn_seconds=0, hints=True)
    assert [(game["turn_seconds"], game["hints"]) for game in (usual, chosen)] == [(120, False), (0, True)]


def test_a_table_full_of_bots_starts_at_once(ada):
    game = ada.create(bots=["easy", "hard"], practice={"seed": "full"})
    assert types(game) == "joined joined joined started"
    assert [seat["bot"] for seat in game["seats"]] == [None, "easy", "hard"]
    assert len({seat["name"] for seat in game["seats"]}) == 3


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        ({"max_seats": 7}, "/max_seats"),
        ({"max_seats": 2, "bots": ["easy", "easy"]}, "/bots"),
        ({"bots": ["easy"] * 6}, "/bots"),
        ({"bots": "easy"}, "/bots"),
        ({"bots": ["easy", None]}, "/bots/1"),
        ({"max_seats": 6, "rules": {"hand_size": 9}}, "/rules/hand_size"),
        ({"rules": {"end": "never"}}, "/rules/end"),
        ({"rules": [1]}, "/rules"),
        ({"turn_seconds": 604_801}, "/turn_seconds"),
        ({"visibility": "public", "practice": {}}, "/practice"),
        ({"practice": {"deck": ["8H", "8h"]}}, "/practice/deck/1"),
        ({"practice": {"deck": ["1H"]}}, "/practice/deck/0"),
        ({"practice": {"seed": "x" * 257}}, "/practice/seed"),
    ],
)
def test_impossible_options_are_refused(ada, options, pointer):
    assert [fault["pointer"] for fault in ada.call("POST", "/v1/games", options).json["errors"]] == [pointer]
    assert ada.games()["games"] == []


def test_the_last_seat_taken_starts_the_game_and_joining_again_is_harmless(ada, bo):
    game = ada.create(practice={"seed": "test"})
    assert types(bo.post(game, "join").ok) == "joined started"
    again = bo.post(game, "join").ok
    assert (again["version"], again["events"]) == (3, [])
    assert {"8D", "6S", "6H"} <= set(ada.read(game)["you"]["hand"])


def test_leaving_a_waiting_game_moves_later_seats_down_and_the_last_person_cancels_it(ada, bo):
    game = seated(ada, bo, bots=["easy"], max_seats=4)
    left = ada.post(game, "leave").ok
    assert ([seat["name"] for seat in left["seats"]], left["host"], left["you"]) == (["Marlin", "Bo"], 1, None)
    cancelled = bo.post(game, "leave").ok
    assert (types(cancelled), cancelled["status"], cancelled["host"]) == ("left cancelled", "cancelled", None)
    assert ada.post(game, "join").code == "game_over"


def test_only_the_host_adds_bots_removes_and_starts(ada, bo, cy):
    game = seated(ada, bo, max_seats=5, practice={"seed": "host"})
    for action, body in (("bots", {}), ("remove", {"target": 0}), ("start", {})):
        assert [player.post(game, action, **body).code for player in (bo, cy)] == ["not_host", "not_seated"]
    assert ada.post(game, "bots").ok["seats"][2]["bot"] == "medium"
    started = ada.post(game, "start").ok
    assert (started["status"], started["rules"]["hand_size"]) == ("playing", 7)
    assert ada.post(game, "bots").code == "game_already_started"


def test_a_removed_player_cannot_come_back(ada, bo):
    game = seated(ada, bo, max_seats=3)
    assert [ada.post(game, "remove", target=target).code for target in (0, 2, -1, "Bo")] == ["invalid_target"] * 4
    assert ada.post(game, "remove", target=bo.id).ok["events"][0]["reason"] == "removed"
    assert bo.post(game, "join").code == "not_invited"
    assert ada.post(game, "start").code == "too_few_players"


@pytest.mark.parametrize(
    ("visibility", "look", "join"),
    [
        ("private", "not_seated", "not_seated"),
        ("unlisted", None, "game_already_started"),
        ("public", None, "game_already_started"),
    ],
)
def test_the_id_invites_until_the_deal_and_then_visibility_decides(ada, bo, cy, visibility, look, join):
    game = ada.create(visibility=visibility)
    assert cy.read(game)["you"] is None
    bo.post(game, "join")
    assert (cy.get(game).code, cy.post(game, "ticket").code, cy.post(game, "join").code) == (look, look, join)
    assert cy.post(game, "ask", rank="8").code == "not_seated"


def test_a_policy_change_shows_to_nobody_else(ada, bo):
    game = seated(ada, bo, turn_seconds=60)
    before = ada.get(game, after=0)
    assert bo.set_policy(game, "one").ok["you"]["give_policy"] == "one"
    after = ada.get(game, after=0)
    assert (after.text, after.headers["ETag"]) == (before.text, before.headers["ETag"])


def test_after_selects_events_and_one_from_the_future_gets_them_all(ada):
    game = ada.create(bots=["easy"], practice={"seed": "after"})
    assert [seqs(ada.read(game, after=after)) for after in (0, 2, 3, 4)] == [[1, 2, 3], [3], [], [1, 2, 3]]
    assert seqs(ada.read(game)) == []
    assert seqs(ada.call("POST", f"/v1/games/{game['id']}/leave", after=2).ok) == [3, 4, 5]
    assert seqs(ada.call("POST", "/v1/games", {"bots": ["easy"], "max_seats": 3}, after=1).ok) == [2]


def test_a_matching_etag_gets_304(ada, bo):
    game = ada.create()
    tag = ada.get(game).headers["ETag"]
    for known in (tag, f"W/{tag}", f'"other", {tag}', "*"):
        assert ada.get(game, headers={"If-None-Match": known}).status == 304
    assert bo.get(game, headers={"If-None-Match": tag}).status == 200
    ada.set_policy(game, "one")
    assert ada.get(game, headers={"If-None-Match": tag}).status == 200


def test_an_id_is_read_in_any_case(ada):
    game = ada.create()
    assert ada.read({"id": game["id"].upper()})["id"] == game["id"]
    assert [ada.get({"id": wrong}).code for wrong in ("0" * 12, "x", "%7Ba%7D", "%00")] == ["game_not_found"] * 4


def test_a_practice_seed_repeats_the_cards_and_the_bots(ada):
    options = {"bots": ["easy", "hard"], "practice": {"seed": "again", "deck": ["ts", "10h"]}}
    games = [play_out(ada.create(**options), ada) for _ in range(2)]
    first, second = ([event["text"] for event in ada.read(game, after=0)["events"]] for game in games)
    assert first == second
    assert (games[0]["is_practice"], games[0]["commitment"]) == (True, None)
    assert ada.get(games[0], "record").ok["deck"][:2] == ["10S", "10H"]


def test_comings_and_goings_do_not_change_a_practice_games_bots(ada, bo):
    logs = []
    for visitors in ([], [bo]):
        game = ada.create(max_seats=4, bots=["easy"], practice={"seed": "same"})
        for visitor in visitors:
            assert visitor.post(game, "join").status == 200 and visitor.post(game, "leave").status == 200
        started = ada.post(game, "start").ok
        play_out(game, ada)
        logs.append([event["text"] for event in ada.read(game, after=started["version"])["events"]])
    assert logs[0] == logs[1]


def test_the_record_comes_only_at_the_end_and_reveals_the_committed_seed(ada, bo, cy):
    game = seated(ada, bo)
    assert ada.get(game, "record").code == "game_not_finished"
    play_out(game, ada, bo)
    record = ada.get(game, "record").ok
    ada.post(game, "rematch")
    assert bo.get(game, "record").ok == record
    assert sha256(record["seed"].encode()).hexdigest() == game["commitment"]
    assert record["events"][2]["hands"][0] == ada.read(game, after=2)["events"][0]["cards"]
    assert record["events"][-1]["type"] == "finished"
    assert cy.get(game, "record").code == "not_seated"


def test_only_the_removed_player_is_told_so(ada, bo, cy):
    game = seated(ada, bo, max_seats=3)
    ada.post(game, "remove", target=1)
    assert [player.read(game)["is_removed"] for player in (ada, bo, cy)] == [False, True, False]
