"""The commitment, and the deck that the seed gives."""

import re

from gofish.domain.engine.cards import DECK, Cards
from gofish.domain.engine.chance import commitment_to, key_from, shuffled_deck
from gofish.domain.presenters.record_format import Record
from gofish.domain.replay.errors import RecordError, check_equal, quoted


def check_shuffle(record: Record) -> None:
    if record.practice:
        if record.commitment is not None:
            raise RecordError(".commitment", "must be null in a practice game.")
        _check_cards(".practice.deck", record.practice.deck)
    else:
        check_equal(".commitment", record.commitment, commitment_to(record.seed), "the seed's SHA-256")
        if not re.fullmatch("[0-9a-f]{64}", record.seed):
            raise RecordError(".seed", "must be 64 hex digits, except in a practice game.")
    _check_cards(".deck", record.deck)
    if len(record.deck) != len(DECK):
        raise RecordError(".deck", f"has {len(record.deck)} cards, not {len(DECK)}.")
    source = "the seed and the practice deck" if record.practice else "the seed"
    check_equal(".deck", record.deck, shuffled_deck(key_from(record.seed), top_cards(record)), source)


def top_cards(record: Record) -> Cards:
    return record.practice.deck if record.practice else ()


def _check_cards(path: str, cards: Cards) -> None:
    for place, card in enumerate(cards):
        if card not in DECK:
            raise RecordError(f"{path}[{place}]", f"is {quoted(card)}, which is no card.")
        if card in cards[:place]:
            raise RecordError(f"{path}[{place}]", f"is {quoted(card)}, which is there twice.")
