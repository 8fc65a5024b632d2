"""`gofish serve`: take the port, find a Redis, and become gunicorn's master."""

import gc
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from gofish.server.listener import allow_open_files, listen, url_of
from gofish.server.metrics_directory import MetricsDirectory
from gofish.server.private_redis.launch import PrivateRedis
from gofish.server.private_redis.left_behind import check_nothing_is_left_behind
from gofish.settings import Settings, environment_warnings
from gofish.telemetry.logs import send_notices_to_stderr
from gofish.version import VERSION

log = logging.getLogger(__name__)

_CONNECTIONS_FOR_MOVES = 4000
_SPARE_FILES = 224  # for logs, metrics and a cluster's other nodes

GUNICORN_OPTIONS: dict[str, Any] = {
    "worker_class": "gofish.server.worker.Worker",
    "graceful_timeout": 4,
    "backlog": 4096,
    "limit_request_fields": 50,
    "http_parser": "python",  # The C parser, used if it is installed, would bypass the worker's cap on headers.
    "loglevel": "warning",
    "control_socket_disable": True,  # Two servers on one machine would otherwise share one socket's path.
    "forwarded_allow_ips": "",  # GOFISH_TRUSTED_PROXIES alone decides whose headers count.
}


def serve(settings: Settings) -> None:
    send_notices_to_stderr()
    for warning in environment_warnings(os.environ, settings):
        log.warning(warning)
    settings, connections = _fitted_to_open_files(settings)
    listener = listen(settings.host, settings.port)
    with _only_in_this_process() as resources:
        if settings.redis_url:
            where = f"Redis at {settings.redis_url}"
            check_nothing_is_left_behind(settings)
        else:
            where = str(settings.data_dir)
            redis = PrivateRedis(settings.data_dir, settings.redis_memory_mb)
            resources.callback(redis.stop)
            settings = replace(settings, redis_url=redis.address)
        metrics_directory = MetricsDirectory()
        resources.callback(metrics_directory.remove)
        url = url_of(listener)
        print(f"Go Fish {VERSION} is at {url}\nThe API's docs are at {url}/docs\nGames are kept in {where}", flush=True)
        server = _Server(settings, metrics_directory, bind=f"fd://{listener.detach()}", worker_connections=connections)
        _Arbiter(server).run()


def _fitted_to_open_files(settings: Settings) -> tuple[Settings, int]:
    """Fit the settings to the limit on open files. Also returns how many connections a worker may hold.

    Waiters are streams and held reads. They are capped well below that number, so that moves can always connect.
    """
    wanted = settings.max_waiters + _CONNECTIONS_FOR_MOVES
    other_files = settings.redis_connections + _SPARE_FILES
    connections = max(allow_open_files(wanted + other_files) - other_files, 64)
    waiters = min(settings.max_waiters, max(connections - _CONNECTIONS_FOR_MOVES, connections * 3 // 4))
    if waiters < settings.max_waiters:
        log.warning("The limit on open files allows %d waiters a worker. Raise it with ulimit -n.", waiters)
    return replace(settings, max_waiters=waiters), connections


@contextmanager
def _only_in_this_process() -> Iterator[ExitStack]:
    """An `ExitStack` that only this process closes.

    Workers are forked inside the `with` block, so each leaves through it when it exits. A worker must not stop the
    master's Redis on its way out.
    """
    master, resources = os.getpid(), ExitStack()
    try:
        yield resources
    finally:
        if os.getpid() == master:
            resources.close()


class _Logger(Logger):
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        send_notices_to_stderr()


class _Arbiter(Arbiter):
    _on_a_terminal = os.isatty(2)

    def spawn_worker(self) -> int:
        # The `pre_fork` hook would be too late: by then gunicorn has put a heartbeat file in the temp folder.
        self.app.metrics_directory.recreate_if_deleted()  # type: ignore[attr-defined]
        return super().spawn_worker()

    def handle_hup(self) -> None:
        """Closing its terminal stops the server. Elsewhere SIGHUP replaces the workers, as usual."""
        if self._on_a_terminal:
            self.handle_term()
        super().handle_hup()


class _Server(BaseApplication):
    def __init__(self, settings: Settings, metrics_directory: MetricsDirectory, **options: Any) -> None:
        self.metrics_directory = metrics_directory
        self._settings = settings
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        hooks = {
            "post_worker_init": self._worker_ready,
            "child_exit": self._worker_exited,
            "logger_class": _Logger,
        }
        chosen = {"workers": self._settings.workers, "keepalive": self._settings.keep_alive_seconds}
        for name, value in (GUNICORN_OPTIONS | self._options | hooks | chosen).items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in each worker, once gevent has patched."""
        from gofish.app import build_app, create_backend

        backend = create_backend(self._settings)
        app = build_app(backend)
        self.jobs = backend.jobs
        self.jobs.start()
        # Moves wait while the collector runs. Young collections are kept small, and full ones, which walk every open
        # stream, rare. Freezing spares them the imported code.
        gc.freeze()
        gc.set_threshold(1000, 1, 1000)
        return app

    def _worker_ready(self, worker: Any) -> None:
        if worker.age == 1:  # Only the first worker, or each warning about Redis's settings would be repeated.
            self.jobs.inspect_redis_soon()

    def _worker_exited(self, _: Any, worker: Any) -> None:
        self.metrics_directory.worker_exited(worker.pid)
