"""For your own backend, with `GOFISH_ADMIN_KEY` as the bearer token: manage players, and run and follow games."""

from flask import Blueprint, g, request

from gofish.api.auth import admin_only
from gofish.api.context import SENT_PATH, services
from gofish.api.operations import operation
from gofish.api.routes.common import GameAndHeaders, hold, present, present_new, present_page, repeat_headers
from gofish.api.schemas.admin import (
    AllGamesQuery,
    ExternalIdQuery,
    FeedQuery,
    ManagedPlayerBody,
    NewTokenBody,
    OrganizedGameBody,
    PlayerChangeBody,
    PlayerSearchQuery,
)
from gofish.api.schemas.base import Data
from gofish.api.schemas.bodies import ChangeBody, NameBody
from gofish.api.schemas.errors import InvalidRequestError, load
from gofish.api.schemas.queries import GameQuery
from gofish.domain.presenters.game import Game, GamePage
from gofish.domain.presenters.notice import FeedPage, show_notice
from gofish.domain.presenters.player import (
    IssuedToken,
    Player,
    PlayerPage,
    TokenList,
    show_issued_token,
    show_player,
    show_token,
)
from gofish.domain.table.admin import End, Organize
from gofish.errors import ServiceError
from gofish.services.principal import no_such_player

blueprint = Blueprint("admin", __name__, url_prefix="/v1/admin")


@blueprint.post("/players")
@admin_only
@operation(
    body=ManagedPlayerBody,
    response=Player,
    status=201,
    other_status=200,
    example={"name": "Ada", "external_id": "chat:17"},
)
def get_or_create_player(body: Data) -> tuple[Player, int]:
    """Find or make the player for one of your users.

    201 with a new, managed player, who has no token and never expires. If that `external_id` has a player already,
    200 with that player, unchanged, whatever `name` is.
    """
    accounts, external_id = services().accounts, body.pop("external_id")
    try:
        name = load(NameBody(), body)["name"]
    except InvalidRequestError:
        if known := accounts.find(external_id):
            return show_player(known), 200
        raise
    profile, is_new = accounts.get_or_create(external_id, name)
    return show_player(profile), 201 if is_new else 200


@blueprint.get("/players")
@admin_only
@operation(query=ExternalIdQuery, response=Player, errors=("player_not_found",))
def find_player(query: Data) -> Player:
    """Find a player by your own id for them."""
    if not (profile := services().accounts.find(query["external_id"])):
        raise no_such_player()
    return show_player(profile)


@blueprint.get("/players/search")
@admin_only
@operation(query=PlayerSearchQuery, response=PlayerPage)
def search_players(query: Data) -> PlayerPage:
    """Find players by name.

    For somebody who has lost their token. It goes through every player, so follow `next_cursor` until it is null, even
    past an empty page. A player may come twice.
    """
    profiles, next_cursor = services().search.page(query["name"], query["limit"], query.get("cursor"))
    return PlayerPage([show_player(each) for each in profiles], next_cursor)


@blueprint.get("/players/<player_id:player_id>")
@admin_only
@operation(response=Player)
def read_player(player_id: str) -> Player:
    """Read any player."""
    return show_player(services().accounts.get(player_id))


@blueprint.patch("/players/<player_id:player_id>")
@admin_only
@operation(body=PlayerChangeBody, response=Player, errors=("external_id_taken",), example={"suspended": True})
def change_player(player_id: str, body: Data) -> Player:
    """Rename or suspend a player, lift a suspension, or make the player a managed one.

    Games that they have already joined keep the old name. Lifting a suspension brings their tokens back.

    An `external_id` is refused with `external_id_taken` if another player has it, or this one has a different one.
    """
    return show_player(services().accounts.change(player_id, **body))


@blueprint.delete("/players/<player_id:player_id>")
@admin_only
@operation(status=204)
def delete_player(player_id: str) -> None:
    """Delete a player, and erase their name.

    They leave every unfinished game, and their `external_id` is free at once. Within a minute, all their seats and
    events say `Deleted player`, their results are gone, and they are off every ladder.
    """
    services().accounts.delete(player_id)


@blueprint.post("/players/<player_id:player_id>/tokens")
@admin_only
@operation(body=NewTokenBody, response=IssuedToken, status=201, example={"label": "phone", "expires_in": 86400})
def create_token(player_id: str, body: Data) -> IssuedToken:
    """Make a token for one of a player's devices.

    A player has at most 20, and the oldest makes way.
    """
    return show_issued_token(*services().tokens.issue(player_id, **body))


@blueprint.get("/players/<player_id:player_id>/tokens")
@admin_only
@operation(response=TokenList)
def list_tokens(player_id: str) -> TokenList:
    """List a player's tokens, the one from signing up included."""
    return TokenList([show_token(token) for token in services().tokens.list_all(player_id)])


@blueprint.delete("/players/<player_id:player_id>/tokens")
@admin_only
@operation(status=204, errors=("token_not_found",))
def revoke_tokens(player_id: str) -> None:
    """Sign a player out everywhere.

    Their tickets stop too, and their open streams show nothing more. A trailing slash is refused here, since it is
    what an empty token id leaves.
    """
    if request.environ[SENT_PATH].endswith("/"):
        raise ServiceError(
            "token_not_found", "No token id follows the last slash. Add one, or drop the slash to revoke every token."
        )
    services().tokens.revoke(player_id)


@blueprint.delete("/players/<player_id:player_id>/tokens/<token_id:token_id>")
@admin_only
@operation(status=204)
def revoke_token(player_id: str, token_id: str) -> None:
    """Sign one device out.

    Its tickets stop too, and its open streams show nothing more.
    """
    services().tokens.revoke(player_id, token_id)


@blueprint.post("/games")
@admin_only
@operation(
    body=OrganizedGameBody,
    query=GameQuery,
    response=Game,
    status=201,
    headers=("Location",),
    idempotent=True,
    errors=("player_not_found", "too_many_games"),
    example={"players": ["p4w8c2hd6r0t"], "bots": ["medium"], "metadata": {"channel": "general"}},
)
def organize_game(body: Data, query: Data) -> GameAndHeaders:
    """Open a game for some players.

    It seats all of them or none, and then the bots. No player has a host's powers in it, or can open a rematch.

    A game with a `ladder` cannot be for `practice`.
    """
    return present_new(services().games.organize(Organize(**body), g.idempotency_key, query.get("after")), query)


@blueprint.get("/games")
@admin_only
@operation(query=AllGamesQuery, response=GamePage, errors=("player_not_found",))
def list_all_games(query: Data) -> GamePage:
    """List everybody's games, or one player's.

    Newest first, as a watcher sees them. Without `player_id`, a game is listed once it has changed with an admin key
    set, and finished games are listed only if `status` asks for them.

    Cancelled games are listed only with `player_id`, and games that have expired or are `unreadable` never are.
    """
    lists, paging = services().lists, (query.get("status"), query["limit"], query.get("cursor"))
    if "player_id" in query:
        return present_page(lists.of_player(services().accounts.get(query["player_id"]).id, *paging), query)
    return present_page(lists.of_everybody(*paging), query)


@blueprint.post("/games/<game_id:game_id>/end")
@admin_only
@operation(body=ChangeBody, query=GameQuery, response=Game, idempotent=True, errors=("stale_version", "game_over"))
def end_game(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """End a game.

    One that waits is cancelled. One that runs finishes with the reason `ended`, and no winners. One that is
    `unreadable` is replaced by a cancelled game with no seats, so that it no longer counts against its players.
    """
    snapshot = services().games.end(game_id, End(**body), g.idempotency_key, query.get("after"))
    return present(snapshot, query), repeat_headers(snapshot.is_repeat)


@blueprint.get("/feed")
@admin_only
@operation(query=FeedQuery, response=FeedPage, errors=("cursor_expired",))
def read_feed(query: Data) -> FeedPage:
    """Read what has changed in all games, or wait for it.

    Oldest first. Keep `next_cursor` and pass it as `cursor`: you then get each notice exactly once, and each game's
    in order. If any were trimmed or undone meanwhile, the answer is 410, and never a silent gap.
    """
    page = services().feed.read(query.get("cursor"), query["limit"], query.get("types"), hold(query))
    return FeedPage([show_notice(*each) for each in page.notices], page.next_cursor)
