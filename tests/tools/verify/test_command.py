import gzip
import json
import subprocess

import pytest
from click.testing import CliRunner

from gofish.cli import main
from gofish.domain.replay.reading import MAX_BYTES
from tests.support.processes import GOFISH, environment
from tests.tools.verify.records import SAMPLE, eventful_record, sample

TEXT = SAMPLE.read_text(encoding="utf-8")


def verify(raw):
    return CliRunner().invoke(main, ["verify", "-"], input=raw, catch_exceptions=False)


def test_a_true_record_gets_a_summary_even_where_output_is_ascii():
    env = environment() | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*GOFISH, "verify", SAMPLE], capture_output=True, text=True, env=env)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Game 7k3m9x2q4vbn verifies: its 84 events")
    assert sample()["commitment"] in done.stdout
    assert "Seat 0: 0 books: G\\xfcl\nSeat 1: 2 books, wins: Cy\n" in done.stdout


@pytest.mark.parametrize(
    "raw",
    [
        *(pytest.param(TEXT.encode(name), id=name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        pytest.param(TEXT.replace("\n", "\r\n").encode("utf-16"), id="powershell"),
        pytest.param(json.dumps(sample(), sort_keys=True, indent="\t").encode(), id="sorted"),
        pytest.param(TEXT.replace('"count": 1,', '"count": 1.0,').encode(), id="floats"),
        pytest.param(TEXT.replace("T08:", "T11:").replace('Z"', '+03:00"').encode(), id="local-times"),
    ],
)
def test_a_record_that_was_saved_again_verifies_all_the_same(raw):
    result = verify(raw)

    assert (result.exit_code, result.stdout) == (0, verify(TEXT.encode()).stdout)


def test_a_record_in_a_windows_code_page_verifies_and_no_letter_is_guessed():
    result = verify(TEXT.replace("Gül", "Şule Işık").encode("cp1254"))

    assert result.exit_code == 0
    assert "\ufffdule I\ufffd\ufffdk" in result.stdout


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b" \r\n", "it is empty"),
        (b"<html>", "not JSON at line 1, column 1"),
        (TEXT.encode()[:3000], "not JSON at line"),
        (TEXT.encode("utf-16")[:3001], "not JSON"),
        (gzip.compress(TEXT.encode()), "not JSON"),
        (b"[" * 200_000, "it nests too deep"),
        (b'{"format": %s}' % (b"9" * 5000), ".format must be a number from 1 to 4"),
        (b'{"format": 1, "\\udc00": 1}', "half of a surrogate pair"),
        (b"[1]", 'not an object with a "format"'),
        (b'{"format": true}', ".format is malformed"),
        (b'{"format": 1e999}', ".format must be a number from 1 to 4"),
        (b'{"format": 1}', ".id is missing"),
        (TEXT.replace("{", '{"seed": "other",', 1).encode(), 'The key "seed" is given twice'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record_gets_one_clear_line(raw, reason):
    result = verify(raw)

    assert (result.exit_code, result.stdout) == (1, "")
    assert reason in result.stderr
    assert result.stderr.count("\n") == 1


def test_an_endless_file_is_not_read_to_its_end():
    assert "is over 32 MiB" in verify(bytes(MAX_BYTES + 2)).stderr


def test_the_wrong_answer_saved_by_mistake_is_recognized(ada):
    game = ada.create()

    assert "one player's view of a game" in verify(ada.get(game).text).stderr
    assert "This game has not finished" in verify(ada.get(game, "record").text).stderr


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_a_file_that_cannot_be_read_is_named(tmp_path, name):
    result = CliRunner().invoke(main, ["verify", str(tmp_path / name)], catch_exceptions=False)

    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: Cannot read {tmp_path / name}: ")


def test_the_summary_says_what_was_not_proved():
    practice = next(record for record in map(eventful_record, range(20)) if record["practice"])
    for event in practice["events"]:
        event["mood"] = "new"

    summary = verify(json.dumps(practice)).stdout
    assert "It is a practice game" in summary
    assert summary.endswith("Not checked, as unknown to this release: .events[].mood\n")


def test_a_name_cannot_forge_a_line_or_steer_the_terminal():
    summary = verify(TEXT.replace('"Cy"', r'"Cy\nSeat 9: wins\u001b[2J"')).stdout

    assert r"wins: Cy\nSeat 9: wins\x1b[2J" in summary
