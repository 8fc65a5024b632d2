"""The bodies and queries of the routes on tournaments."""

from typing import Any, get_args

from marshmallow import ValidationError, fields, post_load, validates_schema

from gofish.api.schemas.base import Data, RequestSchema
from gofish.api.schemas.bodies import MAX_TURN_SECONDS, RulesBody
from gofish.api.schemas.fields import BoundedList, Choice, Flag, Name, Seconds, WholeNumber
from gofish.api.schemas.queries import MAX_WAIT_SECONDS, Query, page_cursor, page_limit
from gofish.api.schemas.results import LadderName
from gofish.domain.bots import Level
from gofish.domain.engine.rules import MAX_SEATS, MIN_SEATS, GivePolicy, largest_hand
from gofish.domain.table.state import MATCH_LADDER
from gofish.domain.tournament.state import Plan, TournamentFormat

MAX_NAME = 64
MAX_ROUNDS = 15
MAX_GAMES = 20
MAX_SWISS_GAMES = 4
MAX_PAUSE_SECONDS = 86_400
MAX_BOTS = 3

_SWISS_ONLY = {
    "rounds": "Goes only with a Swiss. A round robin has as many rounds as its entrants need, so leave it out.",
    "table_size": "Goes only with a Swiss. A round robin has tables of two, so leave it out.",
}


class NewTournamentBody(RequestSchema):
    name = Name("What entrants see.", most=MAX_NAME, required=True)
    format = Choice(
        "`swiss` (the default) takes 128 entrants, and seats those who are near in the standings together. "
        "`round_robin` takes 32, and everybody meets everybody once, at tables of two.",
        get_args(TournamentFormat),
    )
    rounds = WholeNumber("Swiss only. Default: 5.", 1, MAX_ROUNDS)
    table_size = WholeNumber("Swiss only. The most at one table. Default: 2.", MIN_SEATS, MAX_SEATS)
    games = WholeNumber(
        f"The games that each table plays in a round, with the seats rotated. At most {MAX_SWISS_GAMES} in a Swiss. "
        "Default: 1.",
        1,
        MAX_GAMES,
    )
    rules = fields.Nested(RulesBody)
    turn_seconds = WholeNumber("Time for each move. Default: 30.", 1, MAX_TURN_SECONDS)
    pause_seconds = WholeNumber(
        "From a round's last finish until the next round starts by itself. Default: 30.", 0, MAX_PAUSE_SECONDS
    )
    bots = BoundedList("Entered first.", Choice("", get_args(Level)), MAX_BOTS, '["medium"]')
    is_entry_open = Flag("With false, only the admin can enter players, by acting as them. Default: true.")
    ladder = LadderName("For the admin only: rate its games on this ladder, which cannot be `match`.")

    @validates_schema
    def _check_format(self, data: Data, **_: Any) -> None:
        if data.get("format") == "round_robin":
            if misplaced := {name: [why] for name, why in _SWISS_ONLY.items() if name in data}:
                raise ValidationError(misplaced)
        elif data.get("games", 1) > MAX_SWISS_GAMES:
            raise ValidationError(f"Must be at most {MAX_SWISS_GAMES} in a Swiss.", "games")

    @post_load
    def _make(self, data: Data, **_: Any) -> Data:
        choices = dict(data)
        others: Data = {name: choices.pop(name) for name in ("bots", "is_entry_open") if name in choices}
        plan = Plan(**choices)
        if plan.rules.cards_each(plan.table_size) > (most := largest_hand(plan.table_size)):
            raise ValidationError({"rules": {"hand_size": [f"Must be at most {most} at tables of {plan.table_size}."]}})
        if plan.ladder == MATCH_LADDER:
            raise ValidationError(f"{MATCH_LADDER} is quick match's own ladder. Choose another name.", "ladder")
        return {"plan": plan, **others}


class JoinTournamentBody(RequestSchema):
    give_policy = Choice(
        "What you give when asked, in each game that is dealt from now on: `all` (the default), `one`, or `decide`.",
        get_args(GivePolicy),
    )


class EntryBody(RequestSchema):
    is_entry_open = Flag("Whether newcomers may join.", required=True)


class RemoveEntrantBody(RequestSchema):
    entrant = WholeNumber("The `entrant` of one of the standings.", 0, required=True)


class TournamentQuery(Query):
    after = WholeNumber("With `wait`: the `version` that you have. Default: the one that it has now.", 0)
    wait = Seconds("Hold the answer for up to this long, until `version` passes `after`.", MAX_WAIT_SECONDS)
    until = Choice("With `wait`: hold it until you have a game, you are not `active`, or it is over.", ["game"])

    @validates_schema
    def _check_until(self, data: Data, **_: Any) -> None:
        if "until" in data and "wait" not in data:
            raise ValidationError("Needs wait, as in wait=25&until=game.", "until")


class TournamentListQuery(Query):
    limit = page_limit("Tournaments")
    cursor = page_cursor()
