"""What a stage was asked to draw, and who drew it, in the short forms that a scene record keeps."""

from __future__ import annotations

import platform
import sys
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from renderlist import Marker
from renderlist.base.geometry import Array, PixelBox
from renderlist.graph.digest import digest

from ..actor import Actor
from ..core.node import Node, host_of
from ..frames import Frames
from ..stage import Stage
from ..text.fonts import Face, Font

#: A picture has a digest for each band of this many rows, and of this many columns.
BAND = 8
#: The characters of each.
BAND_DIGITS = 4


class Painted(NamedTuple):
    """`rows` and `columns` are the digests of the bands, joined."""

    rows: str
    columns: str
    actors: dict[Actor, str]
    #: The pixels that may lie on an edge without antialiasing.
    jagged: Array


def painted(stage: Stage, box: PixelBox, masked: Iterable[Actor]) -> Painted:
    """Of a box of device pixels, just after a snapshot."""
    found = digest(
        stage.render_list,
        stage.frame_graph,
        box,
        scale=stage.scale_factor,
        background=stage.background_color,
        surface_name=stage.id,
        without=[marker for actor in masked if (marker := actor._node.marker) is not None],
        stand_in=_stand_in,
    )
    hashes: dict[Actor, int] = {}
    owners: dict[Marker, Actor] = {}
    for marker, value in found.markers.items():
        actor = _painter_of(marker, owners) or stage
        hashes[actor] = hashes.get(actor, 0) + value
    actors = {actor: f"{value % 2**32:08x}" for actor, value in hashes.items()}
    return Painted(_bands(found.pixels), _bands(found.pixels.T), actors, found.jagged)


def renderer_of(stage: Stage) -> str:
    """All that is known to bear on how the stage's last frame was rounded."""
    output = host_of(stage).service(Frames).output
    assert output is not None
    context = output.renderer.context
    return f"{context.renderer}, OpenGL {context.version.removeprefix('OpenGL ')}, {sys.platform} {platform.machine()}"


def changed_bands(old: str, new: str, length: int) -> Array:
    """For each of `length` rows or columns, whether the digest of its band differs."""
    starts = range(0, len(new), BAND_DIGITS)
    changed = [old[start : start + BAND_DIGITS] != new[start : start + BAND_DIGITS] for start in starts]
    return np.repeat(changed, BAND)[:length]


def _bands(pixels: Array) -> str:
    bands = (pixels[start : start + BAND].astype("<u4").tobytes() for start in range(0, len(pixels), BAND))
    return b64encode(b"".join(blake2b(band, digest_size=3).digest() for band in bands)).decode()


def _painter_of(start: Marker, known: dict[Marker, Actor]) -> Actor | None:
    """What a clone shows counts as the clone's, and the lines of a text area as the area's."""
    marker: Marker | None = start
    while marker is not None and marker not in known and not isinstance(marker.owner, Node):
        marker = marker.parent
    if marker is not None and marker not in known:
        known[marker] = marker.owner.owner
    if marker is not None:
        known[start] = known[marker]
    return known.get(start)


def _stand_in(value: object) -> object:
    if not isinstance(value, Font):
        return value
    font = value.hb
    return _checksum(value.face), font.get_var_coords_design(), font.synthetic_slant, font.synthetic_bold


@lru_cache(maxsize=64)
def _checksum(face: Face) -> tuple[bytes, int]:
    return blake2b(face.hb.blob.data, digest_size=8).digest(), face.hb.index
