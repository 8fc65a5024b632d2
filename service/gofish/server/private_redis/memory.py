"""How much memory the private Redis may use. Past its limit it refuses changes, instead of being killed."""

import os
from pathlib import Path

_DEFAULT_PERCENT = 80
# Where a container sees its own limit, under cgroups 2 and 1.
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def memory_limit_bytes(megabytes: int | None) -> int:
    """The setting, or else most of what the machine or container has. 0 is no limit."""
    if megabytes is not None:
        return megabytes * 2**20
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = [path.read_text().strip() for path in _CONTAINER_LIMITS if os.access(path, os.R_OK)]
    return min([machine, *(int(limit) for limit in limits if limit.isdigit())]) * _DEFAULT_PERCENT // 100
