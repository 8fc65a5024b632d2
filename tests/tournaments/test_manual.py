"""The commands on the page about bots, run as they are written, but with fewer games."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.processes import ROOT, Instance

PAGE = (ROOT / "docs/bots.md").read_text(encoding="utf-8")


def test_they_lead_from_five_lines_to_a_tournament_and_the_ladder(tmp_path):
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("clients"))
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).replace("--match", "--match --bots-after 1")
    script = re.sub(r"^gofish (arena|tournament) .*", r"\g<0> --games 2", script, flags=re.MULTILINE)
    (tmp_path / "submissions").mkdir()
    shutil.copy(tmp_path / "mine.py", tmp_path / "submissions/ada.py")
    with Instance() as server:
        env = server.env() | {"GOFISH_URL": server.url, "XDG_CONFIG_HOME": str(tmp_path)}
        env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
        told = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=env, text=True, timeout=300)
    assert re.search("win share.*Step 1 of.*against each column.*Your rating.*mine \\(you\\)", told, re.DOTALL)
    assert "\nada," in (tmp_path / "grades.csv").read_text()
