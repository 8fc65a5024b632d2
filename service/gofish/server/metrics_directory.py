"""The temporary directory in which each worker keeps its metrics, for prometheus_client to add up."""

import fcntl
import os
import shutil
import tempfile
from pathlib import Path


class MetricsDirectory:
    def __init__(self) -> None:
        self._create()

    def recreate_if_deleted(self) -> None:
        """Call this before a worker is made. It cannot start if a cleaner has emptied or deleted the temp folder."""
        if not (self._path.exists() and os.path.samestat(self._path.lstat(), os.fstat(self._lock))):
            os.close(self._lock)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._create()

    def worker_exited(self, pid: int) -> None:
        """Drop the worker's gauges, such as its open streams, and keep its counts.

        prometheus_client's `mark_process_dead` does the same, but the master must not import that library: it would
        make its locks before gevent has patched them.
        """
        for path in self._path.glob(f"gauge_live*_{pid}.db"):
            path.unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self._path, ignore_errors=True)

    def _create(self) -> None:
        self._path = Path(tempfile.mkdtemp(prefix="gofish-workers-"))
        self._lock = os.open(self._path, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_SH)  # systemd's cleaner leaves a locked directory alone.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(self._path)
