"""Every check of a record, in the order of the game."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from gofish.domain.engine.play import deal
from gofish.domain.engine.rules import MIN_HAND, Rules, largest_hand
from gofish.domain.ids import read_id
from gofish.domain.presenters.record import record_result, record_seats
from gofish.domain.presenters.record_format import Record, RecordSeat
from gofish.domain.replay.errors import RecordError, check_equal
from gofish.domain.replay.gathering import gather
from gofish.domain.replay.log import Log, Position
from gofish.domain.replay.playback import Playback
from gofish.domain.replay.shuffle import check_shuffle, top_cards
from gofish.domain.table.state import Sitter

_WHY_NOT_FORMAT = {
    2: "nobody declined and the admin did not step in",
    3: "no win was claimed and no seat was lost at its first time-out",
    4: "a person sat down first",
}


def check_record(record: Record) -> None:
    """Raise the first `RecordError`, if there is one."""
    for _ in checked_positions(record):
        pass


def checked_positions(record: Record) -> Iterator[Position]:
    """Check the record one action at a time, yielding the position after each.

    The record is true only if this runs to its end without raising a `RecordError`.
    """
    if read_id(record.id) != record.id:
        raise RecordError(".id", "is not a game's id.")
    check_shuffle(record)
    log = Log(record.events, record.format)
    sitters = yield from gather(log)
    rules = record.rules.live
    _check_rules(rules, len(sitters))
    playback = Playback(log, sitters, deal(rules, len(sitters), record.seed, top_cards(record)))
    yield from playback.positions()
    if record.format > log.lowest_format:
        raise RecordError(".format", f"must be {log.lowest_format}, since {_WHY_NOT_FORMAT[record.format]}.")
    check_equal(".result", record.result, record_result(playback.game), "the replay")
    seats = _with_player_ids(playback.sitters, record.seats)
    check_equal(".seats", record.seats, record_seats(seats, playback.game), "the replay")


def _check_rules(rules: Rules, seats: int) -> None:
    if rules.hand_size not in range(MIN_HAND, largest_hand(seats) + 1):
        raise RecordError(".rules.hand_size", f"must be {MIN_HAND} to {largest_hand(seats)} with {seats} seats.")
    if rules.book_size not in (2, 3, 4):
        raise RecordError(".rules.book_size", "must be 2, 3 or 4.")


def _with_player_ids(sitters: Sequence[Sitter], seats: Sequence[RecordSeat]) -> tuple[Sitter, ...]:
    """The sitters with the ids that the record's `seats` give. No event has an id, so only their form is checked."""
    if len(seats) != len(sitters):
        raise RecordError(".seats", f"has {len(seats)} entries, but {len(sitters)} players were dealt in.")
    ids = [seat.player_id for seat in seats]
    for place, (sitter, player_id) in enumerate(zip(sitters, ids, strict=True)):
        if sitter.bot and player_id is not None:
            raise RecordError(f".seats[{place}].player_id", "must be null for a bot.")
        if not sitter.bot and (not player_id or player_id in ids[:place]):
            raise RecordError(f".seats[{place}].player_id", "must be an id that no other seat has.")
    return tuple(replace(sitter, player_id=player_id) for sitter, player_id in zip(sitters, ids, strict=True))
