"""A tournament's entrants: the bots that are named one by one, and the folders of students' submissions."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from gofish.tools.arena.errors import UnusableBotError
from gofish.tools.arena.folders import Folder
from gofish.tools.arena.importing import Source, has_python_suffix
from gofish.tools.arena.specs import DEFAULT_FUNCTION, BotSpec, Function, as_name, read_spec

_MAIN_FILE = "bot.py"


def read_entrants(arguments: Sequence[str], warn: Callable[[str], None]) -> list[BotSpec]:
    """Those named one by one, and then the submissions, each under a name of its own. Raises `UnusableBotError`."""
    named: list[BotSpec] = []
    submitted: list[Function] = []
    for argument in arguments:
        try:
            named.append(read_spec(argument))
        except UnusableBotError:  # Only now may it be a folder, so that `hard` is the built-in bot wherever it is run.
            if not os.path.isdir(argument):  # noqa: PTH112 (Path raises an error for a name that is too long)
                raise
            submitted += _submissions_in(Path(argument), warn)
    names = [entrant.name for entrant in named]
    for name in names:
        if names.count(name) > 1:
            raise UnusableBotError(f"More than one entrant is called {name}. Give each its own name, as NAME=BOT.")
    return [*named, *_named_apart(submitted, set(names), warn)]


def _submissions_in(folder: Path, warn: Callable[[str], None]) -> list[Function]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    except OSError as error:
        raise UnusableBotError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    submissions = []
    for path in paths:
        if submission := _submission_at(path):
            submissions.append(submission)
        else:
            warn(f"Skipped {path}: {_why_skipped(path)}.")
    if not submissions:
        raise UnusableBotError(f"The folder {folder} has no NAME.py, and no subfolder with a {_MAIN_FILE}.")
    if folder / _MAIN_FILE in paths:
        warn(f"{folder} has a {_MAIN_FILE} of its own. If it is one student's folder, name the folder that holds it.")
    return submissions


def _submission_at(path: Path) -> Function | None:
    if main_file := _main_file_in(path):
        name, source = path.name, Source(Folder(path.resolve()), main_file, DEFAULT_FUNCTION)
    elif has_python_suffix(path.name) and os.path.isfile(path):  # noqa: PTH113 (Path raises an error if it is forbidden)
        name, source = path.stem, Source(Folder(path.parent.resolve(), is_last=True), path.name, DEFAULT_FUNCTION)
    else:
        return None
    return Function(as_name(name), source, works_in_its_folder=True)


def _main_file_in(folder: Path) -> str | None:
    """`Bot.py` will do, as it does on Windows and macOS, but `bot.py` itself is preferred."""
    try:
        return max((path.name for path in folder.iterdir() if path.name.lower() == _MAIN_FILE), default=None)
    except OSError:  # It is no folder, or may not be read.
        return None


def _why_skipped(path: Path) -> str:
    if not os.access(path, os.R_OK):
        return "it cannot be read"
    if not path.is_dir():
        return "it is not a .py file"
    if deeper := sorted(path.glob(f"[!._]*/{_MAIN_FILE}")):
        return f"it has no {_MAIN_FILE} of its own, only {deeper[0].relative_to(path)}"
    return f"it has no {_MAIN_FILE}"


def _named_apart(submissions: Sequence[Function], taken: set[str], warn: Callable[[str], None]) -> Iterator[Function]:
    """A name that is taken gets a number, but never one that would take the name of a file such as `ada (2).py`."""
    own_names = {submission.name for submission in submissions}
    for submission in submissions:
        name = submission.name
        if name in taken:
            numbered = (f"{submission.name} ({number})" for number in count(2))
            name = next(each for each in numbered if each not in taken and each not in own_names)
            warn(f"{submission.source.label} plays as {name}, since {submission.name} is taken.")
        taken.add(name)
        yield replace(submission, name=name)
