"""Who sat down and who got up before the deal."""

from collections.abc import Generator

from msgspec import UNSET

from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS
from gofish.domain.replay.log import Log, Position
from gofish.domain.table.events import Declined, Joined, Left
from gofish.domain.table.state import Sitter


def gather(log: Log) -> Generator[Position, None, list[Sitter]]:
    """Check the events before `started`, yielding after each. Returns those who are dealt in."""
    sitters: list[Sitter] = []
    while log.next.type != "started":
        match log.next.type:
            case "joined":
                _join(log, sitters)
            case "left":
                _leave(log, sitters)
            case "declined" if log.needs_format(2):
                log.expect(Declined())
            case _:
                raise log.impossible("before the deal, players only join and leave.")
        yield Position(log.take_checked())
    if len(sitters) < MIN_SEATS:
        raise log.impossible(f"a game needs {MIN_SEATS} players.")
    return sitters


def _join(log: Log, sitters: list[Sitter]) -> None:
    name, bot = log.next.name, log.next.bot
    if not name or bot is UNSET:
        raise log.impossible("it needs a name, and a bot's level or null.")
    if len(sitters) == MAX_SEATS:
        raise log.impossible("the table is full.")
    if bot and not sitters and not log.needs_format(4):
        raise log.impossible("a bot takes the first seat only in a record of format 4 or later.")
    log.expect(Joined(len(sitters), name, bot))
    sitters.append(Sitter(name, bot=bot))


def _leave(log: Log, sitters: list[Sitter]) -> None:
    seat, is_removed = log.next.seat, log.next.reason == "removed"
    people = [place for place, sitter in enumerate(sitters) if not sitter.bot]
    if seat is UNSET or seat not in range(len(sitters)):
        raise log.impossible("nobody has that seat.")
    if people in ([], [seat]):
        raise log.impossible("with no person left, the game would have been cancelled.")
    if is_removed and seat == people[0] and not log.needs_format(2):
        raise log.impossible("nobody can remove the host.")
    log.expect(Left(seat, sitters[seat].name, "removed" if is_removed or sitters[seat].bot else "left"))
    del sitters[seat]
