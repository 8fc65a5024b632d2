"""Finding a player by name."""

from dataclasses import replace

import pytest

from gofish.services.players import search
from gofish.store import keys, player_scan
from tests.support.admin import ADMIN_KEY
from tests.support.results import every_page

SEARCH = "/v1/admin/players/search"


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def found(admin, name, field="name", **query):
    return {player[field] for player in every_page(admin, SEARCH, "players", name=name, **query)}


def test_case_and_accents_make_no_difference(api, admin):
    for name in ("Léna", "MAGDALENA", "Leńa K.", "Işıl", "Søren", "Straße", "a*b", "Leon"):
        api.sign_up(name)
    assert found(admin, "lena") == found(admin, " LÉNA ") == {"Léna", "MAGDALENA", "Leńa K."}
    assert [found(admin, each) for each in ("ISIL", "soren", "STRASSE", "*", "nobody")] == [
        *({name} for name in ("Işıl", "Søren", "Straße", "a*b")),
        set(),
    ]


def test_a_korean_syllable_matches_only_whole(api, admin):
    for name in ("한국어", "하나"):
        api.sign_up(name)
    assert [found(admin, each) for each in ("하", "한국")] == [{"하나"}, {"한국어"}]


@pytest.mark.parametrize("keys_a_step", [3, 1000])
def test_pages_give_everybody_although_players_come_meanwhile(api, admin, monkeypatch, keys_a_step):
    monkeypatch.setattr(player_scan, "KEYS_A_STEP", keys_a_step)
    monkeypatch.setattr(search, "_STEPS_A_PAGE", 2)
    everybody, seen, query = {api.sign_up(f"Ada {number}").id for number in range(25)}, set(), {}
    while True:
        page = admin.call("GET", SEARCH, name="ada", limit=2, **query).ok
        assert len(page["players"]) <= 2
        seen |= {player["id"] for player in page["players"]}
        if not page["next_cursor"]:
            break
        query = {"cursor": page["next_cursor"]}
        api.sign_up("Bo")
    assert seen == everybody


def test_a_deleted_or_damaged_player_is_passed_over(api, admin, store):
    deleted, damaged, sound = (api.sign_up("Ada") for _ in range(3))
    deleted.call("DELETE", "/v1/players/me")
    store.hset(keys.of_player(damaged.id)[0], "profile", "damaged")
    assert found(admin, "ada", "id") == {sound.id}


@pytest.mark.parametrize(
    ("query", "pointer"),
    [({}, "/name"), ({"name": " "}, "/name"), ({"name": "x" * 33}, "/name"), ({"name": "a", "cursor": "1"}, "/cursor")],
)
def test_a_bad_query_is_refused(admin, query, pointer):
    assert [error["pointer"] for error in admin.call("GET", SEARCH, **query).json["errors"]] == [pointer]
