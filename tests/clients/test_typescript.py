import re
import subprocess

import pytest

from tests.support.processes import ROOT

MISUSES = """
import createClient from "openapi-fetch";
import type { components, paths } from "./gofish.js";

const api = createClient<paths>();
// @ts-expect-error: a request's named values are closed
await api.POST("/v1/games", { body: { bots: ["expert"] } });
// @ts-expect-error: an ask needs a rank
await api.POST("/v1/games/{id}/ask", { params: { path: { id: "" } }, body: {} });
// @ts-expect-error: a watcher has no `you`
(game: components["schemas"]["Game"]) => game.you.hand;

const fromALaterRelease: components["schemas"]["Event"] = { seq: 1, type: "waved", reason: "joy", at: "", text: "" };
"""


@pytest.fixture(scope="module")
def output(run_documented):
    return run_documented("TypeScript")


def test_the_types_are_generated_without_a_warning_and_play_a_whole_game(output):
    assert not re.search("warn|⚠|✘", output, re.IGNORECASE), output
    assert re.search(r"You ask Marlin.*Game \w{12} is finished.\n$", output, re.DOTALL)


def test_the_types_catch_a_wrong_request_and_allow_a_new_event(output, folder):
    (folder / "misuses.ts").write_text(MISUSES)
    command = ["npx", "tsc", "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "misuses.ts"]

    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout


def test_the_page_quotes_the_example(page):
    quoted = re.search(r"```ts\n(.*?)```", page, re.DOTALL)[1]

    assert set(quoted.splitlines()) <= set((ROOT / "examples/clients/play.ts").read_text().splitlines())
