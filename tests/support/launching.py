"""The tests' side of `launcher/sitecustomize.py`, which seeds a program's deals and shortens its timers."""

import atexit
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

# With this, what a dead worker left behind is found in half a second.
QUICK_SCANS = {"jobs.common.SECONDS_BETWEEN_SCANS": 0.5}

_descriptor, _name = tempfile.mkstemp(prefix="gofish-deals-")
os.close(_descriptor)
_DEALS = Path(_name)
atexit.register(_DEALS.unlink, missing_ok=True)


def seed_deals(name):
    """From now on, every server that this process starts or has started deals the series of games with that name."""
    _DEALS.write_text(f"{name}\n")


def launcher_variables(timers):
    """`timers` gives new values to constants, which are named from inside the package, as in `QUICK_SCANS`."""
    by_module = {}
    for name, value in timers.items():
        module, _, constant = f"gofish.{name}".rpartition(".")
        assert find_spec(module), f"there is no module {module}"
        by_module.setdefault(module, {})[constant] = value
    path = filter(None, [str(Path(__file__).with_name("launcher")), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(path), "TEST_DEALS": str(_DEALS), "TEST_TIMERS": repr(by_module)}


seed_deals("no test")
