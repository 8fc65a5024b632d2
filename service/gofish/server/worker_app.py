"""What a worker does beside answering requests. Imported only once gevent has patched."""

import gc
import logging
import threading

from gofish.app import create_app, create_backend
from gofish.errors import ServiceError
from gofish.jobs.clocks import keep_sweeping
from gofish.settings import Settings
from gofish.store import health

log = logging.getLogger(__name__)


class WorkerApp:
    def __init__(self, settings: Settings) -> None:
        self._backend = create_backend(settings)
        self._stop = threading.Event()
        self.app = create_app(self._backend)
        threading.Thread(target=keep_sweeping, args=(self._backend, self._stop), daemon=True).start()
        # A full collection walks every open stream while moves wait, so make those rare and spare them the code.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)

    def inspect_redis_soon(self) -> None:
        threading.Thread(target=self._inspect_redis, daemon=True).start()

    def wind_down(self) -> None:
        self._stop.set()
        self._backend.wakeups.close()

    def _inspect_redis(self) -> None:
        while not self._stop.is_set():
            try:
                for risk in health.risks(self._backend.link):
                    log.warning(risk)
                return
            except ServiceError:
                self._stop.wait(5)
