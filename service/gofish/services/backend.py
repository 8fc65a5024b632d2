"""What every action needs."""

from dataclasses import dataclass

from gofish.settings import Settings
from gofish.store.redis.client import RedisClient
from gofish.store.wakeups import Wakeups


@dataclass(frozen=True, slots=True)
class Backend:
    settings: Settings
    link: RedisClient
    wakeups: Wakeups
