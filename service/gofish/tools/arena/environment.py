"""Keeping the service's keys and tokens, which live in `GOFISH_` variables, away from bots."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_PREFIX = "GOFISH_"
# For bots in Python: an answer is sent without a flush, and a set of strings has the same order in every run.
_DEFAULTS = {"PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0"}


def for_a_process() -> dict[str, str]:
    return _DEFAULTS | {name: value for name, value in os.environ.items() if not name.startswith(_PREFIX)}


@contextmanager
def settings_hidden() -> Iterator[None]:
    """For bots that run in this very process."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_PREFIX)}
    try:
        yield
    finally:
        os.environ.update(hidden)
