"""The program that runs a Python bot in a process of its own: `python -m gofish.tools.arena.runner ARGUMENTS`.

ARGUMENTS are those of `main`, as a JSON list. It writes `{}` once the bot is imported, or else a fault. Then it reads
a Game from each line of its input, as any `exec:` bot does, and answers every line with one line:

- `{"action": …, "body": …}` with a move;
- `{"fault": "raised …"}` if the bot gave no move;
- `{}` once `game_over` has returned, so that the time spent there is not counted against the next game.

A tournament starts many of these, so this module imports as little as it can.
"""

import json
import os
import random
import sys
import traceback
from pathlib import Path
from typing import TextIO

from gofish.tools.arena.errors import BotError, UnusableBotError
from gofish.tools.arena.folders import Folder, Folders
from gofish.tools.arena.function import FunctionBot, Json
from gofish.tools.arena.importing import Source


def main(folder: str, is_folder_last: bool, module: str, function: str, works_in_its_folder: bool) -> None:
    games, answers = _take_standard_streams()
    if works_in_its_folder:
        os.chdir(folder)
    sys.argv = [module]  # for a bot that reads its command line as it is imported
    random.seed(0)  # for a bot that draws random numbers as it is imported
    try:
        bot = FunctionBot(Source(Folder(Path(folder), is_folder_last), module, function), Folders())
    except UnusableBotError as error:
        print(json.dumps(_fault(f"could not start. {error}", error.__cause__)), file=answers, flush=True)
        return
    print("{}", file=answers, flush=True)
    game_id = None
    for line in games:
        game = json.loads(line)
        if game["id"] != game_id:
            game_id = game["id"]
            random.seed(f"{game_id}/{game['you']['seat']}")
        print(json.dumps(_answer(bot, game)), file=answers, flush=True)


def _answer(bot: FunctionBot, game: Json) -> Json:
    if game["result"]:
        bot.game_over(game)
        return {}
    try:
        return bot.choose(game)._asdict()
    except BotError as error:
        return _fault(str(error), error.__cause__)


def _fault(what: str, cause: BaseException | None) -> Json:
    if cause:
        traceback.print_exception(cause)
    return {"fault": what}


def _take_standard_streams() -> tuple[TextIO, TextIO]:
    """Keep the pipes to the tournament out of the bot's way: its `print` goes to stderr, and its `input` finds nothing.

    This is done to the file descriptors, so that it also holds for C libraries and for programs that the bot starts.
    """
    games, answers = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return games, answers


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
