"""`gofish play`."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from gofish.domain.engine.rules import MAX_SEATS

DEFAULT_URL = "http://localhost:8000"
INTERRUPTED = 130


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
    "--bots", multiple=True, metavar="LEVELS", help="Bots to play, such as hard or easy,medium.  [default: medium]"
)
@click.option(
    "--friends", type=click.IntRange(0, MAX_SEATS - 1), metavar="N", help="Keep seats for this many other people."
)
@click.option(
    "--rule", "rules", multiple=True, metavar="NAME=VALUE", help="A house rule, such as book_size=2. May be repeated."
)
@click.option("--seed", metavar="TEXT", help="Play a practice game: the same seed gives the same cards.")
@click.option(
    "--give",
    type=click.Choice(["decide", "one", "all"], case_sensitive=False),
    help="What you give when asked.  [default: decide; from a pipe, all]",
)
def play(url: str, name: str | None, invitation: str | None, give: str | None, **table: Any) -> None:
    """Play in the terminal.

    Resumes your newest unfinished game, or else starts one against a bot. Any of --bots, --friends, --rule and --seed
    starts a new game.
    """
    from gofish.tools.terminal.account import Account
    from gofish.tools.terminal.keyboard import Keyboard
    from gofish.tools.terminal.lobby import join_game, unfinished_game_id
    from gofish.tools.terminal.screen import Screen, harmless
    from gofish.tools.terminal.server import PlayError, Server
    from gofish.tools.terminal.session import PlaySession
    from gofish.tools.terminal.tokens import TokenFile

    options = _game_options(**table)
    wants_new_game = any(value not in (None, ()) for value in table.values())
    if invitation is not None and wants_new_game:
        raise click.UsageError("--join takes a game as it is, so it goes without --bots, --friends, --rule and --seed.")
    screen, keyboard, session = Screen(), Keyboard(), None
    default_policy = "decide" if keyboard.is_live else "all"
    try:
        server = Server(url, screen.warn)
        account = Account(server, screen, keyboard)
        if token := os.environ.get("GOFISH_TOKEN"):
            account.use_token(token)
        else:
            account.sign_in(TokenFile(_config_dir(), server.url), name, os.environ.get("GOFISH_SIGNUP_KEY"))
        if invitation is None and not wants_new_game and (invitation := unfinished_game_id(server)):
            screen.say("Resuming your unfinished game. For a new one, type leave, or run with --bots.")
        if invitation is None:
            game = server.post("/games", options | {"give_policy": give or default_policy})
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


def _game_options(
    bots: tuple[str, ...], friends: int | None, rules: tuple[str, ...], seed: str | None
) -> dict[str, Any]:
    """The server checks the values, so its newer rules and bots need no newer client."""
    levels = " ".join(bots).replace(",", " ").split() or ([] if friends else ["medium"])
    if 1 + len(levels) + (friends or 0) > MAX_SEATS:
        raise click.UsageError(f"A table has {MAX_SEATS} seats, so --bots and --friends may add up to {MAX_SEATS - 1}.")
    settings = [rule.partition("=") for rule in rules]
    return {
        "bots": levels,
        "max_seats": 1 + len(levels) + friends if friends else None,
        "rules": {name.strip().replace("-", "_"): value if equals else True for name, equals, value in settings},
        "practice": None if seed is None else {"seed": seed},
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
