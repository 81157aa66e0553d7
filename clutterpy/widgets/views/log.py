"""A list of lines that grows at its end."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from threading import Lock
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError

from ...core.checks import optional, string
from ...core.events import KeyPressEvent
from ...core.properties import Property, with_defaults
from .common import stage_of
from .lists import ListView
from .models.model import Model

# A row is one line of text, and a line that is longer than this goes on in the next row.
_LONGEST = 10_000


class _Lines(Model):
    """A line is known by its number since the start, as equal lines are common and old ones are dropped."""

    __slots__ = ("first",)

    def __init__(self, lines: Any, first: int) -> None:
        super().__init__(lines, None)
        self.first = first

    def key_of(self, index: int, item: Any) -> Hashable:
        return self.first + index

    def key_at(self, index: int) -> Hashable:
        return self.first + index

    def snapshot(self) -> Model:
        return self

    def continues(self, earlier: Model) -> bool:
        return isinstance(earlier, _Lines) and earlier.first == self.first

    def find(self, wanted: Mapping[int, Any], grown: int, *, everywhere: bool = True) -> dict[int, int]:
        return {old: number - self.first for old, number in wanted.items() if 0 <= number - self.first < self.count}


def _cap(value: int, name: str) -> int:
    if type(value) is not int or value < 1:
        raise InvalidValueError(f"{name} must be a whole number from 1, or None, not {value!r}")
    return value


def _cap_changed(log: LogView) -> None:
    with log._lock:
        log._waiting = deque(log._waiting, log.max_lines)
    log._take()


class LogView(ListView[str]):
    """A list of lines that grows at its end, and stays there until the user scrolls away.

    Any thread may call `append`, `write` and `clear`.
    """

    __slots__ = ("_first", "_is_cleared", "_is_posted", "_lock", "_unfinished", "_waiting")
    _default_sheet = "views/data/log.css"

    max_lines = Property[int | None, int | None](optional(_cap), 10_000, on_change=_cap_changed)
    """The most lines that are kept, beyond which the oldest are dropped. With None, all are kept."""

    def __init__(self, lines: Iterable[str] = (), **properties: Unpack[LogViewKeywords]) -> None:
        for name in ("items", "key"):
            if name in properties:
                raise InvalidValueError(f"a LogView has its own {name}; append lines to it")
        self._lock, self._first, self._unfinished = Lock(), 0, ""
        self._is_posted = self._is_cleared = False
        self._waiting: deque[str] = deque(maxlen=LogView.max_lines.default)
        defaults = {"role": "log", "follow": True, "sideways": True, "selection_mode": "multiple"}
        super().__init__([], **with_defaults(properties, **defaults))
        for line in [lines] if isinstance(lines, str) else lines:
            self.append(line)
        self._take()

    @property
    def lines(self) -> list[str]:
        """All the lines that are kept, including those that the next frame will show."""
        self._node.check_usable()
        self._take()
        return list(self.items)

    def append(self, text: str) -> None:
        """Add a line, or several. However many come in a frame, the view is updated once."""
        self.write(string(text, "text").removesuffix("\n") + "\n")

    def write(self, text: str) -> int:
        """Add text as to a file, for `print` and `logging.StreamHandler`. A line shows once it has ended."""
        string(text, "text")
        if not self.is_destroyed:
            with self._lock:
                *lines, rest = re.split(r"\r?\n", self._unfinished + text)
                # Whole rows of a line that has not ended show at once, so that it is never long to search again.
                if whole := max(len(rest) - 2, 0) // _LONGEST * _LONGEST:
                    lines.append(rest[:whole])
                self._unfinished = rest[whole:]
                self._waiting += (
                    line[at : at + _LONGEST] for line in lines for at in range(0, len(line) or 1, _LONGEST)
                )
            if lines:
                self._post()
        return len(text)

    def flush(self) -> None:
        """Do nothing. It is there so that the view can stand in for a file."""

    def clear(self) -> None:
        """Remove all the lines."""
        with self._lock:
            self._waiting.clear()
            self._is_cleared = True
        self._post()

    def copy(self) -> None:
        """Put the selected lines on the clipboard."""
        if lines := self.selected_items:
            stage_of(self, "a log that copies").clipboard = "\n".join(lines)

    def stage_changed(self) -> None:
        super().stage_changed()
        self._is_posted = False
        self._node.defer(self._take)

    def _post(self) -> None:
        if not self._is_posted and (host := self._node.host) is not None:
            self._is_posted = True
            host.stage.post(self._take)

    def _take(self) -> None:
        """Show what has come. Called on the stage's thread."""
        self._is_posted = False
        if self.is_destroyed:
            return
        with self._lock:
            new, is_cleared, self._is_cleared = list(self._waiting), self._is_cleared, False
            self._waiting.clear()
        lines: Any = self.items
        cap = self.max_lines
        dropped = len(lines) if is_cleared else 0 if cap is None else max(len(lines) + len(new) - cap, 0)
        if new or dropped:
            self._first += dropped
            lines[:dropped] = []
            lines += new
            self.refresh()

    def _new_model(self) -> Model:
        return _Lines(self.items, self._first)

    def _text_of(self, item: Any) -> str:
        return str(item).expandtabs()

    def _key(self, event: KeyPressEvent) -> None:
        if event.target is self and event.matches("primary+c") and self._selected:
            event.stop()
            self.copy()
        else:
            super()._key(event)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Generic

    from ...actor import Actor
    from ...core.observable import Bindable
    from ..generic import ItemT
    from .scroll_view import ScrollingKeywords
    from .selection import SelectionMode

    class LogViewKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        create: Bindable[Callable[[ItemT], Actor] | None]
        update: Bindable[Callable[[Any, ItemT], object] | None]
        follow: Bindable[bool]
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        row_height: Bindable[float | None]
        sideways: Bindable[bool]
        max_lines: Bindable[int | None]
        current: int | None
        on_activate: Callable[[ItemT], object] | None
else:
    LogViewKeywords = dict
