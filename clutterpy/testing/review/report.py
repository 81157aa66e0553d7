"""The report's files. `index.html` holds everything, and the pictures and the summary beside it are for other tools."""

from __future__ import annotations

import io
import os
import posixpath
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from renderlist import InvalidValueError
from renderlist.base.writing import write_atomically

from . import page, summary
from .failure import KINDS, Failure

FOLDER, INDEX, SUMMARY = "clutterpy-report", "index.html", "summary.md"
MAX_BYTES = 2**30
_MORE = "more"
_PICTURE = re.compile(rf"\d+-.*\.({'|'.join(KINDS)})\.png")


def read(path: Path) -> list[Failure]:
    """The failures in a report's page, or in a zip file that holds one."""
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a plain file")
        _check_size(path.stat().st_size)
        return page.failures_in(_unzipped(path) if path.suffix.lower() == ".zip" else path.read_bytes())
    except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidValueError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def write(folder: Path, failures: Iterable[Failure]) -> None:
    """With no failures, there is no report. The folder may be the user's, so only our own files are touched."""
    failures = sorted(failures, key=lambda each: each.base)
    index, notes = folder / INDEX, folder / SUMMARY
    if index.exists() and not _is_signed(index, page.SIGNATURE):
        if failures:
            raise InvalidValueError(f"{index} is not a report of clutterpy's; choose another folder with --cp-report")
        return
    older = [each for each in folder.iterdir() if _PICTURE.fullmatch(each.name)] if index.exists() else []
    if index.exists() and not (folder / _MORE).is_symlink():
        older += [each for each in (folder / _MORE).glob("*") if _PICTURE.fullmatch(each.name)]
    wanted = dict(_pictures(folder, failures))
    if not notes.exists() or _is_signed(notes, summary.SIGNATURE):
        older.append(notes)
        wanted |= {notes: summary.summary(failures)} if failures else {}
    if failures:
        wanted = {index: page.page(failures), **wanted}
        if not folder.exists():
            write_atomically(folder / ".gitignore", b"*\n")
    for path, data in wanted.items():
        # A report that was unpacked here must not lead a write elsewhere.
        for link in filter(Path.is_symlink, [path] if path.parent == folder else [path.parent, path]):
            link.unlink()
        write_atomically(path, data)
    for path in {*older, index} - wanted.keys():
        if os.path.lexists(path):
            path.unlink()
    with suppress(OSError):
        (folder / _MORE).rmdir()


def _pictures(folder: Path, failures: list[Failure]) -> Iterator[tuple[Path, bytes]]:
    """The folder itself has one set of pictures for each test, as tools that read it expect."""
    tests: set[str] = set()
    for number, failure in enumerate(failures, 1):
        name = re.sub(r"[^\w.@~+=,-]", "_", posixpath.basename(failure.base), flags=re.ASCII)[:220]
        place = folder / _MORE if failure.test in tests else folder
        tests.add(failure.test)
        yield from ((place / f"{number}-{name}.{kind}.png", data) for kind, data in failure.images.items())


def _is_signed(path: Path, signature: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return signature.encode() in file.read(1000)


def _unzipped(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        found = []
        for member in archive.infolist():
            if posixpath.basename(member.filename) == INDEX:
                # With any other method, zipfile unpacks all that it has read, however little is asked for.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("it is not compressed with deflate; unpack it, and name the folder")
                with archive.open(member) as file:
                    found += [member] if page.SIGNATURE.encode() in file.read(1000) else []
        if len(found) != 1:
            raise ValueError(
                f"it holds {len(found)} reports; unpack it, and name one" if found else "it holds no report"
            )
        _check_size(found[0].file_size)
        with archive.open(found[0]) as file:
            # In one read, it would be held twice.
            shutil.copyfileobj(file, content := io.BytesIO())
            return content.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"a report has at most {MAX_BYTES >> 20:,} MiB")
