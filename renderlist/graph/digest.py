"""Digests of what a frame graph draws, with no GPU. Tests use them to tell a changed scene from another driver.

The picture is painted again with hashes for colours: each pixel gets a hash of all that was painted on it, in order.
Two scenes that agree in a pixel's hash ask the same of the driver there, however their trees are built.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.color import Color
from ..base.geometry import Array, PixelBox
from ..plan.imprints import Imprint, Imprints, flat_hash, hash_of
from ..resources.fingerprint import Fingerprints, hashed
from ..scene.marker import Marker, locate, markers_by_row
from ..scene.render_list import RenderList, scene_of
from .node import Node, schedule_of
from .steps import Step
from .view import RenderView

_MULTIPLIER = np.uint32(0x9E3779B1)
_LOW = 0xFFFFFFFF


class Digest(NamedTuple):
    #: A uint32 for each pixel.
    pixels: Array
    #: The pixels that may lie on an edge without antialiasing.
    jagged: Array
    #: For each marker that shows, the sum of the hashes of what it painted, so that those of several add up.
    markers: dict[Marker, int]


def digest(
    render_list: RenderList,
    graph: Node,
    box: PixelBox,
    *,
    scale: float,
    background: Color,
    surface_name: str | None = None,
    without: Iterable[Marker] = (),
    stand_in: Callable[[object], object] = lambda value: value,
) -> Digest:
    """The digest of a box of the surface's pixels, just after an exact frame. Places count from the corner of the box.

    The markers `without` and those below them are left out. For `stand_in`, see `Fingerprints`.
    """
    scene = scene_of(render_list)
    scene.update()
    of, shown = _fingerprints(stand_in), np.ones(scene.nodes.size, bool)
    for marker in without:
        shown[scene.order.subtrees(np.array([locate(marker)[1]]))] = False
    size = math.ceil(render_list.width * scale - 1e-6), math.ceil(render_list.height * scale - 1e-6)
    left, top, right, bottom = box
    pixels = np.full((bottom - top, right - left), flat_hash(background) & _LOW, np.uint32)
    jagged, steps = np.zeros(pixels.shape, bool), schedule_of(graph).on(surface_name)
    parts, pictures = Counter[int](), []
    for step in (each for each in steps if each.passes):
        camera = step.camera(size, (scale, scale))
        (a, b, c, d, tx, ty), (x0, y0, x1, y1) = camera.matrix, camera.box
        admitted, canvas = scene.labels.admitted(step.view.layers), pixels.copy()
        admitted = admitted & shown[: len(admitted)]  # the rows of helpers may have been added since
        if step.view.target and step.view.target.size:  # it may be shown anywhere
            imprints = Imprints(scene, (a, b, c, d, tx, ty), (x0, y0, x1, y1), admitted, of)
            pictures.append(hash_of(imprints.picture))
        else:
            crop = geo.meet((x0 - left, y0 - top, x1 - left, y1 - top), (0, 0, right - left, bottom - top))
            imprints = Imprints(scene, (a, b, c, d, tx - left, ty - top), crop, admitted, of)
            _paint(imprints.picture, canvas, jagged)
            pictures.append(hashed(canvas.tobytes()))
        for imprint in imprints.parts:
            parts[imprint.marker] += hash_of([imprint])
    work = [_work(step) for step in steps]
    if (
        len(pictures) == 1
        and all(not step.selection.strict and _is_default(step) for step in steps)
        and steps[-1].passes
    ):
        pixels = canvas
    else:  # any view may have a part in any pixel
        pixels[:] = hashed(np.array([*pictures, of(work), flat_hash(background)], "<u8").tobytes()) & _LOW
    markers = markers_by_row(scene)
    return Digest(pixels, jagged, {each: total for row, total in parts.items() if (each := markers[row])})


def _fingerprints(stand_in: Callable[[object], object]) -> Fingerprints:
    def nested(value: object) -> object:
        """A framebuffer's texture is the list that draws it."""
        if not isinstance(value, RenderList):
            return stand_in(value)
        scene, crop = scene_of(value), (0, 0, math.ceil(value.width * 256), math.ceil(value.height * 256))
        # Its scale is not known here, so the grid is fine enough for any.
        imprints = Imprints(
            scene, (256, 0, 0, 256, 0, 0), crop, np.ones(scene.nodes.size, bool), _fingerprints(stand_in)
        )
        return value.width, value.height, hash_of(imprints.picture).to_bytes(8, "little")

    return Fingerprints(nested)


def _paint(imprints: Sequence[Imprint], canvas: Array, jagged: Array) -> None:
    for _, value, box, covers, is_jagged, reads, hole in imprints:
        if reads is not None:
            x0, y0, x1, y1 = box
            value ^= hashed(canvas[max(y0 - reads, 0) : y1 + reads, max(x0 - reads, 0) : x1 + reads].tobytes())
        for x0, y0, x1, y1 in geo.subtract(box, hole):
            area = canvas[y0:y1, x0:x1]
            area *= np.uint32(0) if covers else _MULTIPLIER
            area += np.uint32(value & _LOW)
            if is_jagged or covers:
                jagged[y0:y1, x0:x1] = is_jagged


def _work(step: Step) -> list[RenderView]:
    """A step's views, without the settings that only choose among ways to the same picture."""
    views = [step.view, *step.passes]
    if not step.selection.strict:
        views = [view._replace(render_pass="painter", draws=bool(step.passes)) for view in views[:2]]
    return [view._replace(path="", loop=None, adaptive=False, damage_safe=True) for view in views]


def _is_default(step: Step) -> bool:
    return all(view._replace(clears=False, draws=True) == RenderView() for view in _work(step))
