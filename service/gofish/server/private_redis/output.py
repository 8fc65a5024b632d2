"""What the private Redis prints. All of it goes to redis.log, and its warnings to our log as well."""

import logging
import re
import shlex
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO

log = logging.getLogger(__name__)

# Such as "12:M 25 Dec 2026 17:00:00.000 # Bad file format". The mark # means a warning.
_LINE = re.compile(r"\d+:[A-Z] \d+ \w+ \d+ [\d:.]+ (?P<mark>[-.*#]) (?P<text>.*)")
# Redis marks these as warnings, though nothing is wrong.
_ROUTINE = re.compile(
    r"oO0Oo|(Redis|Valkey) version=|Configuration loaded|Server initialized|User requested shutdown|ready to exit"
    r"|maxmemory value"  # set by DiskGuard, which says why
    r"|Connection with replica|Diskless rdb transfer, done"  # a backup, since it has no real replicas
    r"|does not require authentication"  # Only this user can open the socket.
)
# Advice on tuning the kernel, which nearly every machine gets at every start.
_TUNING = re.compile(r"overcommit|Transparent Huge Pages|TCP backlog", re.IGNORECASE)
_DAMAGE = re.compile(
    r"Bad file format|Unexpected end of file|Unknown command|Invalid AOF manifest|RDB (base file|preamble|reading)"
)


class RedisOutput:
    """Reads one Redis process's output on a thread, until the process ends."""

    def __init__(self, pipe: IO[bytes], data_dir: Path) -> None:
        self._data_dir = data_dir
        self._log_file = data_dir / "redis.log"
        self._warnings: deque[str] = deque(maxlen=20)
        self._last_line = "it gave no reason"
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    def wait_for_the_end(self) -> None:
        self._reader.join(timeout=2)  # A child of Redis's may keep the pipe open.

    def why_it_did_not_start(self, binary: Path) -> str:
        """One line, with Redis's own reason and what to do."""
        damage = next((warning for warning in self._warnings if _DAMAGE.search(warning)), None)
        if not damage:
            reason = (self._warnings[-1] if self._warnings else self._last_line).rstrip(".")
            return f"The private Redis did not start ({reason}). Read {self._log_file}, or choose another --data-dir."
        reason = re.split(r": make a backup|\. Make a backup", damage)[0].rstrip(".")
        checker = binary.with_name(binary.name.replace("-server", "-check-aof"))
        folder = self._data_dir / "appendonlydir"
        increments = list(folder.glob("*.incr.aof"))
        # Valkey 9's checker cannot read its own snapshots, so name the damaged file when no later one depends on it.
        is_the_only_one = len(increments) == 1 and increments[0].name in damage
        target = increments[0] if is_the_only_one else folder / "appendonly.aof.manifest"
        return (
            f"The private Redis's data is damaged ({reason}). Restore a backup, or copy {self._data_dir} and then "
            f"drop all that follows the damage with: {shlex.join([str(checker), '--fix', str(target)])}"
        )

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for raw in pipe:
                # On a full disk the line is dropped. Warnings still reach our log, and the pipe must be drained.
                with suppress(OSError), self._log_file.open("ab") as file:
                    file.write(raw)
                line = raw.decode(errors="replace").strip()
                parsed = _LINE.fullmatch(line)
                if not parsed:
                    self._last_line = line or self._last_line
                elif parsed["mark"] == "#":
                    self._forward(parsed["text"])

    def _forward(self, warning: str) -> None:
        if _TUNING.search(warning):
            advice = re.split(r"[.!] ", warning.removeprefix("WARNING").lstrip(": "))[0]
            log.info("The private Redis advises: %s. See %s.", advice.rstrip("."), self._log_file)
        elif not _ROUTINE.search(warning):
            self._warnings.append(warning)
            log.warning("The private Redis says: %s", warning)
