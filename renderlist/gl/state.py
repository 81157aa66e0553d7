"""GL's state as it was last set, so that setting it again costs no call.

A value is unknown while its call is under way, so an exception cannot leave a wrong one here (see `device`).
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Any

from ..base.geometry import PixelBox
from ..plan.commands import Mode
from ..resources.material import Blend
from .api import GL

# Depth function, depth writes, colour writes, blending
_MODES = {
    Mode.DEPTH_ONLY: (GL.GL_LESS, True, False, False),
    # Not LESS, so that a mesh's later triangles cover its earlier ones, as they do in paint order.
    Mode.DEPTH_AND_COLOR: (GL.GL_LEQUAL, True, True, False),
    Mode.DEPTH_EQUAL: (GL.GL_EQUAL, False, True, False),
    Mode.BLEND_TESTED: (GL.GL_LESS, False, True, True),
    Mode.BLEND: (None, False, True, True),
    Mode.USER_DEPTH: (GL.GL_LEQUAL, True, True, True),
    Mode.REPLACE: (None, False, True, False),
    Mode.MINIMUM: (None, False, True, True),
    Mode.KEEP_COVERED: (None, False, True, True),
}
# The factors of source and target for colour, then for alpha. All leave the target alone where the source is zero.
_OVER = GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA
_BLENDS = dict.fromkeys(Blend, _OVER * 2) | {
    Blend.ADD: (GL.GL_ONE, GL.GL_ONE) * 2,
    Blend.MULTIPLY: (GL.GL_DST_COLOR, GL.GL_ONE_MINUS_SRC_ALPHA, *_OVER),
    Blend.SCREEN: (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_COLOR) * 2,
    Blend.ERASE: (GL.GL_ZERO, GL.GL_ONE_MINUS_SRC_ALPHA) * 2,
    Blend.EXCLUSION: (GL.GL_ONE_MINUS_DST_COLOR, GL.GL_ONE_MINUS_SRC_COLOR, *_OVER),
}
# A view that overrides the blend gets GL's own multiplication, which leaves alpha alone.
_OVERRIDES = _BLENDS | {Blend.MULTIPLY: (GL.GL_DST_COLOR, GL.GL_ONE_MINUS_SRC_ALPHA) * 2}
_KEEP_COVERED = (GL.GL_ZERO, GL.GL_SRC_ALPHA) * 2


class Stenciling(Enum):
    OFF = auto()
    MARK = auto()
    TEST = auto()


class State:
    def __init__(self) -> None:
        self._known: dict[object, object] = {}

    def forget(self) -> None:
        """Call this before changing state in any other way, or deleting an object."""
        self._known.clear()

    def set(self, function: str, *arguments: Any) -> None:
        """Call a GL function whose last call decides the state."""
        if self._known.get(function) != arguments:
            self._known[function] = None
            getattr(GL, function)(*arguments)
            self._known[function] = arguments

    def enable(self, capability: int, on: bool) -> None:
        if self._known.get(capability) is not on:
            self._known[capability] = None
            (GL.glEnable if on else GL.glDisable)(capability)
            self._known[capability] = on

    def texture(self, unit: int, texture: int, sampler: int | None = None) -> None:
        """Bind a texture for sampling; with no sampler, for editing, which makes the unit the active one."""
        if sampler is None or self._known.get(("texture", unit)) != texture:
            self.set("glActiveTexture", GL.GL_TEXTURE0 + unit)
        if self._known.get(("texture", unit)) != texture:
            self._known["texture", unit] = None
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            self._known["texture", unit] = texture
        if sampler is not None and self._known.get(("sampler", unit)) != sampler:
            self._known["sampler", unit] = None
            GL.glBindSampler(unit, sampler)
            self._known["sampler", unit] = sampler

    def framebuffer(self, role: int, name: int) -> None:
        if self._known.get(role) != name:
            self._known[role] = None
            GL.glBindFramebuffer(role, name)
            self._known[role] = name

    def scissor(self, box: PixelBox | None) -> None:
        self.enable(GL.GL_SCISSOR_TEST, box is not None)
        if box is not None:
            self.set("glScissor", box[0], box[1], box[2] - box[0], box[3] - box[1])

    def mode(self, mode: Mode, blend: Blend = Blend.OVER) -> None:
        depth, writes_depth, writes_color, blends = _MODES[mode]
        self.enable(GL.GL_DEPTH_TEST, depth is not None)
        if depth:
            self.set("glDepthFunc", depth)
            self.set("glDepthMask", writes_depth)
        self.set("glColorMask", writes_color, writes_color, writes_color, writes_color)
        self.enable(GL.GL_BLEND, blends)
        if blends:
            self.set("glBlendEquation", GL.GL_MIN if mode is Mode.MINIMUM else GL.GL_FUNC_ADD)
            self.set("glBlendFuncSeparate", *(_KEEP_COVERED if mode is Mode.KEEP_COVERED else _BLENDS[blend]))

    def blend_behind(self, equation: int) -> None:
        """Add or subtract the source's colour as far as the target is transparent, and leave alpha alone."""
        self.mode(Mode.BLEND)
        self.set("glBlendEquation", equation)
        self.set("glBlendFuncSeparate", GL.GL_ONE_MINUS_DST_ALPHA, GL.GL_ONE, GL.GL_ZERO, GL.GL_ONE)

    def stencil(self, use: Stenciling) -> None:
        self.enable(GL.GL_STENCIL_TEST, use is not Stenciling.OFF)
        if use is not Stenciling.OFF:
            marks = use is Stenciling.MARK
            self.set("glStencilFunc", GL.GL_ALWAYS if marks else GL.GL_EQUAL, 1, 1)
            self.set("glStencilOp", GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE if marks else GL.GL_KEEP)

    def override(self, mode: Mode, blend: Blend | None, channels: str) -> None:
        """After `mode`: blend even what is opaque, and write only some channels."""
        if blend is not None:
            self.enable(GL.GL_BLEND, True)
            self.set("glBlendEquation", GL.GL_FUNC_ADD)
            self.set("glBlendFuncSeparate", *_OVERRIDES[blend])
        if mode is not Mode.DEPTH_ONLY:
            self.set("glColorMask", *(channel in channels for channel in "rgba"))

    def clear_color(self, box: PixelBox | None, color: tuple[float, ...]) -> None:
        self.scissor(box)
        self.set("glColorMask", True, True, True, True)
        self.set("glClearColor", *color)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    def clear_depth(self, box: PixelBox | None, stencil: bool) -> None:
        self.scissor(box)
        self.set("glDepthMask", True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT * stencil)
