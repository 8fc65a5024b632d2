"""A command or script that is ready to be sent, alone or with others in one round trip."""

from collections.abc import Callable
from hashlib import sha1
from importlib.resources import files
from typing import Any

from msgspec import Struct

from gofish.errors import ServiceError

Argument = bytes | str | int
Words = tuple[Argument, ...]


class Call(Struct, frozen=True):
    key: str  # In a cluster, the call goes to the node that owns this key.
    command: Words
    source: bytes | None = None  # a script's text, which is sent if Redis no longer has the script
    durable: bool = False  # the call fails unless the primary's replicas hold all that it wrote and read
    repeatable: bool = True  # running it twice does no harm, so it may be sent again after a broken connection
    is_change: bool = False  # it stores something new, so it is not sent to a Redis that evicts
    is_confirmed: Callable[[Any], bool] | None = None  # true of a reply that need not wait for replicas
    optional: bool = False  # some hosts forbid this command, so a refusal is returned and not logged

    def as_eval(self) -> Words:
        """A script's command with the script's text in place of its digest."""
        assert self.source
        return ("EVAL", self.source, *self.command[2:])


def command(name: str, key: str, *arguments: Argument, durable: bool = True) -> Call:
    """A command that reads or deletes. Whatever stores something new is a `Script`."""
    return Call(key, (name, key, *arguments), None, durable)


class Script:
    """A Lua script from `store/scripts/`. Calling it with keys and arguments gives a `Call`.

    A script counts as a change unless its flags let a full Redis run it. So an evicting Redis serves what a full one
    does: reads, deletions and counters. A script that does either, depending on its arguments, is told `is_change`.
    """

    def __init__(self, name: str, *, durable: bool = True, repeatable: bool = True) -> None:
        self._source = (files("gofish.store") / "scripts" / f"{name}.lua").read_bytes()
        self._digest = sha1(self._source, usedforsecurity=False).hexdigest()
        self._durable = durable
        self._repeatable = repeatable
        flags = self._source.partition(b"\n")[0]
        self._is_change = b"allow-oom" not in flags and b"no-writes" not in flags

    def __call__(
        self,
        keys: tuple[str, ...],
        *arguments: Argument,
        is_change: bool | None = None,
        is_confirmed: Callable[[Any], bool] | None = None,
    ) -> Call:
        words = ("EVALSHA", self._digest, len(keys), *keys, *arguments)
        is_change = self._is_change if is_change is None else is_change
        return Call(keys[0], words, self._source, self._durable, self._repeatable, is_change, is_confirmed)


def checked(reply: Any) -> Any:
    """Raise the reply if it is a `ServiceError`, and otherwise return it."""
    if isinstance(reply, ServiceError):
        raise reply
    return reply


def parse_info(reply: bytes) -> dict[str, str]:
    """The fields of a reply to INFO."""
    return dict(line.split(":", 1) for line in reply.decode(errors="replace").splitlines() if ":" in line)
