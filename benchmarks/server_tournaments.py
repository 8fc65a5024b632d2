"""What a Swiss of 128 costs one worker, and a bystander there: python -m benchmarks.server_tournaments

The service has its default limits, but for sign-ups. The tournament is in the last of 15 rounds, where it is largest
and hardest to pair. The bystander is another process, and reads a game every 10 ms.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing import get_context
from random import Random
from statistics import median

from msgspec import Struct, json, structs

from benchmarks.rig import backend_on, report
from benchmarks.wire import Connection, request, send_all
from gofish.domain.table.state import Viewer
from gofish.domain.tournament import progress
from gofish.domain.tournament.commands import Start
from gofish.store import keys
from tests.domain.tournament.test_whole_tournaments import finished_game
from tests.support.admin import ADMIN_KEY
from tests.support.processes import RedisServer
from tests.support.timed import TimedInstance
from tests.support.tournaments import hold, read
from tests.support.waiting import eventually

ENTRANTS = 128
ROUNDS = 15
GAMES = 4
SECONDS_BETWEEN_FINISHES = 0.25


class Versioned(Struct):
    version: int


def stand_by(port, prepared, stop, answers):
    connection, waits = Connection(port), []
    answers.put("ready")
    while not waits or not stop.is_set():
        began = time.perf_counter()
        connection.exchange(prepared)
        waits.append(time.perf_counter() - began)
        time.sleep(0.01)
    answers.put(waits)


@contextmanager
def watched(instance, scene):
    """Report what a bystander notices of the block."""
    bystander, context = instance.api.sign_up(), get_context("spawn")
    prepared = request("GET", f"/v1/games/{bystander.create(bots=['easy'])['id']}", bystander.token)
    stop, answers = context.Event(), context.Queue()
    process = context.Process(target=stand_by, args=(instance.port, prepared, stop, answers), daemon=True)
    process.start()
    answers.get(timeout=60)
    instance.take_longest_run()
    yield
    stop.set()
    waits, longest_run = answers.get(timeout=60), instance.take_longest_run()
    process.join()
    report(f"  {scene}: the bystander's median and longest wait", f"{median(waits):.3f} s, {max(waits):.3f} s")
    report("    the longest run without a yield", f"{longest_run:.0f} ms of CPU")


def skip_to_last_round(redis, tournament):
    """Store the earlier rounds, with made-up outcomes, in place of playing some thousands of games."""
    repository, rng = backend_on(redis).store.tournaments, Random(0)
    stored = repository.load(tournament["id"])
    state = stored.state
    for _ in range(ROUNDS - 1):
        state = progress.advance(Start().perform(state, Viewer(None, is_admin=True), stored.now), stored.now)
        while games := state.current_games():
            books = {game_id: [rng.randrange(5) for _ in state.tables[at].seats] for game_id, at in games.items()}
            outcomes = {game_id: finished_game(each) for game_id, each in books.items()}
            state = progress.advance(progress.count_games(state, outcomes), stored.now)
    assert repository.save(stored, structs.replace(state, version=state.version + 1), None) == "saved"


def follow(connection, path, token, stop):
    """Read again at every change, with no pause, which is the costliest way to follow."""
    after = 0
    while not stop.is_set():
        answer = connection.exchange(request("GET", f"{path}?wait=2&after={after}", token))
        after = json.decode(answer, type=Versioned).version


def seconds_to_next_games(instance, tournament, players):
    """End one game at each of some tables, and time how soon its player is told of the next."""
    connection, path, seconds = Connection(instance.port), f"/v1/tournaments/{tournament['id']}", []
    by_number = {each["entrant"]: players[each["player_id"]] for each in tournament["standings"]}
    for table in tournament["tables"][:20]:
        began, (game_id,) = time.perf_counter(), table["game_ids"]
        connection.call("POST", f"/v1/admin/games/{game_id}/end", ADMIN_KEY)
        told = connection.call("GET", f"{path}?wait=25&until=game", by_number[table["entrants"][0]].token)
        seconds.append(time.perf_counter() - began)
        assert told["you"]["game_id"] not in (None, game_id)
        time.sleep(SECONDS_BETWEEN_FINISHES)
    return seconds


def measure(table_size):
    print(f"{ENTRANTS} entrants at tables of {table_size}, {GAMES} games a round:")
    with RedisServer() as redis, TimedInstance(redis_url=redis.url, admin_key=ADMIN_KEY) as instance:
        admin = replace(instance.api, token=ADMIN_KEY)
        players = {each.id: each for each in (instance.api.sign_up(f"Entrant {n}") for n in range(ENTRANTS))}
        tournament = hold(admin, rounds=ROUNDS, games=GAMES, table_size=table_size, turn_seconds=600, pause_seconds=600)
        path, connections = f"/v1/tournaments/{tournament['id']}", [Connection(instance.port) for _ in players]
        with watched(instance, "All join at once"):
            send_all(connections, [request("POST", f"{path}/join", each.token) for each in players.values()])

        skip_to_last_round(redis, tournament)
        waits = [request("GET", f"{path}?wait=60&until=game", each.token) for each in players.values()]
        with ThreadPoolExecutor(ENTRANTS) as pool:
            told = pool.submit(send_all, connections, waits)
            eventually(lambda: instance.metric("gofish_open_waiters") == ENTRANTS)
            with watched(instance, "The round starts"):
                began = time.perf_counter()
                Connection(instance.port).call("POST", f"{path}/start", ADMIN_KEY)
                answers, seconds = told.result()[0], time.perf_counter() - began
            assert all(json.decode(answer)["you"]["game_id"] for answer in answers)
            report("    until the last entrant has their game", f"{seconds:.2f} s")

            stop, tournament = threading.Event(), read(admin, tournament)
            pairs = zip(connections, players.values(), strict=True)
            followers = [pool.submit(follow, connection, path, player.token, stop) for connection, player in pairs]
            try:
                with watched(instance, "All follow it"):
                    seconds = seconds_to_next_games(instance, tournament, players)
            finally:
                stop.set()
            for follower in followers:
                follower.result()
        report("    from a finish to the next game, median and most", f"{median(seconds):.3f} s, {max(seconds):.3f} s")
        memory = sum(redis.client.memory_usage(key) for key in keys.of_tournament(tournament["id"]))
        report("  The tournament in Redis, without its games", f"{memory / 1024:.0f} KiB")


if __name__ == "__main__":
    for size in (2, 6):
        measure(size)
