"""URL converters for ids, and how the OpenAPI document describes them."""

import re
from functools import cache

from werkzeug.routing import BaseConverter

from gofish.domain.ids import read_id
from gofish.errors import Code

NO_SUCH_ID = "none"
VARIABLE = re.compile(r"<(?:(?P<converter>\w+)(?:\(.*?\))?:)?(?P<name>\w+)>")


class IdConverter(BaseConverter):
    """Reads an id in any case. What cannot be one still matches, so that it gets its own 404 after the 401."""

    parameter: str  # its name in the document, the log and the metrics
    description: str
    example: str
    errors: tuple[Code, ...]

    def to_python(self, value: str) -> str:
        return read_id(value) or NO_SUCH_ID


class GameIdConverter(IdConverter):
    parameter = "id"
    description = "The game's id, in any case."
    example = "7k3m9x2q4vbn"
    errors = ("not_found", "game_not_found")


class PlayerIdConverter(IdConverter):
    parameter = "player_id"
    description = "The player's id."
    example = "p4w8c2hd6r0t"
    errors = ("not_found", "player_not_found")


class TokenIdConverter(IdConverter):
    parameter = "token_id"
    description = "The token's `id`, not the token itself."
    example = "t9d2k6wq3m8h"
    errors = ("not_found", "token_not_found")


CONVERTERS: dict[str, type[IdConverter]] = {
    "game_id": GameIdConverter,
    "player_id": PlayerIdConverter,
    "token_id": TokenIdConverter,
}


@cache
def route_name(rule: str) -> str:
    """A rule with its ids as the document writes them: `/v1/games/{id}`."""

    def documented(variable: re.Match[str]) -> str:
        converter = CONVERTERS.get(variable["converter"])
        return f"{{{converter.parameter}}}" if converter else variable[0]

    return VARIABLE.sub(documented, rule)
