"""Guests' streams and waits, and presence, across real servers."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.games import dealt, play_out, seated
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually


def test_a_guest_is_streamed_just_what_a_watcher_is(instances, ada, bo, cy):
    game, guest = seated(ada, bo, visibility="unlisted", **dealt("2C 3C 4C / 5C 6C 7C")), instances[1].api
    with guest.stream(game, after=0) as own, cy.stream(game, after=0) as watchers, ThreadPoolExecutor() as pool:
        seen = [[next(own)], [next(watchers)]]
        held = pool.submit(guest.read, game, wait=30, after=game["version"])
        play_out(game, ada, bo)
        events = [
            [event for each in (*first, *rest) for event in each["events"]]
            for first, rest in zip(seen, (own, watchers), strict=True)
        ]
    assert events[0] == events[1] == cy.read(game, after=0)["events"]
    assert held.result()["you"] is None and held.result()["version"] > game["version"]


def test_a_stream_on_one_instance_shows_its_player_online_on_another_until_it_closes():
    timers = {"services.live.presence.SECONDS_BETWEEN_REFRESHES": 0.2, "services.live.waiters.TICK_SECONDS": 0.5}
    with (
        RedisServer() as redis,
        Instance(redis_url=redis.url, timers=timers, rate_limit=0) as one,
        Instance(redis_url=redis.url, timers=timers) as two,
    ):
        ada, bo, cy = one.api.sign_up(), two.api.sign_up(), two.api.sign_up()
        game = seated(ada, bo, cy)

        def others_online():
            return [seat["online"] for seat in ada.get(game, "presence").ok["seats"][1:]]

        with bo.stream(game) as stream:
            next(stream)
            cy.read(game)  # Her last request is later than his, so once she is offline only his stream keeps him on.
            eventually(lambda: others_online() == [True, False])
        eventually(lambda: others_online() == [False, False])
