"""Finding the goldens that no test wants. They may be deleted, so whatever is in doubt counts as used."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from .golden import PICTURE, RECORD


@dataclass
class Census:
    """What a run has learnt of a project's tests. Paths are from its root, and have no suffix."""

    root: Path
    #: The id of each collected test, selected or not, by the start of its goldens' paths.
    owners: dict[str, str] = field(default_factory=dict)
    #: The folders of goldens of the modules whose tests were all collected.
    modules: set[str] = field(default_factory=set)
    #: The folders named `goldens` to look in.
    folders: set[str] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)

    def is_unused(self, base: str) -> bool:
        """Whether its test passed without it, or no longer exists. A test that did not run keeps its goldens."""
        if base in self.used:
            return False
        module, name = posixpath.split(base)
        if (test := self.owners.get(f"{module}/{name.partition('@')[0]}")) is not None:
            return test in self.passed
        return module in self.modules or not self._has_source(module)

    def unused(self, python_files: list[str]) -> list[str]:
        return sorted(filter(self.is_unused, set(self._goldens(python_files))))

    def _goldens(self, python_files: list[str]) -> Iterator[str]:
        for folder in self.folders:
            for module in (self.root / folder).glob("*/"):
                names = [each.name.removesuffix(RECORD) for each in module.glob(f"*{RECORD}")]
                # Other tools keep pictures in folders named goldens too.
                if names or any(fnmatch(f"{module.name}.py", each) for each in python_files):
                    names += [each.stem for each in module.glob(f"*{PICTURE}") if _is_picture(each)]
                yield from (f"{folder}/{module.name}/{name}" for name in names)

    def _has_source(self, module: str) -> bool:
        goldens = self.root / module
        tests = goldens.parent.parent
        return tests.is_dir() and any(each.stem == goldens.name and each.is_file() for each in tests.iterdir())


def _is_picture(path: Path) -> bool:
    """An empty file is no picture, and is ours only if it is named after a test."""
    return path.is_file() and (path.name.lower().startswith("test") or path.stat().st_size > 0)
