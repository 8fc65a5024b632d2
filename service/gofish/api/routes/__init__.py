"""The routes, a blueprint a resource. A module's docstring introduces its part of the OpenAPI document."""

from gofish.api.routes import admin, games, live, match, moves, players, replays, results, seats, service, tournaments

BLUEPRINTS = (
    players.blueprint,
    games.blueprint,
    match.blueprint,
    seats.blueprint,
    moves.blueprint,
    live.blueprint,
    replays.blueprint,
    results.blueprint,
    tournaments.blueprint,
    admin.blueprint,
    service.blueprint,
)
