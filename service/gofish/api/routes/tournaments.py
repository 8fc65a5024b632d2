"""Hold a Swiss or a round robin. The id is the invitation: whoever has it may look, and join while entry is open."""

from flask import Blueprint, Response, g, request, url_for

from gofish.api.auth import any_watcher, player_or_admin
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.routes.common import hold, repeat_headers
from gofish.api.schemas.base import Data
from gofish.api.schemas.tournaments import (
    EntryBody,
    JoinTournamentBody,
    NewTournamentBody,
    RemoveEntrantBody,
    TournamentListQuery,
    TournamentQuery,
)
from gofish.domain.presenters.tournament import Tournament, TournamentPage, TournamentRound
from gofish.domain.tournament import commands
from gofish.errors import Code

blueprint = Blueprint("tournaments", __name__, url_prefix="/v1/tournaments")

TournamentAndHeaders = tuple[Tournament, dict[str, str]]

_ORGANIZER_ERRORS: tuple[Code, ...] = ("not_organizer", "tournament_over")
_CSV_EXAMPLE = (
    "rank,entrant,player_id,name,bot,status,points,opponents_points,books,games,round_1\r\n"
    "1,1,p4w8c2hd6r0t,Ada,,active,1.0,0.0,7,1,1.0\r\n"
    "2,0,,Marlin,medium,active,0.0,1.0,4,1,0.0\r\n"
)


@blueprint.post("")
@player_or_admin
@operation(
    body=NewTournamentBody,
    response=Tournament,
    status=201,
    headers=("Location",),
    idempotent=True,
    errors=("too_many_tournaments",),
    example={"name": "Friday club", "rounds": 3, "bots": ["medium"]},
)
def create_tournament(body: Data) -> TournamentAndHeaders:
    """Open a tournament.

    You are its organizer, and play only if you join it. A player may hold 10 that are not over, and open 200 in a
    day.
    """
    tournament_id, is_repeat = services().tournaments.open(g.principal, commands.Open(**body), g.idempotency_key)
    location = url_for("tournaments.read_tournament", tournament_id=tournament_id)
    tournament = services().tournament_reads.read(g.principal, tournament_id)
    return tournament, repeat_headers(is_repeat) | {"Location": location}


@blueprint.get("")
@player_or_admin
@operation(query=TournamentListQuery, response=TournamentPage)
def list_tournaments(query: Data) -> TournamentPage:
    """List the tournaments that you hold or have joined.

    Newest first. Pass `next_cursor` as `cursor` until it is null.
    """
    return services().tournament_lists.page(g.principal, query["limit"], query.get("cursor"))


@blueprint.get("/<tournament_id:tournament_id>")
@any_watcher
@operation(query=TournamentQuery, response=Tournament)
def read_tournament(tournament_id: str, query: Data) -> Tournament:
    """Read a tournament, or wait for it to change.

    With `wait=25&until=game` the answer comes when `you.game_id` is set, so an entrant's whole loop is: wait, play that
    game, repeat. When time runs out, the answer is the ordinary one.
    """
    reads = services().tournament_reads
    return reads.wait(g.principal, tournament_id, query.get("after"), hold(query), for_game="until" in query)


@blueprint.post("/<tournament_id:tournament_id>/join")
@operation(
    body=JoinTournamentBody,
    response=Tournament,
    idempotent=True,
    errors=("not_invited", "tournament_over", "entry_closed", "tournament_full"),
)
def join_tournament(tournament_id: str, body: Data) -> TournamentAndHeaders:
    """Enter a tournament, or come back to it.

    A Swiss takes latecomers until its last round has begun, and they play from the next round. A round robin takes none
    after its start. Whoever has withdrawn may come back until it is over.
    """
    return _act(tournament_id, commands.Join(**body))


@blueprint.post("/<tournament_id:tournament_id>/leave")
@operation(response=Tournament, idempotent=True, errors=("tournament_over",))
def leave_tournament(tournament_id: str) -> TournamentAndHeaders:
    """Leave a tournament.

    Before the start, you are taken off the list. After it, you are withdrawn from later games, and one that is running
    goes on.
    """
    return _act(tournament_id, commands.Leave())


@blueprint.post("/<tournament_id:tournament_id>/entry")
@player_or_admin
@operation(
    body=EntryBody, response=Tournament, idempotent=True, errors=_ORGANIZER_ERRORS, example={"is_entry_open": True}
)
def set_tournament_entry(tournament_id: str, body: Data) -> TournamentAndHeaders:
    """Open or close entry, as the organizer.

    While it is closed, entrants may still come back, and the admin may still enter a player by acting as them.
    """
    return _act(tournament_id, commands.SetEntry(**body))


@blueprint.post("/<tournament_id:tournament_id>/start")
@player_or_admin
@operation(response=Tournament, idempotent=True, errors=(*_ORGANIZER_ERRORS, "round_running", "too_few_players"))
def start_tournament(tournament_id: str) -> TournamentAndHeaders:
    """Start the first round, or in a pause the next one, as the organizer.

    It needs two active entrants, of whom one is a person. Later rounds start by themselves, after `pause_seconds`.
    """
    return _act(tournament_id, commands.Start())


@blueprint.post("/<tournament_id:tournament_id>/remove")
@player_or_admin
@operation(
    body=RemoveEntrantBody,
    response=Tournament,
    idempotent=True,
    errors=(*_ORGANIZER_ERRORS, "invalid_target"),
    example={"entrant": 0},
)
def remove_entrant(tournament_id: str, body: Data) -> TournamentAndHeaders:
    """Remove an entrant for good, as the organizer.

    A person is removed from their running game too. Whoever is removed before the start leaves the standings.
    """
    return _act(tournament_id, commands.Remove(**body))


@blueprint.post("/<tournament_id:tournament_id>/end")
@player_or_admin
@operation(response=Tournament, idempotent=True, errors=("not_organizer",))
def end_tournament(tournament_id: str) -> TournamentAndHeaders:
    """End a tournament, as the organizer.

    Before the start it is cancelled, and after it the standings are final. Running games may be played out, and do not
    count.
    """
    return _act(tournament_id, commands.End())


@blueprint.get("/<tournament_id:tournament_id>/rounds/<round:number>")
@any_watcher
@operation(response=TournamentRound)
def read_tournament_round(tournament_id: str, number: int) -> TournamentRound:
    """Read the tables of a round that has begun."""
    return services().tournament_reads.round(tournament_id, number)


@blueprint.get("/<tournament_id:tournament_id>/standings.csv")
@any_watcher
@operation(download="text/csv", download_example=_CSV_EXAMPLE)
def read_tournament_csv(tournament_id: str) -> Response:
    """Get the standings as a spreadsheet.

    A header, and a row for each standing: its fields except `is_deleted`, then its points in `round_1` and so on, which
    are empty for a round that it missed. The file has a byte order mark, and a `'` before a name that Excel would run.
    """
    headers = {
        "Content-Disposition": f"attachment; filename=standings-{tournament_id}.csv",
        "Cache-Control": "no-store",
    }
    accepted = request.accept_mimetypes
    mimetype = "text/plain" if accepted.quality("text/plain") and not accepted.quality("text/csv") else "text/csv"
    return Response(services().tournament_reads.csv(tournament_id), mimetype=mimetype, headers=headers)


def _act(tournament_id: str, command: commands.Command) -> TournamentAndHeaders:
    is_repeat = services().tournaments.act(g.principal, tournament_id, command, g.idempotency_key)
    return services().tournament_reads.read(g.principal, tournament_id), repeat_headers(is_repeat)
