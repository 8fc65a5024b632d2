"""`gofish arena`."""

import sys
import traceback
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

import click

from gofish.cli import contests
from gofish.cli.contests import results_console
from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS, Rules
from gofish.tools.arena.environment import settings_hidden
from gofish.tools.arena.errors import FaultError
from gofish.tools.arena.folders import Folders
from gofish.tools.arena.game import Entrant
from gofish.tools.arena.match import Standing, play_match, seeds_for
from gofish.tools.arena.own_bot import OwnBot
from gofish.tools.arena.running import running
from gofish.tools.arena.signals import cleanup_before_termination
from gofish.tools.arena.specs import BotSpec, BuiltIn, read_spec
from gofish.tools.arena.tables import print_match


@click.command(cls=contests.OneLineErrors)
@click.argument("bots", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(1, contests.MAX_GAMES),
    default=1000,
    metavar="N",
    show_default=True,
    help="Rounded up, so that every deal is played from every seat.",
)
@click.option("--seed", type=int, default=0, metavar="N", show_default=True, help="Of the first deal.")
@contests.rule_option
@contests.save_option
@contests.json_option
def arena(
    bots: tuple[str, ...], games: int, seed: int, options: tuple[str, ...], save_in: Path | None, as_json: bool
) -> None:
    """Play bots against each other, with no server.

    Name a bot for each seat: easy, medium, hard, a Python file with a function choose, module:function, or any
    program as exec:COMMAND. NAME=BOT gives it a name. Your bot gets the Game that the API would send, and answers
    with an action and its body.

    \b
      gofish arena hard medium medium
      gofish arena bot.py hard --rule giving=all
      gofish arena "mine=exec:node bot.js" hard --save games
    """
    if not MIN_SEATS <= len(bots) <= MAX_SEATS:
        raise contests.InputError(f"Name {MIN_SEATS} to {MAX_SEATS} bots, one for each seat: gofish arena hard medium")
    rules, seeds = contests.rules_from(options, len(bots)), seeds_for(games, len(bots), seed)
    specs = [read_spec(bot) for bot in bots]
    try:
        standings = _play(specs, rules, seeds, contests.make_folder(save_in))
    except FaultError as fault:
        if fault.__cause__:
            traceback.print_exception(fault.__cause__)
        repeat = f"Repeat it with --seed {fault.seed} --games {len(bots)}."
        raise click.ClickException(f"{str(fault).rstrip('.')}. {repeat}") from None
    played = len(seeds) * len(bots)
    if as_json:
        contests.print_json(played, seed, rules, standings)
    else:
        print_match(results_console(), standings)
        click.echo(f"{played:,} games, seeds {seeds[0]} to {seeds[-1]}")


def _play(specs: list[BotSpec], rules: Rules, seeds: range, save_in: Path | None) -> list[Standing]:
    # What a bot prints goes to standard error, so that it cannot get into the results.
    with cleanup_before_termination(), settings_hidden(), redirect_stdout(sys.stderr), ExitStack() as bots:
        folders = Folders()
        entrants: list[Entrant] = [
            spec.level if isinstance(spec, BuiltIn) else OwnBot(spec.name, bots.enter_context(running(spec, folders)))
            for spec in specs
        ]
        with contests.progress_bar() as progress:
            deals = progress.track(seeds, description="Deals")
            return play_match(entrants, rules, deals, [spec.name for spec in specs], save_in)
