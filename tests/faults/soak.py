"""Play many moves through repeated faults, and audit them: python -m tests.faults.soak [MOVES [MINUTES]]

Every other game is on a ladder, and at the end totals, results and the ladder are recounted from the games.
Tournaments are held throughout, and their standings are recounted too.
Only a person's acknowledged moves count. It stops after that many, and fails if the minutes run out first.
"""

import asyncio
import signal
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random

from msgspec import json

from tests.faults.tournament_audit import tournament_audit
from tests.support.admin import ADMIN_KEY
from tests.support.games import any_move
from tests.support.processes import Instance, RedisServer
from tests.support.results import check_against_games
from tests.support.waiting import eventually

PLAYERS = 32
SECONDS_BETWEEN_FAULTS = 15
PASSING = (OSError, TimeoutError, asyncio.IncompleteReadError)


class Player:
    """Plays game after game against a bot, over a keep-alive connection to either instance."""

    def __init__(self, number, ports, tally):
        self.finished = {}
        self._ports, self._tally, self._rng = ports, tally, Random(number)
        self._connection, self.token, self.id = None, "", ""

    async def play(self, moves):
        me = await self.call("POST", "/v1/players", {"name": "Soak"})
        self.token, self.id = me["token"], me["id"]
        for number in count():
            if self._tally["moves"] >= moves:
                return
            if number % 2:
                options = {"players": [self.id], "bots": ["easy"], "ladder": "soak"}
                opened = await self.call("POST", "/v1/admin/games", options, f"{self.id}/{number}", ADMIN_KEY)
                game = await self.call("GET", f"/v1/games/{opened['id']}?after=0")
            else:
                game = await self.call("POST", "/v1/games", {"bots": ["easy"]}, key=number)
            path, told, asks = f"/v1/games/{game['id']}", list(game["events"]), []
            stream = asyncio.create_task(self.follow(path)) if number % 10 == 0 else None
            while game["status"] == "playing":
                body = any_move(game, self._rng)[1]
                for _ in range(2 if self._rng.random() < 0.02 else 1):  # A repeat must change nothing.
                    answer = await self.call("POST", f"{path}/ask", body, key=game["version"])
                game = answer
                asks.append(body["rank"])
                told += game["events"]
                self._tally["moves"] += 1
            log = (await self.call("GET", f"{path}?after=0"))["events"]
            assert told == log, f"the answers of {path} differ from its log"
            assert asks == [each["rank"] for each in log if each["type"] == "asked" and each["seat"] == 0], path
            if stream:
                assert await stream == log, f"the stream of {path} differs from its log"
                self._tally["streams audited"] += 1
            self.finished[path] = {key: game[key] for key in ("id", "version", "seats", "result", "ladder")}

    async def audit(self):
        """No later crash took back a finished game."""
        for path, game in self.finished.items():
            assert (await self.call("GET", path))["version"] == game["version"], path
            self._tally["games audited"] += 1

    async def call(self, method, path, body=None, key=None, token=None):
        content = b"" if body is None else json.encode(body)
        more = f"Content-Length: {len(content)}\r\n" + ("" if key is None else f"Idempotency-Key: {key}\r\n")
        while True:
            try:
                async with asyncio.timeout(15):
                    reader, writer = self._connection = self._connection or await self._connect()
                    writer.write(self._head(f"{method} {path} HTTP/1.1", more, token) + content)
                    head = await reader.readuntil(b"\r\n\r\n")
                    answer = await reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0]))
                if not head.startswith(b"HTTP/1.1 503"):
                    assert head.startswith(b"HTTP/1.1 20"), answer
                    return json.decode(answer)
            except PASSING:
                pass
            if self._connection:
                self._connection[1].close()
            self._connection = None
            self._tally["calls repeated after a failure"] += 1
            await asyncio.sleep(0.2)

    async def follow(self, path):
        events = []
        while not events or events[-1]["type"] != "finished":
            writer = None
            try:
                reader, writer = await self._connect()
                writer.write(self._head(f"GET {path}/stream?after={len(events)} HTTP/1.0"))  # 1.0 has no chunks.
                while (line := await reader.readline()).endswith(b"\n"):
                    events += json.decode(line[6:])["events"] if line.startswith(b"data: ") else []
            except PASSING:
                pass
            if writer:
                writer.close()
            await asyncio.sleep(0 if events and events[-1]["type"] == "finished" else 0.2)
        return events

    def _connect(self):
        return asyncio.open_connection("127.0.0.1", self._rng.choice(self._ports), limit=1 << 20)

    def _head(self, line, more="", token=None):
        return f"{line}\r\nHost: x\r\nAuthorization: Bearer {token or self.token}\r\n{more}\r\n".encode()


def faults(redis, instances):
    def kill_workers(instance):
        for worker in instance.workers():
            worker.kill()

    def freeze_redis(_):
        redis.process.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        redis.process.send_signal(signal.SIGCONT)

    kinds = {
        "worker killed": kill_workers,
        "instance restarted": lambda instance: (instance.stop(), instance.start()),
        "Redis frozen": freeze_redis,
        "instance killed": lambda instance: (instance.kill(), instance.start()),
        "subscribers cut, scripts flushed": lambda _: (
            redis.client.client_kill_filter(_type="pubsub"),
            redis.client.script_flush(),
        ),
        "Redis killed": lambda _: (redis.kill(), redis.start()),
    }
    rng = Random(0)
    while True:
        for name, cause in kinds.items():
            yield name, cause, rng.choice(instances)


async def soak(redis, instances, moves, minutes):
    tally = Counter()
    players = [Player(number, [each.port for each in instances], tally) for number in range(PLAYERS)]
    async with asyncio.timeout(minutes * 60):
        playing = asyncio.gather(*(player.play(moves) for player in players))
        for name, cause, instance in faults(redis, instances):
            if (await asyncio.wait([playing], timeout=SECONDS_BETWEEN_FAULTS))[0]:
                break
            await asyncio.to_thread(cause, instance)
            tally[name] += 1
            print(f"{tally['moves']:>9,} moves; {name}", flush=True)
        await playing
        await asyncio.gather(*(player.audit() for player in players))
    recount(instances[0], players)
    tally["results recounted"] = sum(len(player.finished) for player in players)
    return tally


def recount(instance, players):
    eventually(lambda: "\ngofish_results_lag_seconds 0.0\n" in instance.api.call("GET", "/metrics").text)
    people = [replace(instance.api, token=player.token, id=player.id) for player in players]
    games = [game for player in players for game in player.finished.values()]
    check_against_games(replace(instance.api, token=ADMIN_KEY), people, games)


def main(moves=1_000_000, minutes=90):
    began = time.monotonic()
    with RedisServer(appendonly="yes", appendfsync="always") as redis:
        settings = {"redis_url": redis.url, "rate_limit": 0, "admin_key": ADMIN_KEY}
        with Instance(**settings) as one, Instance(**settings) as two:
            with tournament_audit([one, two]) as in_tournaments:
                tally = asyncio.run(soak(redis, [one, two], moves, minutes))
            tally["tournament games audited"] = len(in_tournaments)
            assert "Traceback" not in one.log + two.log
    print(f"No move or result was lost or doubled, in {(time.monotonic() - began) / 60:.0f} minutes:", dict(tally))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
