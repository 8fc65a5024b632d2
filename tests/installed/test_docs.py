"""The commands in the README and the manual, run as they are written."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from werkzeug.serving import make_server

from gofish.api.parsing import read_body
from gofish.api.schemas.bodies import RulesBody
from tests.support.admin import ADMIN_KEY, managed, organize
from tests.support.processes import ROOT, Instance, free_port
from tests.support.receiver import SECRET
from tests.support.waiting import eventually


def blocks(page, language="sh"):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def run(script, instance):
    script = script.replace("localhost:8000", f"localhost:{instance.port}")
    env = instance.env()
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    return subprocess.check_output(["bash", "-eo", "pipefail", "-c", script], cwd=instance.dir, env=env, text=True)


@pytest.fixture
def instance():
    with Instance() as instance:
        yield instance


def test_the_readmes_lines_play_a_game_to_its_end(instance):
    lines = blocks("README.md")[1].splitlines()
    still_playing = "curl -s localhost:8000/v1/games/$GAME --oauth2-bearer $TOKEN | jq -e .turn >/dev/null"
    told = run("\n".join([*lines, f"while {still_playing}; do", *lines[-2:], "done"]), instance).splitlines()
    assert len(lines) == 4
    assert told[0].startswith("You ask Marlin for ")
    assert told[-1].startswith("The stock is empty.")


def test_the_example_script_plays_a_whole_game(instance):
    told = run(f"{ROOT}/examples/play.sh {instance.url}", instance)
    assert re.search(r"The stock is empty\..*\nAda: \d+ books\nMarlin: \d+ books\n$", told)


def test_the_api_page_prints_what_it_says(instance):
    script = "".join(blocks("docs/api.md"))
    assert run(script, instance).splitlines() == re.findall("^# (.*)", script, re.MULTILINE)


def test_the_tournaments_page_prints_what_it_says(instance):
    script = "".join(blocks("docs/tournaments.md"))
    assert run(script, instance).splitlines() == re.findall("^# (.*)", script, re.MULTILINE)
    assert ",Ada," in (instance.dir / "standings.csv").read_text(encoding="utf-8-sig")


def test_the_results_page_prints_what_it_says(instance):
    script = "".join(blocks("docs/results.md"))
    assert run(script, instance).splitlines() == re.findall("^# (.*)", script, re.MULTILINE)
    assert "> 0 Ada" in (instance.dir / "steps.txt").read_text()


@pytest.mark.parametrize("after_the_readme", [False, True])
def test_the_backend_page_prints_what_it_says(after_the_readme):
    script = "".join(blocks("docs/backend.md"))
    with Instance(admin_key=ADMIN_KEY) as instance:
        if after_the_readme:
            run(blocks("README.md")[1], instance)
        assert run(script, instance).splitlines() == re.findall("^# (.*)", script, re.MULTILINE)


def recipes(page):
    found = {"__name__": "recipes"}
    for block in blocks(page, "python"):
        exec(block, found)
    return found


def test_the_push_recipe_tells_whoever_must_move():
    receiver = recipes("docs/webhook.md")["receiver"]
    port, pushed = free_port(), []
    hook = {"webhook_url": f"http://127.0.0.1:{port}/gofish", "webhook_secret": SECRET, "webhook_types": "game.turn"}
    with Instance(admin_key=ADMIN_KEY, **hook) as instance, ThreadPoolExecutor(1) as pool:
        admin = replace(instance.api, token=ADMIN_KEY)
        app = receiver(SECRET, lambda path: admin.call("GET", path).ok, lambda *to, **_: pushed.append(to))
        assert app.test_client().post("/gofish", json={}).status_code == 400
        server = make_server("127.0.0.1", port, app)
        pool.submit(server.serve_forever)
        try:
            organize(admin, managed(admin, "Ada"), managed(admin, "Bo"))
            assert eventually(lambda: pushed) == [("id:Ada", "Your turn at Go Fish")]
        finally:
            server.shutdown()


def test_the_manual_shows_the_example_that_the_browser_tests_run():
    assert (ROOT / "examples/watch.html").read_text() in (ROOT / "docs/api.md").read_text()


def test_the_variants_are_real_rules():
    variants = re.findall(r"\| `(\{.*\})` \|", (ROOT / "docs/rules.md").read_text())
    assert len({RulesBody().load(read_body(variant.encode(), RulesBody())) for variant in variants}) == 4


def test_the_readme_leads_to_every_page_and_shows_the_table():
    readme = (ROOT / "README.md").read_text()
    assert set(re.findall(r"\]\(docs/([\w-]+\.md)", readme)) == {page.name for page in (ROOT / "docs").glob("*.md")}
    assert (ROOT / re.search(r'<img src="(.*?)"', readme)[1]).exists()


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name}: {path}#{anchor}"
