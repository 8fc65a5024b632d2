"""Whatever a release has stored opens, whole, in this one."""

import json
from base64 import b64decode
from dataclasses import replace

import pytest

from gofish.store import feed, keys
from tests.support.admin import ADMIN_KEY, finish_cleanups, suspend
from tests.support.feed import read_feed, relay_all
from tests.support.games import play_out
from tests.support.processes import ROOT
from tests.support.results import every_page, ladder_of, record_all, results_of, won_by
from tests.support.samples import holds
from tests.support.tournaments import audit, play_round
from tests.tools.verify.records import flaw_in

FORMATS = sorted(int(each.stem.removeprefix("format-")) for each in (ROOT / "tests/samples").glob("format-?.json"))


def restore(sample, store):
    for command, key, *values in sample["redis"]:
        store.execute_command(command, key, *map(b64decode, values))


@pytest.fixture(params=FORMATS)
def sample(request, store):
    sample = json.loads((ROOT / f"tests/samples/format-{request.param}.json").read_text())
    restore(sample, store)
    return sample


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@pytest.fixture
def ada(api, sample):
    return replace(api, token=sample["tokens"]["ada"], id=sample["player"]["id"])


def test_players_games_and_records_read_as_they_did(api, ada, sample):
    games = sample["games"]
    assert holds(ada.call("GET", "/v1/players/me").ok, sample["player"])
    assert all(holds(ada.read(game, after=0), game) for game in games.values())
    assert holds(ada.get(games["finished"], "record").ok, sample["record"])
    assert "data:" in api.get(games["finished"], "stream", ticket=sample["ticket"]).text
    assert replace(api, token=sample["unused_token"]).call("GET", "/v1/players/me").ok["name"] == "Çağla"


def test_players_are_found_by_name(api, sample):
    found = every_page(replace(api, token=ADMIN_KEY), "/v1/admin/players/search", "players", name="cagla")
    assert {player["name"] for player in found} == {"Çağla"}


def test_lists_are_as_they_were(ada, sample):
    names = {game["id"]: name for name, game in sample["games"].items()}
    listed = [
        [names[game["id"]] for game in ada.games(scope=scope)["games"] if game["organizer"] != "match"]
        for scope in ("mine", "open", "live")
    ]
    assert listed == [["waiting", "running", "awaited", "finished"], ["waiting"], ["running"]]


def test_old_keys_still_stop_repeats(api, sample):
    for call in sample["keyed_calls"]:
        reply = replace(api, token=call["token"]).call("POST", call["path"], call["body"], call["key"])
        assert reply.headers["Idempotent-Replayed"] == "true", call


def test_a_quick_match_in_progress_is_still_rated_if_it_was_to_be(api, backend, store):
    stored = json.loads((ROOT / "tests/samples/format-3-matches.json").read_text())
    restore(stored, store)
    ada, bo = (replace(api, **each) for each in stored["players"])
    assert [ada.read({"id": each})["ladder"] for each in stored["games"]] == ["match", None]
    for game_id in stored["games"]:
        won_by(ada, {"id": game_id}, bo)
    record_all(backend)
    assert [(each["name"], each["rating"]) for each in ladder_of(ada, "match")["standings"]] == [
        ("Ada", 1520),
        ("Bo", 1480),
    ]


def test_unfinished_games_play_on_to_their_end(api, ada, sample):
    games = sample["games"]
    bo = replace(api, token=sample["tokens"]["bo"], id=games["awaited"]["seats"][1]["player_id"])
    assert ada.post(games["finished"], "rematch").ok["id"] == games["rematch"]["id"]
    assert bo.post(games["waiting"], "join").code == "not_invited"
    for name in ("awaited", "running", "rematch"):
        assert play_out(ada.read(games[name]), ada, bo)["status"] == "finished"


@pytest.mark.parametrize("sample", FORMATS[1:], indirect=True)
def test_what_the_admin_stored_reads_as_it_did(api, backend, sample):
    for path, answer in sample["admin"]["answers"].items():
        assert holds(replace(api, token=ADMIN_KEY).call("GET", path).ok, answer), path
    assert replace(api, token=sample["admin"]["token"]).call("GET", "/v1/players/me").ok["external_id"] == "id:Cy"
    task, _ = backend.store.cleanups.lease(10_000)
    assert task.kind == "erase"


@pytest.mark.parametrize("sample", FORMATS[1:], indirect=True)
def test_invitations_a_quick_match_and_notices_carry_on(api, backend, sample, monkeypatch):
    monkeypatch.setattr(feed, "KEEP", 10**12)  # The sample grows old.
    admin, cy = (replace(api, token=token) for token in (ADMIN_KEY, sample["admin"]["token"]))
    assert [game["id"] for game in cy.games(scope="invited")["games"]] == [sample["admin"]["invitation"]]
    leased = backend.store.deliveries.settle_and_lease([], 9, 1000, max_age=10**12).leased
    assert {lease.notice.unpacked()[0] for lease in leased} == {"game.ended"}
    relay_all(backend)
    unrelayed = read_feed(admin, cursor=sample["admin"]["cursor"]).ok["notices"]
    assert sorted(notice["type"] for notice in unrelayed) == ["game.changed", "game.ended"]
    assert api.sign_up().call("POST", "/v1/match", {"max_seats": 3, "rules": {"lucky_draw": True}}).status == 200


@pytest.mark.parametrize("sample", [1], indirect=True)
def test_a_name_that_the_first_release_stored_is_erased(api, ada, backend, sample):
    assert replace(api, token=sample["tokens"]["bo"]).call("DELETE", "/v1/players/me").status == 204
    finish_cleanups(backend)
    for name in ("finished", "awaited", "running"):
        assert "Çağla" not in ada.get(sample["games"][name], after=0).text
    assert flaw_in(ada.get(sample["games"]["finished"], "record").ok) is None


@pytest.mark.parametrize("sample", FORMATS[2:], indirect=True)
def test_results_and_ladders_read_as_they_did_and_carry_on(api, backend, sample):
    stored, admin = sample["results"], replace(api, token=ADMIN_KEY)
    gus = replace(api, token=stored["token"])
    for path, answer in stored["answers"].items():
        assert holds(gus.call("GET", path).ok, answer), path
    record_all(backend)
    assert results_of(gus)[0]["game_id"] == stored["queued"]
    suspend(admin, replace(api, id=stored["suspended"]), False)
    assert sorted(each["games"] for each in ladder_of(admin)["standings"]) == [1, 2, 3]


@pytest.mark.parametrize("sample", FORMATS[3:], indirect=True)
def test_tournaments_read_as_they_did_and_play_on(api, backend, store, sample):
    stored = sample["tournaments"]
    jo, *others = (replace(api, **each) for each in stored["players"])
    for path, answer in stored["answers"].items():
        assert holds(jo.call("GET", path).ok, answer), path
    assert store.zrange(keys.TOURNAMENTS_DUE, 0, -1) == [stored["id"].encode()]
    assert play_round(backend, stored, jo, *others)["status"] == "finished"
    assert audit(jo, stored)


@pytest.mark.parametrize("sample", [1, 2], indirect=True)
def test_a_game_from_an_earlier_release_gives_a_result_only_if_it_finishes_now(ada, backend, sample):
    assert ada.get(sample["games"]["finished"], "replay", seat=0).ok["steps"]
    running = play_out(sample["games"]["running"], ada)
    record_all(backend)
    assert [result["game_id"] for result in results_of(ada)] == [running["id"]]
