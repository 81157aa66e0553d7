"""Goldens across a run: the part in pytest's controlling process, which writes every file."""

from __future__ import annotations

import os
import posixpath
from base64 import b64decode
from pathlib import Path
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError
from renderlist.base.writing import write_atomically

from .environment import plural
from .golden import PICTURE, RECORD
from .report import SIGNATURE, page

if TYPE_CHECKING:
    import pytest

_KINDS = "expected", "actual", "diff"


class Session:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._root = config, config.rootpath
        chosen = config.getoption("cp_report")
        self._folder = config.invocation_params.dir / chosen if chosen else self._root / "clutterpy-report"
        #: The id of each collected test, selected or not, by the start of its goldens' paths.
        self.owners: dict[str, str] = {}
        self._used: set[str] = set()
        self._failures: dict[str, dict[str, Any]] = {}
        self._written: list[str] = []
        self._unused: list[str] = []
        self._errors: list[str] = []

    def accept(self, report: pytest.TestReport, result: dict[str, Any]) -> None:
        base = result["base"]
        self._used.add(base)
        if "picture" in result:
            picture, scene = self._root / (base + PICTURE), self._root / (base + RECORD)
            if self._write(picture, b64decode(result["picture"])) and self._write(scene, result["record"].encode()):
                self._written.append(base)
        elif "images" in result and report.failed:
            self._failures[base] = {**result, "test": report.nodeid}

    def finish(self, passed: set[str]) -> bool:
        """Write the report and look for unused goldens. Returns whether every file could be written."""
        if self._used:
            try:
                self._clear_report()
                if self._failures:
                    self._write_report()
            except (OSError, InvalidValueError) as error:
                self._errors.append(f"cannot write the report: {error}")
                self._failures.clear()
        self._unused = sorted(self._find_unused(passed))
        return not self._errors

    def summary(self) -> list[str]:
        lines = list(self._errors)
        if self._written:
            lines.append(f"{plural(len(self._written), 'golden')} written:")
            lines += [f"  {base}{PICTURE}" for base in sorted(self._written)]
        if self._unused:
            lines.append(f"{plural(len(self._unused), 'golden')} unused:")
            names = (base + suffix for base in self._unused for suffix in (PICTURE, RECORD))
            lines += [f"  {name}" for name in names if (self._root / name).exists()]
        if self._failures:
            lines.append(f"{plural(len(self._failures), 'golden')} failed: {(self._folder / 'index.html').as_uri()}")
        return lines

    def _write(self, path: Path, data: bytes) -> bool:
        try:
            write_atomically(path, data)
        except InvalidValueError as error:
            self._errors.append(str(error))
            return False
        return True

    def _clear_report(self) -> None:
        """An older run's failures would mislead. The folder may be the user's, so only our own files go."""
        index = self._folder / "index.html"
        if not index.is_file():
            return
        if SIGNATURE.encode() in index.read_bytes()[:1000]:
            for path in [index, *(each for kind in _KINDS for each in self._folder.glob(f"*.{kind}.png"))]:
                path.unlink(missing_ok=True)
        elif self._failures:
            raise FileExistsError(f"{index} is not a report of clutterpy's; choose another folder with --cp-report")

    def _write_report(self) -> None:
        if not self._folder.exists():
            write_atomically(self._folder / ".gitignore", b"*\n")
        failures = [self._failures[base] for base in sorted(self._failures)]
        for number, failure in enumerate(failures, 1):
            for kind, data in failure["images"].items():
                name = f"{number}-{posixpath.basename(failure['base'])}.{kind}.png"
                write_atomically(self._folder / name, b64decode(data))
        write_atomically(self._folder / "index.html", page(failures).encode(errors="backslashreplace"))

    def _find_unused(self, passed: set[str]) -> list[str]:
        """Those whose test passed without them, or no longer exists. A test that did not run keeps its goldens."""
        config = self._config
        whole = not any("::" in each for each in config.args) and not config.getoption("lf", False)
        modules = {posixpath.dirname(base) for base in self.owners}
        found = []
        for folder in {posixpath.dirname(module) for module in modules}:
            for path in (self._root / folder).glob(f"*/*{RECORD}"):
                base = f"{folder}/{path.parent.name}/{path.name.removesuffix(RECORD)}"
                module, name = posixpath.split(base)
                if (test := self.owners.get(f"{module}/{name.partition('@')[0]}")) is not None:
                    unused = test in passed
                elif module in modules:
                    unused = whole
                else:
                    unused = not os.path.exists(path.parent.parent.parent / f"{path.parent.name}.py")
                if unused and base not in self._used:
                    found.append(base)
        return found
