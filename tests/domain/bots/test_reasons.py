"""Each reason is checked against the history and the real hands, without the clues that produced it."""

from random import Random

import pytest

from gofish.domain.bots import hard
from gofish.domain.engine.cards import RANK_OF, of_rank, ranks_in
from gofish.domain.engine.events import Asked, Drew, Missed, Received, Stole
from gofish.domain.engine.moves import Ask, Give, Lay
from gofish.domain.presenters.language import LANGUAGES
from tests.domain.bots.playing import positions


class Facts:
    """A method for each reason, which says whether its sentence is true."""

    def __init__(self, moment, advice):
        self.game, self.history, self.move = moment.game, moment.history, advice.move
        self.seat, self.target, self.rank = moment.game.to_move, advice.reason.target, advice.reason.rank
        self.held = self.count(self.seat, self.rank)
        self.others = [rank for rank in ranks_in(self.game.hands[self.seat]) if rank != self.rank]
        self.short = (2 if self.game.rules.early_books else self.game.rules.book_size) - self.held

    def give_one(self):
        return self.move == Give("one") and self.held > 1

    def give_only_card(self):
        return self.held == 1

    def lay_pair(self):
        return self.move == Lay(self.rank, 2) and self.held == 2

    def lay_two_of_three(self):
        return self.move == Lay(self.rank, 2) and self.held == 3

    def completes_book(self):
        return self.count(self.target, self.rank) >= self.shown(self.target, self.rank) >= self.short

    def asked_for_it(self):
        since = self.since(lambda event: self.is_about(event, Asked) and event.seat == self.target)
        return self.known_to_hold() and not any(map(self.is_gift, since))

    def known_to_hold(self):
        return self.count(self.target, self.rank) >= self.shown(self.target, self.rank) >= 1

    def may_have_kept(self):
        gift, *since = self.since(self.is_gift)
        free_to_keep = self.game.rules.giving == "choice" and self.game.rules.hit_again
        return gift.count == 1 and free_to_keep and not any(map(self.is_miss, since)) and self.some_unseen()

    def lie_low(self):
        secret = [rank for rank in self.others if not self.shown(self.seat, rank)]
        sure = any(self.shown(seat, rank) for rank in secret for seat in range(len(self.game.hands)))
        return sure and self.already_known()

    def only_rank(self):
        return not self.others

    def one_short(self):
        return self.short == 1 and self.some_unseen()

    def drew_since(self):
        return any(type(event) in (Drew, Stole) and event.seat == self.target for event in self.since(self.is_miss))

    def already_known(self):
        return self.shown(self.seat, self.rank) > 0

    def most_held(self):
        return all(self.held > self.count(self.seat, rank) for rank in self.others)

    def best_guess(self):
        return not self.shown(self.target, self.rank)

    def count(self, seat, rank):
        return len(of_rank(self.game.hands[seat], rank))

    def some_unseen(self):
        laid = [card for books in self.game.books for book in books for card in book]
        return self.held + len(of_rank(laid, self.rank)) < 4

    def is_about(self, event, kind):
        return type(event) is kind and event.rank == self.rank

    def is_gift(self, event):
        return self.is_about(event, Received) and event.target == self.target

    def is_miss(self, event):
        return self.is_about(event, Missed) and event.target == self.target

    def since(self, matches):
        """The history from the last event that matches. There must be one."""
        return self.history[max(place for place, event in enumerate(self.history) if matches(event)) :]

    def shown(self, seat, rank):
        """The fewest cards of the rank that the history leaves the seat with."""
        least = 0
        for event in self.history:
            if type(event) is Stole:
                least -= event.target == seat
            elif type(event) is Drew:
                least += event.seat == seat and event.reason == "lucky" and RANK_OF[event.cards[0]] == rank
            elif getattr(event, "rank", None) != rank or type(event) is Missed:
                continue
            elif type(event) is Asked:
                least = max(least, event.seat == seat)
            elif type(event) is Received:
                least += event.count * ((event.seat == seat) - (event.target == seat))
            else:
                least -= event.count * (event.seat == seat)
            least = max(least, 0)
        return least


def test_every_reason_is_given_and_is_true():
    given = set()
    for moment in positions(80):
        advice = hard.advise(moment.view, moment.clues, Random(0))
        assert advice.move in moment.view.can.moves()
        if isinstance(advice.move, Ask):
            assert advice.move == Ask(advice.reason.rank, advice.reason.target)
        assert getattr(Facts(moment, advice), advice.reason.key)(), (advice, moment.history)
        given.add(advice.reason.key)
    assert given == set(LANGUAGES["en"].hints)


def test_advice_is_the_hard_bots_own_move():
    for moment in positions(5):
        known = moment.view, moment.clues
        assert hard.advise(*known, Random(1)).move == hard.choose(*known, Random(1))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_language_can_say_every_reason(language):
    assert set(language.hints) == set(LANGUAGES["en"].hints)
    for template in language.hints.values():
        assert all(template.format(target="Bo", **forms).endswith(".") for forms in language.forms.values())
        assert "{target}'" not in template.replace("’", "'")
