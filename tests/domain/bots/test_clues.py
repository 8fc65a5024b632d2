import msgspec

from gofish.domain.bots.clues import Clues, learn, no_clues
from gofish.domain.engine.cards import RANKS, of_rank
from gofish.domain.engine.moves import Ask, Give
from gofish.domain.engine.rules import Rules
from tests.domain.bots.playing import any_table, dealt, moments, positions


def test_an_ask_shows_a_card_and_a_gift_moves_it():
    asked = dealt("8C 3C 4C / 8D 8H 2C").after(Ask("8", 1))
    assert (asked.clues.at_least(0, "8"), asked.clues.at_least(1, "8")) == (1, 0)
    given = asked.after(Give("one"))
    assert (given.clues.at_least(0, "8"), given.clues.at_least(1, "8")) == (2, 0)


def test_a_lucky_draw_shows_its_card():
    after = dealt("8C 3C 4C / 5D 6H 2C", stock="8D", lucky_draw=True).after(Ask("8", 1))
    assert after.clues.at_least(0, "8") == 2


def test_a_theft_may_have_taken_the_card_that_was_shown():
    shown = dealt("8C 3C 4C / 5D 6H 2C", stock="KC KD", steal_on_miss=True).after(Ask("8", 1))
    assert shown.clues.at_least(0, "8") == 1
    unheld = next(rank for rank in shown.view.can.ask.ranks if not of_rank(shown.game.hands[0], rank))
    assert shown.after(Ask(unheld, 0)).clues.at_least(0, "8") == 0


def test_a_seat_always_holds_what_it_is_said_to():
    for moment in positions(40):
        for seat, hand in enumerate(moment.game.hands):
            assert all(moment.clues.at_least(seat, rank) <= len(of_rank(hand, rank)) for rank in RANKS)


def test_it_does_not_matter_how_events_are_batched():
    for seed in range(10):
        levels, rules = any_table(seed)
        *_, last = moments(levels, rules, seed)
        assert learn(no_clues(len(levels)), last.history) == last.clues


def test_clues_are_small_and_do_not_grow():
    stored = [msgspec.msgpack.encode(moment.clues) for moment in moments(["easy"] * 4, Rules(), 1)]
    assert {len(each) for each in stored} == {361}
    assert msgspec.msgpack.encode(msgspec.msgpack.decode(stored[-1], type=Clues)) == stored[-1]


def test_counts_stop_at_a_byte_however_long_the_game():
    *_, last = moments(["easy", "easy"], Rules(), 1)
    assert len(learn(no_clues(2), last.history[:1] + last.history[1:4] * 1000).notes) == len(last.clues.notes)
