"""The wiring: from settings to a Flask app, its services and its jobs."""

import logging
import os
from dataclasses import dataclass
from functools import partial

from flask import Flask, request_started

from gofish.api.setup import init_app
from gofish.errors import StartupError
from gofish.jobs.cleanups import CleanupJob
from gofish.jobs.clocks import ClockJob
from gofish.jobs.common import Job
from gofish.jobs.consumers import consumer_jobs
from gofish.jobs.presence import keep_refreshing
from gofish.jobs.runner import Jobs
from gofish.jobs.tournaments import TournamentJob
from gofish.jobs.webhook import WebhookJob
from gofish.jobs.webhook_client import WebhookClient
from gofish.jobs.webhook_throttle import MAX_IN_FLIGHT
from gofish.services.registry import Services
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
    clock_job: ClockJob  # Tests drive it by hand, in place of its thread.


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
    """Build the services, and the jobs that drive them. Nothing connects or runs yet."""
    store = _open_store(settings)
    services = Services(store, settings)
    clock_job = ClockJob(services.clocks, store.deadlines, store.subscriber)
    services.committer.announce_to(clock_job.on_commit)
    jobs = [
        Job(clock_job.run, clock_job.schedule.wake),
        Job(CleanupJob(services.cleanups, services.waiters, store.subscriber).run, services.cleanups.due.set),
        Job(partial(keep_refreshing, services.presence), wake=lambda: None),
        Job(TournamentJob(services.reconciler, store.tournaments).run, services.reconciler.due.set),
        *consumer_jobs("results", services.recorder),
    ]
    if settings.writes_notices:
        jobs += consumer_jobs("relay", services.relay)
    if settings.webhook_url:
        client = WebhookClient(settings.webhook_url, settings.webhook_secret, MAX_IN_FLIGHT, settings.webhook_proxy)
        webhook_job = WebhookJob(store.deliveries, client.send, settings.webhook_url, services.webhook_due)
        jobs.append(Job(webhook_job.run, services.webhook_due.set, is_awaited=True))
    runner = Jobs(jobs, services.monitor.risks, on_stop=(services.waiters.close, store.subscriber.close))
    return Backend(settings, store, services, runner, clock_job)


def _open_store(settings: Settings) -> Store:
    if not settings.redis_url:
        raise StartupError("Set GOFISH_REDIS_URL, as in redis://localhost:6379. Only gofish serve runs its own Redis.")
    return Store(
        create_client(settings.redis_url, settings.wait_replicas, settings.redis_connections, settings.allow_eviction),
        game_life=settings.game_ttl_millis,
        player_life=settings.player_ttl_millis,
        feed_length=settings.feed_length,
        has_admin=bool(settings.admin_key),
        webhook_types=settings.webhook_types if settings.webhook_url else (),
    )
