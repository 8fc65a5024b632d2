"""How many of one primary's replicas must hold a change before anybody is told of it.

Redis may promote any replica, so the answer is all that keep up. One that stops is waited for a while longer, because
the primary cannot tell a dead replica from one that has been promoted on the far side of a split. That while is long
enough for the sentinels, or the cluster, to show that they have lost touch with the primary.

This module is given the time, and does no I/O.
"""

import math
from collections.abc import Mapping

SECONDS_OF_PATIENCE = 10
_SECONDS_A_FAILED_WAIT_COUNTS = 3.5  # from its beginning; long enough for the next to fail too


class Replicas:
    """Replicas are counted and not named, as by WAIT. Behind a proxy or NAT, several may show the same address."""

    def __init__(self, at_least: int) -> None:
        self._at_least = at_least
        self._offset = 0  # the primary's replication offset at the previous look
        self._waited_for_until: list[float] = []  # a time for each replica; infinity for one that keeps up
        self._failed_wait = (0, -math.inf)  # how many replicas confirmed it, and when it began
        self.needed = at_least
        self.short_since = math.inf  # since when fewer have kept up than are needed

    def observe(self, info: Mapping[str, str], now: float, *, at_least: int = 0) -> None:
        """Take in a look at `INFO replication`. Looks must be a second apart, since replicas report once a second."""
        offset = int(info.get("master_repl_offset", 0))
        # A primary that has restarted, or another one behind the same address, may be at a lower offset.
        keeping_up = _count_at(min(self._offset, offset), info)
        self._offset = offset
        confirmed, began_at = self._failed_wait
        if now - began_at < _SECONDS_A_FAILED_WAIT_COUNTS:
            keeping_up = min(keeping_up, confirmed)

        behind = [min(until, now + SECONDS_OF_PATIENCE) for until in self._waited_for_until[keeping_up:] if until > now]
        self._waited_for_until = [math.inf] * keeping_up + behind
        self.needed = max(len(self._waited_for_until), self._at_least, at_least)
        self.short_since = min(self.short_since, now) if keeping_up < self.needed else math.inf

    def note_failed_wait(self, confirmed: int, began_at: float) -> None:
        """The other replicas had stopped keeping up when the WAIT began, even if they reach each offset by a look."""
        self._failed_wait = (confirmed, began_at)
        give_up = began_at + SECONDS_OF_PATIENCE
        self._waited_for_until[confirmed:] = [min(until, give_up) for until in self._waited_for_until[confirmed:]]


def _count_at(offset: int, info: Mapping[str, str]) -> int:
    """The replicas that have reached this offset.

    `lag` is only the time since a replica last reported, so it cannot show that one keeps up. But at a worker's first
    look there is no earlier offset, and then it spares a wait for a replica that the other workers have given up on.
    """
    replicas = [
        dict(field.partition("=")[::2] for field in line.split(","))
        for name, line in info.items()
        if name.removeprefix("slave").isdigit()
    ]
    return sum(
        each.get("state") == "online"
        and int(each.get("offset", 0)) >= offset
        and int(each.get("lag", 0)) <= SECONDS_OF_PATIENCE
        for each in replicas
    )
