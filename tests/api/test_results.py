"""A player's results and totals."""

from dataclasses import replace

import pytest

from gofish.store import keys, results
from tests.support.admin import ADMIN_KEY, acting, every_value, finish_cleanups, managed, organize, suspend
from tests.support.games import play_out, seated
from tests.support.results import check_against_games, rated_win, record_all, results_of, stats_of, won_by

DAY = 86_400_000


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def ids(found):
    return [result["game_id"] for result in found]


def test_each_person_gets_a_result_without_any_admin(service, store):
    api = service()
    ada, bo = api.sign_up("Ada"), api.sign_up("Bo")
    game = won_by(bo, seated(ada, bo), ada)
    record_all(api.send.backend)
    books = [len(seat["books"]) for seat in game["seats"]]
    unrated = {"bot": None, "rating_before": None, "rating_after": None, "is_deleted": False}
    seats = [
        {"seat": 0, "player_id": ada.id, "name": "Ada", "books": books[0], "forfeited": True, "place": 2} | unrated,
        {"seat": 1, "player_id": bo.id, "name": "Bo", "books": books[1], "forfeited": False, "place": 1} | unrated,
    ]
    common = {"game_id": game["id"], "finished_at": game["updated_at"], "reason": "claimed", "ladder": None}
    common |= {"has_replay": True}
    assert results_of(ada) == [common | {"seat": 0, "outcome": "lost", "seats": seats}]
    assert results_of(bo) == [common | {"seat": 1, "outcome": "won", "seats": seats}]
    assert stats_of(bo) == {"games": 1, "won": 1, "tied": 0, "lost": 0, "ladders": []}
    assert not any(store.xlen(partition.finishes) for partition in keys.PARTITIONS)


def test_whole_games_agree_with_a_recount(admin, ada, bo, backend):
    tables = [{}, {"ladder": "club"}, {"ladder": "club", "bots": ["hard", "easy"]}]
    games = [play_out(organize(admin, ada, bo, **options).ok, ada, bo) for options in tables]
    record_all(backend)
    check_against_games(admin, [ada, bo], games)
    latest = results_of(acting(admin, ada))[0]
    assert [(seat["name"], seat["bot"], seat["books"]) for seat in latest["seats"]] == [
        (seat["name"], seat["bot"], len(seat["books"])) for seat in games[-1]["seats"]
    ]


def test_practice_ended_and_cancelled_games_give_none_and_a_later_change_no_second(admin, ada, bo, backend):
    won_by(ada, seated(ada, bo, practice={"seed": "x"}), bo)
    admin.call("POST", f"/v1/admin/games/{seated(ada, bo)['id']}/end")
    ada.post(ada.create(), "leave")
    game = won_by(ada, seated(ada, bo), bo)
    record_all(backend)
    assert ada.post(game, "rematch").ok
    record_all(backend)
    assert (ids(results_of(ada)), stats_of(ada)["games"]) == ([game["id"]], 1)


def test_they_come_latest_first_in_pages_and_can_be_narrowed(admin, ada, bo, cy, backend, monkeypatch):
    monkeypatch.setattr(results, "_BATCH", 2)
    opened_first = seated(ada, cy)
    on_club, lost = rated_win(admin, ada, bo), rated_win(admin, cy, ada, bo, ladder="other")
    against_bot = ada.post(ada.create(bots=["hard"]), "leave").ok
    won_by(ada, opened_first, cy)
    record_all(backend)
    everything = [game["id"] for game in (opened_first, against_bot, lost, on_club)]
    assert ids(results_of(ada)) == ids(results_of(ada, limit=1)) == everything
    assert ada.call("GET", "/v1/players/me/results", limit=4).ok["next_cursor"] is None
    assert ids(results_of(ada, ladder="CLUB", limit=1)) == [on_club["id"]]
    assert ids(results_of(ada, vs=bo.id.upper(), limit=1)) == [lost["id"], on_club["id"]]
    assert ids(results_of(ada, vs=bo.id, ladder="other")) == [lost["id"]]
    assert [ids(results_of(ada, vs=each)) for each in ("Hard", "medium", ada.id)] == [[against_bot["id"]], [], []]
    narrowed = stats_of(ada, vs=cy.id)
    assert [narrowed[key] for key in ("games", "won", "tied", "lost")] == [2, 1, 0, 1]
    assert narrowed["ladders"] == stats_of(ada)["ladders"] != []


@pytest.mark.parametrize("query", [{"vs": "Bo"}, {"ladder": "-x"}, {"cursor": "1"}, {"limit": 101}])
def test_a_bad_query_is_pointed_at(ada, query):
    errors = ada.call("GET", "/v1/players/me/results", **query).json["errors"]
    assert [error["pointer"] for error in errors] == [f"/{name}" for name in query]


def test_they_outlive_the_game_and_its_id_can_count_again(ada, backend, store):
    for _ in range(2):
        game = ada.post(ada.call("POST", "/v1/games", {"bots": ["easy"]}, key="k").ok, "leave").ok
        store.delete(*keys.of_game(game["id"]))
    record_all(backend)
    assert (ids(results_of(ada)), stats_of(ada)["lost"]) == ([game["id"]] * 2, 2)


def test_the_newest_are_kept_and_all_are_counted_once(ada, bo, backend, monkeypatch):
    monkeypatch.setattr(results, "MAX_RESULTS", 2)
    games = [won_by(ada, seated(ada, bo), bo) for _ in range(4)]
    with monkeypatch.context() as patch:
        patch.setattr(backend.store.finishes, "remove", lambda _: None)
        record_all(backend)
    record_all(backend)  # This repeats all four, two of which have made way.
    assert ids(results_of(ada)) == [games[3]["id"], games[2]["id"]]
    assert (stats_of(ada)["won"], stats_of(ada, vs=bo.id)["won"]) == (4, 2)


def test_names_are_todays_and_none_is_stored(api, admin, ada, backend, store):
    renamed, deleted, expired = (api.sign_up(name) for name in ("Lovelace", "Byron", "Babbage"))
    game = rated_win(admin, ada, renamed, deleted, expired)
    record_all(backend)
    store.delete(*keys.of_game(game["id"]), *keys.of_player(expired.id))
    renamed.call("PATCH", "/v1/players/me", {"name": "Lady"})
    deleted.call("DELETE", "/v1/players/me")
    finish_cleanups(backend)
    (result,) = results_of(ada)
    assert [seat["name"] for seat in result["seats"]] == ["Ada", "Lady", "Deleted player", "Deleted player"]
    assert not any(name in every_value(store) for name in (b"Lovelace", b"Byron", b"Babbage"))
    assert not store.keys(f"*{deleted.id}*")


def test_they_last_as_long_as_their_player(admin, ada, backend, store):
    cy = managed(admin, "Cy")
    won_by(ada, seated(ada, cy), cy)
    record_all(backend)
    own = keys.of_results(ada.id)
    assert {store.pexpiretime(key) for key in own} == {store.pexpiretime(keys.of_player(ada.id)[0])}
    assert [store.pttl(key) for key in keys.of_results(cy.id)] == [-1, -1]
    for key in own:
        store.pexpire(key, 60_000)
    ada.games()
    assert all(store.pttl(key) > DAY for key in own)
    assert admin.call("PATCH", f"/v1/admin/players/{ada.id}", {"external_id": "chat:1"}).ok
    ada.games()
    assert [store.pttl(key) for key in (*keys.of_player(ada.id)[:3], *own)] == [-1] * 5


def test_a_damaged_finish_waits_and_holds_up_no_other(api, ada, bo, backend, store, caplog):
    game = seated(ada, bo)
    queue = keys.partition_of(game["id"]).finishes
    store.xadd(queue, {"finish": b"\x09newer"}, id="1-0")
    won_by(ada, game, bo)
    record_all(backend)
    assert (ids(results_of(ada)), store.xlen(queue)) == ([game["id"]], 1)
    assert "newer format" in caplog.text
    (lag,) = (line for line in api.call("GET", "/metrics").text.splitlines() if line.startswith("gofish_results_lag"))
    assert float(lag.split()[1]) > 1000


def test_a_result_says_whether_its_own_game_is_still_kept(ada, bo, backend, store):
    game = ada.call("POST", "/v1/games", key="k").ok
    bo.post(game, "join")
    won_by(ada, game, bo)
    record_all(backend)
    kept = results_of(ada)[0]["has_replay"]
    store.delete(*keys.of_game(game["id"]))
    expired = results_of(ada)[0]["has_replay"]
    assert ada.call("POST", "/v1/games", key="k").ok["id"] == game["id"]
    assert (kept, expired, results_of(ada)[0]["has_replay"]) == (True, False, False)


def test_a_deleted_player_is_told_from_a_living_namesake(api, ada, bo, backend):
    namesake = api.sign_up("Deleted player")
    game = won_by(ada, seated(ada, namesake, bo), namesake, bo)
    record_all(backend)
    bo.call("DELETE", "/v1/players/me")
    finish_cleanups(backend)
    for seats in (results_of(ada)[0]["seats"], ada.read(game)["seats"]):
        assert [(seat["name"], seat["is_deleted"]) for seat in seats[1:]] == [
            ("Deleted player", False),
            ("Deleted player", True),
        ]


def test_the_admin_reads_a_suspended_players_results_and_nothing_else_of_theirs(admin, ada, bo, backend):
    game = won_by(ada, seated(ada, bo), bo)
    record_all(backend)
    suspend(admin, ada)
    assert (ids(results_of(acting(admin, ada))), stats_of(acting(admin, ada))["won"]) == ([game["id"]], 1)
    assert [acting(admin, ada).get(game).code, ada.call("GET", "/v1/players/me/results").code] == ["suspended"] * 2
