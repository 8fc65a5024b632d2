"""How long a bystander waits beside one greedy caller, on one worker: python -m benchmarks.greed [KIND...]

The service has its default limits. The bystander reads a game every 10 ms, and the greedy caller is another process.
"""

import resource
import selectors
import socket
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import get_context
from statistics import median

from benchmarks.results import store_results
from benchmarks.rig import backend_on
from benchmarks.wire import Connection, request
from tests.support.games import dealt, play_out, seated
from tests.support.large_records import compact, costly_bodies, store_longest_game
from tests.support.processes import ROOT, RedisServer
from tests.support.receiver import SECRET
from tests.support.timed import TimedInstance
from tests.support.waiting import eventually

SECONDS = 4
HELD = 1000
AT_ONCE = 600


def connect(instance):
    return socket.create_connection(("127.0.0.1", instance.port), timeout=60)


def send_for_a_while(instance, first, again):
    """Send `first` and then `again` without pause, on a new connection whenever the server closes one."""
    give_up = time.monotonic() + SECONDS
    while time.monotonic() < give_up:
        with connect(instance) as connection, suppress(OSError):
            connection.sendall(first)
            while time.monotonic() < give_up:
                connection.sendall(again)
                connection.setblocking(False)
                with suppress(BlockingIOError):
                    connection.recv(1 << 20)
                connection.settimeout(SECONDS)


def send_together(instance, requests):
    """Each on a connection of its own. Returns a function that waits for every answer to begin."""
    selector = selectors.DefaultSelector()
    connections = [connect(instance) for _ in requests]
    for connection, prepared in zip(connections, requests, strict=True):
        selector.register(connection, selectors.EVENT_READ)
        connection.sendall(prepared)

    def hear():
        while selector.get_map():
            for ready, _ in selector.select():
                selector.unregister(ready.fileobj).fileobj.close()

    return hear


def raw(path, body, token="", content_type="application/json"):
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def at_once(instance, make_request, count=AT_ONCE):
    return lambda: send_together(instance, [make_request() for _ in range(count)])()


# Each kind of greed sets its scene, and returns what the greedy process then does.


def endless_body(path, instance, _):
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {10**12}\r\n\r\n".encode()
    return partial(send_for_a_while, instance, head, b"x" * 65536)


def pipelining(instance, _):
    return partial(send_for_a_while, instance, b"", request("GET", "/healthz") * 500)


def costly_multipart(instance, _):
    part = b"--b\nContent-Disposition:;name=a\n\n\xff\n"
    label = "multipart/form-data;boundary=b;charset=latin1" + ";a=b" * 2000
    return at_once(instance, partial(raw, "/v1/games", part * 390 + b"--b--", instance.api.sign_up().token, label), 200)


def combining_marks(instance, _):
    body = compact({"visibility": "a" + "\u0301\u0316" * 4000})
    return at_once(instance, partial(raw, "/v1/games", body, instance.api.sign_up().token), 200)


def player_of_many_games(instance):
    greedy, rival = instance.api.sign_up(), instance.api.sign_up()
    return greedy, rival, [seated(rival, greedy, **dealt("2C 3C 4C / 5C 6C 7C", stock="KS")) for _ in range(99)]


def hold_lists(instance, player):
    hear = send_together(instance, [request("GET", "/v1/games?scope=turn&wait=60", player.token)] * HELD)
    eventually(lambda: instance.metric("gofish_open_waiters") == HELD)
    return hear


def arriving_lists(instance, _):
    return partial(hold_lists, instance, player_of_many_games(instance)[0])


def held_lists(instance, _):
    """Ten invitations each wake every list in vain, and then a move answers them all."""
    greedy, rival, games = player_of_many_games(instance)
    hear = hold_lists(instance, greedy)

    def act():
        for _ in range(10):
            rival.post(rival.create(invited=[greedy.id]), "leave")
            time.sleep(0.2)
        rival.post(games[0], "ask", rank="2")
        hear()

    return act


def refused_matches(instance, _):
    greedy = instance.api.sign_up()
    for _ in range(100):
        greedy.create()
    return at_once(instance, partial(request, "POST", "/v1/match", greedy.token))


def longest_game(part, count, instance, redis):
    greedy = instance.api.sign_up()
    path = f"/v1/games/{store_longest_game(backend_on(redis), greedy)}{part}"
    return at_once(instance, partial(request, "GET", path, greedy.token), count)


def guests_streams(instance, _):
    """A crowd at one address follows a game to its end."""
    host = instance.api.sign_up()
    game = host.create(bots=["easy"], visibility="unlisted")
    hear = send_together(instance, [request("GET", f"/v1/games/{game['id']}/stream")] * HELD)
    eventually(lambda: instance.metric("gofish_open_waiters") == HELD)
    return lambda: (play_out(game, host), hear())


def arriving_guests(instance, _):
    game = instance.api.sign_up().create(bots=["easy"], visibility="unlisted")
    return at_once(instance, partial(request, "GET", f"/v1/games/{game['id']}/stream?after=0"))


def guests_replays(instance, redis):
    game_id = store_longest_game(backend_on(redis), instance.api.sign_up())
    return at_once(instance, partial(request, "GET", f"/v1/games/{game_id}/replay?seat=0"), 20)


def largest_records(instance, _):
    token = instance.api.sign_up().token

    def act():
        for body in costly_bodies().values():
            send_together(instance, [raw("/v1/replay?seat=0", body, token)])()

    return act


def counting_results(instance, redis):
    greedy = instance.api.sign_up()
    store_results(backend_on(redis), [greedy.id, instance.api.sign_up().id], 5000)
    return at_once(instance, partial(request, "GET", "/v1/players/me/stats?vs=hard", greedy.token))


def scraping(instance, _):
    return lambda: send_together(instance, [request("GET", path) for path in ("/openapi.yaml", "/metrics") * 300])()


def slow_host_name(instance, redis):
    """The webhook's host name never resolves, and Redis's connections have to be made again."""
    ada = instance.api.sign_up()

    def act():
        for _ in range(40):
            ada.create()
        time.sleep(1)
        redis.client.client_kill_filter(_type="normal")
        time.sleep(SECONDS)

    return act


KINDS = {
    "body-after-404": partial(endless_body, "/nowhere"),
    "body-after-413": partial(endless_body, "/v1/players"),
    "pipelining": pipelining,
    "multipart": costly_multipart,
    "combining-marks": combining_marks,
    "arriving-lists": arriving_lists,
    "held-lists": held_lists,
    "refused-matches": refused_matches,
    "long-logs": partial(longest_game, "?after=0", AT_ONCE),
    "long-replays": partial(longest_game, "/replay?seat=0", 20),
    "guests-streams": guests_streams,
    "arriving-guests": arriving_guests,
    "guests-replays": guests_replays,
    "large-records": largest_records,
    "counting-results": counting_results,
    "scraping": scraping,
    "slow-host-name": slow_host_name,
}


@contextmanager
def one_worker(kind=None):
    with RedisServer() as redis:
        instance = TimedInstance(redis_url=redis.url)
        if kind == "slow-host-name":
            instance.program = [sys.executable, ROOT / "tests/faults/slow_resolver.py"]
            instance.settings |= {"webhook_url": "http://slow.test/", "webhook_secret": SECRET}
        with instance:
            yield instance, redis


def beside(kind):
    with one_worker(kind) as (instance, redis):
        bystander = instance.api.sign_up()
        calls = [partial(bystander.get, bystander.create(bots=["easy"]))]
        if kind == "refused-matches":
            calls.append(partial(bystander.call, "POST", "/v1/match", {"bots_after": 0}))
        greed = get_context("fork").Process(target=KINDS[kind](instance, redis))
        for call in calls:
            call()
        instance.take_longest_run()
        greed.start()
        waits, statuses = [], Counter()
        while greed.is_alive():
            for call in calls:
                began = time.perf_counter()
                statuses[call().status] += 1
                waits.append(time.perf_counter() - began)
                time.sleep(0.01)
        assert greed.exitcode == 0
        run = f"{instance.take_longest_run():.0f}".lstrip("0") or "-"
        refused = sum(count for status, count in statuses.items() if status >= 300)
        print(f"{kind:<20}{median(waits):>8.3f}{max(waits):>8.3f}{refused:>5} of {len(waits):<6}{run:>6}", flush=True)


def memory_of_a_held_read():
    with one_worker() as (instance, _):
        host, connection = instance.api.sign_up(), Connection(instance.port)
        path = f"/v1/games/{host.create(max_seats=3)['id']}"
        for _ in range(490):
            connection.call("POST", f"{path}/bots", host.token)
            connection.call("POST", f"{path}/remove", host.token, {"target": 1})
        (worker,) = instance.workers()
        before = worker.memory_info().rss
        held = send_together(instance, [request("GET", f"{path}?after=0&until=turn&wait=60", host.token)] * HELD)
        eventually(lambda: instance.metric("gofish_open_waiters") == HELD)
        grown = worker.memory_info().rss - before
        del held
    print(f"A held read with after=0, in a game of 981 events, keeps {grown / HELD / 1024:.0f} KiB.")


if __name__ == "__main__":
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    print(f"{'':<20}{'median':>8}{'most, s':>8}{'refused':>10}{'':<5}longest run without a yield, in ms of CPU")
    for name in sys.argv[1:] or KINDS:
        beside(name)
    if not sys.argv[1:]:
        memory_of_a_held_read()
