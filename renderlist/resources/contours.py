"""Paths by their length: measuring one, cutting a part out, and matching two so that one can turn into the other.

Here a path is a row of *segments*. Each is a cubic curve of four complex points, and a line is one that is straight.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.geometry import Array
from .outline import CLOSE, CONTROL, CURVE, LINE, MOVE

# With this many chords, a quarter circle comes out short by a ten-thousandth. A huge path gets fewer.
_CHORDS, _MAX_CHORDS = 32, 2_000_000
# The places round a closed contour that are tried as its start.
_STARTS = 256
_THIRDS = np.arange(4) / 3


class Segments(NamedTuple):
    control: Array  # (n, 4)
    kind: Array  # LINE, CURVE or CLOSE
    contour: Array
    length: Array

    def take(self, index: Array | slice) -> Segments:
        return Segments(*(column[index] for column in self))


def segments_of(points: Array, kinds: Array) -> Segments:
    """Those that have a length, and all that close a contour."""
    places, ends = points[:, 0] + 1j * points[:, 1], np.flatnonzero((kinds != MOVE) & (kinds != CONTROL))
    kind, steps = kinds[ends], places[ends] - places[ends - 1]
    control, length, curved = places[ends - 1, None] + steps[:, None] * _THIRDS, np.abs(steps), kind == CURVE
    control[:, 3] = places[ends]
    control[curved] = places[ends[curved, None] + np.arange(-3, 1)]
    length[curved] = _reached(control[curved])[:, -1]
    return Segments(control, kind, (kinds == MOVE).cumsum()[ends], length).take((length > 0) | (kind == CLOSE))


def _reached(control: Array) -> Array:
    """The length of each curve up to evenly spaced values of its parameter, from 0 to 1."""
    t = np.linspace(0, 1, 1 + min(_CHORDS, 2 + _MAX_CHORDS // max(len(control), 1)))
    places = _blossom(control[:, None], t, t, t)
    return np.abs(np.diff(places, prepend=places[:, :1])).cumsum(1)


def _blossom(control: Array, *parameters: Array) -> Array:
    for t in parameters:
        control = control[..., :-1] * (1 - t[..., None]) + control[..., 1:] * t[..., None]
    return control[..., 0]


def _parts(control: Array, start: Array, end: Array) -> Array:
    """Each curve between two values of its parameter."""
    return np.stack([_blossom(control, *(start,) * (3 - count), *(end,) * count) for count in range(4)], -1)


def _points(control: Array, kind: Array, starts: Array) -> tuple[Array, Array]:
    """The points and kinds of a path. `starts` says which segments begin a contour."""
    kinds = np.tile(np.array((MOVE, CONTROL, CONTROL, 0), np.uint8), (len(kind), 1))
    kinds[:, 3] = kind
    used = np.column_stack((starts, kind == CURVE, kind == CURVE, np.ones(len(kind), bool)))
    return np.column_stack((control[used].real, control[used].imag)), kinds[used]


# Trimming


def trim(path: Segments, start: float, end: float) -> tuple[Array, Array]:
    """The part between two fractions of the length. `start` is below 1; past 1, `end` goes on from the beginning."""
    parts = [_cut(path, start, min(end, 1.0)), *([_cut(path, 0.0, end - 1)] if end > 1 else [])]
    control, kind, contour, _ = map(np.concatenate, zip(*parts, strict=True))
    starts = np.diff(contour, prepend=-1) != 0
    if 0 < (seam := len(parts[0].kind)) < len(kind):
        starts[seam] = not (path.kind[-1] == CLOSE and path.contour[0] == path.contour[-1])
    return _points(control, kind, starts)


def _cut(path: Segments, start: float, end: float) -> Segments:
    reached = path.length.cumsum()
    start, end = start * reached[-1], end * reached[-1]
    first, last = reached.searchsorted(start, "right"), min(reached.searchsorted(end), len(reached) - 1)
    if end - start <= 1e-12 * reached[-1]:
        return path.take(slice(0))
    # A contour that is reached to its end keeps the line of no length that closes it.
    if last + 1 < len(reached) and not path.length[last + 1] and end == reached[last]:
        last += 1
    part = path.take(np.arange(first, last + 1))
    low, high = np.zeros(len(part.kind)), np.ones(len(part.kind))
    for parameters, index, row, distance in (low, 0, first, start), (high, -1, last, end):
        if path.length[row]:
            lengths = _reached(path.control[[row]])[0]
            share = 1 - (reached[row] - distance) / path.length[row]
            parameters[index] = np.interp(share * lengths[-1], lengths, np.linspace(0, 1, len(lengths)))
    # A contour that has lost an end is open.
    is_cut = (part.contour == part.contour[0]) & (
        start > path.length[path.contour < part.contour[0]].sum() * (1 + 1e-12)
    )
    is_cut[-1] |= end < reached[last]
    part.kind[is_cut & (part.kind == CLOSE)] = LINE
    return part._replace(control=_parts(part.control, low, high))


# Morphing


def match(first: Segments, last: Segments) -> tuple[Array, Array, Array]:
    """The points of both paths, and the kinds that they now share.

    Contours pair off in order. One without a partner grows from its own centre.
    """
    ours, theirs = _contours(first), _contours(last)
    # All are turned round together, so that holes stay holes.
    turn = bool(ours and theirs) and ours[0][1] and theirs[0][1] and _area(ours[0][0]) * _area(theirs[0][0]) < 0
    pairs = []
    for index in range(max(len(ours), len(theirs))):
        (one, one_closed), (other, other_closed) = (
            side[index] if index < len(side) else (_centre(partners[index][0]), partners[index][1])
            for side, partners in ((ours, theirs), (theirs, ours))
        )
        if turn and other_closed:
            other = other._replace(control=other.control[:, ::-1]).take(slice(None, None, -1))
        pairs.append(_matched(one, other, one_closed and other_closed))
    if not pairs:
        return np.empty((0, 2)), np.empty((0, 2)), np.empty(0, np.uint8)
    before, after, kind, starts = map(np.concatenate, zip(*pairs, strict=True))
    return _points(before, kind, starts)[0], *_points(after, kind, starts)


def _contours(path: Segments) -> list[tuple[Segments, bool]]:
    """Each contour that has a length, and whether it is closed."""
    starts = np.flatnonzero(np.diff(path.contour, prepend=-1)).tolist()
    parts = [path.take(slice(start, stop)) for start, stop in zip(starts, [*starts[1:], None], strict=False)]
    return [(part.take(part.length > 0), bool(part.kind[-1] == CLOSE)) for part in parts if part.length.any()]


def _centre(contour: Segments) -> Segments:
    centre = np.average(contour.control.mean(1), weights=contour.length)
    return contour._replace(control=np.full_like(contour.control, centre))


def _area(contour: Segments) -> float:
    places = contour.control.ravel() - contour.control[0, 0]
    return float((places.conj() * np.roll(places, -1)).imag.sum())


def _fractions(contour: Segments) -> Array:
    """Where each segment begins, and then 1."""
    reached = np.append(0.0, contour.length.cumsum())
    return np.asarray(reached / reached[-1])


def _between(contour: Segments, low: Array, high: Array) -> tuple[Array, Array]:
    """The curves between pairs of fractions, each of which lies within one segment; and which are not straight."""
    fractions = _fractions(contour)
    index = (fractions.searchsorted((low + high) / 2, "right") - 1).clip(0, len(contour.kind) - 1)
    low, high = ((each - fractions[index]) / np.diff(fractions)[index].clip(1e-300) for each in (low, high))
    return _parts(contour.control[index], low.clip(0, 1), high.clip(0, 1)), contour.kind[index] == CURVE


def _matched(one: Segments, other: Segments, closed: bool) -> tuple[Array, Array, Array, Array]:
    """Cut each contour wherever either has a vertex, so that both keep their corners."""
    shift = 0.0
    if closed:
        # The second starts where that makes the way of all its points shortest.
        even = np.arange(_STARTS) / _STARTS
        ours, theirs = (_between(each, even, even)[0][:, 0] for each in (one, other))
        spectra = np.fft.fft(ours - ours.mean()).conj() * np.fft.fft(theirs - theirs.mean())
        shift = float(even[np.fft.ifft(spectra).real.argmax()])
    cuts = np.sort(np.append(_fractions(one), (_fractions(other) - shift) % 1))
    cuts = cuts[np.diff(cuts, prepend=-1) > 1e-9]
    low, high = cuts[:-1], cuts[1:]
    moved = shift - np.floor((low + high) / 2 + shift)
    (before, curved), (after, also_curved) = _between(one, low, high), _between(other, low + moved, high + moved)
    kind = np.where(curved | also_curved, CURVE, LINE)
    if closed:
        before[-1, 3], after[-1, 3] = before[0, 0], after[0, 0]
        before, after = (np.vstack((each, np.full(4, each[0, 0]))) for each in (before, after))
        kind = np.append(kind, CLOSE)
    return before, after, kind, np.arange(len(kind)) == 0
