"""Writing goldens into a project. Nothing that a report says is trusted: not a path, a picture or a record."""

from __future__ import annotations

import io
import os
import re
import tempfile
from pathlib import Path

from renderlist import InvalidValueError
from renderlist.base.writing import write_atomically

from .. import record
from ..golden import PICTURE, RECORD
from .failure import Failure, checksum
from .report import FOLDER

# As pytest finds its root.
_MARKERS = "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"
# No part may be a drive, a stream or a second separator on any system.
_PART = re.compile(r"[^\\:\x00-\x1f]*[^\\:\x00-\x1f. ]")

#: The content of each file, or None for one that does not exist.
Files = dict[Path, bytes | None]


def find_root(start: Path) -> Path:
    """The nearest folder with pytest's configuration or a report in it."""
    names = *_MARKERS, "setup.py", FOLDER
    return next((each for each in (start, *start.parents) if any((each / name).exists() for name in names)), start)


def paths_of(root: Path, base: str) -> tuple[Path, Path]:
    """Of a golden's picture and its record, if that is what they are."""
    parts = base.split("/")
    if not all(map(_PART.fullmatch, [*parts[:-1], parts[-1] + PICTURE])):
        raise InvalidValueError("it is not inside the project")
    paths = root.joinpath(base + PICTURE), root.joinpath(base + RECORD)
    for path, suffix in zip(paths, (PICTURE, RECORD), strict=True):
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(root):
            raise InvalidValueError("a link leads it out of the project")
        for each in path, real:
            if each.relative_to(root).parts[-3:-2] != ("goldens",) or not each.name.endswith(suffix):
                raise InvalidValueError("it is not a golden, whose path ends in goldens/MODULE/NAME.png")
    if not (module := root.joinpath(*parts[:-3], f"{parts[-2]}.py")).is_file():
        raise InvalidValueError(f"there is no {module}; if the project is elsewhere, name it with --root")
    return paths


def is_accepted(root: Path, failure: Failure) -> bool:
    try:
        picture = paths_of(root, failure.base)[0]
        return picture.is_file() and picture.read_bytes() == failure.images["actual"]
    except (InvalidValueError, OSError, ValueError):
        return False


def accept(root: Path, failure: Failure, force: bool = False) -> Files:
    """Write the picture and the record, or neither. Returns what was there before."""
    picture, scene = paths_of(root, failure.base)
    if not force and checksum(picture) not in ("", failure.golden):
        raise InvalidValueError("it has changed since the report was made; run its test again, or use --force")
    text = failure.record.encode(errors="backslashreplace")
    _check_picture(failure.images["actual"])
    _check_record(text)
    return replace({picture: failure.images["actual"], scene: text})


def replace(files: Files) -> Files:
    """Give all the files their contents, or none. Returns what was there before."""
    before: Files = {}
    try:
        for path, data in files.items():
            old = path.read_bytes() if path.is_file() else None
            _put(path, data)
            before[path] = old
    except BaseException:
        for path, data in before.items():
            _put(path, data)
        raise
    return before


def _put(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, data)


def _check_picture(data: bytes) -> None:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            image.verify()
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError):
        raise InvalidValueError("the report's picture is not a whole PNG file") from None


def _check_record(text: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "the report's record")).write_bytes(text)
        record.load(path)
