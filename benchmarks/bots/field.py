"""Rivals for the hard bot, on the real engine. All of them give one card."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.bots import styles
from gofish.domain.bots.hard.candidates import asks_to_weigh
from gofish.domain.bots.hard.network import Network
from gofish.domain.bots.hard.odds import Odds, odds_of
from gofish.domain.bots.hard.position import Position, position_of
from gofish.domain.engine.cards import RANKS
from gofish.domain.engine.view import view_of
from gofish.domain.table.commands import Ask, Command, Give, Lay
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Table
from gofish.tools.arena.game import Guest

Asks = list[tuple[int, int]]
Judge = Callable[[Position, Odds, Asks], list[float]]


class Rival(Guest):
    """An arena guest that makes the ask its judge likes best."""

    def __init__(self, name: str, judge: Judge) -> None:
        self.name = name
        self._judge = judge

    def command(self, table: Table, player_id: str, news: Sequence[Entry]) -> Command:
        assert table.game and table.clues
        view = view_of(table.game, table.game.to_move)
        if view.can.give:
            return Give("one")
        if view.can.lay:
            return Lay(view.can.lay[0].rank, 2)
        position = position_of(view, table.clues)
        odds = odds_of(position)
        asks = asks_to_weigh(position, odds)
        Random(f"{table.id}/{table.version}").shuffle(asks)
        worths = self._judge(position, odds, asks)
        rank, target = asks[worths.index(max(worths))]
        return Ask(RANKS[rank], target)


def _by_style(style: int, position: Position, odds: Odds, asks: Asks) -> list[float]:
    return [styles.appeal(style, position, odds, rank, target) for rank, target in asks]


def rivals_for(seats: int) -> list[Rival]:
    """`stingy` asks as `medium` does, and `earlier` as `hard` does after a shorter fit. `styles` has the others."""
    earlier = Path(__file__).with_name("earlier") / ("duel.json" if seats == 2 else "table.json")
    return [
        Rival("stingy", partial(_by_style, styles.SURE_FIRST)),
        Rival("likeliest", partial(_by_style, styles.LIKELIEST)),
        Rival("cautious", partial(_by_style, styles.CAUTIOUS)),
        Rival("lurker", partial(_by_style, styles.LURKER)),
        Rival("earlier", Network(json.loads(earlier.read_bytes())).worths),
    ]
