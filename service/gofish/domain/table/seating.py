"""Sitting down and getting up."""

from collections.abc import Sequence

from gofish.domain.bots import Level
from gofish.domain.engine.cards import Seat
from gofish.domain.engine.rules import GivePolicy
from gofish.domain.table import turns
from gofish.domain.table.checks import MAX_CHANGES_PER_PLAYER, MAX_JOINS
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Cancelled, Joined, LeaveReason, Left
from gofish.domain.table.state import TIMEOUTS_TO_LOSE_SEAT, Person, Sitter, Table
from gofish.errors import ServiceError

BOT_NAMES = ("Marlin", "Pike", "Tuna", "Perch", "Bream", "Trout")


def furnish(draft: Draft, people: Sequence[Person], policy: GivePolicy, bots: Sequence[Level]) -> None:
    for person in people:
        seat_person(draft, person, policy)
    for level in bots:
        seat_bot(draft, level)


def seat_person(draft: Draft, person: Person, policy: GivePolicy) -> None:
    # In a quick match or a tournament, nobody should sit through three clocks for somebody who never came. So a player
    # starts there one time-out short of losing the seat, and their first move clears the count.
    timeouts = TIMEOUTS_TO_LOSE_SEAT - 1 if draft.table.organization.organizer in ("match", "tournament") else 0
    _seat(draft, Sitter(person.name, person.id, give_policy=policy, timeouts=timeouts))


def seat_bot(draft: Draft, level: Level, name: str | None = None) -> None:
    taken = {sitter.name for sitter in draft.table.seats}
    _seat(draft, Sitter(name or next(each for each in BOT_NAMES if each not in taken), bot=level))


def take_seat_back(draft: Draft, seat: Seat) -> None:
    _count_join(draft)
    sitter = draft.table.seats[seat]
    draft.update_seat(seat, stand_in=False, timeouts=0, returns=sitter.returns + 1)
    draft.log(Joined(seat, sitter.name, bot=None), player_id=sitter.player_id)


def leave(draft: Draft, player_id: str) -> None:
    """Give up the player's seat, if this is one of their unfinished games."""
    seat = draft.table.seat_of(player_id)
    if seat is None or not draft.table.occupies(player_id):
        return
    if draft.table.wins_by_leaving(seat):
        turns.claim(draft)
    else:
        vacate(draft, seat, "left")


def remove(draft: Draft, seat: Seat) -> None:
    """Take this seat from whoever has it. A player who is removed cannot come back."""
    if player_id := draft.table.seats[seat].player_id:
        draft.update(removed=(*draft.table.removed, player_id))
    vacate(draft, seat, "removed")


def vacate(draft: Draft, seat: Seat, reason: LeaveReason) -> None:
    """Free the seat before the deal, or hand it to a stand-in after. A game with nobody left ends."""
    seats = draft.table.seats
    draft.log(Left(seat, seats[seat].name, reason), player_id=seats[seat].player_id)
    if not draft.table.game:
        draft.update(seats=seats[:seat] + seats[seat + 1 :])
        if draft.table.host is None or _is_match_that_cannot_fill(draft.table):
            cancel(draft)
        return
    draft.update_seat(seat, stand_in=True)
    if draft.table.host is None:
        turns.abandon(draft)
    turns.let_bots_play(draft)


def cancel(draft: Draft) -> None:
    draft.update(cancelled=True)
    draft.log(Cancelled())


def count_change(draft: Draft, player_id: str) -> None:
    """Count a join or a change of policy against the player's limit, so that nobody can grow a game without end."""
    changes = draft.table.changes.get(player_id, 0)
    if changes >= MAX_CHANGES_PER_PLAYER:
        raise ServiceError(
            "too_many_changes",
            f"You have joined this game or changed your policy {changes} times, which is the limit. "
            "Carry on as you are, or open a new game.",
        )
    draft.update(changes={**draft.table.changes, player_id: changes + 1})


def _seat(draft: Draft, sitter: Sitter) -> None:
    _count_join(draft)
    draft.log(Joined(len(draft.table.seats), sitter.name, sitter.bot), player_id=sitter.player_id)
    draft.update(seats=(*draft.table.seats, sitter))
    if len(draft.table.seats) == draft.table.setup.max_seats:
        turns.deal(draft)


def _is_match_that_cannot_fill(table: Table) -> bool:
    """Whether this is a quick match that has too few of its `MAX_JOINS` left to fill its seats.

    Quick match sends every caller to the one open table. If that table stayed open, every caller would be refused.
    """
    empty_seats = table.setup.max_seats - len(table.seats)
    return table.organization.organizer == "match" and table.joins + empty_seats > MAX_JOINS


def _count_join(draft: Draft) -> None:
    if draft.table.joins >= MAX_JOINS:
        raise ServiceError("too_many_changes", f"This game has had its {MAX_JOINS} joins. Open a new game.")
    draft.update(joins=draft.table.joins + 1)
