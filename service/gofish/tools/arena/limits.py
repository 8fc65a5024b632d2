"""How long a bot's process may take."""

import math
from dataclasses import dataclass

START_SECONDS = 30


@dataclass
class TimeLimit:
    """One entrant's time for a move, and the allowance that is added for each new process's first move.

    A bot that is late is restarted. If every restart got the whole allowance, an endless loop would cost that much in
    every game. So once the entrant has run through it, its later processes get only `reduced_start_seconds`.
    """

    move_seconds: float = math.inf
    reduced_start_seconds: float = math.inf
    has_missed_a_start: bool = False

    @property
    def first_move_seconds(self) -> float:
        allowance = min(self.reduced_start_seconds, START_SECONDS) if self.has_missed_a_start else START_SECONDS
        return self.move_seconds + allowance

    def in_words(self, *, is_first_move: bool) -> str:
        """The same whichever allowance applied, since that depends on the order in which the games were played."""
        return f"{self.move_seconds:g} s" + (f", plus up to {START_SECONDS:g} s to start" if is_first_move else "")
