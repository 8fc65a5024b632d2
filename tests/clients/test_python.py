import json
import re
import sys
from importlib import import_module

import httpx
import pytest

from tests.clients.tools import is_a_whole_game
from tests.support.contract import spec
from tests.support.games import play_out
from tests.support.processes import ROOT

NAMED_VALUES = {
    value for known in re.findall(r'"x-known": (\[.*?\])', json.dumps(spec())) for value in json.loads(known)
}


@pytest.fixture(scope="module")
def output(run_documented):
    return run_documented("Python")


@pytest.fixture(scope="module")
def generated(output, folder):
    """Imports a module of the generated package."""
    sys.path.append(str(folder))
    yield lambda name: import_module(f"gofish_client.{name}")
    sys.path.remove(str(folder))


@pytest.fixture
def player(instances):
    return instances[0].api.sign_up("Ada")


@pytest.fixture
def client_of(generated, instances, player):
    """Makes a client whose real answers are first edited, as a later release might send them."""

    def make(edit=lambda answer: answer):
        def relay(request):
            reply = player.send(request.method, request.url.raw_path.decode(), request.content, dict(request.headers))
            return httpx.Response(reply.status, json=edit(reply.json))

        options = {"transport": httpx.MockTransport(relay)}
        return generated("client").AuthenticatedClient(instances[0].url, player.token, httpx_args=options)

    return make


def from_the_future(value):
    """With a new key in each object, and a new value for each named one."""
    if isinstance(value, list):
        return [from_the_future(each) for each in value]
    if isinstance(value, dict):
        return {key: from_the_future(each) for key, each in value.items()} | {"sparkle": [1]}
    return "brand_new" if value in NAMED_VALUES else value


def test_the_client_is_generated_without_a_warning_and_plays_a_whole_game(output):
    assert "warn" not in output.lower()
    assert is_a_whole_game(output)


def test_no_operation_is_left_out(generated):
    for methods in spec()["paths"].values():
        for operation in methods.values():
            assert generated(f"api.{operation['tags'][0].lower()}.{operation['operationId']}").sync_detailed


def test_answers_are_read_into_their_own_types(generated, client_of, player):
    game = player.create(bots=["easy"], rules={"early_books": True}, practice={"seed": "types"})
    read_game, models = generated("api.games.read_game").sync, generated("models")

    playing = read_game(game["id"], client=client_of())
    assert isinstance(playing.turn, models.Turn) and isinstance(playing.you.can.lay[0], models.CanLay)
    assert generated("api.moves.read_hint").sync(game["id"], client=client_of()).why
    play_out(game, player)
    record = generated("api.games.read_record").sync(game["id"], client=client_of())
    assert record.result.to_dict() == read_game(game["id"], client=client_of()).result.to_dict()
    assert [len(hand) for hand in record.events[2].hands] == [7, 7]


def test_it_survives_unknown_event_types_named_values_and_keys(generated, client_of, player):
    game = player.create(bots=["easy"], practice={"seed": "future"})
    client, read_game = client_of(from_the_future), generated("api.games.read_game").sync

    playing = read_game(game["id"], client=client)
    assert {playing.status, playing.turn.action, playing.rules.end, playing.seats[1].bot} == {"brand_new"}
    assert playing.you["sparkle"] == [1]
    assert generated("api.games.read_record").sync(game["id"], client=client).code == "brand_new"

    play_out(game, player)
    finished = read_game(game["id"], client=client, after=0)
    assert {event.type_ for event in finished.events} == {finished.result.reason} == {"brand_new"}
    assert [event.text for event in finished.events] == [each["text"] for each in player.read(game, after=0)["events"]]


def test_the_page_quotes_the_example(page):
    quoted = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]

    assert all(line in (ROOT / "examples/clients/play.py").read_text() for line in quoted.splitlines())
