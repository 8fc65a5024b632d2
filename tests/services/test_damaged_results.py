"""A damaged rating, result, list or token costs only itself."""

import pytest

from gofish.store import keys
from tests.support.admin import ADMIN_KEY, delete, every_value, finish_cleanups, managed, suspend
from tests.support.games import seated
from tests.support.results import ladder_of, rated_win, record_all, results_of, standings_on, stats_of, won_by

RATINGS, ORDER = keys.of_ladder("club")


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@pytest.fixture
def played(admin, ada, bo, cy, backend):
    rated_win(admin, ada, bo)
    rated_win(admin, ada, cy, ladder="other")
    record_all(backend)


def ranked(admin, ladder="club"):
    return [(each["rank"], each["name"]) for each in standings_on(admin, ladder, limit=1)]


@pytest.mark.parametrize("key", [RATINGS, ORDER])
@pytest.mark.parametrize("remove", [suspend, delete])
def test_a_damaged_ladder_blocks_no_suspension_or_erasure(played, admin, ada, bo, backend, store, key, remove):
    game = seated(bo, ada)
    store.set(key, "damaged")
    assert [each["ladder"] for each in stats_of(ada)["ladders"]] == ["other"]
    assert remove(admin, ada).status < 300
    assert bo.read(game)["seats"][1]["stand_in"]
    finish_cleanups(backend)
    assert (ranked(admin, "other"), store.get(key)) == ([(1, "Cy")], b"damaged")
    assert remove is suspend or (not store.keys(f"*{ada.id}*") and b"Ada" not in every_value(store))


def test_a_ladder_whose_ratings_are_gone_starts_again(played, admin, ada, cy, backend, store):
    store.delete(RATINGS)
    rated_win(admin, cy, ada)
    record_all(backend)
    assert (standings_on(admin)[1]["rank"], ladder_of(admin)["size"]) == (2, 2)


def test_a_damaged_rating_leaves_the_rest_of_the_page(played, admin, ada, bo, store):
    store.hset(RATINGS, ada.id, damaged := store.hget(RATINGS, ada.id)[:28])
    assert (ranked(admin), store.hget(RATINGS, ada.id)) == ([(2, "Bo")], damaged)


def test_a_game_on_a_damaged_ladder_gives_results_now_and_ratings_once_it_is_mended(admin, ada, bo, backend, store):
    def result():
        (only,) = results_of(ada)
        return only["ladder"], only["seats"][0]["rating_after"], stats_of(ada)["won"]

    store.set(RATINGS, "damaged")
    rated_win(admin, ada, bo)
    record_all(backend)
    assert result() == (None, None, 1)
    store.delete(RATINGS)
    record_all(backend)
    assert (result(), stats_of(ada)["ladders"][0]["rating"]) == (("club", 1520, 1), 1520)


@pytest.mark.parametrize("damage", ["results", "totals", "one total"])
def test_one_players_damaged_results_cost_the_other_nothing(admin, ada, bo, backend, store, damage):
    results, totals = keys.of_results(ada.id)
    if damage == "one total":
        store.hset(totals, "won", "1x")
    else:
        store.set(results if damage == "results" else totals, "damaged")
    rated_win(admin, ada, bo)
    record_all(backend)
    assert results_of(bo)[0]["seats"][1]["rating_after"] == 1480
    assert ada.call("GET", f"/v1/players/me/{'results' if damage == 'results' else 'stats'}").code == "unreadable"
    store.delete(results, totals)
    record_all(backend)
    assert (stats_of(ada)["won"], stats_of(bo)["lost"], backend.services.recorder.scan()) == (1, 1, [])


def test_a_damaged_result_leaves_the_rest_of_the_page(played, ada, store):
    store.zadd(keys.of_results(ada.id)[0], {b"\xff" * 30 + bytes([number]): 0 for number in range(3)})
    assert (len(results_of(ada, limit=1)), stats_of(ada, vs="easy")["games"]) == (2, 0)


def test_any_number_of_damaged_finishes_hold_up_no_other(ada, bo, backend, store):
    game = seated(ada, bo)
    queue = keys.partition_of(game["id"]).finishes
    for number in range(150):
        store.xadd(queue, {"finish": b"\x04damaged"}, id=f"1-{number}")
    won_by(ada, game, bo)
    record_all(backend)
    assert (len(results_of(ada)), store.xlen(queue)) == (1, 150)


@pytest.mark.parametrize("which", [1, 2, 3], ids=["games", "unfinished", "history"])
def test_a_damaged_list_blocks_no_erasure(admin, ada, bo, backend, store, which):
    game = won_by(bo, seated(bo, ada), ada)
    store.set(keys.of_player(ada.id)[which], "damaged")
    assert delete(admin, ada).status == 204
    finish_cleanups(backend)
    assert (bo.read(game)["seats"][1]["is_deleted"], store.keys(f"*{ada.id}*")) == (True, [])


def test_a_damaged_lobby_stops_no_game_and_hides_no_other_partitions(ada, bo, store):
    game = ada.create(visibility="public", max_seats=3)
    for partition in keys.PARTITIONS:
        store.set(partition.live, "damaged")
        if partition != keys.partition_of(game["id"]):
            store.set(partition.open, "damaged")
    assert bo.post(game, "join").status == 200
    assert [each["id"] for each in bo.games(scope="open")["games"]] == [game["id"]]


def test_a_damaged_token_can_be_revoked_and_its_player_suspended(admin, store):
    ada = managed(admin, "Ada")
    path = f"/v1/admin/players/{ada.id}/tokens"
    (token,) = admin.call("GET", path).ok["tokens"]
    store.hset(keys.of_player(ada.id)[0], f"about:{token['id']}", "damaged")
    assert [suspend(admin, ada).status, admin.call("DELETE", f"{path}/{token['id']}").status] == [200, 204]
    assert ada.call("GET", "/v1/players/me").status == 401
