"""Replacing a file without the risk of losing it."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InvalidValueError

#: What writing to a new file of our own can fail with.
_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with replacing(path) as new:
        new.write_bytes(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` if the block succeeds.

    A failure, or a reader at the wrong moment, finds the older file whole. A link is followed.
    """
    target, is_lent = Path(os.path.realpath(path)), False
    try:
        # Renaming over a file heeds neither its kind nor its permissions.
        if (exists := target.exists()) and not target.is_file():
            raise InvalidValueError(f"cannot write {path}: it is not a plain file")
        if exists and not target.stat().st_mode & 0o222:
            raise InvalidValueError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            is_lent = True
            yield (new := Path(folder, "new"))
            is_lent = False
            if exists:
                shutil.copymode(target, new)
            os.replace(new, target)
    except OSError as error:
        if is_lent and error.errno not in _FULL:  # the block may do more than write
            raise
        raise InvalidValueError(f"cannot write {path}: {error.strerror}") from None
