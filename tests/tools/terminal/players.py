"""`gofish play` as a real process, behind a pipe or a terminal."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from tests.support.processes import GOFISH, environment

_TERMINAL_SETTINGS = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "PYTHONIOENCODING")


class Home(ExitStack):
    """One user's config directory. Leaving it ends what was started from it."""

    def __init__(self, directory, url):
        super().__init__()
        self.directory = directory
        self.env = {name: value for name, value in environment(url=url).items() if name not in _TERMINAL_SETTINGS}
        self.env |= {"XDG_CONFIG_HOME": str(directory), "LOGNAME": "ada", "TERM": "xterm", "COLUMNS": "200"}
        self.env |= {"PYTHONUTF8": "1"}

    def pipe(self, *flags, lines=(), **env):
        typed = "".join(f"{line}\n" for line in lines)
        return subprocess.run(
            [*GOFISH, "play", *flags],
            input=typed,
            env=self.env | env,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )

    def start(self, *flags, is_terminal=True, **env):
        return self.enter_context(Running([*GOFISH, "play", *flags], self.env | env, is_terminal))

    @property
    def token_files(self):
        return sorted((self.directory / "gofish").iterdir())

    def player(self, instance, name="ada"):
        """The same player, for the test to act as."""
        return replace(instance.api, token=json.loads(self.token_files[0].read_text())[name])


class Running:
    def __init__(self, command, env, is_terminal):
        if is_terminal:
            self._keys, stdin = pty.openpty()
            self._screen, stdout = os.dup(self._keys), os.dup(stdin)
        else:
            (stdin, self._keys), (self._screen, stdout) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            command, env=env, stdin=stdin, stdout=stdout, stderr=stdout, start_new_session=True
        )
        os.close(stdin)
        os.close(stdout)
        self.raw = b""
        self._read_up_to = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keys)
        os.close(self._screen)

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;]*m|\r", "", self.raw.decode(errors="replace"))

    def type(self, line):
        os.write(self._keys, f"{line}\n".encode())

    def close_terminal(self):
        """As closing its window does: the terminal goes, and the shell passes the hang-up on."""
        with Path(os.devnull).open() as nothing:
            for end in (self._keys, self._screen):
                os.dup2(nothing.fileno(), end)
        self.process.send_signal(signal.SIGHUP)

    def expect(self, pattern):
        """Wait for this to be printed, after whatever was expected before."""
        while not (found := re.compile(pattern).search(self.text, self._read_up_to)):
            assert self._read(), f"it ended without {pattern!r}:\n{self.text}"
        self._read_up_to = found.end()
        return found

    def exit_code(self):
        while self._read():
            pass
        return self.process.wait(30)

    def _read(self):
        assert select.select([self._screen], [], [], 30)[0], f"nothing more came after:\n{self.text}"
        chunk = b""
        with suppress(OSError):  # How a terminal says that the other end has closed.
            chunk = os.read(self._screen, 65536)
        self.raw += chunk
        return chunk


def game_in(text):
    return {"id": re.search(r"Game (\w{12})", text)[1]}
