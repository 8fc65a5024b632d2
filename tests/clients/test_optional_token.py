"""Where a token is optional, each client still sends the one that it has, and is a guest without one.

The programs in readers/ take the place of the examples, and the service's log says who called.
"""

import shutil
from collections import Counter

import pytest

from tests.clients.tools import copy_examples, run
from tests.support.contract import SPEC_FILE, spec
from tests.support.games import play_out
from tests.support.processes import ROOT, Instance
from tests.support.tournaments import act, game_of, hold
from tests.support.waiting import eventually

OPEN_TO_GUESTS = [
    path
    for path, methods in spec()["paths"].items()
    if path.startswith("/v1/") and {} in methods.get("get", {}).get("security", [])
]


@pytest.fixture(scope="module")
def check_callers():
    """Runs a script, which must call each such route once as a player and once as a guest."""
    with Instance() as instance:
        ada = instance.api.sign_up()
        tournament = act(ada, hold(ada, ada, bots=["easy"], rounds=1), "start").ok
        game = play_out(eventually(lambda: game_of(ada, tournament)), ada)

        def check(script, folder):
            before = len(instance.log_entries())
            variables = f"export TOKEN={ada.token} GAME={game['id']} TOURNAMENT={tournament['id']}\n"
            output = run(variables + script, folder, instance.url)
            lines = [line for line in instance.log_entries()[before:] if line.get("route", "").startswith("/v1/")]
            calls = Counter(
                (line["route"].removesuffix("?wait"), line["status"], line.get("player_id")) for line in lines
            )
            assert calls == {(route, 200, caller): 1 for route in OPEN_TO_GUESTS for caller in (ada.id, None)}, output
            assert output.count("rank,entrant,") == 2, "It could not read the standings' CSV."

        yield check


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    folder = copy_examples(tmp_path_factory.mktemp("readers"), SPEC_FILE.read_bytes())
    return shutil.copytree(ROOT / "tests/clients/readers", folder, dirs_exist_ok=True)


@pytest.mark.parametrize("heading", ["Python", "TypeScript", "With hey-api", "Go", "C"])
def test_a_generated_client(check_callers, documented, readers, heading):
    check_callers(documented(heading), readers)


def test_postman(check_callers, node_tools):
    check_callers("node read_with_postman.cjs http://localhost:8000", node_tools)
