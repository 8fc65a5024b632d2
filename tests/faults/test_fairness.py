"""No game, player or outage costs anybody else a turn."""

import resource
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime
from random import Random

import psutil
import pytest

from gofish.store import keys
from tests.support.backends import backend_on
from tests.support.clocks import make_overdue
from tests.support.cluster import Cluster
from tests.support.games import dealt, move_once, seated, seqs
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually

NO_HITS = dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS KD QD")
# Clocks so long that none runs out by itself. A grace as long keeps the heartbeat as quick as it is near a deadline.
TURN_SECONDS = 600
LONG_GRACE = {"domain.table.clock.GRACE": TURN_SECONDS * 1000}


def silent_reader(instance, player, path):
    connection = socket.create_connection(("127.0.0.1", instance.port))
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {player.token}\r\n\r\n".encode())
    return connection


def seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


def test_a_crowded_game_whose_watchers_do_not_read_holds_up_nobody(redis):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    with (
        Instance(redis_url=redis.url, rate_limit=0) as instance,
        ExitStack() as stack,
        ThreadPoolExecutor() as pool,
    ):
        ada, bo, fan = (instance.api.sign_up() for _ in range(3))
        crowded = fan.create(max_seats=3)
        for _ in range(1099):
            stack.enter_context(silent_reader(instance, fan, f"/v1/games/{crowded['id']}/stream")).recv(1)
        attentive = stack.enter_context(fan.stream(crowded))
        eventually(lambda: instance.metric("gofish_open_waiters") == 1100)

        quiet = seated(ada, bo, **NO_HITS)
        held = pool.submit(bo.read, quiet, wait=60, until="turn")
        for _ in range(4):
            assert fan.post(crowded, "bots").status == fan.post(crowded, "remove", target=1).status == 200
        ada.post(quiet, "ask", rank="2")
        assert held.result()["you"]["can"]["ask"] and bo.post(quiet, "ask", rank="5").status == 200
        messages = [next(attentive)]
        while messages[-1]["version"] < 9:
            messages.append(next(attentive))
        assert seqs(*messages) == list(range(2, 10))


def test_a_waiter_whose_client_has_gone_is_freed_without_any_change(redis):
    with Instance(redis_url=redis.url, timers={"services.live.waiters.TICK_SECONDS": 0.5}) as instance:
        ada = instance.api.sign_up()
        path = f"/v1/games/{ada.create()['id']}"
        with silent_reader(instance, ada, f"{path}?wait=60"), silent_reader(instance, ada, f"{path}/stream"):
            eventually(lambda: instance.metric("gofish_open_waiters") == 2)
        eventually(lambda: instance.metric("gofish_open_waiters") == 0)


def seconds_of_uptime_left(redis):
    """For how long the last heartbeat still vouches for the service."""
    return int(eventually(lambda: redis.client.hget(keys.UPTIME, "until"))) / 1000 - time.time()


def stop_the_service(instance, _):
    instance.kill()
    return instance.start


def freeze_redis(_, redis):
    """In a cluster, one shard with its replica: not the one that keeps the record of uptime."""
    nodes = [redis]
    if isinstance(redis, Cluster):
        keeper = redis.client.get_node_from_key(keys.UPTIME).port
        shard = next(number for number in range(3) if redis.nodes[number].port != keeper)
        nodes = redis.nodes[shard::3]
    for node in nodes:
        node.process.send_signal(signal.SIGSTOP)
    return lambda: [node.process.send_signal(signal.SIGCONT) for node in nodes]


@pytest.mark.parametrize(
    ("kind", "outage"), [(RedisServer, stop_the_service), (RedisServer, freeze_redis), (Cluster, freeze_redis)]
)
def test_an_outage_times_nobody_out(kind, outage):
    with kind() as redis, Instance(redis_url=redis.url, timers=LONG_GRACE) as instance:
        ada, bo, backend = instance.api.sign_up(), instance.api.sign_up(), backend_on(redis)
        games = [seated(ada, bo, turn_seconds=TURN_SECONDS, **NO_HITS) for _ in range(20)]
        eventually(lambda: seconds_of_uptime_left(redis) < 4)

        # The worker stands still meanwhile, so no deadline can pass before the outage, however slow the machine is.
        # A heartbeat vouches for 3 s, so the deadlines lie beyond the last one, and beyond one that is on its way.
        (worker,) = instance.workers()
        worker.suspend()
        for game in games:
            make_overdue(backend, game, millis=-6500)
        all_due_at = time.time() + 6.5
        end_it = outage(instance, redis)
        with suppress(psutil.NoSuchProcess):
            worker.resume()
        eventually(lambda: time.time() > all_due_at)
        returned = int(time.time())
        end_it()

        def all_are_put_off():
            listed = ada.call("GET", "/v1/games", limit=30).json.get("games", [])
            assert all(game["version"] == 3 for game in listed)
            return listed and all(seconds(game["turn"]["deadline"]) >= returned + TURN_SECONDS for game in listed)

        eventually(all_are_put_off)
        assert move_once(games[0], [ada, bo], Random(0))["events"][0]["seq"] == 4


def test_an_open_stream_is_sent_the_deadline_that_was_put_off(redis):
    with Instance(redis_url=redis.url, timers=LONG_GRACE) as instance:
        ada = instance.api.sign_up()
        game = ada.create(bots=["easy"], turn_seconds=TURN_SECONDS)
        with ada.stream(game) as stream:
            first, (worker,) = next(stream), instance.workers()
            eventually(lambda: seconds_of_uptime_left(redis) < 4)
            worker.suspend()
            eventually(lambda: seconds_of_uptime_left(redis) < -1)
            worker.resume()
            again = next(stream)
        assert (again["version"], again["events"]) == (first["version"], [])
        assert seconds(again["turn"]["deadline"]) > seconds(first["turn"]["deadline"])
