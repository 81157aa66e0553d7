"""One palette for all the frames of a GIF, so that what stands still neither flickers nor takes up room.

The colours of flat areas are kept exactly. Any other that the palette lacks is a fixed pattern of two that it has.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from renderlist.base.geometry import Array

#: The index of clear pixels. The colours take those below it.
CLEAR = 255
_MAX_FLAT = 64
#: The share of all pixels from which a colour counts as that of a flat area.
_FLAT_SHARE = 0.001
_SAMPLES = 2**16
_CHUNK = 8192
_BAYER = np.array([(0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5)], np.uint8)
# Other colours are looked up by the top six bits of each channel.
_CELL_BITS, _CELL_CENTRE = 0xFCFCFC, 0x020202


def indexed(frames: Sequence[Array]) -> Iterator[Image.Image]:
    """RGBA frames of one size as images with the same palette. Pixels that are under half opaque become `CLEAR`."""
    counts = np.zeros(2**24, np.uint32)
    for frame in frames:
        words, times = np.unique(_words(frame)[frame[..., 3] >= 128], return_counts=True)
        counts[words] += times.astype(np.uint32)
    used = np.flatnonzero(counts).astype("<u4")
    palette = _palette(used, counts[used])
    # For each colour: the nearest index, a second one, and in how many of 16 pixels the second stands.
    table = counts.view(np.uint8).reshape(-1, 4)
    cells, cell_of = np.unique(used & _CELL_BITS | _CELL_CENTRE, return_inverse=True)
    for start in range(0, len(cells), _CHUNK):
        table[cells[start : start + _CHUNK], :3] = _mixes(_channels(cells[start : start + _CHUNK]), _channels(palette))
    table[used] = table[cells[cell_of]]
    table[palette, 0], table[palette, 2] = np.arange(len(palette)), 0
    height, width = frames[0].shape[:2]
    pattern = np.tile(_BAYER, (height // 4 + 1, width // 4 + 1))[:height, :width]
    colors = _channels(palette).astype(np.uint8).tobytes().ljust(768, b"\0")
    for frame in frames:
        mix = counts[_words(frame)][..., None].view(np.uint8)
        indices = np.where(mix[..., 2] > pattern, mix[..., 1], mix[..., 0])
        indices[frame[..., 3] < 128] = CLEAR
        image = Image.fromarray(indices)
        image.putpalette(colors)
        yield image


def _words(pixels: Array) -> Array:
    return np.asarray(np.ascontiguousarray(pixels).view("<u4")[..., 0] & 0xFFFFFF)


def _channels(words: Array) -> Array:
    return np.asarray(words[:, None] >> np.array((0, 8, 16)) & 255, np.float32)


def _palette(used: Array, counts: Array) -> Array:
    if len(used) <= CLEAR:
        return used
    commonest = np.argsort(counts, kind="stable")[-_MAX_FLAT:]
    flat = commonest[counts[commonest] >= _FLAT_SHARE * counts.sum()]
    # By the root of their counts, so that a small icon keeps its colours beside a large gradient.
    weights = np.sqrt(counts, dtype=float)
    weights[flat] = 0
    ends = np.cumsum(weights)
    samples = used[np.searchsorted(ends, (np.arange(_SAMPLES) + 0.5) * ends[-1] / _SAMPLES)]
    image = Image.fromarray(_channels(samples).astype(np.uint8)[None])
    reduced = image.quantize(CLEAR - len(flat), Image.Quantize.MAXCOVERAGE, kmeans=_SAMPLES // 64)
    return np.union1d(used[flat], _words(np.asarray(reduced.convert("RGBA"))))


def _mixes(colors: Array, palette: Array) -> Array:
    def nearest(points: Array) -> Array:
        return np.asarray(((palette**2).sum(1) - 2 * points @ palette.T).argmin(1))

    first = nearest(colors)
    error = colors - palette[first]
    # The second lies on the other side of the colour.
    second = nearest(colors + 3 * error)
    step = palette[second] - palette[first]
    share = (error * step).sum(1) / np.maximum((step**2).sum(1), 1)
    return np.column_stack((first, second, np.clip(np.round(16 * share), 0, 16))).astype(np.uint8)
