"""The routes, a resource a file."""

from gofish.api.routes import games, live, moves, players, seats

RESOURCES = (players.resource, games.resource, seats.resource, moves.resource, live.resource)
