"""What the nodes of a graph refer to, and may share: cameras and render targets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from ..base.checks import numbers, suggestion, within
from ..base.errors import InvalidValueError
from ..base.help import describe_attributes
from .watched import Check, Watched

MAX_ATTACHMENTS = 4
_REACH = 1e12


@describe_attributes
class Camera(Watched):
    """A point of view on the stage, for a `CameraSelector`. It can be changed at any time."""

    _checks: ClassVar[Mapping[str, Check]] = {
        **dict.fromkeys(("x", "y", "rotation"), lambda value, name: within(value, name, -_REACH, _REACH)),
        "zoom": lambda value, name: within(value, name, 1e-4, 1e4),
    }

    def __init__(self, x: float, y: float, zoom: float = 1.0, rotation: float = 0.0) -> None:
        self.x = x
        """The x of the stage point that is shown in the middle of the viewport."""
        self.y = y
        """The y of the stage point that is shown in the middle of the viewport."""
        self.zoom = zoom
        """How many times as large the stage appears."""
        self.rotation = rotation
        """The camera's clockwise turn, in degrees. The picture turns the other way."""

    def __repr__(self) -> str:
        return f"Camera({self.x:g}, {self.y:g}, zoom={self.zoom:g}, rotation={self.rotation:g})"


class RenderTarget:
    """An offscreen target of up to four named pictures, its attachments. They are 8-bit RGBA, and drawn together.

    `size` is in logical pixels. By default the target is as large as the surface, and lies over it.
    """

    __slots__ = ("_attachments", "_size")

    def __init__(self, *attachments: str, size: tuple[float, float] | None = None) -> None:
        names = attachments or ("color",)
        if not all(isinstance(name, str) for name in names) or not len(names) == len(set(names)) <= MAX_ATTACHMENTS:
            raise InvalidValueError(f"a target's attachments are up to {MAX_ATTACHMENTS} different names, not {names}")
        self._attachments, self._size = names, None
        if size is not None:
            width, height = (within(side, "a target's size", 1, 16384) for side in numbers(size, 2, "size"))
            self._size = width, height

    @property
    def attachments(self) -> tuple[str, ...]:
        """The names of the target's pictures, in the order of a program's outputs."""
        return self._attachments

    @property
    def size(self) -> tuple[float, float] | None:
        """The width and height in logical pixels, or None if the target is as large as the surface."""
        return self._size

    def __getitem__(self, name: str) -> Attachment:
        """Return the attachment with this name, for a node's `parameters` or for `Renderer.read`."""
        if name not in self._attachments:
            raise InvalidValueError(f"{self!r} has no attachment {name!r}{suggestion(str(name), self._attachments)}")
        return Attachment(self, name)

    def __repr__(self) -> str:
        return f"RenderTarget({', '.join(map(repr, self._attachments))})"


class Attachment(NamedTuple):
    """One picture of a target. As a parameter, programs read it through a `uniform sampler2D`."""

    target: RenderTarget
    name: str
