"""Recording each finished game exactly once, although its ladder and its players are all in different cluster slots.

The commit that finishes a game queues a `Finish`. The recorder rates it on its ladder, gives each player the result,
and only then takes it off the queue. Each step knows a repeat and ignores it, so a worker may die between any two.
"""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec.structs import replace

from gofish.domain.ratings import RatedFinish, RatingChanges, rate
from gofish.domain.table.finish import Finish
from gofish.errors import ServiceError
from gofish.services.consumer import Consumer
from gofish.services.games.commit import Committed
from gofish.services.results.ladders import Ladders
from gofish.store.finishes import FinishRepository, QueuedFinish
from gofish.store.ladders import LadderRepository
from gofish.store.results import ResultRepository

log = logging.getLogger(__name__)

FINISHES_A_PARTITION = 64  # in one round
# On a busy worker each round trip waits behind many requests, so finishes taken one by one would pile up.
_FINISHES_AT_ONCE = 8
_MAX_TRIES = 50


class Recorder(Consumer):
    def __init__(
        self, finishes: FinishRepository, ratings: LadderRepository, results: ResultRepository, ladders: Ladders
    ) -> None:
        super().__init__()
        self._finishes = finishes
        self._ratings = ratings
        self._results = results
        self._ladders = ladders
        # A finish that meets a damaged value stays queued, in case that is mended. This has the id of each partition's
        # last such finish, so that the finishes behind it are read. Each scan empties it, and they are all tried again.
        self._stuck_until: dict[int, bytes] = {}

    def on_commit(self, committed: Committed) -> None:
        if committed.change.finish:
            self.expect(committed.change.table.id, is_confirmed=committed.is_confirmed)

    def scan(self) -> list[int]:
        self._stuck_until.clear()
        return list(self._finishes.ages())

    def _consume_batches(self, partitions: Sequence[int]) -> dict[int, bool]:
        batches = self._finishes.read(partitions, FINISHES_A_PARTITION, self._stuck_until)
        queued = sorted((each for batch in batches.values() for each in batch), key=lambda each: each.id)
        with ThreadPoolExecutor(_FINISHES_AT_ONCE) as pool:
            errors = dict(zip(queued, pool.map(self._try_to_record, queued), strict=True))
        self._finishes.remove(each for each in queued if not errors[each])
        has_more = {}
        for number, batch in batches.items():
            stuck = {each.id: error for each in batch if (error := errors[each])}
            if any(error.code != "unreadable" for error in stuck.values()):
                continue
            has_more[number] = len(batch) == FINISHES_A_PARTITION
            if stuck:
                last, error = list(stuck.items())[-1]
                self._stuck_until[number] = last
                message = "%d finishes of partition %d wait. The last is %s: %s"
                log.warning(message, len(stuck), number, last.decode(), error.detail)
        return has_more

    def _try_to_record(self, queued: QueuedFinish) -> ServiceError | None:
        try:
            self._record(queued.unpacked())
        except ServiceError as error:
            return error
        return None

    def _record(self, finish: Finish) -> None:
        try:
            changes = self._rate(finish.ladder, finish) if finish.ladder else None
        except ServiceError as error:
            if error.code == "unreadable":  # The players get their results now, and the ratings once it is mended.
                self._results.add(RatedFinish(replace(finish, ladder=None)))
            raise
        players = self._results.add(RatedFinish(finish, changes))
        # Rating shows each player on the ladder, even one who is suspended or deleted.
        if finish.ladder and (absent := [each for each in finish.people if players.get(each) != "valid"]):
            self._ladders.update_visibility([finish.ladder], absent)
            for player_id in (each for each in absent if players.get(each) == "dead"):
                self._ladders.forget_later([finish.ladder], player_id)
        if lacking := [each for each in finish.people if each not in players]:
            raise ServiceError("unreadable", f"The results of player {lacking[0]} are damaged.")

    def _rate(self, ladder: str, finish: Finish) -> RatingChanges:
        for _ in range(_MAX_TRIES):
            if changes := self._ratings.rate_once(ladder, finish, partial(rate, finish)):
                return changes
        raise ServiceError("unavailable", "These players' ratings are changing too fast.")
