"""Step through a finished game, with every hand face up."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, g

from gofish.api import inputs
from gofish.api.auth import any_watcher, player_or_admin
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.schemas.base import Data
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.api.schemas.fields import WholeNumber
from gofish.api.schemas.queries import Query
from gofish.domain.engine.rules import MAX_SEATS
from gofish.domain.presenters.record_format import Record
from gofish.domain.replay.errors import RecordError
from gofish.domain.replay.steps import NoSuchSeatError, Replay
from gofish.services.games.replays import MAX_RECORD_BYTES

blueprint = Blueprint("replays", __name__, url_prefix="/v1")


class ReplayQuery(Query):
    seat = WholeNumber("Tell the game to this seat, with a hint at each of its turns.", 0, MAX_SEATS - 1)


@blueprint.get("/games/<game_id:game_id>/replay")
@any_watcher
@operation(query=ReplayQuery, response=Replay, errors=("not_seated", "game_not_finished"))
def read_replay(game_id: str, query: Data) -> Replay:
    """Get a finished game's replay.

    Each step is the deal, an ask or a lay, with the hands and books after it. Whoever may have the game's record may
    have this. A hint uses only what its seat had seen, and is given even in a game without hints.

    Joins, leaves and time-outs between two moves open the later one's step. An end without a move is a step of its own.
    If it came while a give was awaited, the unanswered ask is the step before, and has no `to_move`.
    """
    with _seat_checked():
        return services().replays.of_game(g.principal, game_id, query.get("seat"), inputs.language(query))


@blueprint.post("/replay")
@player_or_admin
@operation(raw_body=Record, max_body=MAX_RECORD_BYTES, query=ReplayQuery, response=Replay)
def replay_record(query: Data) -> Replay:
    """Get the replay of a saved record.

    The body is a record of up to 1 MiB, from this server or any other. It must verify, and nothing is stored.

    One that does not verify is refused with the verifier's sentence, and a `pointer` such as `/events/13/cards/0`. A
    record may have 120,000 values, which is more than a true one has.
    """
    try:
        with _seat_checked():
            return services().replays.of_record(g.principal, inputs.raw_body, query.get("seat"), inputs.language(query))
    except RecordError as error:
        refusal = InvalidRequestError(FieldError(error.pointer, str(error)))
        refusal.detail = str(error)  # The verifier's sentence names the place already.
        raise refusal from None


@contextmanager
def _seat_checked() -> Iterator[None]:
    """Turn a seat that the game lacks into a refusal that points at the parameter."""
    try:
        yield
    except NoSuchSeatError as error:
        raise InvalidRequestError(FieldError("/seat", str(error))) from None
