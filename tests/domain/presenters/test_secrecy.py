"""Twin games, which differ only in cards hidden from a viewer, look the same to that viewer."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import asdict, replace

from gofish.domain.engine import moves
from gofish.domain.engine.cards import RANKS, in_order
from gofish.domain.engine.events import Dealt, Drew, Stole
from gofish.domain.engine.view import view_of
from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.hint import show_hint
from gofish.domain.presenters.language import LANGUAGES
from gofish.domain.table import admin, commands
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Person, Setup, Viewer
from gofish.errors import ServiceError
from tests.support.strategies import policies, seats_and_rules, seeds

PEOPLE = [Person(f"id{seat}", f"Name{seat}") for seat in range(6)]
WATCHER = Person("watcher", "Watcher")
ADMIN = Person("admin", "The key alone")
COMMANDS = {moves.Ask: commands.Ask, moves.Give: commands.Give, moves.Lay: commands.Lay}


def random_table(seats, rules, policies, seed):
    """Yields the same draft after each move."""
    setup = Setup(seats, rules, visibility="unlisted")
    draft, rng = Draft(empty_table("game", setup, 0, secret=b"", seed=str(seed)), 0), Random(seed)
    commands.Open(setup, give_policy=policies[0]).perform(draft, PEOPLE[0])
    for seat in range(1, seats):
        commands.Join(policies[seat]).perform(draft, PEOPLE[seat])
    while not (game := draft.table.game).result:
        yield draft
        move = rng.choice(view_of(game, game.to_move).can.moves())
        COMMANDS[type(move)](**asdict(move)).perform(draft, PEOPLE[game.to_move])
    yield draft


def twin_of(draft, viewer, rng):
    """Shuffle every card that the viewer cannot see, in the game and its log, and change every other secret."""
    table = draft.sealed(DAY)
    game, seat = table.game, table.seat_of(viewer.id)
    hidden = [card for place, hand in enumerate(game.hands) if place != seat for card in hand] + list(game.stock)
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))

    def others(hands):
        return tuple(hand if place == seat else swapped(hand) for place, hand in enumerate(hands))

    def swapped(cards):
        return in_order(swap.get(card, card) for card in cards)

    def rewritten(event):
        match event:
            case Dealt(hands):
                return Dealt(others(hands))
            case Drew() if event.seat != seat and event.reason != "lucky":
                return replace(event, cards=swapped(event.cards))
            case Stole() if seat not in (event.seat, event.target):
                return replace(event, cards=swapped(event.cards))
        return event

    game = replace(game, hands=others(game.hands), stock=swapped(game.stock), key=b"another key")
    sitters = tuple(
        sitter if place == seat else replace(sitter, give_policy=rng.choice(["all", "one", "decide"]))
        for place, sitter in enumerate(table.seats)
    )
    entries = [replace(entry, event=rewritten(entry.event)) for entry in draft.entries]
    return replace(table, game=game, seats=sitters, secret=b"another secret"), entries


def viewer_of(person):
    return Viewer(None, is_admin=True) if person is ADMIN else Viewer(person.id)


def all_that_is_seen(table, entries, viewer):
    seen = [json.encode(show_game(table, viewer_of(viewer), entries, language)) for language in LANGUAGES.values()]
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
@given(seats_and_rules(), policies, seeds, st.integers(-1, 6))
def test_twins_look_the_same_in_views_events_hints_and_refusals(table, policies, seed, place):
    viewer = ADMIN if place < 0 else PEOPLE[place] if place < table[0] else WATCHER
    rng = Random(seed)
    for move_number, draft in enumerate(random_table(*table, policies, seed)):
        if move_number % 7 == 0 or draft.table.is_over:
            real = all_that_is_seen(draft.sealed(DAY), draft.entries, viewer)
            assert all_that_is_seen(*twin_of(draft, viewer, rng), viewer) == real


@settings(max_examples=60)
@given(seats_and_rules(), policies, seeds, st.sampled_from([WATCHER, ADMIN]))
def test_a_watcher_or_the_admin_is_shown_no_card_but_books_and_lucky_draws(table, policies, seed, who):
    *_, draft = random_table(*table, policies, seed)
    for event in show_game(draft.sealed(DAY), viewer_of(who), draft.entries, LANGUAGES["en"]).events:
        is_public = event.type == "booked" or event.reason == "lucky"
        assert isinstance(event.cards, tuple) == is_public
        assert is_public or not any(suit in event.text for suit in ("clubs", "diamonds", "hearts", "spades"))
