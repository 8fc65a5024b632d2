"""The bots. Each gets its seat's view, the public clues and a random generator, and nothing else."""

from collections.abc import Callable
from random import Random
from typing import Literal

from gofish.domain.bots import easy, hard, medium
from gofish.domain.bots.clues import Clues
from gofish.domain.engine.moves import Move
from gofish.domain.engine.view import SeatView

Level = Literal["easy", "medium", "hard"]
Strategy = Callable[[SeatView, Clues, Random], Move]

STRATEGIES: dict[Level, Strategy] = {"easy": easy.choose, "medium": medium.choose, "hard": hard.choose}
