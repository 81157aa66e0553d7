"""Goldens across a run: the part in pytest's controlling process, which writes every file."""

from __future__ import annotations

import shlex
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError
from renderlist.base.writing import write_atomically

from .environment import plural
from .golden import PICTURE, RECORD
from .review import report
from .review.failure import Failure, checksum
from .review.groups import by_cause
from .review.summary import summary
from .unused import Census

if TYPE_CHECKING:
    import pytest


class Session:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._root = config, config.rootpath
        self._folder = self._chosen("cp_report") or self._root / report.FOLDER
        self.census = Census(self._root)
        self._failures: dict[str, Failure] = {}
        #: The failures of earlier runs, on whose goldens this one has nothing to say.
        self._kept: list[Failure] = []
        self._is_reported = False
        self._written: list[str] = []
        self._unused: list[str] = []
        self._unused_files: list[str] = []
        self._errors: list[str] = []

    def accept(self, test: pytest.TestReport, result: dict[str, Any]) -> None:
        base = result["base"]
        self.census.used.add(base)
        self._failures.pop(base, None)  # a test may be run again
        picture, scene = self._root / (base + PICTURE), self._root / (base + RECORD)
        if "images" in result:
            if test.failed:
                self._failures[base] = Failure.from_json(result | {"test": test.nodeid, "golden": checksum(picture)})
        elif "record" in result:
            has_picture = "picture" not in result or self._write(picture, b64decode(result["picture"]))
            if has_picture and self._write(scene, result["record"].encode()):
                self._written.append(base + (PICTURE if "picture" in result else RECORD))

    def finish(self) -> bool:
        """Write the report and see to unused goldens. Returns whether the run may pass."""
        self._unused = self.census.unused(self._config.getini("python_files"))
        names = (base + suffix for base in self._unused for suffix in (PICTURE, RECORD))
        self._unused_files = [name for name in names if (self._root / name).exists()]
        try:
            self._update_report()
        except (OSError, InvalidValueError) as error:
            self._errors.append(f"cannot write the report: {error}")
        if deletes := self._config.getoption("cp_delete_unused"):
            self._delete_unused()
        unused = [] if deletes else self._unused
        if path := self._chosen("cp_summary"):
            self._write(path, summary([*self._failures.values(), *self._kept], unused))
        if unused and self._config.getoption("cp_fail_unused"):
            self._errors.append("the run fails because goldens are unused; --cp-delete-unused deletes them")
        return not self._errors

    def summary(self) -> list[str]:
        lines = []
        if self._written:
            lines.append(f"{plural(len(self._written), 'golden')} written:")
            lines += [f"  {name}" for name in sorted(self._written)]
        if self._unused:
            fate = "unused, and deleted" if self._config.getoption("cp_delete_unused") else "unused"
            lines.append(f"{plural(len(self._unused), 'golden')} {fate}:")
            lines += [f"  {name}" for name in self._unused_files]
        if self._is_reported and (self._failures or self._kept):
            address = (self._folder / report.INDEX).as_uri()
            if self._failures:
                lines.append(f"{plural(len(self._failures), 'golden')} failed: {address}")
            if self._kept:
                lines.append(f"{plural(len(self._kept), 'failure')} kept from earlier runs: {address}")
            causes = plural(len(by_cause([*self._failures.values(), *self._kept])), "cause")
            chosen = f" --report {shlex.quote(given)}" if (given := self._config.getoption("cp_report")) else ""
            lines.append(f"{causes} to decide on: clutterpy review{chosen}")
        return lines + self._errors

    def _chosen(self, option: str) -> Path | None:
        given: str | None = self._config.getoption(option)
        return self._config.invocation_params.dir / given if given else None

    def _write(self, path: Path, data: bytes) -> bool:
        try:
            write_atomically(path, data)
        except InvalidValueError as error:
            self._errors.append(str(error))
            return False
        return True

    def _update_report(self) -> None:
        earlier: list[Failure] = []
        with suppress(InvalidValueError):  # One that is missing or cannot be read has nothing to keep.
            earlier = report.read(self._folder / report.INDEX)
        for old in earlier:
            if (new := self._failures.get(old.base)) is not None and new.id == old.id:
                new.decision = old.decision
        self._kept = [replace(each, is_earlier=True) for each in earlier if self._still_stands(each)]
        if self.census.used or len(self._kept) < len(earlier):
            report.write(self._folder, [*self._failures.values(), *self._kept])
            self._is_reported = True

    def _still_stands(self, failure: Failure) -> bool:
        census = self.census
        if failure.base in census.used or failure.test in census.passed or census.is_unused(failure.base):
            return False
        return failure.golden == checksum(self._root / (failure.base + PICTURE))

    def _delete_unused(self) -> None:
        for name in self._unused_files:
            try:
                (path := self._root / name).unlink()
                if not path.parent.is_symlink() and not any(path.parent.iterdir()):
                    path.parent.rmdir()
            except OSError as error:
                self._errors.append(f"cannot delete {name}: {error.strerror}")
