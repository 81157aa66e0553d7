"""Clip shapes, and the immutable stacks of them that a painter builds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..base.checks import finite, within
from ..base.help import describe_attributes
from ..base.matrix import Matrix
from ..resources.path import Outline, Path, corner_radii, outline_of


@describe_attributes
class Clip(NamedTuple):
    """A region that content is cut to. Make one with `Clip.rectangle` or `Clip.path`."""

    box: tuple[float, ...]
    """The bounds of the region, as x0, y0, x1, y1."""
    radii: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    """The radii of a rectangle's corners, from the top left clockwise."""
    outline: Outline | None = None
    """The frozen shape of a clip that was made from a path, or None for a rectangle."""

    @staticmethod
    def rectangle(x: float, y: float, width: float, height: float, corner_radius: Any = 0) -> Clip:
        """Make a rectangular clip. `corner_radius` is one radius, or four from the top left clockwise."""
        x, y, width, height = finite(x, "x"), finite(y, "y"), within(width, "width"), within(height, "height")
        return Clip((x, y, x + width, y + height), corner_radii(corner_radius, width, height))

    @staticmethod
    def path(path: Path) -> Clip:
        """Make a clip from the inside of `path`. Later changes to the path do not affect it."""
        outline = outline_of(path)
        return Clip(outline.bounds, outline=outline)

    def contains(self, x: float, y: float) -> bool:
        """Return whether the point (x, y) is inside the region."""
        if self.outline:
            return self.outline.contains(x, y)
        x0, y0, x1, y1 = self.box
        if not (x0 <= x < x1 and y0 <= y < y1):
            return False
        right, low = 2 * x > x0 + x1, 2 * y > y0 + y1
        radius = self.radii[(2 if right else 3) if low else (1 if right else 0)]
        dx, dy = radius - min(x - x0, x1 - x), radius - min(y - y0, y1 - y)
        return dx <= 0 or dy <= 0 or dx * dx + dy * dy <= radius * radius


class ClipStack:
    """An immutable record of the clips that a painter had in force. Only what is inside all of them is drawn."""

    __slots__ = ("_clip", "_modelview", "_parent")

    def __init__(self, clip: Clip, modelview: Matrix, parent: ClipStack | None) -> None:
        self._clip, self._modelview, self._parent = clip, modelview, parent

    @property
    def clip(self) -> Clip:
        """The clip that was pushed last."""
        return self._clip

    @property
    def modelview(self) -> Matrix:
        """The painter's transform when that clip was pushed."""
        return self._modelview

    @property
    def parent(self) -> ClipStack | None:
        """The clips that were in force before that one, or None if there were none."""
        return self._parent

    def __iter__(self) -> Iterator[ClipStack]:
        """Yield this stack and then each of its parents, so that the innermost clip comes first."""
        stack: ClipStack | None = self
        while stack is not None:
            yield stack
            stack = stack._parent
