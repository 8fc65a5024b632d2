"""The ordinary game that a tournament's table plays."""

from collections.abc import Mapping

from gofish.domain.players import Profile
from gofish.domain.table import seating
from gofish.domain.table.draft import Draft
from gofish.domain.table.erasure import ERASED_NAME
from gofish.domain.table.state import Person, Setup
from gofish.domain.tournament.state import Number, Pairing, TournamentState

Profiles = Mapping[str, Profile | None]  # `None` for a player who is gone; one that cannot be read is left out

_UNREADABLE_NAME = "Unknown player"


def name_of(state: TournamentState, number: Number, profiles: Profiles) -> str:
    player_id = state.entrants[number].player_id
    if player_id is None:
        return seating.BOT_NAMES[number]  # Bots are entered first, so their numbers are small.
    if player_id not in profiles:
        return _UNREADABLE_NAME
    return profile.name if (profile := profiles[player_id]) else ERASED_NAME


def people_at(state: TournamentState, table: Pairing) -> list[str]:
    """The players who have a seat in the table's current game."""
    return [player_id for number in table.seats if (player_id := state.entrants[number].player_id)]


def setup_for(state: TournamentState, table: Pairing) -> Setup:
    return Setup(len(table.seats), state.plan.rules, "unlisted", state.plan.turn_seconds, hints=False)


def furnish(draft: Draft, state: TournamentState, table: Pairing, profiles: Profiles) -> None:
    """Seat the entrants at a new game. Filling the last seat deals it."""
    draft.organize(organizer="tournament", tournament_id=state.id, ladder=state.plan.ladder)
    for number in table.seats:
        entrant, name = state.entrants[number], name_of(state, number, profiles)
        if entrant.player_id:
            seating.seat_person(draft, Person(entrant.player_id, name), entrant.give_policy)
        else:
            assert entrant.bot
            seating.seat_bot(draft, entrant.bot, name)
