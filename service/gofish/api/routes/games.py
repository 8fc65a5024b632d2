"""Opening, finding and reading games."""

from gofish.api.answers import Answer, answer, conditional_answer
from gofish.api.operations import Incoming, Resource
from gofish.api.routes.changes import answer_change, change
from gofish.api.schemas.bodies import NewGameBody
from gofish.api.schemas.queries import GameQuery, ListQuery, ReadQuery
from gofish.domain.presenters.game import Game, GamePage, show_game
from gofish.domain.presenters.record import Record, show_record
from gofish.domain.table.commands import Open
from gofish.services import games, live, lobby
from gofish.services.reading import read_game as read
from gofish.services.rematch import rematch as open_or_join_rematch

resource = Resource("Games", "Open a table, find one, and see how a game stands.")


@resource.operation(
    "POST",
    "/v1/games",
    Game,
    status=201,
    body=NewGameBody(),
    query=GameQuery(),
    example={"bots": ["medium"]},
    refusals=("not_seated", "too_many_games"),
)
def create_game(incoming: Incoming) -> Answer:
    """Open a game.

    You take seat 0. Every field is optional: no body at all opens a private table for two. The id is the invitation.
    """
    return answer_change(
        incoming, games.create(incoming.caller, Open(**incoming.body), incoming.key, incoming.after), 201
    )


@resource.operation("GET", "/v1/games", GamePage, query=ListQuery())
def list_games(incoming: Incoming) -> Answer:
    """List your games, open tables or games to watch."""
    caller, query = incoming.caller, incoming.query
    tables, cursor = lobby.list_games(caller, query.get("scope", "mine"), query.get("limit", 20), query.get("cursor"))
    return answer(GamePage([show_game(table, caller.id, (), incoming.language) for table in tables], cursor))


@resource.operation("GET", "/v1/games/{id}", Game, query=ReadQuery())
def read_game(incoming: Incoming) -> Answer:
    """Read a game, or wait for it to change.

    With `wait=60&until=turn` the answer comes when you must move, so a whole client is: wait, move, repeat.
    When time runs out, the answer is the ordinary one.
    """
    caller, query = incoming.caller, incoming.query
    if "wait" in query:
        incoming.exchange.route += "?wait"  # Or it would drown the latency of plain reads.
        reading = live.wait_for(caller, incoming.game_id, incoming.after, query["wait"], turn="until" in query)
    else:
        reading = read(caller, incoming.game_id, incoming.after)
    return conditional_answer(show_game(reading.table, caller.id, reading.entries, incoming.language), incoming.environ)


@change(
    resource,
    "rematch",
    "not_invited",
    "game_already_started",
    "game_not_finished",
    "too_many_games",
    "too_many_changes",
)
def rematch(incoming: Incoming) -> Answer:
    """Play a finished game's table again.

    The first call opens a game with the same rules, clock, hints and bots, and sets `rematch_id` on the old one.
    Later calls join it. The answer is the new game.
    """
    if_version = incoming.body.get("if_version")
    reading = open_or_join_rematch(incoming.caller, incoming.game_id, if_version, incoming.key, incoming.after)
    return answer_change(incoming, reading)


@resource.operation("GET", "/v1/games/{id}/record", Record, refusals=("game_not_finished",))
def read_record(incoming: Incoming) -> Answer:
    """Get a finished game's record.

    It reveals the seed and every card, is the same for every reader, and is what `gofish verify` checks.
    """
    reading = read(incoming.caller, incoming.game_id, after=0)
    return answer(show_record(reading.table, incoming.caller.id, reading.entries))
