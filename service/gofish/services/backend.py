"""What every service needs."""

from dataclasses import dataclass

from gofish.settings import Settings
from gofish.store.deadlines import DeadlineRepository
from gofish.store.games import GameRepository
from gofish.store.lists import ListRepository
from gofish.store.players import PlayerRepository
from gofish.store.redis.client import RedisClient
from gofish.store.wakeups import Wakeups


@dataclass(frozen=True, slots=True)
class Backend:
    settings: Settings
    redis: RedisClient  # for health checks
    players: PlayerRepository
    games: GameRepository
    lists: ListRepository
    deadlines: DeadlineRepository
    wakeups: Wakeups
