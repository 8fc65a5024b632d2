"""Every service, each built from just the parts that it uses."""

import threading

from gofish.services.feed.reading import Feed
from gofish.services.feed.relay import Relay
from gofish.services.games.clocks import Clocks
from gofish.services.games.commit import Committer
from gofish.services.games.departures import Departures
from gofish.services.games.invitations import Invitations
from gofish.services.games.lists import GameLists
from gofish.services.games.matchmaking import Matchmaker
from gofish.services.games.own_games import OwnGames
from gofish.services.games.play import Games
from gofish.services.games.rematch import Rematches
from gofish.services.games.replays import Replays
from gofish.services.live.broadcast import Broadcaster
from gofish.services.live.held_reads import HeldReads
from gofish.services.live.presence import Presence
from gofish.services.live.streams import Streams
from gofish.services.live.waiters import Waiters
from gofish.services.live.wakeups import Wakeups
from gofish.services.monitoring import Monitor, count_commit
from gofish.services.players.accounts import Accounts
from gofish.services.players.auth import Authenticator
from gofish.services.players.cleanup import Cleanups
from gofish.services.players.concurrency import ConcurrencyLimit
from gofish.services.players.search import PlayerSearch
from gofish.services.players.tokens import Tokens
from gofish.services.results.history import History
from gofish.services.results.ladders import Ladders
from gofish.services.results.recorder import Recorder
from gofish.services.tournaments.actions import Tournaments
from gofish.services.tournaments.commit import TournamentCommitter
from gofish.services.tournaments.games import TournamentGames
from gofish.services.tournaments.lists import TournamentLists
from gofish.services.tournaments.reading import TournamentReads
from gofish.services.tournaments.reconciler import Reconciler
from gofish.settings import Settings
from gofish.store.repositories import Store


class Services:
    """To register a service, assign it here. A view then finds it at `services()`. Nothing connects or runs yet."""

    def __init__(self, store: Store, settings: Settings) -> None:
        game_life = settings.game_ttl_millis
        own_games = OwnGames(store.games, store.lists, game_life, settings.game_limit)
        invitations = Invitations(store.invitations, store.games, store.players)
        self.committer = committer = Committer(store.games, own_games, invitations, game_life, settings.writes_notices)
        departures = Departures(committer, store.players)
        self.games = Games(committer, departures, store.games, store.players)
        self.lists = GameLists(store.games, store.lists, own_games, invitations)
        self.matchmaker = Matchmaker(committer, departures, store.games, store.pools)
        self.rematches = Rematches(committer, departures, store.games)
        self.replays = Replays(self.games)
        self.clocks = Clocks(committer, store.lists)

        self.waiters = Waiters(settings.max_waiters)
        # Broadcasts get a quarter of the Redis connections, so that requests have the rest however many games change.
        broadcaster = Broadcaster(store.games, store.players, store.subscriber, max(settings.redis_connections // 4, 1))
        wakeups = Wakeups(store.subscriber)
        self.held_reads = HeldReads(self.games, self.lists, self.waiters, broadcaster, wakeups, store.players)
        self.streams = Streams(self.waiters, broadcaster)

        self.presence = Presence(self.games, self.waiters, store.presence)

        self.webhook_due = threading.Event()
        self.relay = Relay(store.outboxes, store.feed, on_copied=self.webhook_due.set)
        self.feed = Feed(store.feed, self.relay, self.held_reads)

        self.ladders = Ladders(store.ladders, store.players, store.cleanups, game_life)
        self.history = History(store.results, store.players, store.games, self.ladders)
        self.recorder = Recorder(store.finishes, store.ladders, store.results, self.ladders)

        tournament_games = TournamentGames(committer, departures, store.games, store.players)
        tournament_committer = TournamentCommitter(store.tournaments, tournament_games)
        self.reconciler = Reconciler(tournament_committer, tournament_games, store.tournaments)
        self.tournament_lists = TournamentLists(store.tournament_lists, store.tournaments, store.games)
        self.tournament_reads = TournamentReads(store.tournaments, tournament_games, self.held_reads)
        self.tournaments = Tournaments(
            tournament_committer, self.reconciler, self.tournament_lists, store.tournaments, store.players
        )
        committer.announce_to(self.reconciler.on_commit)

        self.auth = Authenticator(
            store.players,
            admin_keys=settings.admin_key,
            sign_up_key=settings.signup_key,
            metrics_key=settings.metrics_key,
            admits_guests=settings.admits_guests,
            player_limit=settings.rate_limit,
            address_limit=settings.signup_rate_limit,
        )
        self.concurrency = ConcurrencyLimit()
        self.cleanups = Cleanups(
            store.cleanups,
            store.players,
            store.lists,
            store.pools,
            departures,
            self.history,
            self.ladders,
            self.tournaments,
        )
        self.accounts = Accounts(store.players, self.cleanups)
        self.search = PlayerSearch(store.scan, store.players)
        self.tokens = Tokens(store.players, self.games)

        self.monitor = Monitor(store.redis, store.finishes, store.outboxes, store.deliveries, settings.writes_notices)

        committer.announce_to(broadcaster.on_commit, self.relay.on_commit, self.recorder.on_commit, count_commit)
