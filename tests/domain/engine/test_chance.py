from collections import Counter
from random import Random

import pytest

from gofish.domain.engine.cards import DECK
from gofish.domain.engine.chance import commitment_to, key_from, pick, shuffled_deck

SHUFFLES = 100 * len(DECK)
# Chi-square's 0.1% and 99.9% points for 51 × 51 degrees of freedom.
FAIR = range(2384, 2830)


def chi_square(decks):
    seen = Counter(pair for deck in decks for pair in enumerate(deck))
    expected = SHUFFLES / len(DECK)
    pearson = sum((seen[place, card] - expected) ** 2 / expected for place in range(len(DECK)) for card in DECK)
    # A shuffle deals without replacement, which makes Pearson's sum 52/51 times a chi-square.
    return round(pearson * (len(DECK) - 1) / len(DECK))


def swapping_with_any_place(deck, rng):
    for place in range(len(deck)):
        other = rng.randrange(len(deck))
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def never_leaving_a_card_in_place(deck, rng):
    for place in range(len(deck) - 1, 0, -1):
        other = rng.randrange(place)
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def test_the_seed_test_gives_the_published_key_and_deck():
    key = key_from("test")

    assert (key.hex()[:8], key.hex()[-8:]) == ("1c38ec18", "a6fbd972")
    assert shuffled_deck(key)[:5] == ("8D", "KD", "6S", "QC", "6H")
    assert commitment_to("test") == "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"


def test_top_cards_move_to_the_front_and_the_rest_keep_their_order():
    deck = shuffled_deck(key_from("test"), top=("AS", "KD"))

    assert deck[:6] == ("AS", "KD", "8D", "6S", "QC", "6H")
    assert sorted(deck) == sorted(DECK)


def test_every_card_is_equally_likely_in_every_place():
    assert chi_square(shuffled_deck(key_from(f"fair-{number}")) for number in range(SHUFFLES)) in FAIR


@pytest.mark.parametrize("shuffle", [swapping_with_any_place, never_leaving_a_card_in_place])
def test_the_same_measure_catches_a_biased_shuffle(shuffle):
    rng = Random(0)

    assert chi_square(shuffle(list(DECK), rng) for _ in range(SHUFFLES)) > FAIR.stop


def test_every_card_is_equally_likely_to_be_picked():
    picked = Counter(pick(key_from("fair"), ask, ("8C", "8D", "8H")) for ask in range(1, 3001))

    assert len(picked) == 3
    assert sum((count - 1000) ** 2 / 1000 for count in picked.values()) < 13.8  # 99.9% for 2 degrees of freedom
