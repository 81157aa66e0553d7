"""The history of a document's changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from renderlist import InvalidValueError, UsageError
from renderlist.base.help import describe_attributes

from ...core.checks import string
from ...core.observable import Observable
from ...core.signals import Signal
from .common import function


class _Step(NamedTuple):
    text: str
    redo: Callable[[], object]
    undo: Callable[[], object]


def _run(pairs: Sequence[tuple[Callable[[], object], Callable[[], object]]]) -> None:
    """Call the first of each pair. If one raises, the second of each pair before it takes that pair back."""
    for done, (forward, _) in enumerate(pairs):
        try:
            forward()
        except Exception:
            for _, back in reversed(pairs[:done]):
                back()
            raise


@describe_attributes
class UndoStack:
    """The history of a document's changes, which can be undone and redone.

    `limit` is the most steps that are kept. A step whose function raises stays where it is. A `computed` value that
    reads the stack follows its changes.
    """

    __slots__ = ("__weakref__", "_clean", "_done", "_groups", "_is_running", "_limit", "_steps", "_version", "changed")

    def __init__(self, *, limit: int | None = None) -> None:
        if limit is not None and (type(limit) is not int or limit < 1):
            raise InvalidValueError(f"limit must be a whole number from 1, or None, not {limit!r}")
        self._limit, self._is_running = limit, False
        self._steps: list[_Step] = []
        self._groups: list[list[_Step]] = []
        #: How many of the steps are in effect, and how many were when the document was saved.
        self._done = 0
        self._clean: int | None = 0
        self._version = Observable(0)
        self.changed: Signal[[]] = Signal()
        """A signal that is emitted when a step has been added, undone or redone, or `is_clean` has changed."""

    @property
    def can_undo(self) -> bool:
        """Whether there is a step that `undo` would take back."""
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        """Whether there is an undone step that `redo` would make again."""
        return self._place < len(self._steps)

    @property
    def undo_text(self) -> str:
        """The text of the step that `undo` would take back; empty if there is none."""
        return self._steps[self._done - 1].text if self.can_undo else ""

    @property
    def redo_text(self) -> str:
        """The text of the step that `redo` would make again; empty if there is none."""
        return self._steps[self._done].text if self.can_redo else ""

    @property
    def is_clean(self) -> bool:
        """Whether the document is as it was at `mark_clean`, or else at the start."""
        return self._place == self._clean

    def do(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> None:
        """Make a change by calling `redo`, and record it as a step that `text` names."""
        step = self._step(text, redo, undo)
        with self._running():
            redo()
        self._record(step)

    def push(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> None:
        """Record a change that has been made already, as a step that `text` names."""
        self._record(self._step(text, redo, undo))

    @contextmanager
    def group(self, text: str) -> Iterator[None]:
        """Make one step of all that is recorded in a `with` block. If the block raises, all of that is taken back."""
        string(text, "text")
        steps: list[_Step] = []
        self._groups.append(steps)
        try:
            yield
        except Exception:
            with self._running():
                for step in reversed(steps):
                    step.undo()
            raise
        finally:
            self._groups.pop()
        if steps:
            forward, back = [(s.redo, s.undo) for s in steps], [(s.undo, s.redo) for s in reversed(steps)]
            self._record(_Step(text, partial(_run, forward), partial(_run, back)))

    def undo(self) -> None:
        """Take the last step back, if there is one."""
        self._check_idle("undo")
        if self._done:
            with self._running():
                self._steps[self._done - 1].undo()
            self._done -= 1
            self._tell()

    def redo(self) -> None:
        """Make the last undone step again, if there is one."""
        self._check_idle("redo")
        if self._done < len(self._steps):
            with self._running():
                self._steps[self._done].redo()
            self._done += 1
            self._tell()

    def mark_clean(self) -> None:
        """Note that the document has been saved, so that `is_clean` is true at this step."""
        self._clean = self._done
        self._tell()

    def clear(self) -> None:
        """Forget all steps, as for a new document. It is then clean."""
        self._check_idle("clear")
        self._steps, self._done, self._clean = [], 0, 0
        self._tell()

    @property
    def _place(self) -> int:
        _ = self._version.value  # a computed value comes to depend on what it reads
        return self._done

    def _step(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> _Step:
        return _Step(string(text, "text"), function(redo, "redo"), function(undo, "undo"))

    def _check_idle(self, verb: str) -> None:
        if self._is_running or self._groups:
            raise UsageError(f"an UndoStack cannot {verb} in the middle of a step or a group")

    @contextmanager
    def _running(self) -> Iterator[None]:
        before, self._is_running = self._is_running, True
        try:
            yield
        finally:
            self._is_running = before

    def _record(self, step: _Step) -> None:
        if self._is_running:  # it follows from the step that is running, and will again
            return
        if self._groups:
            return self._groups[-1].append(step)
        self._steps[self._done :] = [step]
        excess = 0 if self._limit is None else max(len(self._steps) - self._limit, 0)
        del self._steps[:excess]
        if self._clean is not None:
            self._clean = self._clean - excess if excess <= self._clean <= self._done else None
        self._done = len(self._steps)
        self._tell()

    def _tell(self) -> None:
        self._version.value += 1
        self.changed.emit()
