"""The errors that any layer may raise."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, get_args

# Every error code, with its HTTP status, its title and the advice in the API's reference. They are in the order in
# which a request is checked for them. They make up a type, so that mypy refuses a code that is not here.
_Codes = (
    Annotated[Literal["not_found"], 404, "No such route", "Check the path against this reference."]
    | Annotated[Literal["method_not_allowed"], 405, "Method not allowed", "Use a method that `Allow` names."]
    | Annotated[Literal["body_too_large"], 413, "Body too large", "Send at most 16 KiB."]
    | Annotated[
        Literal["unauthenticated"], 401, "Not signed in", "Send `Authorization: Bearer TOKEN`, with your newest token."
    ]
    | Annotated[Literal["rate_limited"], 429, "Too many requests", "Wait for `Retry-After` seconds."]
    | Annotated[Literal["suspended"], 403, "Player suspended", "Only whoever runs the service can lift that."]
    | Annotated[Literal["admin_only"], 403, "For the admin only", "This is up to the backend that holds the admin key."]
    | Annotated[
        Literal["player_required"], 403, "A player is needed", "Send `Gofish-Player: PLAYER_ID` with the admin key."
    ]
    | Annotated[Literal["token_required"], 403, "A token is needed", "Make one for the player, and call with that."]
    | Annotated[
        Literal["unsupported_media_type"], 415, "Compressed body", "Send the body without a `Content-Encoding`."
    ]
    | Annotated[
        Literal["malformed_body"], 400, "Malformed body", "Send JSON or form fields; `detail` says where it went wrong."
    ]
    | Annotated[Literal["invalid_request"], 422, "Invalid request", "Mend each field that `errors` points to."]
    | Annotated[Literal["idempotency_key_reused"], 422, "Idempotency-Key reused", "Give each new request a new key."]
    | Annotated[Literal["player_not_found"], 404, "No such player", "Check the id; the player may have been deleted."]
    | Annotated[Literal["token_not_found"], 404, "No such token", "List the player's tokens; it may have expired."]
    | Annotated[Literal["game_not_found"], 404, "No such game", "Check the id; old games expire."]
    | Annotated[Literal["tournament_not_found"], 404, "No such tournament", "Check the id; old tournaments expire."]
    | Annotated[Literal["round_not_found"], 404, "No such round", "Ask for one from 1 to the tournament's `round`."]
    | Annotated[Literal["not_organizer"], 403, "Not the organizer", "Ask whoever opened the tournament."]
    | Annotated[
        Literal["not_seated"], 403, "Not seated", "Join first. A private game that began without you is closed to you."
    ]
    | Annotated[Literal["not_host"], 403, "Not the host", "Ask the player in the `host` seat."]
    | Annotated[Literal["not_invited"], 403, "Not invited", "You were removed, or the game is for other people."]
    | Annotated[Literal["hints_off"], 403, "Hints are off", "Choose from `you.can`."]
    | Annotated[Literal["stale_version"], 409, "The game has moved on", "Read it again, then decide."]
    | Annotated[
        Literal["game_not_started"], 409, "Game not started", "Wait for the table to fill, or for the host to start it."
    ]
    | Annotated[Literal["game_over"], 409, "Game over", "Ask for a rematch, or open a new game."]
    | Annotated[
        Literal["game_already_started"], 409, "Game already started", "Seats are fixed once the cards are dealt."
    ]
    | Annotated[Literal["game_not_finished"], 409, "Game not finished", "Try again once it has."]
    | Annotated[Literal["tournament_over"], 409, "Tournament over", "Read its standings, or open another."]
    | Annotated[Literal["entry_closed"], 409, "Entry closed", "You can still watch. `detail` says whether it can open."]
    | Annotated[Literal["tournament_full"], 409, "Tournament full", "You can still watch it."]
    | Annotated[Literal["round_running"], 409, "Round running", "Wait until `next_round_at` is set."]
    | Annotated[Literal["too_few_players"], 409, "Too few players", "Share the id, or add a bot."]
    | Annotated[Literal["not_your_turn"], 409, "Not your turn", "Read the game with `?wait=25&until=turn`."]
    | Annotated[Literal["wrong_action"], 409, "Wrong kind of move", "Choose from `you.can`."]
    | Annotated[Literal["cannot_claim"], 409, "Cannot claim the win", "Play on until `you.can_claim` is true."]
    | Annotated[
        Literal["external_id_taken"],
        409,
        "External id taken",
        "Use the player who has it, or delete that player first.",
    ]
    | Annotated[Literal["too_many_games"], 409, "Too many games", "Finish or leave one, or wait a day."]
    | Annotated[Literal["too_many_tournaments"], 409, "Too many tournaments", "End one that you hold, or wait a day."]
    | Annotated[Literal["too_many_changes"], 409, "Too many changes", "Carry on as you are, or open a new game."]
    | Annotated[Literal["invalid_target"], 422, "Invalid target", "Choose one of the seats that `detail` names."]
    | Annotated[Literal["rank_not_held"], 422, "Rank not held", "Choose a rank from `you.can`."]
    | Annotated[Literal["too_few_cards"], 422, "Too few cards", "Choose a count from `you.can.lay`."]
    | Annotated[
        Literal["cursor_expired"], 410, "Cursor expired", "Notices were missed. Take `cursor=now`, then read the games."
    ]
    | Annotated[Literal["internal_error"], 500, "Internal error", "A bug. Report the `X-Request-Id`."]
    | Annotated[
        Literal["unavailable"],
        503,
        "Unavailable",
        "Repeat the call after `Retry-After`, with the same `Idempotency-Key`.",
    ]
    | Annotated[
        Literal["unreadable"],
        503,
        "Stored data unreadable",
        "It is damaged, or from a newer release. Tell the operator.",
    ]
)


class Kind(NamedTuple):
    status: int
    title: str
    advice: str


KINDS: "dict[Code, Kind]" = {get_args(code)[0]: Kind(*kind) for code, *kind in map(get_args, get_args(_Codes))}

if TYPE_CHECKING:
    Code = _Codes
else:
    Code = Literal[*KINDS]  # The same codes as one Literal, which the OpenAPI document shows as one enum.


class ServiceError(Exception):
    """A request that was not carried out: a code for programs, and a sentence that says what to do next."""

    def __init__(self, code: Code, detail: str, *, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after


def one_of(*choices: object) -> str:
    """List choices as a sentence would: `3, 8 or J`."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


class StartupError(Exception):
    """Why the server would not start, in one line that says what to do."""
