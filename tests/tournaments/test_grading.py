"""A class's folder, from the command to the spreadsheet."""

import csv
import json

import pytest

from tests.tournaments.room import FINDS_MISBEHAVING, RANDOM_BOT

READS_ITS_WEIGHTS = "import helper\nassert open('weights.txt').read() == helper.OWNER == {!r}\n"
FILES = {
    "random.py": f"import statistics\n{RANDOM_BOT}",  # Python's statistics imports fractions.
    "fractions.py": "def choose(:",
    "di.loop.final.py": f"{FINDS_MISBEHAVING}from misbehaving import hang\ndef choose(game): hang()",
    "=1+1.py": "def choose(game): raise OSError('G\\xfcl \\udcff \\x1b[2J')",
    "Zoë, 2b/bot.py": READS_ITS_WEIGHTS.format("zoe") + RANDOM_BOT.replace("\n", "\r\n"),
    "Zoë, 2b/helper.py": "OWNER = 'zoe'",
    "Zoë, 2b/weights.txt": "zoe",
    "medium/bot.py": READS_ITS_WEIGHTS.format("bo")
    + RANDOM_BOT.replace('can["give"]:', '1 / 0 if game["version"] > 20 else can["give"]:'),
    "medium/helper.py": "OWNER = 'bo'",
    "medium/weights.txt": "bo",
    "__MACOSX/._random.py": "\0",
    "._random.py": "\0",
    "report.pdf": "",
}
OUT = {"fractions", "di.loop.final", "=1+1"}


def test_a_folder_becomes_a_gradebook(room):
    for name, text in FILES.items():
        room.write(f"subs/{name}", text)
    done = room.run("tournament", "subs/", "medium", "--games", 2, "--seed", 1, "--csv", "grades.csv", "--json")
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stderr.splitlines() if line.startswith("Skipped")] == [
        "Skipped subs/report.pdf: it is not a .py file."
    ]
    standings = {each["bot"]: each for each in json.loads(done.stdout)["standings"]}
    assert {name: (each["games"], each["forfeits"], each["fault"]) for name, each in standings.items()} == {
        "medium": (12, 0, None),
        "random": (12, 0, None),
        "Zoë, 2b": (12, 0, None),
        "medium (2)": (12, 6, "It raised ZeroDivisionError: division by zero (bot.py, line 8)."),
        "fractions": (
            12,
            12,
            "It could not start. Cannot import subs/fractions.py: SyntaxError: invalid syntax (fractions.py, line 1).",
        ),
        "di.loop.final": (12, 12, "It did not answer within 1 s, plus up to 30 s to start."),
        "=1+1": (12, 12, "It raised OSError: Gül ? ?[2J (=1+1.py, line 1)."),
    }
    for name, each in standings.items():
        assert {each["against"][rival] for rival in OUT - {name}} == ({0} if name in OUT else {1})
    assert {standings[name]["win_share"] for name in OUT} == {0}

    written = (room.path / "grades.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbfbot,win_share,books,games,forfeits,fault,")
    header, *rows = csv.reader(written.decode("utf-8-sig").splitlines())
    assert header[6:] == [row[0] for row in rows] == [name.replace("=", "'=") for name in standings]
    for row, each in zip(rows, standings.values(), strict=True):
        values = [*(each[column] for column in header[1:6]), *map(each["against"].get, standings)]
        assert row[1:] == ["" if value is None else str(value) for value in values]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_report_names_each_fault_whatever_the_terminal_can_show(room, monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", f"{encoding}:strict")
    room.write("subs/\x1b[2Jout\udcff.py", FILES["=1+1.py"])
    done = room.run("tournament", "subs", f"shaky={room.program('exit', 'once')}", "easy", "--games", 2, "--jobs", 1)
    assert done.returncode == 0, done.stderr
    assert "is out. It made no legal move before the games began:\n  It raised OSError: G" in done.stdout
    assert "shaky forfeited 1 of 4 games. First in deal 1, in seat" in done.stdout
    assert "Repeat them" in done.stdout and "\x1b" not in done.stdout


def test_a_gradebook_that_cannot_be_written_costs_no_results(room):
    room.write("blocker.py", f"import os; os.makedirs('grades.csv', exist_ok=True)\n{RANDOM_BOT}")
    done = room.run("tournament", "blocker.py", "easy", "--games", 2, "--csv", "grades.csv")
    assert (done.returncode, done.stderr) == (1, "Error: Cannot write grades.csv: Is a directory.\n")
    assert "blocker.py" in done.stdout and "Repeat them" in done.stdout
