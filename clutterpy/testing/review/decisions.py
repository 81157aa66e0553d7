"""Deciding on a report's failures, for the terminal and the browser alike."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from renderlist import InvalidValueError

from . import project, report
from .failure import Decision, Failure


class Review:
    """A report's folder inside the project is kept up to date with the decisions. Any other report is only read."""

    def __init__(self, root: Path, source: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._path = source / report.INDEX if source.is_dir() else source
        is_ours = source.is_dir() and Path(os.path.realpath(source)).is_relative_to(self.root)
        self._folder = source if is_ours else None
        #: The files that each accepted failure replaced.
        self._undo: dict[str, project.Files] = {}
        self._unsaved: dict[str, Decision] = {}
        self._load()

    def refresh(self) -> None:
        """Follow a run of the tests that has ended in the meantime."""
        if self._stamp != self._stamp_now():
            self._load(missing_ok=True)

    def decide(self, ids: Iterable[str], decision: Decision, force: bool = False) -> dict[str, str]:
        """Returns why, for each failure that is left as it was."""
        self.refresh()
        errors = {}
        for each in ids:
            if (failure := self.failures.get(each)) is None:
                errors[each] = "the tests have run again since this was shown; load the page again"
            elif decision != failure.decision:
                try:
                    self._decide(failure, decision, force)
                except (InvalidValueError, OSError, ValueError) as error:
                    errors[each] = str(getattr(error, "strerror", None) or error)
        return errors

    def save(self) -> None:
        """Bring the report up to date. The goldens are so already, but a large report takes too long for every key."""
        if self._unsaved and self._folder is not None:
            self.refresh()
            report.write(self._folder, (each for each in self.failures.values() if each.decision != "accepted"))
            self._stamp = self._stamp_now()
            self._unsaved.clear()

    def _decide(self, failure: Failure, decision: Decision, force: bool) -> None:
        if decision == "accepted":
            self._undo[failure.id] = project.accept(self.root, failure, force)
        elif failure.decision == "accepted":
            if failure.id not in self._undo or not project.is_accepted(self.root, failure):
                raise InvalidValueError("this review did not write the golden that is there, and cannot undo it")
            project.replace(self._undo[failure.id])
            del self._undo[failure.id]
        failure.decision = self._unsaved[failure.id] = decision

    def _load(self, missing_ok: bool = False) -> None:
        stamp = self._stamp_now()
        failures = [] if missing_ok and stamp is None else report.read(self._path)
        for failure in failures:
            if project.is_accepted(self.root, failure):
                failure.decision = "accepted"
            elif (decision := self._unsaved.get(failure.id, failure.decision)) != "accepted":
                failure.decision = decision
        #: By their ids.
        self.failures = {failure.id: failure for failure in failures}
        self._stamp = stamp

    def _stamp_now(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
