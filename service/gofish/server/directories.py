"""Making a directory safely in a folder that all users share, such as /tmp."""

import errno
import os
import stat
from pathlib import Path


def make_private_directory(path: Path) -> None:
    """Make it if it is missing. Raise `PermissionError` if another user could have put it there."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = path.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise PermissionError(errno.EACCES, f"{path} is not this user's alone")
