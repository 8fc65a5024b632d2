import gzip
import json
from random import Random

import pytest

from tests.support.games import move_once, play_out, seated
from tests.tools.verify.records import SAMPLE, sample

TEXT = SAMPLE.read_text(encoding="utf-8")
MIB = 2**20


def post(player, body, **query):
    return player.call("POST", "/v1/replay", body, **query)


def test_a_replay_has_the_hands_and_hints_that_the_game_gave_live(ada, bo):
    options = {"give_policy": "decide", "practice": {"seed": "replay"}, "rules": {"early_books": True}}
    game, rng, live = seated(ada, bo, bots=["easy"], **options), Random(0), {}
    while (view := ada.read(game))["status"] == "playing":
        if view["you"]["can"]["ask"]:
            live[view["version"]] = (view["you"]["hand"], ada.get(game, "hint", lang="tr").ok)
        move_once(game, [ada, bo], rng)
    assert ada.post(game, "rematch").ok
    replay = bo.get(game, "replay", seat=0, lang="tr").ok

    assert len(live) > 5
    assert {step["version"]: (step["hands"][0], step["hint"]) for step in replay["steps"] if step["hint"]} == live
    assert {key: view[key] for key in replay.keys() - {"steps"}} == {
        key: replay[key] for key in replay if key != "steps"
    }


@pytest.mark.parametrize("query", [{}, {"seat": 1, "lang": "tr"}])
def test_both_routes_give_the_same_replay_and_nothing_is_stored(store, ada, bo, query):
    game = play_out(ada.create(bots=["easy"], practice={"seed": "same"}, rules={"book_size": 2}), ada)
    record, keys = ada.get(game, "record").text.encode(), set(store.keys())

    assert post(bo, record, **query).ok == ada.get(game, "replay", **query).ok
    assert set(store.keys()) == keys


def test_a_games_replay_has_the_refusals_of_its_record(ada, bo, cy):
    game = seated(ada, bo)
    assert ada.get(game, "replay").code == "game_not_finished"
    assert bo.post(game, "leave").ok
    assert ada.post(game, "claim").ok

    assert cy.get(game, "replay").code == "not_seated"
    assert ada.get({"id": "0" * 12}, "replay").code == "game_not_found"
    assert ada.get(game, "replay").ok["steps"][-1]["events"][-1]["reason"] == "claimed"


@pytest.mark.parametrize("seat", [2, 6, -1, "me"])
def test_a_seat_that_the_game_lacks_is_refused(ada, seat):
    game = ada.create(bots=["easy"])
    assert ada.post(game, "leave").ok

    for reply in (ada.get(game, "replay", seat=seat), post(ada, ada.get(game, "record").ok, seat=seat)):
        assert (reply.status, [error["pointer"] for error in reply.json["errors"]]) == (422, ["/seat"])


@pytest.mark.parametrize(
    "raw",
    [TEXT.encode("utf-8-sig"), TEXT.replace("\n", "\r\n").encode("utf-16"), TEXT.encode().ljust(MIB)],
    ids=["bom", "powershell", "largest"],
)
def test_a_record_that_was_saved_again_gives_the_same_replay(ada, raw):
    as_curl_labels_it = {"Content-Type": "application/x-www-form-urlencoded"}
    assert post(ada, raw, headers=as_curl_labels_it).ok == post(ada, sample()).ok


def changed(edit):
    record = sample()
    edit(record)
    return json.dumps(record).encode()


@pytest.mark.parametrize(
    ("raw", "pointer", "sentence"),
    [
        (
            changed(lambda record: record["events"][13].update(cards=["AS"])),
            "/events/13/cards/0",
            '.events[13].cards[0] is "AS", but by the replay it is "7H".',
        ),
        (changed(lambda record: record["seats"][2].update(name=7)), "/seats/2/name", ".seats[2].name is malformed"),
        (
            changed(lambda record: record["rules"].pop("lucky_draw")),
            "/rules/lucky_draw",
            ".rules.lucky_draw is missing",
        ),
        (changed(lambda record: record["rules"].update({"a/b": 1})), "/rules", '.rules."a/b" is unknown'),
        (changed(lambda record: record.update(format=99)), "/format", ".format is 99"),
        (b'{"format": 1}', "/id", ".id is missing"),
        (b"", "", "This is not a game's record: it is empty."),
        (b"seat=1", "", "This is not a game's record: it is not JSON"),
        (b"[" * MIB, "", "This is not a game's record: it has over 120,000 values."),
        (b"[" * 100_000, "", "This is not a game's record: it nests too deep."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_record_that_does_not_verify_gets_the_verifiers_sentence_and_the_place(ada, raw, pointer, sentence):
    problem = post(ada, raw).json

    assert (problem["status"], problem["code"]) == (422, "invalid_request")
    assert problem["errors"] == [{"pointer": pointer, "detail": problem["detail"]}]
    assert problem["detail"].startswith(sentence)


def test_a_body_that_is_too_large_or_compressed_is_refused(ada):
    assert post(ada, TEXT.encode().ljust(MIB + 1)).code == "body_too_large"
    assert post(ada, gzip.compress(TEXT.encode())).code == "unsupported_media_type"
