"""A picture as video decoders give it: a plane for each component, which the GPU turns into RGBA."""

from __future__ import annotations

from typing import NamedTuple

from ..base.geometry import Array


class Planes(NamedTuple):
    """Nothing is copied, so the arrays must not change. Coordinates are fractions of a picture's size."""

    #: Contiguous uint8 arrays, top row first: luma, two of chroma, which may be smaller, and perhaps straight alpha.
    samples: tuple[Array, ...]
    #: Three rows of four, which take the first three components, from 0 to 1, and a 1 to red, green and blue.
    colors: tuple[float, ...]
    #: Two rows of two, which take a point that is shown to the one that is stored. Both count from the centre.
    turn: tuple[float, ...] = (1.0, 0.0, 0.0, 1.0)
    #: The scale in x and y, then the offset, from a point of the luma to the same point of the chroma.
    chroma: tuple[float, ...] = (1.0, 1.0, 0.0, 0.0)
