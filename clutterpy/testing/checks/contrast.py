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
from typing import NamedTuple

import numpy as np

from renderlist import Color, Entry, EntryKind, Marker, StaleHandleError
from renderlist.base.geometry import Array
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
    found: dict[Text, str] = {}
    for runs in _apart([run for text in texts if (run := _run_of(text, scope, peak_of))], drawn.shape[:2]):
        behind, black, white = _redrawn(stage, [glyph for run in runs for glyph in run.glyphs])
        shares = (white[..., :3].astype(np.int16) - black[..., :3]).max(axis=2)
        for run in runs:
            size = run.text.font_size * run.zoom
            is_large = size >= (_LARGE_BOLD if run.text.font_weight >= 700 else _LARGE)
            needed = least * 2 / 3 if is_large else least
            if (worst := _worst(run, drawn, behind, shares)) is not None and worst[0] < needed:
                ratio, ink, paper = worst
                shown = math.floor(ratio * 100) / 100
                found[run.text] = f"has a contrast of {shown:g} ({ink} on {paper}), where {needed:.3g} is needed"
    yield from ((text, found[text]) for text in texts if text in found)


def _run_of(text: Text, scope: Scope, peak_of: Callable[[Pixels], tuple[int, int, float] | None]) -> _Run | None:
    """Its glyphs in the most enlarging view that shows any."""
    entries = [(entry, chain) for chain in _markers_of(text) for entry in chain[0].entries if entry.visible]
    pictured = [
        (entry, chain, pixels_of(layers[0].texture))
        for entry, chain in entries
        if entry.kind is EntryKind.RECTANGLE and (layers := entry.material.layers) and layers[0].texture
    ]
    # Glyphs that are too large for a texture are paths.
    outlines = [] if pictured or not text.text else [each for each in entries if each[0].kind is EntryKind.PATH]
    if not (pictured or outlines):
        return None
    is_moved = any(not isinstance(each, _KEEP_PIXELS_IN_PLACE) for above in lineage(text) for each in above.effects)
    for lens in scope.lenses_on(text):
        to_device, is_upright = _mapping(text, lens)
        glyphs = []
        for entry, chain, pixels in [*pictured, *((*each, None) for each in outlines)]:
            local = entry.geometry if pixels else entry.geometry.bounds
            for matrix in (entry.modelview, *(marker.transform for marker in chain[:-1])):
                local = bounds_of(local, lambda x, y: matrix.apply(x, y)[:2])  # noqa: B023
            box, coverage = bounds_of(local, to_device), None
            if pixels is not None:
                if (peak := peak_of(pixels)) is None:
                    continue
                if is_upright and not is_moved and math.isclose(box[2] - box[0], pixels.width, abs_tol=0.01):
                    x, y = math.floor(box[0] + 0.5) + peak[0], math.floor(box[1] + 0.5) + peak[1]
                    box, coverage = (x, y, x + 1, y + 1), peak[2]
            if (seen := overlap(box, lens.box)) is not None:
                glyphs.append(_Glyph(entry, entry.color, _area(seen), coverage))
        if glyphs:
            return _Run(text, glyphs, math.dist(text.to_stage(0, 0), text.to_stage(0, 1)) * zoom_of(lens))
    return None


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
        return lambda x, y: (round(left + x * scale, 6), round(top + y * scale, 6)), True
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


def _worst(run: _Run, drawn: Array, behind: Array, shares: Array) -> tuple[float, Color, Color] | None:
    """The ratio and the colours of the faintest glyph that shows."""
    opacity = math.prod(each.opacity for each in lineage(run.text))
    samples, veiled = list[tuple[float, ...]](), list[tuple[float, ...]]()
    for _, _, (rows, columns), coverage in run.glyphs:
        if not (part := shares[rows, columns]).size:
            continue
        row, column = divmod(int(part.argmax()), part.shape[1])
        share, place = int(part[row, column]), (rows.start + row, columns.start + column)
        # On a transparent stage, what lies behind the text is unknown.
        if share and (coverage or share >= _LEAST_SHARE * opacity) and behind[place][3] >= 128:
            reach = share / 255 / opacity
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
    return float(ratios[at]), Color(*ink[at].astype(int).tolist()), Color(*paper[at].astype(int).tolist())


def _luminance(colors: Array) -> Array:
    parts = colors / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722))
