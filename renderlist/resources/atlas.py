"""Packing of small pictures into one texture. This side knows no GL: it lists what to upload."""

from __future__ import annotations

from collections.abc import Iterable

from sortedcontainers import SortedList

from .texture import Pixels

#: Larger pictures get a texture of their own.
MAX_SIDE = 256
_FIRST_SIZE = 256
_GAP = 1  # the shader clamps to the slot; the gap guards against drivers that round differently


class Shelves:
    """Finds room for rectangles in a square. Room is only given back by starting again."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._top = 0
        self._open = SortedList()  # (height, y, x of the free part)

    def place(self, width: int, height: int) -> tuple[int, int] | None:
        for shelf in self._open.irange((height,), (height + height // 2 + 4,)):
            if shelf[2] + width <= self.size:
                self._open.remove(shelf)
                break
        else:
            if self._top + height > self.size or width > self.size:
                return None
            shelf = min(-(-height // 4) * 4, self.size - self._top), self._top, 0
            self._top += shelf[0]
        shelf_height, y, x = shelf
        if self.size - x - width >= 4:
            self._open.add((shelf_height, y, x + width))
        return x, y


class Atlas:
    """Where each picture lies. When full it repacks, then grows, and at `limit` evicts."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.slots: dict[Pixels, tuple[int, int]] = {}
        #: Pictures that the texture does not hold yet.
        self.pending: list[Pixels] = []
        self.repacks = 0
        self._shelves = Shelves(min(_FIRST_SIZE, limit))

    @property
    def size(self) -> int:
        return self._shelves.size

    def add(self, pixels: Pixels) -> bool:
        """Place a picture without moving others, if there is room."""
        if pixels not in self.slots:
            slot = self._shelves.place(pixels.width + _GAP, pixels.height + _GAP)
            if slot is None:
                return False
            self.slots[pixels] = slot
            self.pending.append(pixels)
        return True

    def repack(self, needed: Iterable[Pixels], others: Iterable[Pixels]) -> None:
        """Start again with as many of `needed` as fit, and then of `others`, taken in order."""
        needed = list(needed)
        area = sum(map(_area, needed))
        kept = []
        for pixels in others:
            # Leave room, or the next new picture would repack again.
            if area + _area(pixels) > 0.6 * self.limit**2:
                break
            area += _area(pixels)
            kept.append(pixels)
        size = min(_FIRST_SIZE, self.limit)
        while size < self.limit and area > 0.5 * size**2:
            size *= 2
        self.repacks += 1
        while True:
            self._shelves, self.slots, self.pending = Shelves(size), {}, []
            placed = [self.add(p) for group in (needed, kept) for p in sorted(group, key=lambda p: -p.height)]
            if all(placed) or size == self.limit:
                return
            size *= 2


def _area(pixels: Pixels) -> int:
    return (pixels.width + _GAP) * (pixels.height + _GAP)
