"""Keeping apart the modules of bots that run in one process.

Python has one module of each name. Two bots may each have a `bot.py` and a `helpers.py`, and may import them at any
time, so a folder's modules are put into `sys.modules` when its bot is called, and taken out when another's is.
"""

import sys
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import NamedTuple


class Folder(NamedTuple):
    """A bot's folder, and its place on `sys.path`.

    One that may hold other people's files comes last, so that a classmate's `fractions.py` does not replace Python's.
    """

    path: Path
    is_last: bool = False


class Folders:
    """Gives each bot's folder its own `sys.path` and modules.

    Installed packages stay shared between folders, since many of them cannot be imported twice in one process.
    """

    def __init__(self) -> None:
        self._path_at_start = list(sys.path)
        self._modules_at_start = set(sys.modules)
        self._installed_in = {Path(entry).resolve() for entry in sys.path} - {Path.cwd()}
        self._shared = set(sys.modules)
        self._current: Folder | None = None
        self._paths: dict[Folder, list[str]] = {}
        self._modules: dict[Folder, dict[str, ModuleType]] = {}

    def enter(self, folder: Folder) -> None:
        """Make imports find this folder's modules, and no other folder's, until the next call."""
        if folder == self._current:
            return
        if self._current:
            self._set_aside(self._current)
        if folder not in self._paths:
            self._modules[folder] = {}
            if folder.is_last:
                self._paths[folder] = [*self._path_at_start, str(folder.path)]
            else:
                self._paths[folder] = [str(folder.path), *self._path_at_start]
                self._forget_namesakes(folder.path)
        sys.path[:] = self._paths[folder]
        sys.modules.update(self._modules[folder])
        self._current = folder

    def _set_aside(self, folder: Folder) -> None:
        """Take the folder's own modules out of `sys.modules`, and keep them for the next call of its bot."""
        own = set(self._modules[folder])
        if newcomers := sys.modules.keys() - self._shared - own:
            # A module from a directory that the bot has added to `sys.path` belongs to the bot too.
            places = {folder.path} | ({Path(entry).resolve() for entry in sys.path} - self._installed_in)
            own |= {name for name in newcomers if self._was_found_in(places, _package_of(name))}
            self._shared |= newcomers - own
        self._paths[folder] = list(sys.path)
        self._modules[folder] = {name: sys.modules.pop(name) for name in own if name in sys.modules}

    def _was_found_in(self, places: set[Path], package: str) -> bool:
        spec = getattr(sys.modules.get(package), "__spec__", None)
        if spec is None or package in self._modules_at_start:
            return False
        locations = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
        return any(Path(location).parent.resolve() in places for location in locations)

    def _forget_namesakes(self, folder: Path) -> None:
        """An installed module that an earlier bot imported must not hide this folder's module of the same name."""
        offered = {module.name for module in iter_modules([str(folder)])} - self._modules_at_start
        for name in [name for name in self._shared if _package_of(name) in offered]:
            self._shared.remove(name)
            sys.modules.pop(name, None)


def _package_of(module_name: str) -> str:
    return module_name.partition(".")[0]
