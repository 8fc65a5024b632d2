"""The bodies and queries of the admin's routes."""

import math
from typing import Any, get_args

from marshmallow import ValidationError, fields, post_load, validates_schema
from msgspec import json

from gofish.api.schemas.base import Data, RequestSchema
from gofish.api.schemas.bodies import TableBody, table_options
from gofish.api.schemas.fields import BoundedList, Choice, Field, Flag, Name, PlayerId, Seconds, Text, WholeNumber
from gofish.api.schemas.queries import MAX_WAIT_SECONDS, PageQuery, Query, page_limit
from gofish.api.schemas.results import LadderName
from gofish.domain.engine.rules import MAX_SEATS
from gofish.domain.table.notices import NoticeType
from gofish.domain.table.state import MATCH_LADDER
from gofish.services.feed.reading import NOW
from gofish.services.players import search
from gofish.store.feed import CURSOR_PATTERN

MAX_EXTERNAL_ID = 200
MAX_METADATA_BYTES = 512
MAX_TOKEN_SECONDS = 31_536_000


class ExternalId(Field[str]):
    def __init__(self, about: str = "Who this is to your backend.", *, required: bool = True) -> None:
        about += " Compared exactly; an integer is read as its digits. Send a long id as text."
        schema = {"type": "string", "minLength": 1, "maxLength": MAX_EXTERNAL_ID}
        super().__init__(about, f"text of 1 to {MAX_EXTERNAL_ID} characters, or an integer", schema, required=required)

    def read(self, value: Any) -> str | None:
        if isinstance(value, float):
            raise ValidationError("A number with a point or an exponent may have lost digits. Send the id as text.")
        text = str(value) if type(value) is int else value
        return text if isinstance(text, str) and 0 < len(text) <= MAX_EXTERNAL_ID else None


class _Label(Field[str]):
    def __init__(self) -> None:
        super().__init__("", "text, a number, true or false", {"type": "string"}, allow_none=True)

    def read(self, value: Any) -> str | None:
        if isinstance(value, float) and not math.isfinite(value):
            return None
        if isinstance(value, bool | int | float):
            return json.encode(value).decode()
        return value if isinstance(value, str) else None


class _UncheckedName(fields.Raw):
    """A field that the OpenAPI document describes as a name, but that takes any value unchecked."""

    json_schema = Name("Needed, and used, only if the player is new.").json_schema


class Metadata(fields.Dict):
    def __init__(self) -> None:
        super().__init__(
            values=_Label(), error_messages={"invalid": "Must be an object. In a form, write metadata.name=value."}
        )
        about = (
            f"Your own labels, {MAX_METADATA_BYTES} bytes in all as JSON. Only the admin key is shown them. "
            "A number or a boolean is stored as its text."
        )
        self.json_schema = {"type": "object", "additionalProperties": {"type": "string"}, "description": about}

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            given = super()._deserialize(value, *args, **kwargs)  # type: ignore[no-untyped-call]
        except ValidationError as error:
            # marshmallow puts each key's errors under "value". Remove that level, which is not in the caller's body.
            messages = error.messages
            raise ValidationError(
                {key: each["value"] for key, each in messages.items()} if isinstance(messages, dict) else messages
            ) from None
        labels = {key: text for key, text in given.items() if text is not None}
        if (size := len(json.encode(labels))) > MAX_METADATA_BYTES:
            raise ValidationError(f"Is {size} bytes as JSON. Keep it to {MAX_METADATA_BYTES}.")
        return dict(sorted(labels.items()))


class ManagedPlayerBody(RequestSchema):
    name = _UncheckedName()  # The view checks it, once it knows that the player is new.
    external_id = ExternalId()


class PlayerChangeBody(RequestSchema):
    name = Name()
    suspended = Flag("A suspended player leaves every unfinished game, and can do nothing until it is lifted.")
    external_id = ExternalId("Makes a player who signed up alone a managed one, for good.", required=False)


class NewTokenBody(RequestSchema):
    label = Name("For you to tell devices apart.")
    expires_in = WholeNumber("Seconds. Default: never.", 1, MAX_TOKEN_SECONDS)


class OrganizedGameBody(TableBody):
    players = BoundedList("Seated in this order.", PlayerId(), MAX_SEATS, '["p4w8c2hd6r0t"]', least=1, required=True)
    metadata = Metadata()
    ladder = LadderName(
        "Rate the game on this ladder: 1 to 40 of `a-z 0-9 _ . -`, in any case, but not `match`. It then has no hints."
    )

    @validates_schema
    def _check_ladder(self, data: Data, **_: Any) -> None:
        if data.get("ladder") == MATCH_LADDER:
            raise ValidationError(f"{MATCH_LADDER} is quick match's own ladder. Choose another name.", "ladder")
        if "ladder" in data and data.get("hints"):
            raise ValidationError("A game on a ladder has no hints. Leave out hints or ladder.", "hints")
        if "ladder" in data and "practice" in data:
            raise ValidationError("A practice game cannot be rated. Leave out practice or ladder.", "practice")

    @post_load
    def _make(self, data: Data, **_: Any) -> Data:
        options = dict(data)
        players, metadata = options.pop("players"), options.pop("metadata", {})
        if len(set(players)) < len(players):
            raise ValidationError("Names a player twice. Each has one seat.", "players")
        if ladder := options.pop("ladder", None):
            options["hints"] = False
        return table_options(options, len(players)) | {"players": players, "metadata": metadata, "ladder": ladder}


class ExternalIdQuery(Query):
    external_id = ExternalId()


class PlayerSearchQuery(Query):
    name = Name("A part of the name. Letter case and accents make no difference.", required=True)
    limit = page_limit("Players")
    cursor = Text("The `next_cursor` of the page before.", "the next_cursor of the page before", search.CURSOR_PATTERN)


class AllGamesQuery(PageQuery):
    player_id = PlayerId("List this player's games, in place of everybody's.")

    @validates_schema
    def _check_status(self, data: Data, **_: Any) -> None:
        if "player_id" not in data and "cancelled" in data.get("status", ()):
            raise ValidationError("Cancelled games are listed only with player_id.", "status")


class FeedQuery(Query):
    cursor = Text(
        "The `next_cursor` of your last answer, or `now` for the feed's end. Default: the oldest notice that is kept.",
        "the next_cursor of your last answer, or now",
        f"(?i:{NOW})|{CURSOR_PATTERN}",
    )
    limit = WholeNumber("Notices at most. Default: 100.", 1, 1000, load_default=100)
    types = BoundedList(
        "Only notices of these types. The cursor still moves past the others, so a page may be short, or empty, "
        "before the feed's end.",
        Choice("", get_args(NoticeType)),
        len(get_args(NoticeType)),
        "game.started,game.ended",
        least=1,
    )
    wait = Seconds("Hold the answer for up to this long, until there is a notice.", MAX_WAIT_SECONDS)
