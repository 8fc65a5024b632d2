"""The admin key, across two processes."""

from dataclasses import replace
from functools import partial

import pytest

from tests.conftest import new_redis
from tests.support.admin import ADMIN_KEY, acting, managed, organize, suspend, with_new_token
from tests.support.games import dealt, types
from tests.support.processes import Instance
from tests.support.waiting import at_once, eventually

POSITION = dealt("2C 3C 8C / 2D 8D 8H", stock="KS QS")

pytestmark = pytest.mark.xdist_group("admin")


@pytest.fixture(scope="module")
def pair():
    with new_redis() as redis:
        settings = {"redis_url": redis.url, "admin_key": ADMIN_KEY, "signup_key": "sesame"}
        with Instance(**settings) as one, Instance(**settings) as two:
            yield one, two
            assert "Traceback" not in one.log + two.log


@pytest.fixture
def admin(pair):
    return replace(pair[0].api, token=ADMIN_KEY)


def test_racing_calls_get_one_player(pair, admin):
    body = {"name": "Ada", "external_id": "raced"}
    replies = at_once(partial(admin.at(each).call, "POST", "/v1/admin/players", body) for each in pair * 6)
    assert (len({reply.ok["id"] for reply in replies}), sorted(reply.status for reply in replies)) == (
        1,
        [200] * 11 + [201],
    )


def test_viewers_of_one_change_each_get_their_own_view(pair, admin):
    ada, bo = managed(admin, "Viewer 1"), managed(admin, "Viewer 2")
    game = organize(admin, ada, bo, metadata={"a": "b"}, invited=["0" * 12], visibility="unlisted", **POSITION).ok
    viewers = [each.at(pair[1]) for each in (admin, acting(admin, bo), bo, managed(admin, "Viewer 3"))]
    streams = [viewer.stream(game) for viewer in viewers]
    for stream in streams:
        next(stream)
    ada.post(game, "ask", rank="8")
    for viewer, stream in zip(viewers, streams, strict=True):
        with stream:
            assert next(stream) == viewer.read(game, after=game["version"])


def stream_with_a_new_token(admin, player, game, instance, lifetimes):
    """On a slow machine a token may expire before its stream has opened. Then a longer-lived one is tried."""
    for seconds in lifetimes:
        device = with_new_token(admin, player, expires_in=seconds)
        stream = device.at(instance).stream(game)
        if next(stream, None):
            return device, stream
    pytest.fail("no stream opened")


@pytest.mark.parametrize(("end", "lifetimes"), [("revoked", [None]), ("expired", [1, 4, 16])])
def test_a_dead_tokens_stream_shows_nothing_more(pair, admin, end, lifetimes):
    ada, bo = managed(admin, f"Ada {end}"), managed(admin, f"Bo {end}")
    game = organize(admin, ada, bo, **POSITION).ok
    device, stream = stream_with_a_new_token(admin, bo, game, pair[1], lifetimes)
    with stream:
        if end == "revoked":
            admin.call("DELETE", f"/v1/admin/players/{bo.id}/tokens")
        eventually(lambda: device.get(game).status == 401)
        ada.post(game, "ask", rank="8")
        assert list(stream) == []


def test_suspending_ends_even_a_stream_of_a_quiet_game(pair, admin):
    game, fan = organize(admin, managed(admin, "Quiet")).ok, managed(admin, "Fan")
    with fan.at(pair[1]).stream(game) as stream:
        next(stream)
        suspend(admin, fan)
        assert [stream.next_line() for _ in range(3)][-1] is None


def test_the_job_erases_a_finished_game(admin):
    ada = managed(admin, "Erased")
    game = organize(admin, ada, bots=["easy"]).ok
    assert types(ada.post(game, "leave").ok) == "left finished" and not ada.games(status="playing")["games"]
    admin.call("DELETE", f"/v1/admin/players/{ada.id}")
    eventually(lambda: "Erased" not in admin.get(game, after=0).text)


def test_the_key_is_marked_in_the_log_and_never_written(pair, admin):
    replies = [
        admin.call("GET", path) for path in ("/v1/admin/games", f"/v1/admin/players/{ADMIN_KEY}", "/v1/players/me")
    ]
    replies.append(replace(admin, acting_as=ADMIN_KEY).call("GET", "/v1/players/me"))
    lines = {entry["request_id"]: entry for entry in pair[0].log_entries() if "request_id" in entry}
    assert [lines[reply.headers["X-Request-Id"]].get("admin") for reply in replies] == [True] * 4
    assert ADMIN_KEY not in pair[0].log + admin.call("GET", "/metrics").text + "".join(each.text for each in replies)
