"""How many games, and how many keys of quick matches, one player can make the service store."""

from dataclasses import replace

import pytest

from gofish.store import keys, pools
from tests.support.admin import ADMIN_KEY, acting, finish_cleanups, organize
from tests.support.games import seated
from tests.support.results import won_by


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), game_limit=3)


def opens(player, **options):
    return player.call("POST", "/v1/games", **options).code


def test_a_game_a_rematch_and_a_quick_match_count_for_whoever_opens_the_table(api, ada, bo, store):
    finished = won_by(ada, seated(ada, bo), bo)
    for player in (ada, bo):
        assert player.post(finished, "rematch").ok and player.call("POST", "/v1/match").ok
    stored = set(store.keys("*"))
    refusals = [opens(ada), ada.call("POST", "/v1/match").code, opens(acting(replace(api, token=ADMIN_KEY), ada))]
    assert (refusals, set(store.keys("*")) - stored) == (["too_many_games"] * 3, set())
    assert bo.call("POST", "/v1/match").status == 201
    assert ada.call("POST", "/v1/match").status == 200
    assert [opens(bo) for _ in range(3)] == [None, None, "too_many_games"]


def test_repeats_and_the_admins_games_do_not_count(api, ada):
    for _ in range(4):
        assert organize(replace(api, token=ADMIN_KEY), ada).ok
        assert opens(ada, key="k") is None
    assert [opens(ada) for _ in range(3)] == [None, None, "too_many_games"]
    assert (opens(ada, key="k"), organize(replace(api, token=ADMIN_KEY), ada).status) == (None, 201)


def test_the_count_starts_again_24_hours_after_the_first_game(ada, store):
    key = keys.of_player(ada.id)[0]
    assert [opens(ada) for _ in range(4)][2:] == [None, "too_many_games"]
    store.hincrby(key, "day_ends", -86_400 + 600)
    assert opens(ada) == "too_many_games"
    store.hincrby(key, "day_ends", -600)
    assert [opens(ada) for _ in range(4)][2:] == [None, "too_many_games"]


def test_a_limit_of_0_is_none(service):
    ada = service(game_limit=0).sign_up()
    assert {opens(ada) for _ in range(5)} == {None}


def test_a_players_newest_quick_match_keys_are_kept_and_go_with_them(service, store, monkeypatch):
    monkeypatch.setattr(pools, "MAX_PINS", 2)
    api = service()
    ada = api.sign_up()
    for key in "abc":
        ada.post(ada.call("POST", "/v1/match", key=key).ok, "leave")
    assert len(store.keys(f"*{ada.id}*:match:*")) == 2
    replayed = [ada.call("POST", "/v1/match", key=key).headers.get("Idempotent-Replayed") for key in "cba"]
    assert replayed == ["true", "true", None]
    ada.call("DELETE", "/v1/players/me")
    finish_cleanups(api.send.backend)
    assert not store.keys(f"*{ada.id}*")
