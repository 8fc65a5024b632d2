"""What a sound record says, for a person to compare with what they saw."""

from collections.abc import Sequence

from msgspec.structs import asdict

from gofish.domain.presenters.record_format import Record, RecordSeat

_MOST_UNKNOWN_KEYS = 10


def summary_of(record: Record, unknown_keys: Sequence[str]) -> list[str]:
    rules = (f"{name}={str(value).lower()}" for name, value in asdict(record.rules.live).items())
    lines = [
        f"Game {record.id} verifies: its {len(record.events)} events follow from the seed and the rules.",
        "It is a practice game: its creator could choose the cards, and there is no commitment."
        if record.practice
        else f"Commitment: {record.commitment} (compare it with the one that the game showed)",
        f"Rules: {' '.join(rules)}",
        f"End: {record.result.reason}",
        *(_score(seat, record) for seat in record.seats),
    ]
    if unknown_keys:
        more = " and more" if len(unknown_keys) > _MOST_UNKNOWN_KEYS else ""
        lines.append(f"Not checked, as unknown to this release: {', '.join(unknown_keys[:_MOST_UNKNOWN_KEYS])}{more}")
    return lines


def _score(seat: RecordSeat, record: Record) -> str:
    bot = f" ({seat.bot} bot)" if seat.bot else ""
    books = f"{len(seat.books)} book{'' if len(seat.books) == 1 else 's'}"
    fate = ", wins" if seat.seat in record.result.winners else ", forfeits" if seat.stand_in else ""
    return f"Seat {seat.seat}: {books}{fate}: {seat.name}{bot}"
