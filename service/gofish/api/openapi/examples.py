"""Examples of answers, made by playing a small game, so that they cannot drift from the truth."""

from typing import Any

from msgspec import json

from gofish.api.converters import GameIdConverter
from gofish.domain.engine.rules import Rules
from gofish.domain.presenters.game import GamePage, show_game
from gofish.domain.presenters.hint import Hint, HintBody
from gofish.domain.presenters.language import ENGLISH
from gofish.domain.presenters.player import Player, PlayerWithToken, Ticket
from gofish.domain.presenters.record import show_record
from gofish.domain.presenters.times import time_at
from gofish.domain.table import commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Person, Practice, Setup

GAME_ID = GameIdConverter.example
_ADA = Person("p4w8c2hd6r0t", "Ada")
_NOW = 1_800_000_000_000


def answer_examples() -> dict[str, Any]:
    """By the name of their schema."""
    deck = ("8C", "8S", "8D", "2C", "8H", "5D", "3C", "KH")
    setup = Setup(rules=Rules(hand_size=4), practice=Practice("example", deck))
    draft = Draft(empty_table(GAME_ID, setup, _NOW, secret=b"", seed=""), _NOW)
    commands.Open(setup, bots=("medium",)).perform(draft, _ADA)
    dealt = draft.version
    commands.Ask("8").perform(draft, _ADA)
    playing = draft.sealed(30 * DAY)
    game = show_game(playing, _ADA.id, draft.entries[dealt:], ENGLISH)
    commands.Leave().perform(draft, _ADA)
    examples = (
        game,
        GamePage([show_game(playing, _ADA.id, (), ENGLISH)], next_cursor=None),
        show_record(draft.sealed(30 * DAY), _ADA.id, draft.entries),
        Hint("ask", HintBody(target=1, rank="8"), "Marlin asked for eights and has given none away."),
        Player(_ADA.id, _ADA.name, time_at(_NOW)),
        PlayerWithToken(_ADA.id, _ADA.name, time_at(_NOW), token="your-token"),
        Ticket("your-ticket"),
    )
    return {type(example).__name__: json.decode(json.encode(example)) for example in examples}
