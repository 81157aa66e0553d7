"""Replacing a file without the risk of losing it."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path

from .errors import InvalidValueError


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """A failure, or a reader at the wrong moment, finds the older file whole. A link is followed."""
    target = Path(os.path.realpath(path))
    try:
        # Renaming over a file heeds neither its kind nor its permissions.
        if (exists := target.exists()) and not target.is_file():
            raise InvalidValueError(f"cannot write {path}: it is not a plain file")
        if exists and not target.stat().st_mode & 0o222:
            raise InvalidValueError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            (new := Path(folder, "new")).write_bytes(data)
            if exists:
                shutil.copymode(target, new)
            os.replace(new, target)
    except OSError as error:
        raise InvalidValueError(f"cannot write {path}: {error.strerror}") from None
