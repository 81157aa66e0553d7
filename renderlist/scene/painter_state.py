"""What a painter keeps between primitives: its open markers and framebuffers, source, transform and clips."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from ..base.checks import finite, numbers, within
from ..base.color import Color, ColorLike
from ..base.errors import InvalidValueError, UsageError
from ..base.matrix import UNIT, Matrix
from ..resources.material import Material
from ..resources.path import Path
from ..resources.texture import Pixels, Texture, pixels_of, texture_from
from .clips import Clip, ClipStack
from .marker import Marker
from .recording import Recording
from .render_list import RenderList, seal
from .revision import try_revise
from .values import checked_matrix, property_value

Source: TypeAlias = Material | Texture | ColorLike


class PainterState:
    """The base of `Painter`, which adds the primitives."""

    def __init__(self, render_list: RenderList) -> None:
        self._lists = [render_list]
        self._open: list[Recording] = []
        self._framebuffers: list[tuple[int, Texture]] = []

    # Markers

    def push_marker(self, marker: Marker | None = None) -> Marker:
        """Start to record a marker's entries afresh. By default, the marker is a new top child of the current one."""
        current = self._open[-1] if self._open else None
        if marker is None:
            marker = (self._lists[-1].root if current is None else current.marker).add_child()
        elif marker._row < 0 or marker._scene is not self._lists[-1]._scene:
            marker._live()
            raise InvalidValueError("this marker belongs to another render list")
        if current is not None:
            if any(recording.marker is marker for recording in self._open):
                raise UsageError("this marker is already being recorded")
            if marker._parent is current.marker and current.split is None:
                self.paint_children()
        self._open.append(Recording(marker))
        return marker

    def pop_marker(self) -> Marker:
        """Put what was painted since `push_marker` in the place of the marker's old entries."""
        recording = self._recording
        if self._framebuffers and self._framebuffers[-1][0] == len(self._open) - 1:
            raise UsageError("pop_framebuffer must come before this pop_marker")
        self._open.pop()
        if not (recording.repeats and try_revise(recording)):
            recording.commit()
        return recording.marker

    @contextmanager
    def marker(self, marker: Marker | None = None) -> Iterator[Marker]:
        """Record a marker in a `with` block, as `push_marker` and `pop_marker` do. An error keeps its old entries."""
        depth = len(self._open)
        pushed = self.push_marker(marker)
        try:
            yield pushed
            if len(self._open) != depth + 1:
                raise UsageError("markers or framebuffers were pushed and popped unevenly")
        except BaseException:
            self._unwind(depth)
            if marker is None and not pushed.removed:
                pushed.remove()
            raise
        self.pop_marker()

    def _unwind(self, depth: int = 0) -> None:
        """Abandon the open markers and framebuffers beyond the first `depth`. Their textures stay transparent."""
        while len(self._open) > depth:
            self._open.pop().abandon()
        while self._framebuffers and self._framebuffers[-1][0] >= depth:
            # Someone may hold the texture, and its list may be half updated.
            pixels = pixels_of(self._framebuffers[-1][1])
            pixels.scene = seal(RenderList(pixels.scene.width, pixels.scene.height))
            self._framebuffers.pop()
            self._lists.pop()

    def paint_children(self) -> None:
        """Put the children at this point, so that what is painted later covers them. By default they come last."""
        if self._recording.split is not None:
            raise UsageError("the children have already been placed")
        self._recording.split = len(self._recording)

    # Framebuffers

    def push_framebuffer(self, width: float, height: float, scale: float = 1.0) -> Texture:
        """Paint into a new, transparent texture from now on, and return it. It has `scale` pixels to a unit.

        The texture is ready at `pop_framebuffer`. It is drawn on the GPU, once, when it is first seen.
        """
        nested = RenderList(width, height)
        size = (max(math.ceil(side * within(scale, "scale", 1e-3)), 1) for side in (nested.width, nested.height))
        texture = texture_from(Pixels(next(size), next(size), None, scene=nested))
        self._framebuffers.append((len(self._open), texture))
        self._lists.append(nested)
        self._open.append(Recording(nested.root))
        return texture

    def pop_framebuffer(self) -> Texture:
        """Finish the texture that `push_framebuffer` began, and return it."""
        if not self._framebuffers or self._framebuffers[-1][0] != len(self._open) - 1:
            raise UsageError("pop_framebuffer has no matching push_framebuffer")
        self._open.pop().commit()
        seal(self._lists[-1])
        self._lists.pop()
        return self._framebuffers.pop()[1]

    @contextmanager
    def framebuffer(self, width: float, height: float, scale: float = 1.0) -> Iterator[Texture]:
        """Paint into a new texture in a `with` block, as `push_framebuffer` and `pop_framebuffer` do."""
        depth = len(self._open)
        try:
            yield self.push_framebuffer(width, height, scale)
            self.pop_framebuffer()
        finally:
            self._unwind(depth)

    # State

    @property
    def source(self) -> Material | Texture | Color:
        """The colour, texture or material that fills a primitive which is given no `source` of its own."""
        return self._recording.source

    @source.setter
    def source(self, source: Source) -> None:
        self._recording.source = source if isinstance(source, Material | Texture) else Color.parse(source)

    @property
    def depth_test(self) -> bool:
        """Whether primitives hide one another by their real z. Each unbroken run of them starts afresh."""
        return self._recording.depth_test

    @depth_test.setter
    def depth_test(self, enabled: bool) -> None:
        self._recording.depth_test = bool(enabled)

    def properties(self, **values: Any) -> None:
        """Give the entries painted from now on these values of properties from `RenderList.install_property`."""
        recording = self._recording
        for name, value in values.items():
            property_value(recording.scene.entries, name, value)
        earlier = recording.properties[-1][1] if recording.properties else {}
        recording.properties += ((len(recording), earlier | values),)

    @property
    def modelview(self) -> Matrix:
        """The transform that is applied to what is painted next."""
        return self._recording.modelview

    @modelview.setter
    def modelview(self, matrix: Matrix) -> None:
        self._recording.modelview = checked_matrix(matrix)

    def transform(self, matrix: Matrix) -> None:
        """Apply `matrix` to what is painted next, inside the transforms that are already in force."""
        recording, matrix = self._recording, checked_matrix(matrix)
        recording.modelview = matrix if recording.modelview is UNIT else checked_matrix(recording.modelview @ matrix)

    def translate(self, x: float, y: float, z: float = 0.0) -> None:
        """Move what is painted next by (x, y, z)."""
        self.transform(Matrix.translation(*numbers((x, y, z), 3, "a translation")))

    def scale(self, x: float, y: float | None = None) -> None:
        """Scale what is painted next about the origin. Without `y`, both directions are scaled by `x`."""
        self.transform(Matrix.scaling(*numbers((x, x if y is None else y), 2, "a scale")))

    def rotate(self, degrees: float, axis: str = "z") -> None:
        """Turn what is painted next about the axis "x", "y" or "z". About z, it turns clockwise round the origin."""
        if axis not in ("x", "y", "z"):
            raise InvalidValueError(f"axis must be 'x', 'y' or 'z', not {axis!r}")
        self.transform(Matrix.rotation(finite(degrees, "degrees"), axis))

    def push_matrix(self) -> None:
        """Save the current transform, for `pop_matrix` to bring back."""
        self._recording.matrices += (self._recording.modelview,)

    def pop_matrix(self) -> None:
        """Bring back the transform that the matching `push_matrix` saved."""
        recording = self._recording
        if not recording.matrices:
            raise UsageError("pop_matrix has no matching push_matrix")
        recording.modelview, recording.matrices = recording.matrices[-1], recording.matrices[:-1]

    @property
    def clip_stack(self) -> ClipStack | None:
        """The clips that are in force, or None. The value is immutable, and assigning it later brings them back."""
        return self._recording.clip_stack

    @clip_stack.setter
    def clip_stack(self, stack: ClipStack | None) -> None:
        if stack is not None and not isinstance(stack, ClipStack):
            raise InvalidValueError(f"clip_stack must be a ClipStack or None, not {stack!r}")
        self._recording.clip_stack = stack

    def push_clip(self, clip: Clip | Path) -> None:
        """Cut what is painted next to `clip`, under the current transform, as well as to the earlier clips."""
        if not isinstance(clip, Clip | Path):
            raise InvalidValueError(f"a clip must be a Clip or a Path, not {clip!r}")
        recording = self._recording
        shape = Clip.path(clip) if isinstance(clip, Path) else clip
        recording.clip_stack = ClipStack(shape, recording.modelview, recording.clip_stack)

    def pop_clip(self) -> None:
        """Remove the clip that was pushed last."""
        if self._recording.clip_stack is None:
            raise UsageError("pop_clip has no matching push_clip")
        self._recording.clip_stack = self._recording.clip_stack.parent

    @contextmanager
    def saved(self) -> Iterator[None]:
        """Restore the transform, clips, source and depth test at the end of a `with` block."""
        recording = self._recording
        state = recording.modelview, recording.clip_stack, recording.source, recording.depth_test
        try:
            yield
        finally:
            recording.modelview, recording.clip_stack, recording.source, recording.depth_test = state

    @property
    def _recording(self) -> Recording:
        try:
            return self._open[-1]
        except IndexError:
            raise UsageError("painting needs an open marker: use 'with painter.marker():'") from None
