"""The query parameters of each route."""

from typing import Any, get_args

from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.api.schemas.fields import Choice, LanguageField, Seconds, Text, WholeNumber
from gofish.services.lobby import CURSOR_PATTERN, Scope

MAX_WAIT_SECONDS = 60


class Query(RequestSchema):
    lang = LanguageField()


class GameQuery(Query):
    after = WholeNumber(
        "Send the events after this `seq`. Without it, an action sends all that it caused, and a read none.", 0
    )


class ReadQuery(GameQuery):
    wait = Seconds("Hold the answer for up to this long, until `version` passes `after`.", MAX_WAIT_SECONDS)
    until = Choice("With `wait`: hold it until you must move, or the game is over.", ["turn"])

    def read(self, data: Any) -> dict[str, Any]:
        query = super().read(data)
        if "until" in query and "wait" not in query:
            raise InvalidRequestError(FieldError("/until", f"Needs wait, as in wait={MAX_WAIT_SECONDS}&until=turn."))
        return query


class StreamQuery(GameQuery):
    ticket = Text("In place of the token, for a client that cannot set headers.", "a ticket", ".*")


class ListQuery(Query):
    scope = Choice("`mine` (the default), `open` (public and waiting) or `live` (public and playing).", get_args(Scope))
    limit = WholeNumber("Games on a page. Default: 20.", 1, 100)
    cursor = Text("The `next_cursor` of the page before.", "the next_cursor of the page before", CURSOR_PATTERN)
