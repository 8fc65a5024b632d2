"""Play whoever else is looking for a game."""

from flask import Blueprint, g

from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.routes.common import present_new
from gofish.api.schemas.base import Data
from gofish.api.schemas.bodies import MatchBody
from gofish.api.schemas.queries import GameQuery
from gofish.domain.presenters.game import Game
from gofish.domain.table.opening import Match

blueprint = Blueprint("match", __name__, url_prefix="/v1/match")


@blueprint.post("")
@operation(
    body=MatchBody,
    query=GameQuery,
    response=Game,
    other_status=201,
    headers=("Location",),
    idempotent=True,
    errors=("not_invited", "too_many_games", "too_many_changes"),
    example={"max_seats": 2, "bots_after": 30},
)
def find_match(body: Data, query: Data) -> tuple[Game, int, dict[str, str]]:
    """Sit down at the next table with these seats, rules and clock.

    200 if one was waiting, and 201 if you opened it. It is public and has no hints. It starts when it is full, or
    at `starts_at`, when bots take the empty seats. If you are waiting there already, you get that table again.

    Send an `Idempotency-Key`: without one, a second call after the table has started is a second game. To stop waiting,
    leave. The bots are `medium`, and nobody has a host's powers. With the default rules and clock the game is rated on
    the ladder `match`. If the admin has removed you from the table that is waiting, you get `not_invited` until it
    starts or is cancelled.
    """
    snapshot = services().matchmaker.find_table(g.principal, Match(**body), g.idempotency_key, query.get("after"))
    game, headers = present_new(snapshot, query)
    return game, 201 if snapshot.created else 200, headers
