"""What a toolkit needs of the engine beyond its public names. It is not public, and may change in any release.

Calls take many markers at once, and check nothing: the toolkit has checked the values where users set them.
"""

from __future__ import annotations

from collections.abc import Callable

from .graph.lenses import lenses_at
from .resources.path import outline_of
from .resources.raster import raster_texture
from .resources.texture import pixels_of, texture_from
from .scene.labels import LayerRule
from .scene.marker import Marker, locate
from .scene.recordings import (
    Fragment,
    Quads,
    Scaled,
    exposed,
    flat_fragment,
    glyph_handle,
    image_serials,
    open_marker,
    pixel_scales,
    record_many,
    take_fragment,
)
from .scene.render_list import RenderList, on_scraps, scene_of
from .scene.unchecked import (
    FLAT,
    NO_ENTRY,
    MarkerBatch,
    add_child,
    add_children,
    child_at,
    end_recording,
    expect_small_edit,
    glyphs,
    image_handle,
    owners_within,
    place_many,
    pose_many,
    record_boxes,
    reorder,
    set_size,
    white_texture,
)

__all__ = [
    "FLAT",
    "NO_ENTRY",
    "Fragment",
    "MarkerBatch",
    "Quads",
    "Scaled",
    "add_child",
    "add_children",
    "apply_edits",
    "child_at",
    "end_recording",
    "expect_small_edit",
    "exposed",
    "flat_fragment",
    "glyph_handle",
    "glyphs",
    "has_streaming_textures",
    "image_handle",
    "image_serials",
    "is_admitted",
    "lenses_at",
    "on_demoted",
    "on_scraps",
    "open_marker",
    "outline_of",
    "owners_within",
    "pixel_scales",
    "pixels_of",
    "place_many",
    "pose_many",
    "raster_texture",
    "record_boxes",
    "record_many",
    "reorder",
    "set_size",
    "take_fragment",
    "texture_from",
    "white_texture",
]


def apply_edits(render_list: RenderList) -> None:
    """Apply the staged edits without drawing, which also lets go of the textures of removed markers."""
    scene_of(render_list).update()


def on_demoted(render_list: RenderList, callback: Callable[[Marker], object]) -> None:
    """Have `callback` told of each marker that loses the hint "always" by moving. It must not edit the list."""
    scene_of(render_list).labels.on_demoted = callback


def has_streaming_textures(render_list: RenderList) -> bool:
    return bool(scene_of(render_list).entries.materials.images.streaming)


def is_admitted(marker: Marker, layers: tuple[LayerRule, ...]) -> bool:
    """Whether a view with these layer rules shows the marker. The list's edits must have been applied."""
    if not layers:
        return True
    scene, row = locate(marker)
    return bool(scene.labels.admitted(layers)[row])
