"""Running a copy of the service without one of its safeguards, to show that the suite would notice."""

import shutil
from pathlib import Path

import gofish
from tests.support.waiting import eventually

A_TRIM = b"$5\r\nXTRIM"  # of an outbox, after its notices were copied
A_REMOVAL = b"$4\r\nXDEL"  # of a finish from its queue, after it was recorded


def take_out(safeguard, script_name, replacement, tmp_path, monkeypatch):
    """From a Lua script, for each instance that is started afterwards."""
    script = shutil.copytree(Path(gofish.__file__).parent, tmp_path / "gofish") / f"store/scripts/{script_name}.lua"
    assert safeguard in script.read_text(), f"{script.name} was reworded: name the same safeguard in its new words"
    script.write_text(script.read_text().replace(safeguard, replacement))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def lose(request, relay):
    """As when a worker dies between doing an entry's work and taking it off its stream, so that it is done again."""
    frozen = sum(pipe.frozen for pipe in relay.pipes)
    relay.freeze_at(request)
    eventually(lambda: sum(pipe.frozen for pipe in relay.pipes) > frozen)
    relay.freeze_at(None)
