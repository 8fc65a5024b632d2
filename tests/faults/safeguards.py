"""Running a copy of the service without one of its safeguards, to show that the suite would notice."""

import shutil
from pathlib import Path

import gofish


def take_out(safeguard, script_name, replacement, tmp_path, monkeypatch):
    """From a Lua script, for each instance that is started afterwards."""
    script = shutil.copytree(Path(gofish.__file__).parent, tmp_path / "gofish") / f"store/scripts/{script_name}.lua"
    assert safeguard in script.read_text()
    script.write_text(script.read_text().replace(safeguard, replacement))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
