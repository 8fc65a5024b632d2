"""The wiring: from settings to a Flask app, its services and its jobs."""

import logging
import os
import threading
from dataclasses import dataclass

from flask import Flask, request_started

from gofish.api.context import Services
from gofish.api.setup import init_app
from gofish.errors import StartupError
from gofish.jobs.cleanups import CleanupJob
from gofish.jobs.clocks import ClockJob
from gofish.jobs.common import Job
from gofish.jobs.consumers import consumer_jobs
from gofish.jobs.runner import Jobs
from gofish.jobs.webhook import WebhookJob
from gofish.jobs.webhook_client import WebhookClient
from gofish.jobs.webhook_throttle import MAX_IN_FLIGHT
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
from gofish.services.live.streams import Streams
from gofish.services.live.waiters import Waiters
from gofish.services.live.wakeups import Wakeups
from gofish.services.monitoring import Monitor, count_commit
from gofish.services.players.accounts import Accounts
from gofish.services.players.auth import Authenticator
from gofish.services.players.cleanup import Cleanups
from gofish.services.players.concurrency import ConcurrencyLimit
from gofish.services.players.tokens import Tokens
from gofish.services.results.history import History
from gofish.services.results.ladders import Ladders
from gofish.services.results.recorder import Recorder
from gofish.settings import Settings, read_settings, setting_warnings
from gofish.store.redis.factory import create_client
from gofish.store.repositories import Store
from gofish.telemetry.logs import send_notices_to_stderr

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backend:
    """All that one process runs behind its Flask app. Only servers, tests and benchmarks are given the whole."""

    settings: Settings
    store: Store
    services: Services
    jobs: Jobs
    # Tests drive these parts by hand, in place of the jobs.
    committer: Committer
    waiters: Waiters
    clock_job: ClockJob
    cleanups: Cleanups
    relay: Relay
    recorder: Recorder


def create_app() -> Flask:
    """The whole service for any WSGI server, set up from the `GOFISH_` variables, with its jobs running."""
    if not logging.root.handlers:
        send_notices_to_stderr()
    settings = read_settings(os.environ)
    for warning in setting_warnings(os.environ, settings):
        log.warning(warning)
    backends: dict[int, Backend] = {}

    def backend_of_this_process() -> Backend:
        # A forked process, as under gunicorn's --preload, inherits no threads and must not share its parent's
        # connections. So each process builds a backend of its own.
        if (pid := os.getpid()) not in backends:
            fresh = create_backend(settings)
            if backends.setdefault(pid, fresh) is fresh:
                fresh.jobs.start()
                fresh.jobs.inspect_redis_soon()
        return backends[pid]

    def use_own_backend(app: Flask) -> None:
        app.extensions["gofish"] = backend_of_this_process().services

    app = build_app(backend_of_this_process())
    request_started.connect(use_own_backend, app, weak=False)
    return app


def build_app(backend: Backend) -> Flask:
    """The app alone: no job runs."""
    app = Flask("gofish", static_folder=None)
    app.extensions["gofish"] = backend.services
    init_app(app, backend.settings)
    return app


def create_backend(settings: Settings) -> Backend:
    """Build every service, each from just the parts that it uses. Nothing connects or runs yet."""
    store = _open_store(settings)

    own_games = OwnGames(store.games, store.lists, settings.game_ttl_millis)
    invitations = Invitations(store.invitations, store.games, store.players)
    committer = Committer(store.games, own_games, invitations, settings.game_ttl_millis, settings.writes_notices)
    departures = Departures(committer, store.players)
    games = Games(committer, departures, store.games, store.players)
    lists = GameLists(store.games, store.lists, own_games, invitations)
    clock_job = ClockJob(Clocks(committer, store.lists), store.deadlines, store.subscriber)

    waiters = Waiters(settings.max_waiters)
    # Broadcasts get a quarter of the Redis connections, so that requests have the rest however many games change.
    broadcaster = Broadcaster(store.games, store.players, store.subscriber, max(settings.redis_connections // 4, 1))
    held_reads = HeldReads(games, lists, waiters, broadcaster, Wakeups(store.subscriber), store.players)

    webhook_due = threading.Event()
    relay = Relay(store.outboxes, store.feed, on_copied=webhook_due.set)
    ladders = Ladders(store.ladders, store.players)
    history = History(store.results, store.players, ladders)
    recorder = Recorder(store.finishes, store.ladders, store.results, ladders)
    cleanups = Cleanups(store.cleanups, store.players, store.lists, departures, history)

    committer.announce_to(broadcaster.on_commit, clock_job.on_commit, relay.on_commit, recorder.on_commit, count_commit)

    services = Services(
        auth=Authenticator(
            store.players,
            admin_keys=settings.admin_key,
            sign_up_key=settings.signup_key,
            metrics_key=settings.metrics_key,
            player_limit=settings.rate_limit,
            address_limit=settings.signup_rate_limit,
        ),
        concurrency=ConcurrencyLimit(),
        accounts=Accounts(store.players, cleanups),
        tokens=Tokens(store.players, games),
        games=games,
        matchmaker=Matchmaker(committer, departures, store.games, store.pools),
        rematches=Rematches(committer, departures, store.games),
        replays=Replays(games),
        history=history,
        ladders=ladders,
        lists=lists,
        held_reads=held_reads,
        streams=Streams(waiters, broadcaster),
        feed=Feed(store.feed, relay, held_reads),
        monitor=Monitor(store.redis, store.finishes, store.outboxes, store.deliveries, settings.writes_notices),
    )

    jobs = [
        Job(clock_job.run, clock_job.schedule.wake),
        Job(CleanupJob(cleanups, waiters, store.subscriber).run, cleanups.due.set),
        *consumer_jobs("results", recorder),
    ]
    if settings.writes_notices:
        jobs += consumer_jobs("relay", relay)
    if settings.webhook_url:
        client = WebhookClient(settings.webhook_url, settings.webhook_secret, MAX_IN_FLIGHT, settings.webhook_proxy)
        webhook_job = WebhookJob(store.deliveries, client.send, settings.webhook_url, webhook_due)
        jobs.append(Job(webhook_job.run, webhook_due.set, is_awaited=True))
    runner = Jobs(jobs, services.monitor.risks, on_stop=(waiters.close, store.subscriber.close))
    return Backend(settings, store, services, runner, committer, waiters, clock_job, cleanups, relay, recorder)


def _open_store(settings: Settings) -> Store:
    if not settings.redis_url:
        raise StartupError("Set GOFISH_REDIS_URL, as in redis://localhost:6379. Only gofish serve runs its own Redis.")
    return Store(
        create_client(settings.redis_url, settings.wait_replicas, settings.redis_connections),
        game_life=settings.game_ttl_millis,
        player_life=settings.player_ttl_millis,
        feed_length=settings.feed_length,
        has_admin=bool(settings.admin_key),
        webhook_types=settings.webhook_types if settings.webhook_url else (),
    )
