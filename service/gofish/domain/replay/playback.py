"""Playing a recorded game again. Only the players' choices are taken from the record; the engine says what follows."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from gofish.domain.engine import play
from gofish.domain.engine.cards import Seat
from gofish.domain.engine.dealer import Outcome
from gofish.domain.engine.events import Event
from gofish.domain.engine.moves import Ask, Give, Lay, Move
from gofish.domain.engine.rules import GivePolicy
from gofish.domain.engine.view import view_of
from gofish.domain.presenters.record_format import RecordEvent
from gofish.domain.replay.log import Log, Position
from gofish.domain.table.events import Joined, LeaveReason, Left, TimedOut
from gofish.domain.table.state import TIMEOUTS_TO_LOSE_SEAT, Sitter


class Playback:
    def __init__(self, log: Log, sitters: Sequence[Sitter], deal: Outcome) -> None:
        self.sitters = list(sitters)
        self._log = log
        # A table counts each seat's time-outs since its last move. A record does not always show that count, so this
        # holds every count that each seat may have. A quick match starts one short of the limit, and a record does
        # not say whether it is of a quick match.
        self._timeouts = [{0, TIMEOUTS_TO_LOSE_SEAT - 1} if log.format >= 3 else {0} for _ in sitters]
        self._has_timed_out: set[Seat] = set()
        self._removed: set[Seat] = set()
        self._follow(deal)
        self._has_moved = True  # in the current action; the deal counts as a move

    def positions(self) -> Iterator[Position]:
        """Check the rest of the log, yielding after the deal and after each later action."""
        while True:
            yield Position(self._log.take_checked(), self.game, self._stand_ins, self._has_moved)
            if self.game.result:
                break
            self._has_moved = False
            self._act()
        self._log.expect_end()

    def _act(self) -> None:
        event = self._log.next
        match event.type:
            case "left":
                self._leave()
            case "joined":
                self._come_back()
            case "timed_out":
                self._time_out()
            case "finished" if event.reason == "ended" and self._log.needs_format(2):
                self._check_a_person_is_to_move()
                self._follow(play.end(self.game, self._stand_ins))
            case "finished" if event.reason == "claimed":
                self._claim()
            # Under early_books, a claim first lays every pair that is left, which looks like a player's own lay.
            case "booked" if self._log.ends_with_claim_after(self._books_of_a_claim):
                self._claim()
            case _:
                self._move_in_time()

    def _move_in_time(self) -> None:
        seat = self.game.to_move
        # A move clears the count of time-outs. A give may have been made by the player's policy, which does not.
        self._timeouts[seat] = {0} | (self._timeouts[seat] if self.game.awaited else set())
        self._move()

    def _move(self) -> None:
        seat, event = self.game.to_move, self._log.next
        move = _move_behind(event)
        mover = event.target if isinstance(move, Give) else event.seat
        if move is None or mover != seat or isinstance(move, Give) != bool(self.game.awaited):
            raise self._log.impossible(f"seat {seat} is to {'give' if self.game.awaited else 'ask'}.")
        view = view_of(self.game, seat)
        if move not in view.can.moves():
            raise self._log.impossible(f"it is not a legal move for seat {seat}, who holds {' '.join(view.hand)}.")
        # A record does not hold the players' give policies, so every give is played as if it had been chosen.
        policies: list[GivePolicy] = ["decide" for _ in self.sitters]
        self._follow(play.play(self.game, seat, move, policies, self._stand_ins))
        self._has_moved = True

    def _claim(self) -> None:
        if not self._log.needs_format(3):
            raise self._log.impossible("a win can be claimed only in a record of format 3 or later.")
        if len(self._stand_ins) != len(self.sitters) - 1:
            raise self._log.impossible("a win can be claimed only when a stand-in holds every other seat.")
        self._check_a_person_is_to_move()
        self._follow(play.claim(self.game, self._stand_ins))

    def _leave(self) -> None:
        self._check_a_person_is_to_move()
        seat = self._log.next.seat
        # The admin may also remove somebody who has left, so that they cannot come back.
        is_removed = self._log.next.reason == "removed" and self._log.needs_format(2)
        seats = {*self._people, *self._stand_ins} - self._removed if is_removed else self._people
        if not isinstance(seat, int) or seat not in seats:
            raise self._log.impossible("no person plays that seat.")
        if is_removed:
            self._removed.add(seat)
        self._hand_over(seat, "removed" if is_removed else "left")

    def _come_back(self) -> None:
        self._check_a_person_is_to_move()
        seat = self._log.next.seat
        if not isinstance(seat, int) or seat not in self._stand_ins:
            raise self._log.impossible("after the deal, only a seat that a stand-in holds can be taken.")
        if seat in self._removed:
            raise self._log.impossible("a player who was removed cannot come back.")
        self._log.expect(Joined(seat, self.sitters[seat].name, bot=None))
        self.sitters[seat] = replace(self.sitters[seat], stand_in=False)
        self._timeouts[seat] = {0}

    def _time_out(self) -> None:
        self._check_a_person_is_to_move()
        seat = self.game.to_move
        self._log.expect(TimedOut(seat))
        counts = {count + 1 for count in self._timeouts[seat]}
        self._timeouts[seat] = counts - {TIMEOUTS_TO_LOSE_SEAT}
        if self._log.next.type != "left" and self._timeouts[seat]:
            self._move()
        elif TIMEOUTS_TO_LOSE_SEAT in counts:
            if seat not in self._has_timed_out:
                self._log.needs_format(3)
            self._hand_over(seat, "timed_out")
        else:
            raise self._log.impossible(
                "a seat is lost at its third time-out in a row or, from format 3, at one before its first move."
            )
        self._has_timed_out.add(seat)

    def _hand_over(self, seat: Seat, reason: LeaveReason) -> None:
        self._log.expect(Left(seat, self.sitters[seat].name, reason))
        self.sitters[seat] = replace(self.sitters[seat], stand_in=True)
        if not self._people:
            self._follow(play.abandon(self.game, self._stand_ins))

    def _check_a_person_is_to_move(self) -> None:
        if self.game.to_move not in self._people:
            raise self._log.impossible(f"a bot plays seat {self.game.to_move}, and it moves at once.")

    def _follow(self, outcome: Outcome) -> None:
        self.game, events = outcome
        self._log.expect(*events)

    @property
    def _books_of_a_claim(self) -> list[Event]:
        _, (*books, _finished) = play.claim(self.game, self._stand_ins)
        return books

    @property
    def _people(self) -> list[Seat]:
        return [seat for seat, sitter in enumerate(self.sitters) if not sitter.played_by]

    @property
    def _stand_ins(self) -> tuple[Seat, ...]:
        return tuple(seat for seat, sitter in enumerate(self.sitters) if sitter.stand_in)


def _move_behind(event: RecordEvent) -> Move | None:
    """The move whose first event this would be."""
    match event:
        case RecordEvent(type="asked", rank=str() as rank, target=int(target)):
            return Ask(rank, target)
        case RecordEvent(type="received", count=count):
            return Give("one" if count == 1 else "all")
        case RecordEvent(type="booked", rank=str() as rank, count=int(count)):
            return Lay(rank, count)
    return None
