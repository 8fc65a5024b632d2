"""examples/train.py, for long enough to learn something. It is the only test that needs PyTorch."""

import re
import subprocess
import sys

import pytest

from tests.support.processes import ROOT

pytestmark = pytest.mark.release


def interval_after(steps, folder):
    """The 95% interval of the agent's share of the wins against `medium`, in percent. The training is seeded."""
    train = [sys.executable, ROOT / "examples/train.py", "--steps", str(steps), "--games", "600"]
    told = subprocess.check_output(train, cwd=folder, text=True)
    assert f"Saved agent.zip after {steps:,} steps" in told
    return tuple(map(float, re.search(r"^agent +[\d.]+% +([\d.]+)% to ([\d.]+)%", told, re.MULTILINE).groups()))


def test_training_makes_the_agent_better(tmp_path):
    _, untrained_at_most = interval_after(0, tmp_path)
    trained_at_least, _ = interval_after(12 * 8192, tmp_path)
    assert trained_at_least > untrained_at_most
