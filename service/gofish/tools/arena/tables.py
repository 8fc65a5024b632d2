"""The standings of a match or a tournament, as people read them."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gofish.tools.arena.match import Standing
from gofish.tools.arena.standings import Scoreboard, TournamentStanding
from gofish.tools.terminal.screen import harmless

_FIGURES = ("win share", "95% interval", "books a game")
_LARGEST_CROSSTABLE = 64  # entrants; at that size it already takes 500 lines
_LONGEST_CROSSTABLE_NAME = 24
_CROSSTABLE_CELL_WIDTH = 6  # "100" and the space between columns


def print_match(console: Console, standings: Sequence[Standing]) -> None:
    table = _table(["bot"], _FIGURES)
    for each in standings:
        table.add_row(_name(each), *_figures(each))
    console.print(table)


def print_tournament(console: Console, scoreboard: Scoreboard) -> None:
    standings, first_forfeits = scoreboard.standings(), scoreboard.first_forfeits()
    table = _table(["#", "bot"], [*_FIGURES, "forfeits"])
    for number, each in enumerate(standings, 1):
        table.add_row(str(number), _name(each), *_figures(each), f"{each.forfeits:,}" if each.forfeits else "")
    console.print(table)
    if len(standings) <= _LARGEST_CROSSTABLE:
        console.print("\nEach row's win share against each column, in percent:")
        _print_crosstable(console, standings)
    else:
        console.print("\nFor each pair's win share, use --csv or --json.\n")
    for each in standings:
        if first := first_forfeits.get(each.bot):
            heading = f"{each.bot} forfeited {each.forfeits:,} of {each.games:,} games."
            where = f"First in deal {first.deal + 1}, in seat {first.seat} against {first.rival}:"
        elif each.fault:
            heading, where = f"{each.bot} is out.", "It made no legal move before the games began:"
        else:
            continue
        text = Text.assemble((harmless(heading), "yellow"), f" {harmless(where)}\n  {each.fault}\n")
        console.print(text, soft_wrap=True)


def _print_crosstable(console: Console, standings: Sequence[TournamentStanding]) -> None:
    """In as many blocks of columns as it takes to fit the terminal."""
    name_width = min(max(_name(each).cell_len for each in standings), _LONGEST_CROSSTABLE_NAME)
    per_block = max((console.width - name_width) // _CROSSTABLE_CELL_WIDTH - 1, 1)
    numbered = list(enumerate(standings, 1))
    for start in range(0, len(numbered), per_block):
        rivals = numbered[start : start + per_block]
        table = _table(["#", "bot"], [f"{number:>3}" for number, _ in rivals])
        for number, each in numbered:
            name = _name(each)
            name.truncate(name_width, overflow="ellipsis")
            table.add_row(str(number), name, *(_cell(each.against.get(rival.bot)) for _, rival in rivals))
        console.print(table, "")


def _name(standing: Standing | TournamentStanding) -> Text:
    """A file's name may hold a terminal's control characters."""
    return Text(harmless(standing.bot))


def _cell(share: float | None) -> Text:
    if share is None:
        return Text("-", "dim")
    return Text(f"{100 * share:.0f}", "green" if share > 0.5 else "")


def _figures(standing: Standing | TournamentStanding) -> tuple[str, str, str]:
    interval = "{:.1%} to {:.1%}".format(*standing.interval) if standing.interval else "-"
    share = "-" if standing.win_share is None else f"{standing.win_share:.1%}"
    return share, interval, "-" if standing.books is None else f"{standing.books:.2f}"


def _table(labels: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in labels:
        table.add_column(heading, justify="right" if heading == "#" else "left", overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table
