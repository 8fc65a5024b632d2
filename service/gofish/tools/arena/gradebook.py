"""A tournament's standings as a spreadsheet."""

from collections.abc import Sequence

from gofish.domain.presenters.spreadsheet import csv_bytes
from gofish.tools.arena.standings import TournamentStanding

_COLUMNS = ("bot", "win_share", "books", "games", "forfeits", "fault")


def gradebook(standings: Sequence[TournamentStanding]) -> bytes:
    """A row for each entrant, which ends with its win share against each rival. Both come best first."""
    names = [each.bot for each in standings]
    rows = [[*(getattr(each, column) for column in _COLUMNS), *map(each.against.get, names)] for each in standings]
    return csv_bytes([[*_COLUMNS, *names], *rows])
