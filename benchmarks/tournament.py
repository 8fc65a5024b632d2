"""How long tournaments take: python -m benchmarks.tournament [class | jobs]"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rig import report, spread
from tests.support.processes import GOFISH, ROOT

ROUNDS = 5
ENTRANTS = [f"py={ROOT}/examples/bot.py:choose", f"js=exec:node {ROOT}/examples/bot.js", "medium", "hard"]
SUBMISSION = """
import random

def choose(game):
    can = game["you"]["can"]
    while {hangs}:
        pass
    if can["give"]:
        return "give", {{"give": "one"}}
    return "ask", {{"rank": random.choice(can["ask"]["ranks"])}}
"""
# The first is out before any game. The others pass their trial, and the last hangs while it still has time to start.
HANGS = {
    "at every move": "True",
    "in mid-game": "game['stock_count'] < 30",
    "in the second seat": "game['you']['seat'] == 1",
}


def timed(*arguments):
    """The seconds from the command's start to its exit, and its standings."""
    began = time.perf_counter()
    done = subprocess.run([*GOFISH, "tournament", *arguments, "--seed=0", "--json"], check=True, capture_output=True)
    return time.perf_counter() - began, json.loads(done.stdout)["standings"]


def grade_a_class():
    """Ten submissions, one of them hung, at four games a pair, should take under two minutes on two cores."""
    for when, hangs in HANGS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "hung.py").write_text(SUBMISSION.format(hangs=hangs))
            for number in range(9):
                Path(folder, f"student{number}.py").write_text(SUBMISSION.format(hangs=False))
            seconds, standings = timed(folder, "--games=4", "--jobs=2")
        assert [each["bot"] for each in standings if each["forfeits"]] == ["hung"]
        report(f"seconds for ten submissions, of which one hangs {when}", f"{seconds:.0f}")


def compare_jobs():
    ratios = [timed(*ENTRANTS, "--jobs=1")[0] / timed(*ENTRANTS, "--jobs=2")[0] for _ in range(ROUNDS)]
    report("a tournament's speed with two jobs, against one", spread(ratios))


if __name__ == "__main__":
    measurements = {"class": grade_a_class, "jobs": compare_jobs}
    for name in sys.argv[1:] or measurements:
        measurements[name]()
