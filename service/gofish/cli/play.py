"""`gofish play`."""

import os
import shlex
import sys
import traceback
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click
from platformdirs import user_config_path

from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS
from gofish.tools.arena.errors import BotError, UnusableBotError
from gofish.tools.arena.folders import Folders
from gofish.tools.arena.function import Bot
from gofish.tools.arena.running import running
from gofish.tools.arena.signals import cleanup_before_termination
from gofish.tools.arena.specs import BotSpec, read_spec
from gofish.tools.terminal.account import Account
from gofish.tools.terminal.bot_session import BotSession
from gofish.tools.terminal.game import can_resume
from gofish.tools.terminal.inbox import Inbox
from gofish.tools.terminal.keyboard import Keyboard
from gofish.tools.terminal.lobby import join_game, unfinished_game_id
from gofish.tools.terminal.results import show_ladder, show_results
from gofish.tools.terminal.screen import Screen, harmless
from gofish.tools.terminal.server import Json, PlayError, Server
from gofish.tools.terminal.session import PlaySession
from gofish.tools.terminal.tokens import TokenFile
from gofish.tools.terminal.tournament import TournamentSession

DEFAULT_URL = "http://localhost:8000"
INTERRUPTED = 130
_LONGEST_NAME = 32
_MATCH_ONLY = ("--seats", "--bots-after")
_NOT_IN_MATCH = ("--bots", "--friends", "--seed")


@click.command()
@click.option(
    "--url",
    envvar="GOFISH_URL",
    default=DEFAULT_URL,
    metavar="URL",
    help=f"The server, also as GOFISH_URL.  [default: {DEFAULT_URL}]",
)
@click.option("--name", metavar="NAME", help="Who plays.  [default: your first player at this server]")
@click.option("--join", "invitation", metavar="ID", help="Join this game, or return to it.")
@click.option("--tournament", metavar="ID", help="Enter this tournament, or return to it, and play all your games.")
@click.option(
    "--match", is_flag=True, default=None, help="Play whoever else is looking for a game, or bots if nobody comes."
)
@click.option(
    "--seats", type=click.IntRange(MIN_SEATS, MAX_SEATS), metavar="N", help="With --match, the seats.  [default: 2]"
)
@click.option(
    "--bots-after",
    type=click.IntRange(0),
    metavar="SECONDS",
    help="With --match, when bots fill a table that you open; 0 for never.  [default: 30]",
)
@click.option(
    "--bots", multiple=True, metavar="LEVELS", help="Bots to play, such as hard or easy,medium.  [default: medium]"
)
@click.option(
    "--friends", type=click.IntRange(0, MAX_SEATS - 1), metavar="N", help="Keep seats for this many other people."
)
@click.option("--rule", multiple=True, metavar="NAME=VALUE", help="A house rule, such as book_size=2. May be repeated.")
@click.option(
    "--clock",
    type=click.IntRange(0),
    metavar="SECONDS",
    help="Time for each move; 0 for no clock.  [default: 0; with --match, 120]",
)
@click.option("--seed", metavar="TEXT", help="Play a practice game: the same seed gives the same cards.")
@click.option(
    "--give",
    type=click.Choice(["decide", "one", "all"], case_sensitive=False),
    help="What you give when asked.  [default: decide; from a pipe, all]",
)
@click.option("--bot", metavar="BOT", help="Let this bot play in your place. Name it as for gofish arena.")
@click.option("--games", type=click.IntRange(1), metavar="N", help="With --bot, the games to play.  [default: 1]")
@click.option("--results", is_flag=True, help="Show your results and standings, and play nothing.")
@click.option(
    "--ladder",
    is_flag=False,
    flag_value="match",
    metavar="[NAME]",
    help="Show a ladder, and play nothing.  [default: match]",
)
def play(
    url: str,
    name: str | None,
    invitation: str | None,
    tournament: str | None,
    give: str | None,
    bot: str | None,
    games: int | None,
    results: bool,
    ladder: str | None,
    **table: Any,
) -> None:
    """Play in the terminal, or let your bot play.

    Resumes your newest unfinished game, or else starts one against a bot. Any of --match, --bots, --friends, --rule,
    --clock and --seed starts a new game.
    """
    table_flags = [f"--{flag.replace('_', '-')}" for flag, value in table.items() if value not in (None, ())]
    only_shows = results or ladder is not None
    if tournament is not None and (table_flags or invitation is not None or games or only_shows):
        raise click.UsageError(
            "A tournament chooses its own games. With --tournament, give only --url, --name, --give and --bot."
        )
    _check_flags(table_flags, is_joining=invitation is not None)
    if only_shows and (table_flags or invitation is not None or games):
        raise click.UsageError("--results and --ladder play nothing, so they go without the flags that choose a game.")
    if games and (bot is None or invitation is not None):
        raise click.UsageError("--games goes with --bot, and without --join.")
    path, options = ("/match", _match_options(table)) if table["match"] else ("/games", _game_options(table))
    screen, keyboard = Screen(), Keyboard()
    session: PlaySession | BotSession | None = None
    entry: TournamentSession | None = None
    default_policy = "decide" if keyboard.is_live or bot else "all"
    chosen_policy = give or ("decide" if bot else None)

    def sit_down(server: Server) -> Json:
        game_id = invitation
        if game_id is None and not table_flags and (game_id := unfinished_game_id(server)):
            screen.say("Resuming your unfinished game. For a new one, type leave, or run with --bots.")
        if game_id is None:
            return server.post(path, options | {"give_policy": give or default_policy})
        return join_game(server, game_id, chosen_policy, default_policy)

    def play_game(game: Json) -> Json:
        nonlocal session
        if player:
            session = BotSession(server, screen, player, game)
        else:
            invite = partial(_return_command, "--join", url=url, name="NAME")
            session = PlaySession(server, screen, inbox, game, invite)
        session.play()
        return session.game

    try:
        spec = None if bot is None else read_spec(bot)
        with ExitStack() as stack:
            player = None if only_shows or not spec else _start_bot(spec, stack)
            server = _sign_in(url, name, spec, screen, keyboard)
            inbox = Inbox(server, keyboard)
            if results:
                show_results(server, screen)
            if ladder is not None:
                show_ladder(server, screen, ladder)
            if tournament is not None:
                entry = TournamentSession(server, screen, tournament, inbox if keyboard.is_live and not bot else None)
                entry.join(chosen_policy, default_policy)
                entry.play(play_game)
            elif not only_shows:
                for _ in range(games or 1):
                    play_game(sit_down(server))
    except UnusableBotError as error:
        raise click.UsageError(str(error)) from None
    except BotError as fault:
        if fault.__cause__:
            traceback.print_exception(fault.__cause__)
        raise click.ClickException(harmless(f"The bot {fault}")) from None
    except PlayError as error:
        raise click.ClickException("\n".join(map(harmless, str(error).split("\n")))) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    finally:
        if entry and entry.can_resume:
            screen.command("Come back with", _return_command("--tournament", entry.tournament["id"], url, name, bot))
        elif not entry and session and can_resume(session.game):
            screen.command(
                "Your seat is kept. Return with", _return_command("--join", session.game["id"], url, name, bot)
            )
        screen.end_prompt()


def _start_bot(spec: BotSpec, stack: ExitStack) -> Bot:
    stack.enter_context(cleanup_before_termination())
    with redirect_stdout(sys.stderr):
        return stack.enter_context(running(spec, Folders()))


def _sign_in(url: str, name: str | None, bot: BotSpec | None, screen: Screen, keyboard: Keyboard) -> Server:
    server = Server(url, screen.warn)
    account, folder = Account(server, screen, keyboard), _config_dir()
    if bot and not name:  # A bot is a player of its own, so that it never plays for its author's rating by accident.
        name, folder = bot.name[-_LONGEST_NAME:], folder / "bots"
    if token := os.environ.get("GOFISH_TOKEN"):
        account.use_token(token)
    else:
        account.sign_in(TokenFile(folder, server.url), name, os.environ.get("GOFISH_SIGNUP_KEY"))
    return server


def _check_flags(table_flags: list[str], is_joining: bool) -> None:
    is_match = "--match" in table_flags
    for flag in table_flags:
        if is_joining:
            raise click.UsageError(f"--join takes a game as it is, so it goes without {flag}.")
        if is_match and flag in _NOT_IN_MATCH:
            raise click.UsageError(
                f"--match deals unknown cards to whoever comes, so it goes without {flag}. "
                "Choose its table with --seats, --rule and --clock."
            )
        if not is_match and flag in _MATCH_ONLY:
            raise click.UsageError(f"{flag} goes with --match. For a table of your own, use --bots and --friends.")


def _game_options(table: dict[str, Any]) -> dict[str, Any]:
    friends, seed = table["friends"], table["seed"]
    levels = " ".join(table["bots"]).replace(",", " ").split() or ([] if friends else ["medium"])
    if 1 + len(levels) + (friends or 0) > MAX_SEATS:
        raise click.UsageError(f"A table has {MAX_SEATS} seats, so --bots and --friends may add up to {MAX_SEATS - 1}.")
    return _rules_and_clock(table) | {
        "bots": levels,
        "max_seats": 1 + len(levels) + friends if friends else None,
        "practice": None if seed is None else {"seed": seed},
    }


def _match_options(table: dict[str, Any]) -> dict[str, Any]:
    return _rules_and_clock(table) | {"max_seats": table["seats"], "bots_after": table["bots_after"]}


def _rules_and_clock(table: dict[str, Any]) -> dict[str, Any]:
    """The server checks the values, so its newer rules need no newer client."""
    settings = [rule.partition("=") for rule in table["rule"]]
    return {
        "rules": {name.strip().replace("-", "_"): value if equals else True for name, equals, value in settings},
        "turn_seconds": table["clock"],
    }


def _config_dir() -> Path:
    home = os.environ.get("XDG_CONFIG_HOME")  # Honoured on every system, not only on Linux.
    return Path(home, "gofish") if home else user_config_path("gofish", appauthor=False)


def _return_command(flag: str, target_id: str, url: str, name: str | None, bot: str | None = None) -> str:
    words = ["gofish", "play", flag, target_id]
    words += ["--url", url] if url != DEFAULT_URL else []
    words += ["--name", name] if name else []
    words += ["--bot", bot] if bot else []
    return shlex.join(words)
