"""Bots that run in a process of their own, and are sent each Game as a line of JSON."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from gofish.tools.arena.errors import BotError
from gofish.tools.arena.function import ACTIONS, Json, Move
from gofish.tools.arena.limits import TimeLimit
from gofish.tools.arena.process import BotProcess, ExitedError, deadline_in
from gofish.tools.arena.specs import Function, Program

QUIET_SECONDS = 5  # how long a program with no time limit is waited for before the user is told
FLUSH_ADVICE = (
    "A program must answer each line as it comes, with a whole line, and flush its output, as fflush(stdout) does in C."
)
_EXAMPLE = 'Answer with one line such as {"action": "ask", "body": {"rank": "8"}}, and print all else to stderr.'
_ANSWERED_AN_END = "answered a finished Game. A Game whose result is not null must get no answer."
_ANSWERED_TWICE = "sent more than one move for one Game. Answer each with exactly one line."


class LateError(BotError):
    """The bot ran out of time, and its process has been killed."""


class SilentError(LateError):
    """A program ran out of time having written nothing for its first move, as one does that never flushes."""


class ProgramBot:
    """An `exec:` bot. Its process starts when it is first needed, and again when it is needed after `stop`."""

    def __init__(self, name: str, command: Sequence[str], limit: TimeLimit) -> None:
        self._name = name
        self._command = command
        self._limit = limit
        self._process: BotProcess | None = None
        self._has_answered = False
        self._has_seen_an_end = False
        self._is_between_games = False

    def choose(self, game: Json) -> Move:
        follows_an_end, self._is_between_games = self._is_between_games, False
        try:
            line = self._answer_to(game)
        except ExitedError:
            if not follows_an_end:
                raise
            # A program does not answer an end, so a crash there shows only now. It must not cost the bot this new game.
            self._stop_after_end("exited")
            return self.choose(game)
        if move := _move_in(line):
            return move
        if follows_an_end and self._has_a_move_to_spare():
            raise BotError(_ANSWERED_AN_END)
        raise BotError(f"answered {_shown(line)}, {_why_no_move(line)}. {_EXAMPLE}")

    def game_over(self, game: Json) -> None:
        try:
            self._tell_end(game)
        except BotError as error:
            self._stop_after_end(str(error))

    def cause_of_refusal(self) -> str | None:
        """After one line too many, each answer is taken for the move after the one that it was meant for."""
        if not self._has_a_move_to_spare():
            return None
        return _ANSWERED_AN_END if self._has_seen_an_end else _ANSWERED_TWICE

    def stop(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None
        self._has_answered = self._has_seen_an_end = self._is_between_games = False

    def _has_a_move_to_spare(self) -> bool:
        """Whether the bot has sent more than it was asked for. This ends its input, so it cannot play on."""
        assert self._process
        return any(map(_move_in, self._process.last_lines()))

    def _tell_end(self, game: Json) -> None:
        with self._on_the_clock() as (process, deadline):
            process.write_line(msgspec.json.encode(game), deadline)
        self._has_seen_an_end = self._is_between_games = True

    def _answer_to(self, game: Json) -> bytes:
        with self._on_the_clock() as (process, deadline):
            # A bot that has exited may have left an answer that says why, and reading reports the exit anyway.
            with suppress(ExitedError):
                process.write_line(msgspec.json.encode(game), deadline)
            line = self._read_answer(process, deadline)
        self._has_answered = True
        return line

    def _read_answer(self, process: BotProcess, deadline: float) -> bytes:
        if deadline == math.inf and not self._has_answered:
            with suppress(TimeoutError):
                return process.read_line(deadline_in(QUIET_SECONDS))
            print(f"Still waiting for the first move of {self._name}. {FLUSH_ADVICE}", file=sys.stderr)
        return process.read_line(deadline)

    @contextmanager
    def _on_the_clock(self) -> Iterator[tuple[BotProcess, float]]:
        """Yields the process and the deadline for one move. Missing that deadline becomes a `LateError`."""
        process = self._process = self._process or BotProcess(self._command)
        is_first_move = not self._has_answered
        try:
            yield process, deadline_in(self._limit.first_move_seconds if is_first_move else self._limit.move_seconds)
        except TimeoutError:
            process.kill()  # A bot that is stuck would not notice the end of its input.
            self._limit.has_missed_a_start |= is_first_move
            raise self._late(process, self._limit.in_words(is_first_move=is_first_move)) from None

    def _late(self, process: BotProcess, limit: str) -> LateError:
        if written := process.unfinished_line:
            return LateError(f"wrote {_shown(written)}, but no line end within {limit}.")
        return (LateError if self._has_answered else SilentError)(f"did not answer within {limit}.")

    def _stop_after_end(self, what: str) -> None:
        print(f"After a game's end, {self._name} {what.rstrip('.')}. It starts afresh.", file=sys.stderr)
        self.stop()


class FunctionProcessBot(ProgramBot):
    """A Python bot in a process of its own. `runner.py` is the program, and describes what it answers."""

    def __init__(self, spec: Function, limit: TimeLimit) -> None:
        # -P keeps the current directory off `sys.path`, where a user's `random.py` would replace the runner's.
        runner = [sys.executable, "-P", "-m", "gofish.tools.arena.runner"]
        folder, module, function = spec.source
        arguments = [str(folder.path), folder.is_last, module, function, spec.works_in_its_folder]
        super().__init__(spec.name, [*runner, json.dumps(arguments)], limit)
        self._is_importing = False

    def cause_of_refusal(self) -> None:
        """The runner answers each Game exactly once."""

    def _tell_end(self, game: Json) -> None:
        self._answer_to(game)

    def _read_answer(self, process: BotProcess, deadline: float) -> bytes:
        if not self._has_answered:
            self._is_importing = True
            _unless_a_fault(process.read_line(deadline))
            self._is_importing = False
        return _unless_a_fault(process.read_line(deadline))

    def _late(self, process: BotProcess, limit: str) -> LateError:
        if self._is_importing:
            return LateError(f"could not start. Its code outside any function did not finish within {limit}.")
        return LateError(f"did not answer within {limit}.")


def in_a_process(spec: Function | Program, limit: TimeLimit) -> ProgramBot:
    return FunctionProcessBot(spec, limit) if isinstance(spec, Function) else ProgramBot(spec.name, spec.command, limit)


def _move_in(line: bytes) -> Move | None:
    match _parsed(line):
        case {"action": action, "body": body} if action in ACTIONS:
            return Move(action, body)
    return None


def _why_no_move(line: bytes) -> str:
    match _parsed(line):
        case {"action": action} if action in ACTIONS:
            return "which has no body"
        case dict():
            return "whose action is not ask, give or lay"
    return "which is not a JSON object"


def _unless_a_fault(line: bytes) -> bytes:
    match _parsed(line):
        case {"fault": what}:
            raise BotError(what)
    return line


def _shown(line: bytes) -> str:
    return repr(line[:80].decode(errors="replace") + ("…" if len(line) > 80 else ""))


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
