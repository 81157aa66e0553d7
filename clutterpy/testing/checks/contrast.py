"""The contrast of texts, from the pixels that are drawn.

The stage is drawn again with the glyphs' entries hidden, which gives what lies behind them, and with those entries
black and white, which gives how much of each pixel they decide. No actor is touched, and the entries are put back.
A thin stroke covers no pixel wholly, so a glyph's colour is extrapolated from its most covered one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from renderlist import Color, Entry, EntryKind, Marker, StaleHandleError
from renderlist.base.geometry import TIE, Array
from renderlist.graph.lenses import Lens
from renderlist.resources.texture import Pixels
from renderlist.toolkit import pixels_of

from ...actors import Text
from ...core.node import host_of
from ...effects import BrightnessContrastEffect, ColorizeEffect, DesaturateEffect
from ...stage import Stage
from ...sync.parts import Part
from ..survey import Box, bounds_of, lineage, overlap
from .scope import Problem, Scope, zoom_of

_KEEP_PIXELS_IN_PLACE = BrightnessContrastEffect, ColorizeEffect, DesaturateEffect
# WCAG's large text: 18 points, or 14 in bold.
_LARGE, _LARGE_BOLD = 24, 18.66
#: Of 255. With less of a glyph in a pixel, rounding would decide the result.
_LEAST_SHARE = 16


_PeakOf = Callable[[Pixels], tuple[int, int, float] | None]


class _Piece(NamedTuple):
    entry: Entry
    #: The marker that holds it, and those above that, up to the actor's own.
    chain: list[Marker]


class _Contrast(NamedTuple):
    ratio: float
    ink: Color
    paper: Color


class _Glyph(NamedTuple):
    entry: Entry
    color: Color
    #: The device pixels in which to look for it.
    area: tuple[slice, slice]
    #: How much of its best pixel it covers. None if it is resampled, so that only the drawing can tell.
    coverage: float | None


class _Run(NamedTuple):
    text: Text
    glyphs: list[_Glyph]
    #: Logical pixels of the window to one of its own.
    zoom: float


def faint_texts(scope: Scope, least: float) -> Iterator[Problem]:
    if least <= 1:
        return
    stage = scope.stage
    drawn = stage.snapshot()
    peak_of = cache(_peak_of)
    texts = [each for each in scope.actors(scope.top) if isinstance(each, Text) and each.is_enabled]
    runs = [run for text in texts for run in _runs_of(text, scope, peak_of)]
    measured: dict[Text, list[_Contrast]] = {text: [] for text in texts}
    for group in _apart(runs, drawn.shape[:2]):
        behind, black, white = _redrawn(stage, [glyph for run in group for glyph in run.glyphs])
        shares = (white[..., :3].astype(np.int16) - black[..., :3]).max(axis=2)
        for run in group:
            measured[run.text] += filter(None, [_worst(run, drawn, behind, shares)])
    for text, zoom in {run.text: run.zoom for run in runs}.items():
        is_large = text.font_size * zoom >= (_LARGE_BOLD if text.font_weight >= 700 else _LARGE)
        needed = least * 2 / 3 if is_large else least
        # With an outline, it is enough that the fill or the outline stands out from what surrounds it.
        if (best := max(measured[text], default=None)) is not None and best.ratio < needed:
            ratio = math.floor(best.ratio * 100) / 100
            yield text, f"has a contrast of {ratio:g} ({best.ink} on {best.paper}), where {needed:.3g} is needed"


def _runs_of(text: Text, scope: Scope, peak_of: _PeakOf) -> Iterator[_Run]:
    """Its glyphs, and apart from them their outline, in the most enlarging view that shows any."""
    pieces = [_Piece(entry, chain) for chain in _markers_of(text) for entry in chain[0].entries if entry.visible]
    pictures = [each for each in pieces if each.entry.kind is EntryKind.RECTANGLE and each.entry.material.layers]
    paths = [each for each in pieces if each.entry.kind is EntryKind.PATH] if text.text else []
    # Glyphs are paths if they are huge, outlined or filled with a gradient. Beside textured ones, a path is an icon.
    kinds = [paths if text.text_gradient else pictures or paths]
    if text.text_outline_width and paths:
        border = paths[0].entry.color
        kinds = [[each for each in paths if (each.entry.color == border) == is_border] for is_border in (False, True)]
    is_moved = any(not isinstance(each, _KEEP_PIXELS_IN_PLACE) for above in lineage(text) for each in above.effects)
    for kind in filter(None, kinds):
        for lens in scope.lenses_on(text):
            zoom = math.dist(text.to_stage(0, 0), text.to_stage(0, 1)) * zoom_of(lens)
            if glyphs := list(_glyphs_of(text, kind, lens, is_moved, peak_of)):
                yield _Run(text, glyphs, zoom)
                break


def _glyphs_of(text: Text, pieces: list[_Piece], lens: Lens, is_moved: bool, peak_of: _PeakOf) -> Iterator[_Glyph]:
    to_device, is_upright = _mapping(text, lens)
    for entry, chain in pieces:
        is_path = entry.kind is EntryKind.PATH
        local = entry.geometry.bounds if is_path else entry.geometry
        for matrix in (entry.modelview, *(marker.transform for marker in chain[:-1])):
            local = bounds_of(local, lambda x, y: matrix.apply(x, y)[:2])  # noqa: B023
        coverage = None
        if is_path:  # it may hold a whole line
            edges = np.linspace(local[0], local[2], max(int((local[2] - local[0]) / text.font_size), 1) + 1).tolist()
            boxes = [bounds_of((left, local[1], right, local[3]), to_device) for left, right in pairwise(edges)]
        elif (peak := peak_of(pixels := pixels_of(entry.material.layers[0].texture))) is None:
            continue
        else:
            [(x1, y1, x2, _)] = boxes = [bounds_of(local, to_device)]
            if is_upright and not is_moved and math.isclose(x2 - x1, pixels.width, abs_tol=0.01):
                x, y, coverage = math.ceil(x1 - TIE) + peak[0], math.ceil(y1 - TIE) + peak[1], peak[2]
                boxes = [(x, y, x + 1, y + 1)]
        yield from (
            _Glyph(entry, entry.color, _area(seen), coverage) for box in boxes if (seen := overlap(box, lens.box))
        )


def _markers_of(text: Text) -> Iterator[list[Marker]]:
    """Those that hold its entries, each followed by the ones above it, up to the actor's own."""
    assert text.stage is not None
    chains = [[host_of(text.stage).inside(text._node)]]
    while chains:
        yield (chain := chains.pop())
        chains += ([child, *chain] for child in chain[0].children if isinstance(child.owner, Part))


def _mapping(text: Text, lens: Lens) -> tuple[Callable[[float, float], tuple[float, float]], bool]:
    """From a text's space to device pixels, and whether that keeps it upright and unmirrored."""

    def exact(x: float, y: float) -> tuple[float, float]:
        x, y = lens.to_window(*text.to_stage(x, y))
        return x * lens.scale, y * lens.scale

    (left, top), right, below = exact(0, 0), exact(1, 0), exact(0, 1)
    scale = right[0] - left
    if scale > 0 and math.dist(right, (left + scale, top)) + math.dist(below, (left, top + scale)) < 1e-6:
        return lambda x, y: (left + x * scale, top + y * scale), True
    return exact, False


def _peak_of(pixels: Pixels) -> tuple[int, int, float] | None:
    """The column, row and coverage of a glyph's most covered pixel. None for an emoji or another picture."""
    if (data := pixels.data) is None or (data[..., :3] != data[..., 3:]).any() or not data.any():
        return None
    row, column = divmod(int(data[..., 3].argmax()), pixels.width)
    return column, row, int(data[row, column, 3]) / 255


def _area(box: Box) -> tuple[slice, slice]:
    return slice(math.floor(box[1]), math.ceil(box[3])), slice(math.floor(box[0]), math.ceil(box[2]))


def _apart(runs: list[_Run], shape: tuple[int, ...]) -> list[list[_Run]]:
    """Groups in which no two texts overlap, so that the pixels of one are not taken for those of another."""
    groups: list[tuple[list[_Run], Array]] = []
    for run in runs:
        rows, columns = zip(*(glyph.area for glyph in run.glyphs), strict=True)
        reach = math.ceil(run.text.font_size * run.zoom / 2)
        area = tuple(
            slice(max(min(each.start for each in side) - reach, 0), max(each.stop for each in side) + reach)
            for side in (rows, columns)
        )
        if (group := next((each for each in groups if not each[1][area].any()), None)) is None:
            groups.append(group := ([], np.zeros(shape, bool)))
        group[0].append(run)
        group[1][area] = True
    return [members for members, _ in groups]


def _redrawn(stage: Stage, glyphs: list[_Glyph]) -> list[Array]:
    """The stage with these glyphs left out, in black, and in white."""

    def paint(color: Color | None) -> None:
        for glyph in glyphs:
            with suppress(StaleHandleError):  # a handler of `frame_drawn` has changed the text
                glyph.entry.color = color or glyph.color

    pictures = []
    try:
        for color in (Color(0, 0, 0, 0), Color(0, 0, 0), Color(255, 255, 255)):
            paint(color)
            pictures.append(stage.snapshot())
    finally:
        paint(None)
    return pictures


def _worst(run: _Run, drawn: Array, behind: Array, shares: Array) -> _Contrast | None:
    """That of the faintest glyph that shows."""
    # A gradient tints the glyphs' white, so their shares tell nothing of their coverage.
    is_tinted = run.text.text_gradient is not None
    opacity = math.prod(each.opacity for each in lineage(run.text))
    samples, veiled = list[tuple[float, ...]](), list[tuple[float, ...]]()
    for _, _, (rows, columns), coverage in run.glyphs:
        if not (part := shares[rows, columns]).size:
            continue
        row, column = divmod(int(part.argmax()), part.shape[1])
        share, place = int(part[row, column]), (rows.start + row, columns.start + column)
        # On a transparent stage, what lies behind the text is unknown.
        if share and (coverage or share >= _LEAST_SHARE * opacity) and behind[place][3] >= 128:
            if is_tinted and not shares[place[0], max(place[1] - 1, 0) : place[1] + 2].all():
                continue  # only the soft edge of a glyph is here
            reach = 1 if is_tinted else share / 255 / opacity
            sample = *drawn[place][:3], *behind[place][:3], min(max(coverage or 0, reach), 1)
            (veiled if reach < 0.9 * (coverage or 0) else samples).append(sample)
    # A veil over the text counts. The soft edge of what covers a few of its glyphs does not.
    if 2 * len(veiled) >= len(run.glyphs):
        samples += veiled
    if not samples:
        return None
    table = np.array(samples, float)
    paper, step = table[:, 3:6], table[:, :3] - table[:, 3:6]
    # The pixel was rounded, and the text gets the benefit of that doubt.
    ink = (paper + np.sign(step) * np.floor((abs(step) + 0.99) / table[:, 6:])).clip(0, 255)
    one, other = _luminance(ink) + 0.05, _luminance(paper) + 0.05
    ratios = np.maximum(one, other) / np.minimum(one, other)
    at = int(ratios.argmin())
    return _Contrast(float(ratios[at]), *(Color(*each[at].astype(int).tolist()) for each in (ink, paper)))


def _luminance(colors: Array) -> Array:
    parts = colors / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722))
