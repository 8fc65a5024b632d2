"""`gofish play`."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS

DEFAULT_URL = "http://localhost:8000"
INTERRUPTED = 130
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
def play(url: str, name: str | None, invitation: str | None, give: str | None, **table: Any) -> None:
    """Play in the terminal.

    Resumes your newest unfinished game, or else starts one against a bot. Any of --match, --bots, --friends, --rule,
    --clock and --seed starts a new game.
    """
    from gofish.tools.terminal.account import Account
    from gofish.tools.terminal.keyboard import Keyboard
    from gofish.tools.terminal.lobby import join_game, unfinished_game_id
    from gofish.tools.terminal.screen import Screen, harmless
    from gofish.tools.terminal.server import PlayError, Server
    from gofish.tools.terminal.session import PlaySession
    from gofish.tools.terminal.tokens import TokenFile

    table_flags = [f"--{flag.replace('_', '-')}" for flag, value in table.items() if value not in (None, ())]
    _check_flags(table_flags, is_joining=invitation is not None)
    path, options = ("/match", _match_options(table)) if table["match"] else ("/games", _game_options(table))
    screen, keyboard, session = Screen(), Keyboard(), None
    default_policy = "decide" if keyboard.is_live else "all"
    try:
        server = Server(url, screen.warn)
        account = Account(server, screen, keyboard)
        if token := os.environ.get("GOFISH_TOKEN"):
            account.use_token(token)
        else:
            account.sign_in(TokenFile(_config_dir(), server.url), name, os.environ.get("GOFISH_SIGNUP_KEY"))
        if invitation is None and not table_flags and (invitation := unfinished_game_id(server)):
            screen.say("Resuming your unfinished game. For a new one, type leave, or run with --bots.")
        if invitation is None:
            game = server.post(path, options | {"give_policy": give or default_policy})
        else:
            game = join_game(server, invitation, give, default_policy)
        session = PlaySession(server, screen, keyboard, game, lambda game_id: _join_command(game_id, url, "NAME"))
        session.play()
    except PlayError as error:
        raise click.ClickException("\n".join(map(harmless, str(error).split("\n")))) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    finally:
        if session and session.can_resume:
            screen.command("Your seat is kept. Return with", _join_command(session.game["id"], url, name))
        screen.end_prompt()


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
    from platformdirs import user_config_path

    home = os.environ.get("XDG_CONFIG_HOME")  # Honoured on every system, not only on Linux.
    return Path(home, "gofish") if home else user_config_path("gofish", appauthor=False)


def _join_command(game_id: str, url: str, name: str | None) -> str:
    words = ["gofish", "play", "--join", game_id]
    words += ["--url", url] if url != DEFAULT_URL else []
    words += ["--name", name] if name else []
    return shlex.join(words)
