"""Python runs this before any program that a test starts, since `environment` puts its folder on PYTHONPATH.

It seeds the deals and shortens the timers that the test names, so the product needs no setting for either.
"""

import ast
import hashlib
import os
import secrets
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

BYTES_IN_A_SEED = 32  # Tokens and ids have other lengths, so they stay random and unique.
TIMERS = ast.literal_eval(os.environ.get("TEST_TIMERS", "{}"))  # {module: {constant: value}}

random_hex = secrets.token_hex


def token_hex(nbytes=None):
    """A test's nth deal is always the same, whichever worker makes it, and however often that was restarted.

    The file's first line is the test's name. Each deal appends a byte, which is atomic, and so learns its number.
    """
    if nbytes != BYTES_IN_A_SEED:
        return random_hex(nbytes)
    with Path(os.environ["TEST_DEALS"]).open("a+b", buffering=0) as deals:
        deals.write(b".")
        number = deals.tell()
        deals.seek(0)
        return hashlib.sha256(b"%d %s" % (number, deals.read(1000).partition(b"\n")[0])).hexdigest()


class TimerLoader(SourceFileLoader):
    """Changes a constant where it is assigned, so that importers, defaults and derived constants all follow."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name not in TIMERS:
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def get_code(self, name):
        tree, timers = ast.parse(self.get_source(name)), dict(TIMERS[name])
        for statement in tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=constant)]) | ast.AnnAssign(target=ast.Name(id=constant)):
                    if constant in timers:
                        statement.value = ast.parse(repr(timers.pop(constant)), mode="eval").body
        assert not timers, f"{name} does not itself assign {', '.join(timers)}"
        return compile(tree, self.path, "exec")


secrets.token_hex = token_hex
sys.meta_path.insert(0, TimerLoader)
