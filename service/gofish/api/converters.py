"""URL converters for ids and names, and how the OpenAPI document describes them."""

import re
from functools import cache

from werkzeug.routing import BaseConverter

from gofish.domain.ids import read_id
from gofish.errors import Code

NO_SUCH_ID = "none"
VARIABLE = re.compile(r"<(?:(?P<converter>\w+)(?:\(.*?\))?:)?(?P<name>\w+)>")


class DocumentedConverter(BaseConverter):
    parameter: str  # the variable's name in the document, the log and the metrics
    description: str
    example: str | int  # also gives the parameter's type
    errors: tuple[Code, ...]


class IdConverter(DocumentedConverter):
    """Reads an id in any case. Text that cannot be an id still matches, so that a missing token is reported first."""

    def to_python(self, value: str) -> str:
        return read_id(value) or NO_SUCH_ID


class GameIdConverter(IdConverter):
    parameter = "id"
    description = "The game's id, in any case."
    example: str = "7k3m9x2q4vbn"
    errors = ("not_found", "game_not_found")


class PlayerIdConverter(IdConverter):
    parameter = "player_id"
    description = "The player's id."
    example = "p4w8c2hd6r0t"
    errors = ("not_found", "player_not_found")


class TokenIdConverter(IdConverter):
    parameter = "token_id"
    description = "The token's `id`, not the token itself."
    example: str = "t9d2k6wq3m8h"
    errors = ("not_found", "token_not_found")


class LadderConverter(DocumentedConverter):
    parameter = "name"
    description = "`match`, or the `ladder` that the admin gave some games. In any case."
    example = "match"
    errors = ("not_found",)


class TournamentIdConverter(IdConverter):
    parameter = "id"
    description = "The tournament's id, in any case."
    example: str = "c5r8v2n7x4kd"
    errors = ("not_found", "tournament_not_found")


class RoundConverter(DocumentedConverter):
    """Text that is no number is read as round 0, which never exists."""

    parameter = "n"
    description = "The round's number, from 1."
    example = 1
    errors = ("not_found", "round_not_found")

    def to_python(self, value: str) -> int:
        return int(value) if re.fullmatch("[0-9]{1,9}", value) else 0


CONVERTERS: dict[str, type[DocumentedConverter]] = {
    "ladder": LadderConverter,
    "game_id": GameIdConverter,
    "player_id": PlayerIdConverter,
    "token_id": TokenIdConverter,
    "tournament_id": TournamentIdConverter,
    "round": RoundConverter,
}


@cache
def route_name(rule: str) -> str:
    """A rule with its ids as the document writes them: `/v1/games/{id}`."""

    def documented(variable: re.Match[str]) -> str:
        converter = CONVERTERS.get(variable["converter"])
        return f"{{{converter.parameter}}}" if converter else variable[0]

    return VARIABLE.sub(documented, rule)
