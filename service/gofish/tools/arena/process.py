"""A bot's process: lines in and out under a deadline, and a stop that leaves nothing running."""

import os
import select
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from gofish.tools.arena import environment, scripts
from gofish.tools.arena.errors import BotError

MAX_LINE_BYTES = 64 * 1024
STOP_SECONDS = 2
EXIT_CHECK_SECONDS = 0.25
_MOST_LAST_LINES = 100


class ExitedError(BotError):
    """The process has ended, or has closed its input or its output."""


class BotProcess:
    """Deadlines are times from `deadline_in`, and missing one raises `TimeoutError`."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, the bot and all that it starts form a process group, which can be killed at once.
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=environment.for_a_process(),
                start_new_session=True,
            )
        except OSError as error:
            raise BotError(f"could not start. {scripts.why_not_started(command, error)}") from None
        assert self._process.stdin and self._process.stdout
        self._command = command
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)  # A bot that does not read must not block us past the deadline.
        self._unread = b""
        self._has_written = False

    @property
    def unfinished_line(self) -> bytes:
        """After a `TimeoutError` from `read_line`, what the bot has written without a line end."""
        return self._unread.strip()

    def write_line(self, line: bytes, deadline: float) -> None:
        unsent = line + b"\n"
        while unsent:
            try:
                unsent = unsent[os.write(self._input.fileno(), unsent) :]
            except BlockingIOError:
                self._wait_for(deadline, writable=[self._input.fileno()])
            except BrokenPipeError:
                raise self._exited() from None

    def read_line(self, deadline: float) -> bytes:
        """The next line that is not blank."""
        while b"\n" not in self._unread and len(self._unread) <= MAX_LINE_BYTES:
            self._wait_for(deadline, readable=[self._output.fileno()])
            if not (chunk := self._output.read(MAX_LINE_BYTES)):
                if self._unread:  # The last line needs no line end.
                    break
                raise self._exited()
            self._unread, self._has_written = (self._unread + chunk).lstrip(), True
            if not self._unread and monotonic() >= deadline:  # Blank lines without end never leave us waiting.
                raise TimeoutError
        line, _, rest = self._unread.partition(b"\n")
        self._unread = rest.lstrip()
        if len(line) > MAX_LINE_BYTES:
            raise BotError(f"answered with a line of more than {MAX_LINE_BYTES // 1024} KiB.")
        return line.rstrip()

    def last_lines(self) -> list[bytes]:
        """End the bot's input, and return the lines that it has written and still writes within `STOP_SECONDS`."""
        self._input.close()
        lines: list[bytes] = []
        deadline = deadline_in(STOP_SECONDS)
        with suppress(BotError, TimeoutError):
            while len(lines) < _MOST_LAST_LINES:
                lines.append(self.read_line(deadline))
        return lines

    def stop(self) -> None:
        """End the bot's input, give it `STOP_SECONDS` to exit, and then kill whatever is left of its process group."""
        try:
            self._input.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_SECONDS)
        finally:  # Ctrl-C during the wait must not spare the bot.
            self.kill()

    def kill(self) -> None:
        if self._output.closed:  # The group's id may be somebody else's by now.
            return
        with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a group that has just ended.
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._input.close()
        self._output.close()

    def _wait_for(self, deadline: float, readable: Sequence[int] = (), writable: Sequence[int] = ()) -> None:
        while True:
            # A pipe stays open after the bot's exit if a child of the bot holds it, so the process is watched too.
            has_exited = self._process.poll() is not None
            seconds_left = max(deadline - monotonic(), 0)
            if any(select.select(readable, writable, (), 0 if has_exited else min(seconds_left, EXIT_CHECK_SECONDS))):
                return
            if has_exited:
                raise self._exited()
            if not seconds_left:
                raise TimeoutError

    def _exited(self) -> ExitedError:
        try:
            status = self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            return ExitedError("closed its input or output without answering.")
        if status < 0:
            return ExitedError(f"was ended by signal {-status} ({signal.strsignal(-status)}).")
        if not self._has_written and (why := scripts.why_exited(self._command, status)):
            return ExitedError(f"could not start. {why}")
        advice = "" if status else " It must go on reading Games until its input ends."
        return ExitedError(f"exited with status {status} without answering.{advice}")


def deadline_in(seconds: float) -> float:
    return monotonic() + seconds
