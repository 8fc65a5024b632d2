"""Starting a bot that a user has named, and stopping it afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from gofish.tools.arena.folders import Folders
from gofish.tools.arena.function import Bot, FunctionBot
from gofish.tools.arena.level_bot import LevelBot
from gofish.tools.arena.limits import TimeLimit
from gofish.tools.arena.program import ProgramBot
from gofish.tools.arena.specs import BotSpec, BuiltIn, Function


@contextmanager
def running(spec: BotSpec, folders: Folders) -> Iterator[Bot]:
    """The bot, with no time limit. A function runs in this process, where its author's debugger works."""
    if isinstance(spec, BuiltIn):
        yield LevelBot(spec.level)
    elif isinstance(spec, Function):
        yield FunctionBot(spec.source, folders)
    else:
        bot = ProgramBot(spec.name, spec.command, TimeLimit())
        try:
            yield bot
        finally:
            bot.stop()
