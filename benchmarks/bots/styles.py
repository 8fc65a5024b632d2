"""Scripted ways of choosing an ask, for the hard bot to be fitted against and measured by."""

from gofish.domain.bots.hard.odds import Odds, chance_of_a_hit
from gofish.domain.bots.hard.position import Position
from gofish.domain.bots.notes import SHOWN, page_of

RANDOM, SURE_FIRST, LIKELIEST, CAUTIOUS, LURKER = range(5)


def appeal(style: int, position: Position, odds: Odds, rank: int, target: int) -> float:
    """How much a style likes an ask. It makes the one it likes best, and breaks ties at random."""
    notes, held = position.notes, position.held[rank]
    shown = notes[page_of(target) + SHOWN + rank]
    if style == RANDOM:
        return 0.0
    if style == SURE_FIRST:
        return float(shown > 0)
    chance = chance_of_a_hit(position, odds, target, rank)
    if style == LIKELIEST:
        return chance
    secret = notes[page_of(position.seat) + SHOWN + rank] == 0
    if style == CAUTIOUS:
        return chance * held - 0.5 * (secret and position.stock > 3)
    # The lurker shows a rank only when it may well finish the book, or when time is running out.
    unseen = odds.unseen[rank]
    finishing = 1.0 if unseen == 0 else odds.shares[target][rank] ** unseen
    if position.stock <= len(position.card_counts):
        return finishing + 0.1 * chance
    return finishing + 0.2 * chance - (0.3 + 0.15 * (notes[rank] > 0)) * secret
