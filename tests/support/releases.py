"""Earlier releases, taken from git's history and run on this environment's dependencies."""

import io
import subprocess
import tarfile

from tests.support.processes import ROOT, Instance

FIRST_RELEASE = "0c6587b"
PREVIOUS_RELEASE = "442e11c"


class PreviousRelease(Instance):
    """The release against which the benchmarks measure this one."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.api.send.release = PREVIOUS_RELEASE
        archive = subprocess.check_output(["git", "archive", PREVIOUS_RELEASE, "service/gofish"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self.dir, filter="data")

    def env(self):
        return super().env() | {"PYTHONPATH": str(self.dir / "service")}
