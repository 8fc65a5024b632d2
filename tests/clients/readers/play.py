"""Calls each route that a guest may, with a token and then without."""

import os
import sys

from gofish_client import AuthenticatedClient, Client
from gofish_client.api.games import list_games, read_game, read_record
from gofish_client.api.live import stream_game
from gofish_client.api.replays import read_replay
from gofish_client.api.results import read_ladder
from gofish_client.api.tournaments import read_tournament, read_tournament_csv, read_tournament_round
from gofish_client.models import ListGamesScope

url, game, tournament = sys.argv[1], os.environ["GAME"], os.environ["TOURNAMENT"]
for client in (AuthenticatedClient(url, token=os.environ["TOKEN"]), Client(url)):
    list_games.sync(client=client, scope=ListGamesScope.OPEN)
    for operation in (read_game, read_record, read_replay, stream_game):
        operation.sync(game, client=client)
    read_ladder.sync("match", client=client)
    read_tournament.sync(tournament, client=client)
    read_tournament_round.sync(tournament, 1, client=client)
    print(read_tournament_csv.sync(tournament, client=client))
