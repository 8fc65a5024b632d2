"""Why a script could not be run, where the system's own error would mislead."""

import errno
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

_SHELLS = ("sh", "bash", "dash", "ksh", "zsh")
_NOT_FOUND = 127  # the exit status of `env` when it cannot find the interpreter


def why_not_started(command: Sequence[str], error: OSError) -> str:
    """The system says "No such file" of a script that exists, if it cannot find the interpreter in its `#!` line."""
    program = command[0]
    line = _first_line(shutil.which(program) or program)
    if error.errno == errno.ENOENT and line.startswith(b"#!"):
        if line.endswith(b"\r\n"):
            return _windows_line_ends(program)
        return f"The first line of {program}, {line.strip().decode(errors='replace')}, names a program that is missing."
    if error.errno == errno.ENOEXEC:
        return (
            f"{program} is not a program for this machine. If it is a script, its very first characters must be #!, "
            "with no byte order mark or blank line before them."
        )
    return f"Cannot run {program}: {error.strerror}."


def why_exited(command: Sequence[str], status: int) -> str | None:
    """Windows line ends, if those explain an exit before any answer. Most interpreters accept them, but no shell."""
    is_shell = Path(command[0]).name in _SHELLS and len(command) > 1
    script = command[1] if is_shell else command[0]
    line = _first_line(script if is_shell else shutil.which(script) or script)
    is_explained = is_shell or (line.startswith(b"#!") and status == _NOT_FOUND)
    return _windows_line_ends(script) if is_explained and line.endswith(b"\r\n") else None


def _windows_line_ends(script: str) -> str:
    return f"{script} has Windows line ends (CRLF). Save it with Unix line ends (LF)."


def _first_line(file: str) -> bytes:
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):  # noqa: PTH113 (Path raises an error for a long name)
        return b""
    with Path(file).open("rb") as opened:
        return opened.readline(256)
