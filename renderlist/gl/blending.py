"""Draws the batches whose blend mode needs more than GL's blend factors.

`SHADED_BLENDS` read a copy of the target, so entries that overlap need a copy and a call each.

GL can only multiply by an opaque target. But the product of two pictures, each laid over white, is their blend laid
over white. So a translucent target gets white put behind it for the length of the batch.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base import geometry as geo
from ..base.geometry import PixelBox
from ..plan.commands import Batch, Plan
from ..resources.filter import Surface
from ..resources.material import Blend
from .api import GL
from .device import Device
from .programs import BEHIND_UNIT
from .state import Stenciling
from .targets import Screen, Target

_WHITE = "vec4 fragment(vec2 uv) { return vec4(1.0); }"
# Each entry of a run is tested against all the others.
_MAX_RUN = 256


def prepared(device: Device, target: Target, plan: Plan, batch: Batch) -> Iterator[Batch]:
    """The batch in parts, each with the target made ready for it. Draw one before taking the next."""
    pieces = plan.stream.pieces_of(batch)
    if batch.pipeline.blend is Blend.MULTIPLY:
        box = batch.mesh.scissor if batch.mesh else geo.bounding(pieces[:4])
        _whiten(device, box, GL.GL_FUNC_ADD)
        yield batch
        _whiten(device, box, GL.GL_FUNC_REVERSE_SUBTRACT)
        return
    # A copy is quick only between equal layouts.
    surface = (Screen if target.screen else Surface)(target.width, target.height)
    copy = device.target(surface)
    for start, stop, box in [(0, 1, batch.mesh.scissor)] if batch.mesh else _disjoint_runs(pieces):
        copy.bind()
        target.blit(box, box)
        target.bind()
        device.bind(BEHIND_UNIT, copy)
        yield batch._replace(first=batch.first + start, pieces=stop - start)


def _disjoint_runs(pieces: geo.Array) -> Iterator[tuple[int, int, PixelBox]]:
    """The first piece, the end and the bounds of each run of entries that do not overlap."""
    starts = geo.run_starts(pieces[4])
    boxes = np.vstack((np.minimum.reduceat(pieces[:2], starts, 1), np.maximum.reduceat(pieces[2:4], starts, 1)))
    first, ends = 0, [*starts.tolist(), pieces.shape[1]]
    for index in range(1, len(starts) + 1):
        run = boxes[:, first:index]
        if index in (len(starts), first + _MAX_RUN) or geo.has_area(geo.intersect(run, boxes[:, index, None])).any():
            yield ends[first], ends[index], geo.bounding(run)
            first = index


def _whiten(device: Device, box: PixelBox, equation: int) -> None:
    """Put white behind a box of the target, or take it away again. Its alpha stays."""
    device.programs.for_filter(_WHITE)
    device.state.scissor(box)
    device.state.stencil(Stenciling.OFF)
    device.state.blend_behind(equation)
    device.state.set("glBindVertexArray", device.quads)
    GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
