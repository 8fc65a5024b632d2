"""Importing a Python bot, and saying where in its own code it failed."""

import re
import sys
import traceback
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gofish.tools.arena.errors import UnusableBotError, in_a_line
from gofish.tools.arena.folders import Folder

_OWN_PACKAGE = Path(__file__).parents[2]
_UNREADABLE_TEXT = re.compile("null bytes|codec can't decode|invalid or missing encoding")


class Source(NamedTuple):
    """Where a bot's function is. `module` is a name to import or, if it ends with `.py`, a file in the folder."""

    folder: Folder
    module: str
    function: str

    @property
    def label(self) -> str:
        return str(Path(self.folder.path.name, self.module)) if self.is_file else self.module

    @property
    def is_file(self) -> bool:
        return has_python_suffix(self.module)


def has_python_suffix(name: str) -> bool:
    """In any letter case, as on Windows, where the file may have been written."""
    return name.lower().endswith(".py")


def import_bot(source: Source) -> ModuleType:
    """The module, which has the function. Its folder must be on `sys.path`. Raises `UnusableBotError`."""
    try:
        module = _import_file(source.folder.path / source.module) if source.is_file else import_module(source.module)
    except (Exception, SystemExit) as error:
        what = described(error, source.folder.path)
        if isinstance(error, SyntaxError | ValueError) and _is_about_encoding(error):
            what += ". Save the file as plain text in UTF-8."
        raise UnusableBotError(f"Cannot import {source.label}: {what}") from error
    if not callable(getattr(module, source.function, None)):
        raise UnusableBotError(f"{source.label} has no function {source.function}.")
    return module


def described(error: BaseException, folder: Path) -> str:
    """The exception in one line, with the last place in the bot's own files that it passed through."""
    if isinstance(error, SyntaxError) and error.lineno:  # Its text already names the file and the line.
        return in_a_line(error)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_own_file(Path(frame.filename), folder)]
    return in_a_line(error) + (f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else "")


def _is_own_file(file: Path, folder: Path) -> bool:
    """A bot's folder may hold a virtual environment, or a clone of this project."""
    return file.is_relative_to(folder) and "site-packages" not in file.parts and not file.is_relative_to(_OWN_PACKAGE)


def _is_about_encoding(error: SyntaxError | ValueError) -> bool:
    """Whether Python could not read a source file as text. A `UnicodeError` is about data that the bot opened."""
    return not isinstance(error, UnicodeError) and bool(_UNREADABLE_TEXT.search(str(error)))


def _import_file(file: Path) -> ModuleType:
    """Under the file's own name if that name leads to it, so that the bot's other modules and its pickles find it.

    The names `random` and `bot.final` do not lead to `random.py` and `bot.final.py`, so those get a made-up name.
    """
    if file.stem.isidentifier() and file.stem != "__main__":
        found = find_spec(file.stem)
        if found and found.origin == str(file):
            return import_module(file.stem)
    name = "_bot_" + re.sub(r"\W", "_", file.stem)
    spec = spec_from_file_location(name, file, loader=SourceFileLoader(name, str(file)))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
