"""How a bot is named: `hard`, `mine.py`, `mine:choose` or `exec:node bot.js`, each after an optional `NAME=`.

Reading a name runs none of the bot's code.
"""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from gofish.domain.bots import STRATEGIES, Level
from gofish.errors import one_of
from gofish.tools.arena.errors import UnusableBotError
from gofish.tools.arena.folders import Folder
from gofish.tools.arena.importing import Source, has_python_suffix

DEFAULT_FUNCTION = "choose"
_PROGRAM_PREFIX = "exec:"


@dataclass(frozen=True)
class BuiltIn:
    name: str
    level: Level


@dataclass(frozen=True)
class Function:
    name: str
    source: Source
    works_in_its_folder: bool = False


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]


BotSpec = BuiltIn | Function | Program


def read_spec(text: str) -> BotSpec:
    """Raises `UnusableBotError` if the text names no bot, or one whose module or program is missing."""
    name, equals, bot = text.partition("=")
    if not equals or text.startswith(_PROGRAM_PREFIX) or _is_existing_function(text):
        spec = _read_unnamed(text)
        return replace(spec, name=as_name(spec.name))
    if not name.strip():
        raise UnusableBotError(f"Cannot read {text!r}. In NAME=BOT, put a name before the =.")
    return replace(_read_unnamed(bot), name=as_name(name))


def as_name(text: str) -> str:
    """A file's name or an argument may hold bytes that are not UTF-8, which JSON cannot carry."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _read_unnamed(text: str) -> BotSpec:
    for level in STRATEGIES:
        if text.lower() == level:
            return BuiltIn(level, level)
    if text.startswith(_PROGRAM_PREFIX) and not _is_existing_function(text):
        return _read_program(text)
    source = _source_named(text)
    if source and _can_be_found(source, only_in_its_folder=_is_path(text.rpartition(":")[0])):
        return Function(text, source)
    raise UnusableBotError(_why_no_bot(text, source))


def _why_no_bot(text: str, source: Source | None) -> str:
    if source:
        module = source.module.removesuffix(".py")
        return f"Cannot import {module} from {source.folder.path}: No module named {module!r}"
    if ":" in text:
        return f"Cannot read {text!r}. Name your bot as module:function, such as bot:choose."
    if os.path.isdir(text):  # noqa: PTH112 (Path raises an error for a name that is too long)
        return f"{text} is a folder. Name a file in it, as in {Path(text, 'bot.py')}."
    if text.endswith(".py"):
        return f"There is no file {text}."
    choices = one_of(*STRATEGIES, "your own as FILE.py or module:function")
    return f"There is no bot {text!r}. Name {choices}, or a program as exec:COMMAND."


def _read_program(text: str) -> Program:
    try:
        command = shlex.split(text.removeprefix(_PROGRAM_PREFIX))
    except ValueError as error:
        raise UnusableBotError(f"Cannot read {text!r}: {error}.") from None
    if not command:
        raise UnusableBotError('Put a command after exec:, and quote the whole, as in "exec:node bot.js".')
    if os.name != "posix":
        raise UnusableBotError("A program can play only on Linux or macOS. On Windows, use WSL.")
    program = command[0] = os.path.expanduser(command[0])  # noqa: PTH111 (Path would drop a leading ./)
    if shutil.which(program):
        return Program(text, tuple(command))
    if os.path.isfile(program):  # noqa: PTH113 (Path raises an error for a name that is too long)
        raise UnusableBotError(
            f"Cannot run {program}. Put its interpreter before it, or make it executable and give its path, "
            f"as in exec:./{Path(program).name}"
        )
    raise UnusableBotError(f"There is no program {program!r}, for {text!r}.")


def _source_named(text: str) -> Source | None:
    """`module:function` is looked for from the current directory, and a path from its own folder."""
    if _is_python_file(text):
        return Source(Folder(Path(text).parent.resolve(), is_last=True), Path(text).name, DEFAULT_FUNCTION)
    place, _, function = text.rpartition(":")
    folder, module = (Path(place).parent, Path(place).stem) if _is_path(place) else (Path(), place)
    if _is_python_file(place):
        module = Path(place).name
    return Source(Folder(folder.resolve()), module, function) if module and function else None


def _is_python_file(place: str) -> bool:
    return has_python_suffix(place) and os.path.isfile(place)  # noqa: PTH113 (Path raises an error for a long name)


def _is_path(place: str) -> bool:
    return place.endswith(".py") or len(Path(place).parts) > 1


def _can_be_found(source: Source, *, only_in_its_folder: bool) -> bool:
    if source.is_file:
        return (source.folder.path / source.module).is_file()
    package = source.module.partition(".")[0]
    if not package:
        return False
    if PathFinder.find_spec(package, [str(source.folder.path)]):
        return True
    # With a mistyped folder, a module of the same name from anywhere else would play in the bot's place.
    return not only_in_its_folder and bool(package in sys.modules or find_spec(package))


def _is_existing_function(text: str) -> bool:
    """Whether text that looks like `NAME=BOT` or `exec:COMMAND` is really a Python function.

    `rate=0.1/bot.py:choose` is one if that file exists, and `exec:choose` is one if there is an `exec.py`.
    """
    source = _source_named(text)
    if not source or not source.function.isidentifier():
        return False
    folder = source.folder.path
    if source.is_file:
        return (folder / source.module).is_file()
    search_path = [str(folder), *(sys.path if folder == Path.cwd() else ())]
    found = PathFinder.find_spec(source.module.partition(".")[0], search_path)
    # A plain directory is found too, with no origin. It can hold modules, but no function of its own.
    return bool(found and (found.origin or "." in source.module))
