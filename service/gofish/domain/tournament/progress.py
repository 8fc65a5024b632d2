"""How a tournament moves on: games are counted, tables get their next game, and rounds end and begin.

Each function changes nothing if its work is done already, so any worker may call it at any time.
"""

from collections.abc import Container, Mapping

from msgspec.structs import replace

from gofish.domain.table.finish import final_seats
from gofish.domain.table.state import Millis, Table
from gofish.domain.tournament.pairing import Pause, next_tables
from gofish.domain.tournament.points import add_scores, scores_of, unplayed_wins
from gofish.domain.tournament.state import Number, Pairing, TournamentState


def count_games(state: TournamentState, games: Mapping[str, Table | None]) -> TournamentState:
    """Note which of the current games have been dealt, and count those that are over.

    `games` has `None` for a game that does not exist. It lacks one that cannot be read, whose table must wait.
    """
    for game_id, place in () if state.is_over else state.current_games().items():
        table, game = state.tables[place], games.get(game_id)
        if game and not table.is_dealt:
            state = state.with_table(place, dealt=(*table.dealt, table.game))
        is_gone = table.is_dealt and game_id in games and not game
        if is_gone or (game and game.is_over):
            state = _count(state, place, game).with_table(place, game=table.game + 1, seats=())
    return state


def withdraw(state: TournamentState, number: Number) -> TournamentState:
    """Before the start, take the entrant off the list. After it, leave them out of later games."""
    if state.status == "waiting":
        return state.without_entrant(number)
    return state.with_entrant(number, status="withdrawn") if state.entrants[number].status == "active" else state


def withdraw_players(state: TournamentState, player_ids: Container[str | None]) -> TournamentState:
    for number in () if state.is_over else state.active:
        if state.entrants[number].player_id in player_ids:
            state = withdraw(state, number)
    return state


def advance(state: TournamentState, now: Millis, pause: Pause = lambda: None) -> TournamentState:
    """Do all that needs no game to finish first."""
    state = continue_round(state, now)
    while state.next_round_at is not None and state.next_round_at <= now:
        has_rivals = state.plan.format == "round_robin" or len(state.active) > 1
        if not (has_rivals and state.has_active_person):
            return finish(state)
        state = continue_round(_begin_round(state, pause), now)
    return state


def continue_round(state: TournamentState, now: Millis) -> TournamentState:
    """Give each idle table its next game. If none has one left, begin the pause, or finish after the last round."""
    if state.status != "playing" or state.next_round_at is not None:
        return state
    for place, table in enumerate(state.tables):
        if not table.seats and table.game < state.plan.games:
            state = _seat_next_game(state, place)
    if any(table.seats for table in state.tables):
        return state
    if len(state.rounds) == state.round_count:
        return finish(state)
    return replace(state, next_round_at=now + state.plan.pause_seconds * 1000)


def finish(state: TournamentState) -> TournamentState:
    return replace(state, status="finished" if state.rounds else "cancelled", next_round_at=None)


def _begin_round(state: TournamentState, pause: Pause) -> TournamentState:
    tables = tuple(Pairing(numbers, points=(0,) * len(numbers)) for numbers in next_tables(state, pause))
    entrants = {number: replace(entrant, has_just_come=False) for number, entrant in state.entrants.items()}
    return replace(state, entrants=entrants, rounds=(*state.rounds, tables), next_round_at=None)


def _count(state: TournamentState, place: int, game: Table | None) -> TournamentState:
    if not game or not game.game or not (result := game.game.result):
        return state
    numbers = state.tables[place].seats
    for seat in result.forfeited:
        state = withdraw(state, numbers[seat])
    return state if result.reason == "ended" else add_scores(state, place, scores_of(numbers, final_seats(game)))


def _seat_next_game(state: TournamentState, place: int) -> TournamentState:
    table, games = state.tables[place], state.plan.games
    first = table.game % len(table.entrants)
    rotated = table.entrants[first:] + table.entrants[:first]
    seats = tuple(number for number in rotated if state.entrants[number].status == "active")
    if len(seats) > 1:
        state = state.with_entrant(seats[0], first_seats=state.entrants[seats[0]].first_seats + 1)
        return state.with_table(place, seats=seats)
    # In a round robin everybody sits out equally often, so that is worth nothing.
    sits_out = state.plan.format == "round_robin" and len(table.entrants) == 1
    if seats and not sits_out:
        state = add_scores(state, place, unplayed_wins(seats[0], games - table.game))
    return state.with_table(place, game=games)
