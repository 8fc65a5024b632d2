"""The feed of notices."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gofish.services.feed import relay
from gofish.store import feed, keys
from tests.support.admin import ADMIN_KEY, acting, finish_cleanups, organize
from tests.support.clocks import time_out
from tests.support.feed import read_feed, relay_all, versions_told, whole_feed
from tests.support.games import dealt, play_out, seated
from tests.support.waiting import eventually

POSITION = dealt("2C 3C 8C / 5C 8D 8H", stock="KS QS JS 10S")


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


@pytest.fixture
def news(admin, backend):
    """Gives the types of the notices since it was last called."""
    cursor = {}

    def since_last_time():
        relay_all(backend)
        page = read_feed(admin, **cursor).ok
        cursor["cursor"] = page["next_cursor"]
        return " ".join(notice["type"].removeprefix("game.") for notice in page["notices"])

    return since_last_time


def test_a_notice_says_how_the_game_stood_after_its_change(admin, ada, bo, backend):
    game = organize(admin, ada, bots=["easy"], invited=[bo.id], metadata={"channel": "general"}, **POSITION).ok
    ended = admin.call("POST", f"/v1/admin/games/{game['id']}/end").ok
    relay_all(backend)
    notices = whole_feed(admin)
    data = {"game_id": game["id"], "after": 0, "version": 3, "status": "playing", "player_ids": [ada.id, None]}
    data |= {"turn_player_id": ada.id, "invited": [ada.id, bo.id], "metadata": {"channel": "general"}}
    data |= {"winners": None}
    later = data | {"after": 3, "version": ended["version"], "status": "finished", "turn_player_id": None}
    later |= {"winners": []}
    assert [(each["type"], each["timestamp"], each["data"]) for each in notices] == [
        *((f"game.{kind}", game["updated_at"], data) for kind in ("created", "started", "turn", "changed")),
        *((f"game.{kind}", ended["updated_at"], later) for kind in ("ended", "changed")),
    ]
    assert len({each["id"] for each in notices if "." not in each["id"]}) == 6


def test_each_change_gives_the_notices_that_apply(admin, ada, bo, backend, news):
    game = ada.create(turn_seconds=60, **POSITION)
    steps = [
        (lambda: None, "created changed"),
        (lambda: bo.post(game, "join"), "started turn changed"),
        (lambda: bo.set_policy(game, "decide"), ""),
        (lambda: bo.post(game, "ask", rank="5"), ""),
        (lambda: ada.post(game, "ask", "k", rank="8"), "turn changed"),
        (lambda: ada.post(game, "ask", "k", rank="8"), ""),
        (lambda: bo.post(game, "give", give="one"), "turn changed"),
        (lambda: bo.set_policy(game, "all"), ""),
        (lambda: acting(admin, ada).post(game, "ask", rank="8"), "changed"),
        (lambda: bo.post(game, "leave"), "changed"),
        (lambda: time_out(backend, game), "turn changed"),
        (lambda: ada.post(game, "leave"), "ended changed"),
        (lambda: ada.post(ada.create(), "leave"), "created changed ended changed"),
        (lambda: ada.create(bots=["easy"], **POSITION), "created started changed"),
    ]
    assert [(step(), news())[1] for step, _ in steps] == [expected for _, expected in steps]


def test_whole_games_are_told_once_and_in_order_with_no_name_or_card(api, admin, bo, backend, store):
    ada = api.sign_up("Lovelace")
    game = play_out(seated(ada, bo, bots=["easy"]), ada, bo)
    rematch = ada.post(game, "rematch").ok
    ada.call("DELETE", "/v1/players/me")
    finish_cleanups(backend)
    relay_all(backend)
    assert versions_told(whole_feed(admin)) == {each["id"]: admin.read(each)["version"] for each in (game, rematch)}
    assert b"Lovelace" not in repr(store.xrange(keys.FEED)).encode()
    assert not any(store.xlen(each.outbox) for each in keys.PARTITIONS)


def test_a_cursor_resumes_exactly_and_now_skips_what_came_before(admin, ada, backend):
    empty = read_feed(admin).ok
    assert read_feed(admin, cursor=empty["next_cursor"]).ok == empty == read_feed(admin, cursor="now").ok
    ada.create()
    now = read_feed(admin, cursor="now").ok
    later = ada.create(bots=["easy"])
    relay_all(backend)
    first = read_feed(admin, cursor=empty["next_cursor"], limit=3).ok
    rest = read_feed(admin, cursor=first["next_cursor"]).ok
    assert (len(first["notices"]), first["notices"] + rest["notices"]) == (3, whole_feed(admin))
    assert read_feed(admin, cursor=rest["next_cursor"]).ok == rest | {"notices": []}
    since = read_feed(admin, cursor=now["next_cursor"]).ok["notices"]
    assert (now["notices"], versions_told(since)) == ([], {later["id"]: later["version"]})


@pytest.mark.parametrize("query", [{}, {"cursor": "now"}])
def test_a_held_read_is_answered_by_the_next_notice(admin, ada, backend, query):
    assert read_feed(admin, wait=0.05, **query).ok["notices"] == []
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(read_feed, admin, wait=60, **query)
        eventually(lambda: backend.services.waiters._count)
        game = ada.create()
        relay_all(backend)
        assert versions_told(reply.result(30).ok["notices"]) == {game["id"]: 1}


def test_a_cursor_expires_only_once_it_has_missed_a_notice(service, ada):
    short = service(admin_key=(ADMIN_KEY,), feed_length=4)
    admin, ada, cursors = replace(short, token=ADMIN_KEY), replace(ada, send=short.send), []
    for _ in range(4):
        cursors.append(read_feed(admin, cursor="now").ok["next_cursor"])
        ada.create()
    relay_all(short.send.backend)
    replies = [read_feed(admin, cursor=cursor) for cursor in cursors]
    assert [reply.code or len(reply.json["notices"]) for reply in replies] == [*["cursor_expired"] * 2, 4, 2]
    assert (replies[0].status, len(whole_feed(admin))) == (410, 4)


def test_a_quiet_week_empties_the_feed_but_expires_no_cursor_that_has_missed_nothing(admin, ada, backend, monkeypatch):
    ada.create()
    behind, caught_up = (read_feed(admin, **query).ok["next_cursor"] for query in ({}, {"cursor": "now"}))
    with monkeypatch.context() as patch:
        patch.setattr(feed, "KEEP", 1)
        eventually(lambda: backend.store.feed.trim() or not whole_feed(admin))
    assert read_feed(admin, cursor=behind).code == "cursor_expired"
    assert read_feed(admin, cursor=caught_up).ok == read_feed(admin).ok == {"notices": [], "next_cursor": caught_up}
    game = ada.create()
    relay_all(backend)
    assert versions_told(read_feed(admin, cursor=caught_up).ok["notices"]) == {game["id"]: 1}


def test_a_cursor_from_a_history_that_a_restore_undid_expires_though_the_feed_grows_again(admin, ada, store):
    def cursor_after_a_game():
        ada.create()
        return read_feed(admin, cursor="now").ok["next_cursor"]

    before = cursor_after_a_game()
    backup = {key: store.dump(key) for key in (keys.FEED, keys.FEED_MARKS)}
    undone = cursor_after_a_game()
    for key, value in backup.items():
        store.restore(key, 0, value, replace=True)
    for games in range(3):
        assert read_feed(admin, cursor=undone).code == "cursor_expired"
        assert len(read_feed(admin, cursor=before).ok["notices"]) == 2 * games
        cursor_after_a_game()
    assert read_feed(admin, cursor=before[:-8] + "0" * 8).code == "cursor_expired"


@pytest.mark.parametrize(
    "query", [{"cursor": "x"}, {"cursor": "9" * 30 + "-0-00000000"}, {"limit": 0}, {"limit": 1001}, {"wait": 61}]
)
def test_a_bad_query_is_refused(admin, query):
    assert read_feed(admin, **query).code == "invalid_request"


def test_without_an_admin_or_a_webhook_nothing_is_written(service, store):
    service().sign_up().create(bots=["easy"])
    assert not store.keys("*outbox*")


def test_a_change_whose_notice_cannot_be_stored_is_not_stored(ada, store):
    game = ada.create()
    store.set(keys.partition_of(game["id"]).outbox, "damaged")
    assert (ada.post(game, "leave").code, ada.read(game)["status"]) == ("unreadable", "waiting")


def test_the_metrics_give_the_age_of_the_oldest_notice_that_is_not_in_the_feed(api, ada, backend):
    def lag():
        lines = api.call("GET", "/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("gofish_feed_lag_seconds"))

    ada.create()
    eventually(lambda: lag() > 0.05)
    relay_all(backend)
    assert lag() == 0


def test_now_skips_an_outbox_that_takes_several_rounds(admin, ada, backend, monkeypatch):
    monkeypatch.setattr(relay, "CHANGES_A_PARTITION", 2)
    game = ada.create(max_seats=6)
    for _ in range(4):
        ada.post(game, "bots")
    cursor = read_feed(admin, cursor="now").ok["next_cursor"]
    relay_all(backend)
    assert read_feed(admin, cursor=cursor).ok["notices"] == []


def test_no_call_of_the_relay_has_more_arguments_than_elasticache_allows(admin, ada, backend, monkeypatch):
    ada.create()
    ((entry,),) = backend.store.outboxes.read(list(backend.store.outboxes.ages()), 1).values()
    lengths, send = [], backend.store.redis._send
    monkeypatch.setattr(
        backend.store.redis, "_send", lambda calls: lengths.extend(len(call.command) for call in calls) or send(calls)
    )
    a_full_round = keys.PARTITION_COUNT * relay.CHANGES_A_PARTITION
    backend.store.feed.append([entry._replace(id=b"1-%d" % n, types=b"game.changed") for n in range(a_full_round)])
    assert max(lengths) <= 3999
    assert len(whole_feed(admin)) == a_full_round


def test_types_narrows_the_feed_and_its_cursor_still_moves(admin, ada, bo, backend, monkeypatch):
    monkeypatch.setattr(feed, "_NOTICES_TO_SIFT", 2)
    game = seated(ada, bo)
    relay_all(backend)
    first = read_feed(admin, types="game.ended").ok
    assert first["notices"] == [] and first["next_cursor"] != "0"
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(read_feed, admin, types="game.ended", cursor=first["next_cursor"], wait=60)
        eventually(lambda: backend.services.waiters._count)
        for player, action in ((ada, "leave"), (bo, "claim")):
            player.post(game, action)
            relay_all(backend)
        (notice,) = reply.result(30).ok["notices"]
    assert (notice["type"], notice["data"]["winners"]) == ("game.ended", [1])
    assert whole_feed(admin)[0]["data"]["winners"] is None
