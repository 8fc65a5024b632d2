"""Twin games, which differ only in cards hidden from a viewer, look the same to that viewer."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from gofish.domain.engine.cards import RANKS
from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.hint import show_hint
from gofish.domain.presenters.language import LANGUAGES
from gofish.domain.presenters.record import show_record
from gofish.domain.table import admin, commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import DAY, Person, Viewer
from gofish.errors import ServiceError
from tests.support.strategies import policies, seats_and_rules, seeds
from tests.support.twins import PEOPLE, random_table, twin_of

WATCHER = Person("watcher", "Watcher")
ADMIN = Person("admin", "The key alone")
GUEST = Person("guest", "No credential")


def viewer_of(person):
    return Viewer(None, is_admin=person is ADMIN) if person in (ADMIN, GUEST) else Viewer(person.id)


def all_that_is_seen(table, entries, viewer):
    seen = [json.encode(show_game(table, viewer_of(viewer), entries, language)) for language in LANGUAGES.values()]
    if viewer is GUEST:
        assert seen == all_that_is_seen(table, entries, WATCHER)[: len(seen)]
        return [*seen, _answer(lambda: show_record(table, viewer_of(GUEST), entries)) if not table.is_over else None]
    if viewer is ADMIN:
        attempts = [commands.Remove(9), commands.Start(), commands.AddBot(), admin.End(if_version=0)]
        return seen + [_answer(lambda each=each: admin.perform(Draft(table, 0), each)) for each in attempts]
    attempts = [commands.Ask(rank, target) for rank in RANKS[::3] for target in (None, 0, 1, 5)]
    attempts += [commands.Give("one"), *(commands.Lay(rank, 3) for rank in RANKS[::3])]
    seen += [_answer(lambda command=command: command.perform(Draft(table, 0), viewer)) for command in attempts]
    return [*seen, _answer(lambda: show_hint(table, viewer.id, LANGUAGES["en"]))]


def _answer(call):
    try:
        return call()
    except ServiceError as refusal:
        return refusal.code, refusal.detail


@settings(max_examples=80)
@given(seats_and_rules(), policies, seeds, st.integers(-2, 6))
def test_twins_look_the_same_in_views_events_hints_and_refusals(table, policies, seed, place):
    viewer = (GUEST, ADMIN)[place] if place < 0 else PEOPLE[place] if place < table[0] else WATCHER
    rng = Random(seed)
    for move_number, draft in enumerate(random_table(*table, policies, seed)):
        if move_number % 7 == 0 or draft.table.is_over:
            real = all_that_is_seen(draft.sealed(DAY), draft.entries, viewer)
            assert all_that_is_seen(*twin_of(draft, viewer, rng), viewer) == real


@settings(max_examples=60)
@given(seats_and_rules(), policies, seeds, st.sampled_from([WATCHER, ADMIN, GUEST]))
def test_a_watcher_a_guest_or_the_admin_is_shown_no_card_but_books_and_lucky_draws(table, policies, seed, who):
    *_, draft = random_table(*table, policies, seed)
    for event in show_game(draft.sealed(DAY), viewer_of(who), draft.entries, LANGUAGES["en"]).events:
        is_public = event.type == "booked" or event.reason == "lucky"
        assert isinstance(event.cards, tuple) == is_public
        assert is_public or not any(suit in event.text for suit in ("clubs", "diamonds", "hearts", "spades"))
