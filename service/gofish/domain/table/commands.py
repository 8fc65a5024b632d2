"""What a player can do at a table.

Do not rename a command's `tag` or its fields, or change a default. A call with an `Idempotency-Key` stores a hash of
them, so the repeat of an earlier call would be refused as a different request. A new field with a default is safe.
"""

from msgspec import Struct

from gofish.domain.bots import Level
from gofish.domain.engine import moves
from gofish.domain.engine.cards import Rank, Seat
from gofish.domain.engine.rules import MIN_SEATS, GivePolicy
from gofish.domain.table import checks, seating, turns
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Declined
from gofish.domain.table.state import Person, Setup, Table
from gofish.errors import ServiceError, one_of

Target = Seat | str  # a seat, or a player's id
_NO_SEAT = -1


class Command(Struct, frozen=True, kw_only=True, tag=True):
    if_version: int | None = None

    def perform(self, draft: Draft, person: Person) -> None:
        self.authorize(draft.table, person.id)
        checks.check_version(draft.table, self.if_version)
        self.apply(draft, person)

    def authorize(self, table: Table, player_id: str) -> None:
        checks.own_seat(table, player_id)

    def apply(self, draft: Draft, person: Person) -> None:
        raise NotImplementedError


class Open(Command, frozen=True, tag="Open"):
    """Seat the creator at a new table, and then the bots."""

    setup: Setup
    bots: tuple[Level, ...] = ()
    give_policy: GivePolicy = "all"

    def authorize(self, table: Table, player_id: str) -> None:
        """Anybody may open a table, so there is nothing to check."""

    def apply(self, draft: Draft, person: Person) -> None:
        seating.furnish(draft, [person], self.give_policy, self.bots)


class Look(Command, frozen=True, tag="Look"):
    """Only checks that the player may see the game. It changes nothing."""

    def authorize(self, table: Table, player_id: str) -> None:
        checks.viewer_seat(table, player_id)

    def apply(self, draft: Draft, person: Person) -> None:
        pass


class Join(Command, frozen=True, tag="Join"):
    give_policy: GivePolicy | None = None

    def authorize(self, table: Table, player_id: str) -> None:
        checks.check_invited(table, player_id)

    def apply(self, draft: Draft, person: Person) -> None:
        checks.check_not_over(draft.table)
        seat = draft.table.seat_of(person.id)
        if seat is None:
            checks.check_waiting(draft.table)
            seating.count_change(draft, person.id)
            seating.seat_person(draft, person, self.give_policy or "all")
            return
        sitter = draft.table.seats[seat]
        policy = self.give_policy or sitter.give_policy
        if sitter.stand_in or policy != sitter.give_policy:
            seating.count_change(draft, person.id)
            draft.update_seat(seat, give_policy=policy)
        if sitter.stand_in:
            seating.take_seat_back(draft, seat)


class SetPolicy(Command, frozen=True, tag="SetPolicy"):
    give_policy: GivePolicy

    def apply(self, draft: Draft, person: Person) -> None:
        checks.check_not_over(draft.table)
        seat = checks.own_seat(draft.table, person.id)
        if self.give_policy != draft.table.seats[seat].give_policy:
            seating.count_change(draft, person.id)
            draft.update_seat(seat, give_policy=self.give_policy)


class Leave(Command, frozen=True, tag="Leave"):
    def apply(self, draft: Draft, person: Person) -> None:
        checks.check_not_over(draft.table)
        seating.leave(draft, person.id)


class Claim(Command, frozen=True, tag="Claim"):
    """Claim the win, once everybody else has gone."""

    def apply(self, draft: Draft, person: Person) -> None:
        checks.running_game(draft.table)
        checks.check_may_claim(draft.table, checks.own_seat(draft.table, person.id))
        turns.claim(draft)


class Decline(Command, frozen=True, tag="Decline"):
    def authorize(self, table: Table, player_id: str) -> None:
        if table.status != "waiting" or player_id not in table.organization.declined:
            checks.check_invited(table, player_id)

    def apply(self, draft: Draft, person: Person) -> None:
        table = draft.table
        checks.check_waiting(table)
        if table.seat_of(person.id) is not None:
            raise ServiceError("not_invited", "You have a seat here already. To give it up, leave.")
        if table.invited is None:
            raise ServiceError("not_invited", "Anybody may join this game, so there is no invitation to decline.")
        if person.id in table.invited:
            draft.organize(declined=(*table.organization.declined, person.id))
            draft.log(Declined())


class _ByHost(Command, frozen=True):
    def authorize(self, table: Table, player_id: str) -> None:
        checks.check_host(table, player_id)

    def apply(self, draft: Draft, person: Person) -> None:
        self.manage(draft)

    def manage(self, draft: Draft) -> None:
        raise NotImplementedError


class AddBot(_ByHost, frozen=True, tag="AddBot"):
    level: Level = "medium"

    def manage(self, draft: Draft) -> None:
        checks.check_waiting(draft.table)
        seating.seat_bot(draft, self.level)


class Remove(_ByHost, frozen=True, tag="Remove"):
    target: Target

    def manage(self, draft: Draft) -> None:
        table = draft.table
        checks.check_waiting(table)
        others = [seat for seat in range(len(table.seats)) if seat != table.host]
        seat = seat_named(table, self.target)
        if seat not in others:
            advice = f"You can remove seat {one_of(*others)}" if others else "Nobody else is seated"
            raise ServiceError("invalid_target", f"That target cannot be removed. {advice}; to go yourself, leave.")
        seating.remove(draft, seat)


class Start(_ByHost, frozen=True, tag="Start"):
    def manage(self, draft: Draft) -> None:
        checks.check_waiting(draft.table)
        if len(draft.table.seats) < MIN_SEATS:
            raise ServiceError("too_few_players", "A game needs two. Share its id with a friend, or add a bot.")
        turns.deal(draft)


class _Move(Command, frozen=True):
    def move_at(self, table: Table) -> moves.Move:
        raise NotImplementedError

    def apply(self, draft: Draft, person: Person) -> None:
        checks.running_game(draft.table)
        seat = checks.own_seat(draft.table, person.id)
        checks.check_no_stand_in(draft.table, seat)
        if (sitter := draft.table.seats[seat]).timeouts or not sitter.has_moved:
            draft.update_seat(seat, timeouts=0, has_moved=True)
        turns.move(draft, seat, self.move_at(draft.table))
        turns.let_bots_play(draft)


class Ask(_Move, frozen=True, tag="Ask"):
    rank: Rank
    target: Target | None = None

    def move_at(self, table: Table) -> moves.Move:
        return moves.Ask(self.rank, None if self.target is None else seat_named(table, self.target))


class Give(_Move, frozen=True, tag="Give"):
    give: moves.Amount

    def move_at(self, table: Table) -> moves.Move:
        return moves.Give(self.give)


class Lay(_Move, frozen=True, tag="Lay"):
    rank: Rank
    count: int | None = None

    def move_at(self, table: Table) -> moves.Move:
        return moves.Lay(self.rank, self.count)


def seat_named(table: Table, target: Target) -> Seat:
    seat = table.seat_of(target) if isinstance(target, str) else target
    return _NO_SEAT if seat is None else seat
