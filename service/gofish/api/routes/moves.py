"""Making a move, and asking which to make."""

from gofish.api.answers import Answer, answer
from gofish.api.operations import Incoming, Resource
from gofish.api.routes.changes import act, change
from gofish.api.schemas.bodies import AskBody, GiveBody, LayBody
from gofish.domain.presenters.hint import Hint, show_hint
from gofish.domain.table import commands
from gofish.errors import Code
from gofish.services.reading import read_game

resource = Resource("Moves", "`you.can` lists every legal move. Bots reply at once, in the same answer.")

_UNTIMELY: tuple[Code, ...] = ("game_not_started", "not_your_turn", "wrong_action")


@change(
    resource, "ask", *_UNTIMELY, "invalid_target", "rank_not_held", body=AskBody, example={"rank": "8", "target": 1}
)
def ask(incoming: Incoming) -> Answer:
    """Ask another seat for a rank that you hold."""
    return act(incoming, commands.Ask)


@change(resource, "give", *_UNTIMELY, body=GiveBody, example={"give": "one"})
def give(incoming: Incoming) -> Answer:
    """Give one card or all.

    Due only when your `give_policy` is `decide`, and you hold the rank that you were asked for.
    """
    return act(incoming, commands.Give)


@change(resource, "lay", *_UNTIMELY, "rank_not_held", "too_few_cards", body=LayBody, example={"rank": "8", "count": 2})
def lay(incoming: Incoming) -> Answer:
    """Lay a pair or a triple.

    Only under the rule `early_books`. The turn stays yours.
    """
    return act(incoming, commands.Lay)


@resource.operation(
    "GET", "/v1/games/{id}/hint", Hint, refusals=("hints_off", "game_not_started", "game_over", "not_your_turn")
)
def read_hint(incoming: Incoming) -> Answer:
    """Ask what the hard bot would do.

    It draws only on what you have seen, and changes nothing.
    """
    table = read_game(incoming.caller, incoming.game_id).table
    return answer(show_hint(table, incoming.caller.id, incoming.language))
