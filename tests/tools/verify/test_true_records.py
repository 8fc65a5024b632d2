import json
from itertools import product

import pytest

from tests.support.games import play_out, seated
from tests.tools.verify.records import SAMPLE, eventful_record, flaw_in, sample

FLAGS = ("hit_again", "early_books", "steal_on_miss", "lucky_draw")


def test_a_record_of_format_1_verifies_for_ever():
    assert flaw_in(sample()) is None


def test_every_combination_of_rules_verifies_whoever_comes_and_goes():
    options = product(
        product([True, False], repeat=4), ["choice", "all"], [2, 3, 4], ["stock", "stock_or_hand", "all_books"]
    )
    happened = set()
    for seed, (flags, giving, book_size, end) in enumerate(options):
        record = eventful_record(
            seed, giving=giving, book_size=book_size, end=end, **dict(zip(FLAGS, flags, strict=True))
        )
        assert flaw_in(record) is None, seed
        happened |= {event.get("reason", event["type"]) for event in record["events"]}
        happened |= {"lost seat" for event in record["events"] if event.get("reason") == "timed_out"}

    assert happened >= {"left", "removed", "timed_out", "lost seat", "stole", "lucky", "empty_hand"}
    assert happened >= {"stock_empty", "hand_empty", "played_out", "abandoned"}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"give_policy": "decide", "bots": ["hard"], "rules": {"early_books": True}},
        {"give_policy": "one", "practice": {"deck": ["8C", "2C", "8D"]}, "rules": {"book_size": 2}},
    ],
)
def test_what_the_service_sends_verifies(ada, bo, options):
    game = play_out(seated(ada, bo, **options), ada, bo)
    assert ada.post(game, "rematch").ok

    assert flaw_in(bo.get(game, "record").ok) is None


def test_a_game_that_everybody_left_verifies(ada, bo):
    game = seated(ada, bo, practice={"seed": "left"})
    assert ada.post(game, "leave").ok
    assert bo.post(game, "leave").ok

    record = ada.get(game, "record").ok
    assert record["result"] == {"winners": [], "reason": "abandoned", "forfeited": [0, 1]}
    assert flaw_in(record) is None


def test_the_sample_of_format_2_verifies():
    record = json.loads(SAMPLE.with_name("format-2.json").read_bytes())
    assert (record["format"], flaw_in(record)) == (2, None)
