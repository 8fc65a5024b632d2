import json
import re
from pathlib import Path

import pytest

from tests.tools.verify.records import flaw_in

EXAMPLE = Path(__file__).parents[3] / "examples" / "bot.py"
BOTS = """
import random

def talkative(game):
    print("thinking")
    can = game["you"]["can"]
    return ("give", {"give": "all"}) if can["give"] else ("ask", {"rank": can["ask"]["ranks"][0]})

def fragile(game):
    return talkative(game) if random.random() > 0.005 else 1 / 0

def quitter(game):
    raise SystemExit
"""


@pytest.fixture(autouse=True)
def own_folder(write):
    write("my_bots.py", BOTS)
    write("unfinished.py", "def choose(:")


def test_the_table_has_a_row_for_each_seat(arena):
    result = arena("Hard medium easy --games 5")
    assert re.findall(r"^(\w+) +[\d.]+% +[\d.]+% to", result.stdout, re.MULTILINE) == ["hard", "medium", "easy"]
    assert "6 games, seeds 0 to 1" in result.stdout


def test_json_holds_the_rules_and_none_of_what_a_bot_prints(arena):
    result = arena("my_bots:talkative easy --games 4 --seed 8 --rule giving=all --rule lucky-draw=true --json")
    report = json.loads(result.stdout)
    assert (report["games"], report["seed"]) == (4, 8)
    assert report["rules"].items() >= {"giving": "all", "lucky_draw": True, "hand_size": 7}.items()
    assert [each["bot"] for each in report["standings"]] == ["my_bots:talkative", "easy"]
    assert "thinking" in result.stderr


def test_the_example_client_plays_from_its_file(arena):
    assert arena("medium --games 2", f"{EXAMPLE}:choose").exit_code == 0


def test_a_crash_is_reported_with_a_seed_that_repeats_it(arena):
    first = arena("my_bots:fragile easy --games 200")
    report = first.stderr.splitlines()[-1]
    assert first.exit_code == 1
    assert "raised ZeroDivisionError" in report
    assert "in fragile" in first.stderr
    again = arena("my_bots:fragile easy " + re.search(r"--seed \d+ --games 2", report)[0])
    assert again.stderr.splitlines()[-1] == report


def test_a_bot_that_exits_has_crashed(arena):
    assert "raised SystemExit (my_bots.py, line 13). Repeat it" in arena("my_bots:quitter easy").stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("", "Name 2 to 6 bots"),
        ("easy " * 7, "Name 2 to 6 bots"),
        ("easy expert", "easy, medium, hard or your own"),
        ("easy my_bots:", "module:function"),
        ("easy nowhere:choose", "No module named 'nowhere'"),
        ("easy unfinished:choose", "SyntaxError"),
        ("easy my_bots:choose", "has no function choose"),
        ("easy exec:no-such-program", "There is no program"),
        ("easy exec:", "Put a command after exec:"),
        ("easy =easy", "put a name before the ="),
        ("easy .", "is a folder. Name a file in it"),
        ("easy easy --games 0", "--games"),
        ("easy easy --seed abc", "--seed"),
        ("easy easy --gmes 3", "--games"),
        ("easy easy --rule giving", "NAME=VALUE"),
        ("easy easy --rule givng=all", "Did you mean giving?"),
        ("easy easy --rule book_size=5", "from 2 to 4"),
        ("easy easy --rule end=stock --rule end=stock", "twice"),
        ("easy " * 6 + "--rule hand_size=9", "at most 8"),
    ],
)
def test_bad_input_gets_one_line(arena, words, advice):
    result = arena(words)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert advice in result.stderr


def test_names_are_used_in_the_standings_and_in_saved_records_that_verify(arena, tmp_path):
    report = json.loads(arena("Ada=my_bots:talkative hard --games 2 --save games --json").stdout)
    assert [each["bot"] for each in report["standings"]] == ["Ada", "hard"]
    files = sorted((tmp_path / "games").iterdir())
    assert [file.name.partition(".")[0] for file in files] == ["Ada-vs-hard", "hard-vs-Ada"]
    assert [flaw_in(json.loads(file.read_text())) for file in files] == [None, None]


@pytest.mark.parametrize(
    "bot", ["subs/random.py", "subs/di.final.py", "ADA.PY", "subs/random.py:choose", "subs/di.final.py:choose"]
)
def test_a_file_plays_whatever_it_is_called_and_keeps_the_working_directory(arena, write, bot):
    write("weights.txt", "")
    write(bot.removesuffix(":choose"), f"{BOTS}\nchoose = talkative\nopen('weights.txt').close()")
    assert json.loads(arena(f"{bot} easy --games 2 --json").stdout)["standings"][0]["bot"] == bot


def test_a_file_with_an_equals_sign_in_its_path_is_still_a_function(arena, write):
    write("rate=0.1/bot.py", BOTS)
    assert arena("rate=0.1/bot.py:talkative easy --games 2").exit_code == 0
