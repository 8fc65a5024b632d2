"""Clients who note all that they are told beside a crowd, and the audit of whether it still holds after a failover."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException
from itertools import cycle

from tests.faults.crowd import OUTAGE_SECONDS
from tests.support.waiting import eventually

_SECONDS_BETWEEN_CALLS = 0.05


class Ledger:
    """Inside its block, it signs people up and deletes some, and reads the crowd's games. It never repeats a call."""

    def __init__(self, crowd, instances):
        self.accounts = {}  # whether each should exist, by its token; `None` if its deletion got no clear answer
        self.shown = []  # each read of a game, with all its events and one player's hand
        self._crowd = crowd
        self._instances = instances
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor()

    def __enter__(self):
        self._work = [self._pool.submit(self._repeat, step) for step in (self._sign_up, self._read)]
        return self

    def __exit__(self, failure, *_):
        self._stop.set()
        self._pool.shutdown()
        if not failure:
            for work in self._work:
                work.result()
            self._audit()

    def grows(self):
        """Return once more accounts have been acknowledged, and more has been shown of some game."""
        accounts, shown = len(self.accounts), len(self.shown)
        eventually(lambda: len(self.accounts) >= accounts + 10 and len(self.shown) >= shown + 10, OUTAGE_SECONDS)

    def _repeat(self, step):
        for instance in cycle(self._instances):
            if self._stop.wait(_SECONDS_BETWEEN_CALLS):
                return
            with suppress(ConnectionError, HTTPException):
                step(instance)

    def _sign_up(self, instance):
        reply = instance.api.call("POST", "/v1/players", {"name": "Eve"})
        if reply.status == 503:
            return
        self.accounts[reply.ok["token"]] = True
        if len(self.accounts) % 4 == 0:
            # The oldest is deleted, since undoing the deletion of one from the same split would go unnoticed.
            oldest = next(token for token, should_exist in self.accounts.items() if should_exist)
            self.accounts[oldest] = None
            if replace(instance.api, token=oldest).call("DELETE", "/v1/players/me").status == 204:
                self.accounts[oldest] = False

    def _read(self, instance):
        for played in self._crowd.played[-3:]:
            reply = played.players[0].at(instance).get(played.game, after=0)
            if reply.status == 200 and (not self.shown or reply.json != self.shown[-1][1]):
                self.shown.append((played.players[0], reply.json))

    def _audit(self):
        faults, stranger, logs = set(), self._instances[0].api, {}
        for token, should_exist in self.accounts.items():
            exists = _answer(replace(stranger, token=token), "/v1/players/me").status == 200
            if should_exist not in (exists, None):
                faults.add("a sign-up was lost" if should_exist else "a deletion was lost")
        for player, game in self.shown:
            if game["id"] not in logs:
                logs[game["id"]] = _answer(player, f"/v1/games/{game['id']}", after=0).json.get("events", [])
            if logs[game["id"]][: game["version"]] != game["events"]:
                faults.add("what was shown was undone")
        assert not faults, ", and ".join(sorted(faults))


def _answer(caller, path, **query):
    return eventually(lambda: (reply := caller.call("GET", path, **query)).status != 503 and reply, OUTAGE_SECONDS)
