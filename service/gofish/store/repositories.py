"""Every repository, on one Redis client."""

from collections.abc import Sequence

from gofish.domain.table.notices import NoticeType
from gofish.domain.table.state import Millis
from gofish.store.cleanups import CleanupRepository
from gofish.store.deadlines import DeadlineRepository
from gofish.store.deliveries import DeliveryRepository
from gofish.store.feed import FeedRepository
from gofish.store.finishes import FinishRepository
from gofish.store.games import GameRepository
from gofish.store.invitations import InvitationRepository
from gofish.store.ladders import LadderRepository
from gofish.store.lists import ListRepository
from gofish.store.outboxes import OutboxRepository
from gofish.store.player_scan import PlayerScan
from gofish.store.players import PlayerRepository
from gofish.store.pools import PoolRepository
from gofish.store.presence import PresenceRepository
from gofish.store.pubsub import Subscriber
from gofish.store.redis.client import RedisClient
from gofish.store.results import ResultRepository
from gofish.store.tournament_lists import TournamentListRepository
from gofish.store.tournaments import TournamentRepository


class Store:
    """Only the wiring holds this. A service is handed the repositories that it uses."""

    def __init__(
        self,
        redis: RedisClient,
        *,
        game_life: Millis,
        player_life: Millis,
        feed_length: int,
        has_admin: bool,
        webhook_types: Sequence[NoticeType],
    ) -> None:
        self.redis = redis
        self.subscriber = Subscriber(redis)
        self.players = PlayerRepository(redis, player_life)
        self.presence = PresenceRepository(redis)
        self.scan = PlayerScan(redis)
        self.games = GameRepository(redis, game_life, index_all=has_admin, webhook_types=webhook_types)
        self.lists = ListRepository(redis)
        self.invitations = InvitationRepository(redis, max(player_life, game_life))
        self.pools = PoolRepository(redis, game_life)
        self.deadlines = DeadlineRepository(redis)
        self.cleanups = CleanupRepository(redis)
        self.outboxes = OutboxRepository(redis)
        self.feed = FeedRepository(redis, feed_length)
        self.deliveries = DeliveryRepository(redis)
        self.finishes = FinishRepository(redis)
        self.results = ResultRepository(redis)
        self.ladders = LadderRepository(redis)
        self.tournaments = TournamentRepository(redis, game_life)
        self.tournament_lists = TournamentListRepository(redis, game_life)
