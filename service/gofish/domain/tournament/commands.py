"""What the organizer and the entrants can do.

Do not rename a command's `tag` or its fields, or change a default: a call with an `Idempotency-Key` stores a hash of
them. A command that asks for what is so already returns an equal tournament. `progress.advance` follows each command,
and it is that which pairs a round or seats a game.
"""

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.bots import Level
from gofish.domain.engine.rules import GivePolicy
from gofish.domain.table.state import Millis, Viewer
from gofish.domain.tournament import progress
from gofish.domain.tournament.state import MAX_ENTRANTS, Entrant, Number, Plan, TournamentState
from gofish.errors import ServiceError


class Open(Struct, frozen=True, tag="OpenTournament"):
    plan: Plan
    bots: tuple[Level, ...] = ()
    is_entry_open: bool = True

    def perform(self, caller: Viewer, tournament_id: str, secret: bytes, micros: int) -> TournamentState:
        if self.plan.ladder and not caller.is_admin:
            raise ServiceError("admin_only", "Only the admin key may rate a tournament's games. Leave out ladder.")
        return TournamentState(
            tournament_id,
            secret,
            self.plan,
            caller.player_id,
            micros,
            is_entry_open=self.is_entry_open,
            entrants={number: Entrant(bot=level) for number, level in enumerate(self.bots)},
            next_number=len(self.bots),
        )


class Command(Struct, frozen=True, tag=True):
    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        raise NotImplementedError


class Join(Command, frozen=True, tag="Join"):
    give_policy: GivePolicy | None = None  # `None` keeps an entrant's policy

    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_not_over(state)
        if not (entry := state.entry_of(caller.player_id)):
            _check_entry(state, caller)
            new = Entrant(caller.player_id, give_policy=self.give_policy or "all", has_just_come=bool(state.rounds))
            return replace(state, entrants=state.entrants | {state.next_number: new}, next_number=state.next_number + 1)
        number, entrant = entry
        if entrant.status == "removed":
            raise ServiceError("not_invited", "The organizer removed you from this tournament. You can still watch it.")
        if entrant.status == "withdrawn":
            state = state.with_entrant(number, status="active", has_just_come=True)
        return state.with_entrant(number, give_policy=self.give_policy or entrant.give_policy)


class Leave(Command, frozen=True, tag="Leave"):
    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_not_over(state)
        return progress.withdraw_players(state, {caller.player_id})


class SetEntry(Command, frozen=True, tag="SetEntry"):
    is_entry_open: bool

    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_organizer(state, caller)
        _check_not_over(state)
        return replace(state, is_entry_open=self.is_entry_open)


class Start(Command, frozen=True, tag="Start"):
    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_organizer(state, caller)
        state = progress.continue_round(state, now)  # The round's last game may have been counted only just now.
        _check_not_over(state)
        if state.rounds and state.next_round_at is None:
            detail = f"Round {len(state.rounds)} is being played. The next can start once all its tables are done."
            raise ServiceError("round_running", detail)
        if len(state.active) < 2 or not state.has_active_person:
            detail = (
                "A round needs two active entrants, of whom one is a person. Share the tournament's id, or join it."
            )
            raise ServiceError("too_few_players", detail)
        return replace(state, status="playing", next_round_at=now)


class Remove(Command, frozen=True, tag="Remove"):
    entrant: Number

    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_organizer(state, caller)
        _check_not_over(state)
        if self.entrant in state.struck_off:
            return state
        if self.entrant not in state.entrants:
            detail = f"There is no entrant {self.entrant}. Give the `entrant` of one of the standings."
            raise ServiceError("invalid_target", detail)
        state = state.with_entrant(self.entrant, status="removed")
        if state.rounds:
            return state
        struck_off = state.struck_off | {self.entrant: state.entrants[self.entrant]}
        return replace(state.without_entrant(self.entrant), struck_off=struck_off)


class End(Command, frozen=True, tag="End"):
    def perform(self, state: TournamentState, caller: Viewer, now: Millis) -> TournamentState:
        _check_organizer(state, caller)
        return progress.finish(state)


def _check_organizer(state: TournamentState, caller: Viewer) -> None:
    # A backend that acts as one of its players must not hand that player the admin's powers.
    if not state.is_held_by(caller) and not (caller.is_admin and caller.player_id is None):
        raise ServiceError("not_organizer", "Only whoever opened this tournament may do that. Ask them.")


def _check_not_over(state: TournamentState) -> None:
    if state.is_over:
        what = "was cancelled" if state.status == "cancelled" else "has finished"
        raise ServiceError("tournament_over", f"This tournament {what}. POST /v1/tournaments opens another.")


def _check_entry(state: TournamentState, caller: Viewer) -> None:
    if state.rounds and state.plan.format == "round_robin":
        raise ServiceError("entry_closed", "A round robin takes nobody after its start. You can still watch it.")
    if len(state.rounds) == state.round_count:
        raise ServiceError("entry_closed", "The last round has begun, so it is too late to enter. You can still watch.")
    if not state.is_entry_open and not caller.is_admin:
        raise ServiceError("entry_closed", "The organizer has closed entry. Ask them to open it.")
    if len(state.entrants) >= (most := MAX_ENTRANTS[state.plan.format]):
        raise ServiceError("tournament_full", f"This tournament has its {most} entrants. You can still watch it.")
