"""Starting and stopping a worker's jobs. Each runs on a thread, which gevent turns into a greenlet."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from gofish.errors import ServiceError
from gofish.jobs.cleanups import run_cleanups
from gofish.jobs.clocks import ClockJob
from gofish.services.backend import Backend
from gofish.store import health

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._stop = threading.Event()

    def start(self) -> None:
        self._run(ClockJob(self._backend).run)
        self._run(partial(run_cleanups, self._backend))

    def inspect_redis_soon(self) -> None:
        self._run(partial(_inspect_redis, self._backend))

    def stop(self) -> None:
        """Also tells every stream and held read to come back later."""
        self._stop.set()
        self._backend.schedule.wake()
        self._backend.cleanup_due.set()
        self._backend.waiters.close()
        self._backend.subscriber.close()

    def _run(self, job: Callable[[threading.Event], None]) -> None:
        threading.Thread(target=job, args=(self._stop,), daemon=True).start()


def _inspect_redis(backend: Backend, stop: threading.Event) -> None:
    """Warn once of each way in which this Redis may lose games."""
    while not stop.is_set():
        try:
            for risk in health.risks(backend.redis):
                log.warning(risk)
            return
        except ServiceError:  # The client has logged why Redis is away.
            stop.wait(5)
