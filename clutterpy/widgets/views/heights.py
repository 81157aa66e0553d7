"""Where the lines of a virtual view begin, when only some of them have been measured."""

from __future__ import annotations


class Heights:
    """`count` lines, each `estimate` high until it is measured. Memory follows the measured lines alone.

    The differences from the estimate are summed in a sparse Fenwick tree, so every operation is logarithmic.
    """

    __slots__ = ("_measured", "_sums", "count", "estimate")

    def __init__(self, count: int, estimate: float) -> None:
        self.count, self.estimate = count, estimate
        self._measured: dict[int, float] = {}
        self._sums: dict[int, float] = {}

    @property
    def total(self) -> float:
        return self.top(self.count)

    def __getitem__(self, line: int) -> float:
        return self._measured.get(line, self.estimate)

    def __setitem__(self, line: int, height: float) -> None:
        if change := height - self[line]:
            self._measured[line] = height
            node = line + 1
            while node <= self.count:
                self._sums[node] = self._sums.get(node, 0.0) + change
                node += node & -node

    def top(self, line: int) -> float:
        """The sum of the heights before `line`."""
        top, node = line * self.estimate, line if self._sums else 0
        while node:
            top += self._sums.get(node, 0.0)
            node &= node - 1
        return top

    def line_at(self, y: float) -> int:
        """The line that holds `y`, or the nearest one."""
        if not self._sums and self.estimate > 0:
            return int(min(max(y // self.estimate, 0), max(self.count - 1, 0)))
        line, step = 0, 1 << self.count.bit_length()
        while step := step >> 1:
            if line + step < self.count and (span := step * self.estimate + self._sums.get(line + step, 0.0)) <= y:
                line, y = line + step, y - span
        return line
