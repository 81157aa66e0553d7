"""What the planner hands to GL, and the layout of the data that the shaders read.

All data of a plan is one stream of vec4s, and a pointer is an index into it. Every quad is an upright box of
whole pixels, and the fragment shader works from the pixel's position alone. So a quad can be cut into
any pieces, or be drawn twice, and each pixel comes out the same.

    piece    box | record, depth, cell, opacity
    record   colour | origin, flags, shape | uv at the origin, uv step | texture slot | clip, eye distance, uv skew
    shape    3 rows of the matrix from (pixel - origin) to local, the first two ending in the origin
             | edges | radii | uv matrix | uv offset, border, blur
    clip     as a shape, up to the radii; the third row ends in the next clip
    cell     tile corner, first edge, edge count | winding of the 16 rows at its left side (4 vec4s)
    strip    a trace's top at the 4 samples of each of 4 columns (4 vec4s) | its bottom, likewise
"""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ..base.geometry import Array, PixelBox
from ..resources.filter import Filter, Surface
from ..resources.material import PLAIN, Blend, MaterialKey, TextureWrap
from ..resources.texture import Pixels
from ..resources.vertex_buffer import VertexBuffer

PIECE_SIZE, RECORD_SIZE, SHAPE_SIZE, CLIP_SIZE, CELL_SIZE = 2, 5, 7, 5, 5
#: The side of a path's cells, and of the grid that filters' surfaces lie on.
TILE = 16
#: The longest chain of rounded or rotated clips that the shader walks.
MAX_SHADER_CLIPS = 4
#: Ranks lie 16 units apart in a 24-bit depth buffer, so this many fit between two clears.
RANKS = 2**20 - 1


class Flag:
    """What a record uses. A batch is drawn by a shader with just the flags of its records compiled in."""

    TEXTURED = 1 << 0
    FILTERED = 1 << 1  # texels do not fall one to one on pixels
    ODD_SAMPLING = 1 << 2  # one of NEAREST, UNCLAMPED and RADIAL
    SOFT = 1 << 3  # analytic edges
    MAPPED = 1 << 4  # texture coordinates come from the local position
    BORDER = 1 << 5
    BLUR = 1 << 6
    CLIPPED = 1 << 7
    MASKED = 1 << 8
    CELLS = 1 << 9
    STRIPS = 1 << 10  # of a trace
    STRETCHED = 1 << 11  # a draft: the picture lies between pixels, and fades out at its sides
    SKEWED = 1 << 12  # and it is turned
    FRAMED = 1 << 13  # a draft in place of TEXTURED: the picture has a transparent frame, so it needs no fade
    # These are only ever tested at run time.
    NEAREST = 1 << 14
    UNCLAMPED = 1 << 15
    RADIAL = 1 << 16
    EVEN_ODD = 1 << 17
    ONE_CLIP = 1 << 18


COMPILED_FLAGS = Flag.NEAREST - 1
READS_IMAGE = Flag.TEXTURED | Flag.FRAMED
FLAGS: dict[str, int] = {name: bit for name, bit in vars(Flag).items() if name.isupper()}


class Mode(IntEnum):
    """The depth, blend and colour-mask state of a batch."""

    DEPTH_ONLY = auto()
    DEPTH_AND_COLOR = auto()
    DEPTH_EQUAL = auto()
    BLEND_TESTED = auto()
    BLEND = auto()
    USER_DEPTH = auto()
    REPLACE = auto()
    MINIMUM = auto()
    KEEP_COVERED = auto()


class Tint(IntEnum):
    """What a debug view draws in place of an entry's colour."""

    NONE = 0
    OVERDRAW = auto()
    BATCHES = auto()
    DEPTH = auto()


class Style(NamedTuple):
    """What a view of the frame graph overrides in every batch."""

    parameters: tuple[tuple[str, tuple[float, ...] | Surface], ...] = ()
    blend: Blend | None = None
    color_mask: str = "rgba"
    depth_test: bool = True
    tint: Tint = Tint.NONE


AS_RECORDED = Style()


class Binding(NamedTuple):
    source: Pixels | Surface
    wrap: TextureWrap = TextureWrap.CLAMP


class Mesh(NamedTuple):
    buffer: VertexBuffer
    #: 3x4, from local coordinates to homogeneous device ones
    matrix: Array
    scissor: PixelBox


class Batch(NamedTuple):
    """One draw call: `pieces` pieces from `first` on, or a mesh that takes its settings from one piece."""

    mode: Mode
    first: int
    pieces: int
    flags: int = 0
    pipeline: MaterialKey = PLAIN
    binding: Binding | None = None
    mesh: Mesh | None = None
    #: Whether it is apart from the batch before only so that one of them has a cheaper shader.
    is_split: bool = False
    #: If its one piece only shows a box of its texture as it is: that box, and the piece's own.
    copy: tuple[PixelBox, PixelBox] | None = None


class Filtering(NamedTuple):
    filters: tuple[Filter, ...]
    scale: float
    #: 3x3, from local coordinates to the surface's pixels
    matrix: Array


class Backdrop(NamedTuple):
    """Copy `box` of the target, repeating the edge of `limit`, and filter it into `surface`."""

    box: PixelBox
    limit: PixelBox
    filtering: Filtering
    surface: Surface


@dataclass(slots=True, eq=False, repr=False)
class Sublist:
    """The entries between two barriers."""

    #: Why it starts: "start", "clip", "vertex program", "depth test", "backdrop" or "depth range".
    reason: str
    #: The batches of each pass: "prepass", "opaque", "translucent" or "painter".
    passes: dict[str, list[Batch]] = field(default_factory=dict)
    clear_depth: bool = False
    #: Batches that draw the coverage of its clips within `mask_box`.
    mask: list[Batch] = field(default_factory=list)
    mask_box: PixelBox = (0, 0, 0, 0)
    backdrop: Backdrop | None = None


class Stream:
    """Collects the vec4s of one plan. Pointer 0 is never given out, so it can mean none."""

    def __init__(self) -> None:
        self.blocks: list[Array] = [np.zeros((1, 4), np.float32)]
        self.pieces: list[Array] = []
        self._firsts: list[int] = []
        self.size = 1
        self.piece_count = 0

    def add(self, values: Array) -> Array:
        """Append items of shape (4 k, n), and return their pointers."""
        step, count = len(values) // 4, values.shape[1]
        self.blocks.append(values.T)
        self.size += step * count
        return np.arange(self.size - step * count, self.size, step)

    def add_pieces(self, values: Array) -> int:
        """Append pieces (8, n), and return the number of the first. They follow all other data."""
        self.pieces.append(values.T)
        first = self.piece_count
        self._firsts += (first,)
        self.piece_count += values.shape[1]
        return first

    def pieces_of(self, batch: Batch) -> Array:
        """The pieces (8, n) that a batch draws."""
        index = bisect_right(self._firsts, batch.first) - 1
        return self.pieces[index][batch.first - self._firsts[index] :][: batch.pieces].T

    def __len__(self) -> int:
        return self.size + PIECE_SIZE * self.piece_count

    def packed(self, size: int) -> Array:
        """All of it as a flat array, filled up with zeros to `size` vec4s."""
        data, start = np.empty(4 * size, np.float32), 0
        for block in (*self.blocks, *self.pieces):
            data[start : start + block.size].reshape(block.shape)[...] = block
            start += block.size
        data[start:] = 0
        return data


@dataclass(slots=True, eq=False, repr=False)
class Plan:
    """Everything to draw into one target. Nothing outside `box` is touched."""

    box: PixelBox
    stream: Stream
    sublists: list[Sublist]
    #: How many items it draws, and how many of those are entries.
    items: int = 0
    entries: int = 0
    #: The pointer to each item's record, and its entry's row; negative for a layer.
    origins: tuple[Array, Array] | None = None
    #: A few large boxes in which nothing that was there before will show.
    covered: list[PixelBox] = field(default_factory=list)
    #: Boxes to set to RGBA colours before anything is drawn.
    fills: list[tuple[PixelBox, bytes]] = field(default_factory=list)


def solid_plan(boxes: Array, box: PixelBox, color: tuple[float, ...] | Array, mode: Mode = Mode.REPLACE) -> Plan:
    """A plan that sets `boxes` to a premultiplied colour, or each to its own column of an array."""
    stream, colors = Stream(), np.reshape(color, (4, -1))
    records = np.zeros((4 * RECORD_SIZE, colors.shape[1]))
    records[:4] = colors
    pieces = np.zeros((8, boxes.shape[1]))
    pieces[:4], pieces[4], pieces[7] = boxes, stream.add(records), 1.0
    batch = Batch(mode, stream.add_pieces(pieces), boxes.shape[1])
    return Plan(box, stream, [Sublist("start", {"painter": [batch]})])
