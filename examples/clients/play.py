"""A whole game with the generated Python client: python play.py [URL]"""

import sys
from uuid import uuid4

from gofish_client import AuthenticatedClient, Client
from gofish_client.api.games import create_game
from gofish_client.api.moves import ask
from gofish_client.api.players import sign_up
from gofish_client.models import AskBody, NameBody, NewGameBody, NewGameBodyBotsItem, Problem


def ok(answer):
    if isinstance(answer, Problem):
        sys.exit(answer.detail)
    return answer


url = sys.argv[1] if sys.argv[1:] else "http://localhost:8000"
player = ok(sign_up.sync(client=Client(url, raise_on_unexpected_status=True), body=NameBody(name="Ada")))
client = AuthenticatedClient(url, token=player.token, raise_on_unexpected_status=True)

game = ok(create_game.sync(client=client, body=NewGameBody(bots=[NewGameBodyBotsItem.MEDIUM] * 2)))
while True:
    for event in game.events:
        print(event.text)
    if not (can := game.you.can.ask):
        break
    move = AskBody(rank=can.ranks[game.version % len(can.ranks)], target=can.targets[0])
    game = ok(ask.sync(game.id, client=client, body=move, idempotency_key=str(uuid4())))
print(f"Game {game.id} is {game.status}.")
