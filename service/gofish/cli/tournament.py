"""`gofish tournament`."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from gofish.cli import contests
from gofish.cli.contests import results_console
from gofish.domain.engine.rules import Rules
from gofish.tools.arena.gradebook import gradebook
from gofish.tools.arena.limits import START_SECONDS, TimeLimit
from gofish.tools.arena.match import seeds_for
from gofish.tools.arena.signals import cleanup_before_termination
from gofish.tools.arena.specs import BotSpec, BuiltIn
from gofish.tools.arena.standings import Scoreboard
from gofish.tools.arena.submissions import read_entrants
from gofish.tools.arena.tables import print_tournament
from gofish.tools.arena.tournament import Tournament, legs_for
from gofish.tools.arena.trial import Failed, Trial, run_trial
from gofish.tools.arena.workers import WorkerError, in_workers
from gofish.tools.terminal.screen import harmless

_Task = TypeVar("_Task")
_Item = TypeVar("_Item")

MAX_ENTRANTS = 256
MAX_JOBS = 256  # Each takes a few open files, of which a process may usually have 1,024.
INTERRUPTED = 130
_SEED_LIMIT = 2**53  # JavaScript and jq round larger whole numbers, and a rounded seed would not repeat the games.


@click.command(cls=contests.OneLineErrors)
@click.argument("bots", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(1, contests.MAX_GAMES),
    default=200,
    metavar="N",
    show_default=True,
    help="For each pair. Rounded up to even, so that every deal is played from both seats.",
)
@click.option("--seed", type=int, metavar="N", help="Of the first deal.  [default: secret, and printed at the end]")
@click.option(
    "--move-seconds",
    type=float,
    default=1,
    metavar="S",
    show_default=True,
    help=f"Time for each move, with {START_SECONDS} s more for a process's first.",
)
@click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Games to play at once.  [default: the cores]"
)
@click.option(
    "--csv",
    "csv_file",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Also write the standings there, for a spreadsheet.",
)
@contests.rule_option
@contests.save_option
@contests.json_option
def tournament(
    bots: tuple[str, ...],
    games: int,
    seed: int | None,
    move_seconds: float,
    jobs: int | None,
    csv_file: Path | None,
    options: tuple[str, ...],
    save_in: Path | None,
    as_json: bool,
) -> None:
    """Play a round robin of bots, with no server.

    Name each entrant as for gofish arena, or name a folder of submissions: each NAME.py in it, and each NAME/bot.py,
    is an entrant. A bot that crashes, is late or moves illegally forfeits that game, and the tournament goes on.
    This is no sandbox: every entrant runs with all your rights.

    \b
      gofish tournament easy medium hard
      gofish tournament submissions/ medium --csv grades.csv
      gofish tournament ada=ada/bot.py "bo=exec:node bo/bot.js" hard
    """
    if os.name != "posix":
        raise contests.InputError("A tournament runs only on Linux or macOS. On Windows, use WSL.")
    if not move_seconds > 0:  # `<= 0` would let nan through.
        raise contests.InputError("--move-seconds must be more than 0.")
    if csv_file:
        _check_can_be_written(csv_file)
    entrants, rules = _read_entrants(bots), contests.rules_from(options, seats=2)
    seeds = seeds_for(games, 2, secrets.randbelow(_SEED_LIMIT - games) if seed is None else seed)
    save_in, jobs = contests.make_folder(save_in), jobs or _cores()
    scoreboard, legs = Scoreboard([entrant.name for entrant in entrants]), legs_for(entrants)
    total = len(legs) * len(seeds)
    try:
        limits = _try_entrants(entrants, rules, move_seconds, jobs, scoreboard)
        play_leg = Tournament(rules, seeds, limits, scoreboard.out, save_in).play_leg
        with _with_progress("Games", total, play_leg, legs, jobs) as outcomes:
            for outcome in outcomes:
                scoreboard.add(outcome)
    except WorkerError as error:
        raise click.ClickException(f"{error} To play the same deals, add --seed {seeds[0]}") from None
    except KeyboardInterrupt:
        summary = f"Interrupted after {scoreboard.games:,} of {total:,} games."
        _print_results(scoreboard, summary, seeds[0], rules, as_json)
        if csv_file:
            _warn(f"{csv_file} was not written, since the standings are not final.")
        raise click.exceptions.Exit(INTERRUPTED) from None
    try:
        if csv_file:
            _write_gradebook(csv_file, scoreboard)
    finally:  # A file that cannot be written must not cost the results.
        _print_results(scoreboard, f"{total:,} games, {2 * len(seeds):,} for each pair.", seeds[0], rules, as_json)


def _read_entrants(bots: tuple[str, ...]) -> list[BotSpec]:
    entrants = read_entrants(bots, _warn)
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise contests.InputError(
            f"Name 2 to {MAX_ENTRANTS} bots, not {len(entrants)}: gofish tournament easy medium hard"
        )
    return entrants


def _try_entrants(
    entrants: Sequence[BotSpec], rules: Rules, move_seconds: float, jobs: int, scoreboard: Scoreboard
) -> dict[str, TimeLimit]:
    """Returns the time limit of each entrant that passes its trial. The others are noted on the scoreboard."""
    trials = [Trial(entrant, rules, move_seconds) for entrant in entrants if not isinstance(entrant, BuiltIn)]
    limits = {}
    with _with_progress("First moves", len(trials), run_trial, trials, jobs) as verdicts:
        for verdict in verdicts:
            if isinstance(verdict, Failed):
                scoreboard.out[verdict.name] = verdict.fault
            else:
                limits[verdict.name] = verdict.limit
    return limits


@contextmanager
def _with_progress(
    label: str, total: int, work: Callable[[_Task, Callable[[_Item], None]], None], tasks: Sequence[_Task], jobs: int
) -> Iterator[Iterable[_Item]]:
    """As `in_workers`, with a bar that counts the reports up to `total`."""
    # The workers are forked before the progress bar starts its thread, whose locks they would inherit.
    with cleanup_before_termination(), in_workers(work, tasks, jobs) as reports, contests.progress_bar() as progress:
        yield progress.track(reports, total, description=label)


def _print_results(scoreboard: Scoreboard, summary: str, seed: int, rules: Rules, as_json: bool) -> None:
    if as_json:
        contests.print_json(scoreboard.games, seed, rules, scoreboard.standings())
    else:
        print_tournament(results_console(), scoreboard)
        click.echo(f"{summary} Repeat them with --seed {seed}")


def _check_can_be_written(csv_file: Path) -> None:
    """Now, and not after an hour of games. An earlier file stays as it is until then."""
    if not csv_file.parent.is_dir():
        raise contests.InputError(f"--csv: There is no folder {csv_file.parent}.")
    if not csv_file.exists() and not os.access(csv_file.parent, os.W_OK):
        raise contests.InputError(f"--csv: You may not write in {csv_file.parent.resolve()}.")


def _write_gradebook(csv_file: Path, scoreboard: Scoreboard) -> None:
    try:
        csv_file.write_bytes(gradebook(scoreboard.standings()))
    except OSError as error:
        raise click.ClickException(f"Cannot write {csv_file}: {error.strerror}.") from None


def _warn(text: str) -> None:
    click.echo(harmless(text), err=True)


def _cores() -> int:
    """The number of cores that this process may use. With more jobs than that, bots could miss their time limit."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
