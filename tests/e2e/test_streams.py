from contextlib import ExitStack
from dataclasses import replace
from random import Random

import pytest

from tests.support.games import AT_THE_DEAL, dealt, move_once, play_out, seated, seqs, types
from tests.support.processes import Instance, RedisServer
from tests.support.relay import Relay
from tests.support.waiting import eventually

POSITION = dealt("2C 3C 8C / 2D 8D 8H", stock="KS QS")


def test_a_stream_gives_the_viewers_own_game_until_the_end_and_then_204(ada, bo):
    game = seated(ada, bo, practice={"seed": "stream"})
    with bo.stream(game, after=0) as stream:
        messages = [next(stream)]
        play_out(game, ada, bo)
        messages += stream
    whole = bo.read(game, after=0)
    assert [event for message in messages for event in message["events"]] == whole["events"]
    assert messages[-1] | {"events": []} == bo.read(game)
    assert bo.get(game, "stream", headers={"Last-Event-ID": str(whole["version"])}, after=0).status == 204
    with bo.stream(game, after=whole["version"] - 1) as stream:
        assert [types(message) for message in stream] == ["finished"]


def test_a_client_that_keeps_dropping_gets_every_event_once(instances, ada, bo):
    game, rng, messages = seated(ada, bo, practice={"seed": "drops"}), Random(1), []
    while not messages or messages[-1]["status"] == "playing":
        resume = {"Last-Event-ID": str(messages[-1]["version"])} if messages else {}
        with bo.at(rng.choice(instances)).stream(game, resume, after=0) as stream:
            messages.append(next(stream))
            for _ in range(rng.randrange(4)):
                game = move_once(game, [ada, bo], rng) if game["status"] == "playing" else game
            if rng.random() < 0.5 and game["version"] > messages[-1]["version"]:
                messages.append(next(stream))
    assert seqs(*messages) == list(range(1, game["version"] + 1))


def test_a_ticket_opens_one_stream_as_one_viewer_and_nothing_else(instances, ada, bo):
    game, other, stranger = seated(ada, bo, **POSITION), ada.create(), instances[1].api
    ticket = ada.post(game, "ticket").ok["ticket"]
    with stranger.stream(game, ticket=ticket) as stream:
        assert next(stream)["you"]["hand"] == ["2C", "3C", "8C"]
    refused = [
        stranger.get(other, "stream", ticket=ticket),
        stranger.get(game, "stream", ticket=ticket.replace(ada.id, bo.id)),
        stranger.get(game, ticket=ticket),
        replace(stranger, token=ticket).get(game),
    ]
    assert [reply.status for reply in refused] == [401] * 4


def test_a_stream_and_a_ticket_die_with_their_token(instances, ada, bo):
    game, stranger = seated(ada, bo, **POSITION), instances[1].api
    ticket = bo.post(game, "ticket").ok["ticket"]
    with stranger.stream(game, ticket=ticket) as stream:
        next(stream)
        replace(bo, token=bo.call("POST", "/v1/players/me/token").ok["token"]).games()
        ada.post(game, "ask", rank="8")
        assert (list(stream), stream.retry) == ([], None)
    assert stranger.get(game, "stream", ticket=ticket).status == 401


@pytest.mark.parametrize(("visibility", "statuses"), [("private", []), ("unlisted", ["playing"])])
def test_a_left_seat_shows_nothing_of_whoever_takes_it(ada, bo, cy, visibility, statuses):
    game = seated(ada, bo, cy, max_seats=4, visibility=visibility)
    with bo.stream(game) as stream:
        assert next(stream)["you"]["seat"] == 1
        bo.post(game, "leave")
        assert next(stream)["you"] is None
        ada.post(game, "start")
        seen = [message for message in [next(stream, None)] if message]
    assert [message["status"] for message in seen] == statuses
    assert all(message["you"] is message["events"][0]["cards"] is None for message in seen)


def test_a_stream_follows_its_viewer_to_a_new_seat(ada, bo, cy):
    game = seated(ada, bo, cy, max_seats=4)
    with cy.stream(game) as stream:
        assert next(stream)["you"]["seat"] == 2
        bo.post(game, "leave")
        ada.post(game, "start")
        started = next(message for message in stream if message["status"] == "playing")
    assert started["you"] == cy.read(game)["you"]


@pytest.mark.parametrize("fault", ["cut", "freeze"])
def test_no_event_is_missed_when_the_subscriber_fails(fault):
    with (
        RedisServer() as redis,
        Relay(redis.port) as relay,
        Instance(redis_url=redis.url) as mover,
        Instance(redis_url=relay.url) as listener,
    ):
        ada, bo = mover.api.sign_up(), listener.api.sign_up()
        game = seated(ada, bo, **POSITION)
        with bo.stream(game) as stream:
            next(stream)
            (subscriber,) = eventually(relay.subscribers)
            eventually(lambda: redis.client.pubsub_channels("gofish:changed:*"))
            getattr(subscriber, fault)()
            ada.post(game, "ask", rank="8")
            assert types(next(stream)) == "asked received"
            eventually(relay.subscribers)
            ada.post(game, "ask", rank="3")
            assert types(next(stream)) == "asked missed drew"


def test_waiters_hold_no_redis_connection_and_leave_no_subscription():
    with RedisServer() as redis, Instance(redis_url=redis.url) as instance:
        ada = instance.api.sign_up()
        games = [ada.create() for _ in range(80)]
        streams = [ada.stream(game) for game in games]
        eventually(lambda: len(redis.client.pubsub_channels("gofish:changed:*")) == 80)
        assert len(redis.client.client_list()) < 40
        for game, stream in zip(games, streams, strict=True):
            with stream:
                ada.post(game, "leave")
                assert list(stream)[-1]["status"] == "cancelled"
        eventually(
            lambda: not redis.client.pubsub_channels("gofish:changed:*") and not instance.metric("gofish_open_waiters")
        )


def test_a_change_is_loaded_once_however_many_follow_it_and_not_at_all_where_it_was_made(instances, ada, bo, cy):
    no_audits = {"services.live.broadcast.SECONDS_BETWEEN_AUDITS": 3600}  # An audit loads the game too.
    with Instance(redis_url=instances[0].settings["redis_url"], timers=no_audits) as here, ExitStack() as stack:
        game, bo, cy = seated(ada, bo, visibility="unlisted", **POSITION), bo.at(here), cy.at(here)
        viewers = [(bo, "en"), (bo, "tr"), *[(cy, "en")] * 70]
        streams = [stack.enter_context(who.stream(game, lang=lang)) for who, lang in viewers]

        def loads_for(player, rank):
            before, version = here.metric("gofish_live_loads_total"), ada.read(game)["version"]
            player.post(game, "ask", rank=rank)
            bos, bos_in_turkish, cys = (who.read(game, after=version, lang=lang) for who, lang in viewers[:3])
            assert [next(stream) for stream in streams] == [bos, bos_in_turkish, *[cys] * 70]
            return here.metric("gofish_live_loads_total") - before

        for stream in streams:
            next(stream)
        loads_for(ada, "8")  # By its end, the loads for joining are over.
        assert [loads_for(ada, "3"), loads_for(bo, "2")] == [1, 0]


@pytest.mark.parametrize("rule", ["resetchannels", "-subscribe", "-publish"])
def test_streams_and_clocks_work_when_pub_sub_is_forbidden(rule):
    with RedisServer() as redis:
        redis.client.execute_command("ACL", "SETUSER", "default", rule)
        with Instance(redis_url=redis.url) as mover, Instance(redis_url=redis.url) as listener:
            ada, bo = mover.api.sign_up(), listener.api.sign_up()
            game = seated(ada, bo, turn_seconds=1, **POSITION)
            assert types(bo.read(game, wait=15, after=AT_THE_DEAL)).startswith("timed_out")
            eventually(lambda: "waiters poll" in listener.log)


def test_on_a_full_worker_a_newcomer_displaces_the_oldest_of_whoever_holds_the_most(instances, ada, bo):
    with Instance(redis_url=instances[0].settings["redis_url"], max_waiters=5) as full, ExitStack() as stack:
        game = seated(ada, bo, **POSITION)

        def open_stream(player):
            stream = stack.enter_context(player.at(full).stream(game))
            return stream if next(stream, None) else None

        adas = [open_stream(ada) for _ in range(6)]
        bos = [open_stream(bo) for _ in range(3)]
        assert [list(map(bool, each)) for each in (adas, bos)] == [[True] * 5 + [False], [True, True, False]]
        assert [(list(stream), stream.retry // 1000) for stream in adas[:2]] == [([], 2)] * 2
        ada.post(game, "ask", rank="8")
        assert {types(next(stream)) for stream in (*adas[2:5], *bos[:2])} == {"asked received"}
        assert [full.metric(f"gofish_{name}") for name in ("displaced_waiters_total", "open_waiters")] == [2, 5]
        assert f"displace waiters of {ada.id}" in full.log
