"""Rows as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

Cell = str | float | None

_FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    """UTF-8 after a byte order mark, without which Excel assumes a local code page. `None` is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_never_a_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _never_a_formula(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run, even one that trims spaces as it imports."""
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_SIGNS)):
        return f"'{cell}"
    return cell
