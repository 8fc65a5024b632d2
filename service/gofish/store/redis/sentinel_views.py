"""What the sentinels say, and what follows from it: which server is the primary, and whether they may replace it.

This module is given the time, and does no I/O.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gofish.store.redis.address import Host

SECONDS_OF_SILENCE = 3  # A sentinel pings the primary each second. After this long without a reply, it is out of touch.
SECONDS_BEFORE_GOING_BACK = 6  # longer than a sentinel that times out once goes unheard


class Configuration(NamedTuple):
    epoch: int  # Sentinel's number for it, which each failover raises
    primary: Host


class View(NamedTuple):
    """One sentinel's answer."""

    configuration: Configuration
    heard_at: float  # when the sentinel last had a reply from that primary
    replicas: int  # how many it knows of, whether they are up or not
    is_replacing_it: bool

    @classmethod
    def parse(cls, state: Mapping[str, str], primary: Host, now: float) -> "View":
        """`state` is the reply to SENTINEL MASTER. Services that imitate Sentinel leave some of its fields out."""
        configuration = Configuration(int(state.get("config-epoch", 0)), primary)
        replicas = int(state.get("num-slaves", 0))
        is_failing_over = "failover_in_progress" in state.get("flags", "")
        # The sentinel that leads a failover names the new primary at once, but `state` describes the old one until
        # every replica has been reconfigured. That the old one is silent is no reason to doubt the new one.
        if is_failing_over and (state["ip"], int(state["port"])) != primary:
            return cls(configuration, now, replicas, is_replacing_it=False)
        return cls(configuration, now - int(state.get("last-ok-ping-reply", 0)) / 1000, replicas, is_failing_over)


class SentinelViews:
    def __init__(self, sentinels: Iterable[Host]) -> None:
        self.followed: Configuration | None = None
        self._views: dict[Host, View | None] = dict.fromkeys(sentinels)  # each one's latest, however old
        self._answering: dict[Host, Configuration] = {}  # of those whose latest question was answered
        self._backed_at = -math.inf  # when a sentinel last gave the configuration that is followed

    def note(self, sentinel: Host, view: View | None, now: float) -> None:
        """Take in a sentinel's answer, or `None` if it gave none, and choose which configuration to follow.

        A sentinel that has missed a failover still names the old primary, under a lower epoch, so a higher one is
        followed at once. But sentinels that have been replaced start again at epoch 0. So any other configuration is
        followed once most sentinels give it, and none has given ours for a while.
        """
        if not view:
            self._answering.pop(sentinel, None)
            return
        self._views[sentinel] = view
        given = self._answering[sentinel] = view.configuration
        is_agreed = self._is_most(list(self._answering.values()).count(given))
        if (
            not self.followed
            or given.epoch > self.followed.epoch
            or (is_agreed and now - self._backed_at > SECONDS_BEFORE_GOING_BACK)
        ):
            self.followed = given
        if given == self.followed:
            self._backed_at = now

    def replicas_in_doubt(self, primary: Host, now: float) -> int:
        """The replicas that the sentinels know of, if they may be promoting one in place of this primary; else 0.

        Sentinels go on naming a primary that is cut off, so what counts is whether they have heard from it. One that
        does not answer us drops out as its latest answer ages.
        """
        views = [view for view in self._views.values() if view]
        in_touch = [
            view for view in views if view.configuration.primary == primary and now - view.heard_at < SECONDS_OF_SILENCE
        ]
        if self._is_most(len(self._views) - len(in_touch)) or any(view.is_replacing_it for view in in_touch):
            return max((view.replicas for view in views), default=0)
        return 0

    def are_most_answering(self) -> bool:
        return self._is_most(len(self._answering))

    def _is_most(self, count: int) -> bool:
        return 2 * count > len(self._views)
