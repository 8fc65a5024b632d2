"""What lasts when a game has expired: your results, your totals, and the ladders."""

from flask import Blueprint, g

from gofish.api.auth import any_watcher, player_or_admin_as_suspended
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.schemas.base import Data
from gofish.api.schemas.errors import load
from gofish.api.schemas.results import LadderPath, LadderQuery, ResultsQuery, StatsQuery
from gofish.domain.presenters.results import LadderPage, ResultPage, Stats

blueprint = Blueprint("results", __name__, url_prefix="/v1")


@blueprint.get("/players/me/results")
@player_or_admin_as_suspended
@operation(query=ResultsQuery, response=ResultPage)
def list_results(query: Data) -> ResultPage:
    """List your results.

    Latest finish first. A game gives you one within a second of its end, unless it is a practice game or the admin
    ended it. Your newest 5,000 are kept. The admin may read them even while the player is suspended.
    """
    narrowed_to = (query.get("ladder"), query.get("vs"))
    return services().history.page(g.principal.id, *narrowed_to, query["limit"], query.get("cursor"))


@blueprint.get("/players/me/stats")
@player_or_admin_as_suspended
@operation(query=StatsQuery, response=Stats)
def read_stats(query: Data) -> Stats:
    """Read your totals and standings.

    The four counts cover every result that you have ever had.
    """
    return services().history.stats(g.principal.player, query.get("vs"))


@blueprint.get("/ladders/<ladder:name>")
@any_watcher
@operation(query=LadderQuery, response=LadderPage)
def read_ladder(name: str, query: Data) -> LadderPage:
    """Read a ladder.

    Best first, with your own standing however far down it is. Anybody may see `match`, even without a token.
    Another ladder is for the admin and the players on it, and to other players it is empty. If the ladder changes
    between two pages, a player may be skipped or come twice.
    """
    ladder = load(LadderPath(), {"name": name})["name"]
    return services().ladders.page(g.principal, ladder, query["limit"], query.get("cursor"))
