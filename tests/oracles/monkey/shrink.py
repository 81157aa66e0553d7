"""Cuts a failing run down to a few lines that fail in the same way."""

import re
import time
from collections import Counter

from .judges import play

# A whole sort of line can often go at once, which is quicker than finding its lines one by one.
_SORTS = ("frame(", "key(", "pointer(", "click(", "sheet(", "check(", "tick(", "s0.", "popup(", "touch(")
# The last lines are those that show the fault, whatever their sort.
_TAIL = 3


def shrink(lines, failure, seconds):
    """The shortest failing lines that are found in about that time, and their failure."""
    search = _Search(lines, failure, seconds)
    search.drop_unplayed_lines()
    search.drop_sorts()
    search.drop_actors()
    search.drop_slices()
    return search.lines, search.failure


class _Search:
    def __init__(self, lines, failure, seconds):
        self.lines, self.failure = lines, failure
        self._deadline = time.monotonic() + seconds
        self._with_twin = True

    def attempt(self, lines, counts=None):
        """Keep these lines if they fail in the same way."""
        failure = play(lines, counts, self._with_twin) if time.monotonic() < self._deadline else None
        if failure is None or failure.kind != self.failure.kind:
            return False
        self.lines, self.failure = lines, failure
        return True

    def drop_unplayed_lines(self):
        # The twin takes most of the time, so it is left out if the fault shows without it.
        for with_twin in (True,) if self.failure.kind == "twin" else (False, True):
            self._with_twin = with_twin
            if self.attempt(self.lines, counts := Counter()):
                self.attempt(self.lines[: counts["lines"]])
                return

    def drop_sorts(self):
        for sort in _SORTS:
            self.attempt([line for line in self.lines[:-_TAIL] if not line.startswith(sort)] + self.lines[-_TAIL:])

    def drop_actors(self):
        for number in sorted(map(int, set(re.findall(r"\ba(\d+)\b", " ".join(self.lines)))), reverse=True):
            self.attempt([line for line in self.lines if not re.search(rf"\ba{number}\b", line)])

    def drop_slices(self):
        size = max(1, len(self.lines) // 3)
        while time.monotonic() < self._deadline:
            length, start = len(self.lines), 0
            while start < len(self.lines):
                if not self.attempt(self.lines[:start] + self.lines[start + size :]):
                    start += size
            if size == 1 and len(self.lines) == length:
                return
            size = max(1, size // 2)
