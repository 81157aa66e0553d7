"""The switch and the counter of every optimisation."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from .errors import InvalidValueError
from .fields import EqualByFields, HashedByFields
from .help import describe_attributes


@describe_attributes
@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class RenderOptions(HashedByFields):
    """A switch for each optimisation. None changes the picture, except `drafts` while something moves.

    Options are immutable: `dataclasses.replace(options, damage=False)` makes a variant. Each switch names its counter,
    the field of `Stats` that shows its work. An entry is one recorded primitive, such as a rectangle or a glyph.
    """

    culling: bool = True
    """Skip the entries that lie outside the view. Counter: `entries_culled`."""
    sieve: bool = True
    """In a long list, find what is in view from a coarse copy of the bounds first. Counter: `entries_sifted`."""
    anchors: bool = True
    """Store a large group relative to its own origin, so that moving it updates no entries. Counter: `anchors`."""
    scalar_updates: bool = True
    """Update a few moved markers without children one by one, not as arrays. Counter: `leaves_moved_singly`."""
    leaf_updates: bool = True
    """Update many moved markers without children with no walk of the tree. Counter: `leaves_moved_together`."""
    direct_moves: bool = True
    """On a stage, skip layout for a new x or y on which nothing else depends. Counter: `actors_moved_directly`."""
    plain_boxes: bool = True
    """On a stage, record new actors that are only a coloured or textured box without calling `paint`. Counter:
    `boxes_recorded_directly`.
    """
    batched_animation: bool = True
    """On a stage, compute transitions of position, scale, rotation and opacity together, as arrays. Counter:
    `actors_batched`.
    """
    batched_text: bool = True
    """On a stage, record the changed labels together, and likewise the backgrounds, borders and shadows of boxes,
    without calling `paint`. Counter: `labels_batched`.
    """
    fixed_sizes: bool = True
    """On a stage, skip layout when new content cannot change an actor's size. Counter: `relayouts_skipped`."""
    deferred_paint: bool = True
    """On a stage, leave labels unrecorded until they come into view. Counter: `paints_deferred`."""
    shared_styles: bool = True
    """On a stage, let widgets that are alike share the look-up of their style. Counter: `styles_shared`."""
    shared_sizes: bool = True
    """On a stage, let dropdowns with the same options share their measured width. Counter: `sizes_shared`."""
    column_culling: bool = True
    """On a stage, give a table's rows cells only for the columns in view. Counter: `cells_skipped`."""
    video_culling: bool = True
    """In a window, stop decoding a video that has not been seen for a second. Counter: `video_steps_skipped`."""
    damage: bool = True
    """Redraw only the parts of the picture that changed. Counter: `pixels_redrawn`."""
    damage_stencil: bool = True
    """Mark a hundred or more changed boxes in the stencil buffer, so that the pixels between them are left alone.
    Counter: `boxes_stenciled`.
    """
    revisions: bool = True
    """When a text is recorded again, redraw only the entries that differ. Counter: `entries_kept`."""
    scroll_copy: bool = True
    """Copy the pixels of a group that moved by whole pixels, instead of drawing it again. Counter: `pixels_copied`."""
    partial_present: bool = True
    """Copy only the changed part of a frame to the window. Counter: `pixels_presented`."""
    occlusion: bool = True
    """Leave out what opaque entries hide. Counters: `entries_occluded` and `clears_occluded`."""
    hollow_borders: bool = True
    """Skip the empty inside of a large border. Counter: `entries_hollowed`."""
    box_cutting: bool = True
    """Cut a path, or a large box with round corners, a blur or a rounded clip, so that only its rim needs the
    costly shader. Counter: `entries_cut`.
    """
    shader_classes: bool = True
    """Draw cheap pieces apart from those that need a costly shader. Counter: `batches_split`."""
    blits: bool = True
    """Copy an opaque streaming texture that is shown at its own size, instead of drawing it. Counter: `pixels_blitted`.
    """
    layer_damage: bool = True
    """Redraw only the changed part of a kept offscreen layer. Counter: `layers_patched`."""
    adaptive_depth: bool = True
    """In the default frame graph, skip the depth passes where little is hidden. Counter: `depth_passes_skipped`."""
    depth_passes: bool = True
    """Draw opaque entries first, with a depth buffer, so that hidden pixels are not coloured. Counter:
    `opaque_entries`.
    """
    color_in_prepass: bool = True
    """Colour small opaque entries while their depth is written. Counter: `entries_colored_in_prepass`."""
    sorting: bool = True
    """Reorder entries so that more share a draw call, where the picture allows. Counter: `batches_merged`."""
    batching: bool = True
    """Draw consecutive entries that need the same OpenGL state in one call. Counter: `draw_calls`."""
    chunking: bool = True
    """On a software renderer, draw a huge batch in parts, which bounds its memory. Counter: `draw_calls`."""
    atlas: bool = True
    """Keep small images together in one texture, the atlas, so that they share draw calls. Counter: `atlas_images`."""
    shader_clips: bool = True
    """Apply rounded and rotated clips in the shader, not through a mask. Counter: `clip_masks`."""
    layer_cache: bool = True
    """Keep offscreen layers until their content changes. Counter: `layers_reused`."""
    drafts: bool = True
    """In a window, draw what is in motion roughly, and exactly once it rests. Counters: `entries_drafted`,
    `layers_drafted`, `scrolls_drafted` and `paths_drafted`.
    """
    gpu_draws: bool = field(default_factory=lambda: os.environ.get("CLUTTERPY_GPU_DRAWS") == "1")
    """Draw what stands still from a table on the GPU, which needs OpenGL 4.3. This is off unless the environment has
    CLUTTERPY_GPU_DRAWS=1. Counter: `table_entries`.
    """
    atlas_size: int = 4096
    """The most pixels on a side of the atlas, as a power of two. A full atlas drops images to make room."""
    direct_reorders: bool = True
    """On a stage, put a view's recycled rows in order at once, with no layout. Counter: `actors_reordered`."""
    plan_reuse: bool = True
    """Draw the last frame's plan again if only streaming textures were written. Counter: `plans_reused`."""
    idle_glyphs: bool = True
    """Keep glyphs that have gone out of use, while they are fewer than those in use. Counter: `glyphs_idle`."""
    fills: bool = True
    """On a software renderer, write clears and large backgrounds without drawing. Counter: `pixels_filled`."""

    def __post_init__(self) -> None:
        size = self.atlas_size
        if not isinstance(size, int) or size < 64 or size & (size - 1):
            raise InvalidValueError(f"atlas_size must be a power of two, 64 or more, not {size!r}")

    @classmethod
    def switches(cls) -> tuple[str, ...]:
        """Return the names of all the switches."""
        return tuple(each.name for each in fields(cls) if each.type == "bool")

    @classmethod
    def reference(cls) -> RenderOptions:
        """Return options with every optimisation off, so that each entry is drawn on its own, in paint order."""
        return cls(**dict.fromkeys(cls.switches(), False))


@describe_attributes
@dataclass(slots=True, eq=False, repr=False)
class Stats(EqualByFields):
    """Counters of the work that one frame took. `RenderOptions` has the switch for each optimisation counted here.

    An entry is one recorded primitive, such as a rectangle or a glyph. Pixels are device pixels.
    """

    draw_calls: int = 0
    """The number of OpenGL calls that drew something."""
    entries: int = 0
    """The number of entries in the render list, including hidden ones."""
    #: Rows that the entry table and the marker table have room for.
    entry_capacity: int = 0
    marker_capacity: int = 0
    entries_drawn: int = 0
    """The number of entries that were drawn."""
    entries_culled: int = 0
    """The number of entries that were skipped because they lay outside the redrawn area."""
    entries_sifted: int = 0
    """The number of entries that their coarse bounds ruled out, counted once for each scan of the list."""
    entries_occluded: int = 0
    """The number of entries that were skipped because opaque ones hid them."""
    entries_hollowed: int = 0
    """The number of borders whose empty inside was skipped."""
    entries_updated: int = 0
    """The number of entries whose bounds were computed again."""
    entries_kept: int = 0
    """The number of entries that were recorded again unchanged, and so caused no redrawing."""
    entries_scrapped: int = 0
    """The number of entries that were dropped, until they are next seen, because their images left the atlas."""
    opaque_entries: int = 0
    """The number of entries that were drawn as opaque, with the depth buffer."""
    entries_colored_in_prepass: int = 0
    """The number of small opaque entries whose colour and depth were drawn in one pass."""
    batches_merged: int = 0
    """The number of draw calls that reordering the entries saved."""
    actors_recorded: int = 0
    """The number of actors, or markers of a render list, that were recorded since the frame before."""
    actors_laid_out: int = 0
    """The number of actors whose box layout worked out since the frame before."""
    bytes_uploaded: int = 0
    """The number of bytes of images, vertices and other data that were sent to the GPU."""
    pixels_redrawn: int = 0
    """The area that was drawn again, in pixels."""
    boxes_stenciled: int = 0
    """The number of changed boxes that were marked in the stencil buffer."""
    pixels_copied: int = 0
    """The number of pixels that scrolling copied instead of drawing them."""
    pixels_presented: int = 0
    """The number of pixels that were copied to the window."""
    sublists: int = 0
    """The number of runs of entries that had to be drawn apart, as a clip mask or a backdrop filter requires."""
    depth_clears: int = 0
    """The number of times that the depth buffer was cleared."""
    clip_masks: int = 0
    """The number of masks that were drawn for clips that the shader cannot apply by itself."""
    anchors: int = 0
    """The number of groups that are stored relative to their own origin, and so move at a fixed cost."""
    layers_drawn: int = 0
    """The number of offscreen layers that were drawn."""
    layers_reused: int = 0
    """The number of offscreen layers that were shown from their kept picture."""
    filter_passes: int = 0
    """The number of shader passes that filters and effects ran."""
    atlas_images: int = 0
    """The number of images in the atlas, the texture that small images share."""
    atlas_repacks: int = 0
    """The number of times that the atlas was packed again to make room."""
    table_entries: int = 0
    """The number of entries in the GPU table. Those that it draws count as neither drawn nor culled."""
    table_draws: int = 0
    """The number of draw calls that the GPU table made. They are counted in `draw_calls` too."""
    table_drops: int = 0
    """The number of times that the GPU table was thrown away, to be built again."""
    gl_objects: int = 0
    """The number of textures, buffers, framebuffers and vertex arrays that the renderer holds."""
    leaves_moved_singly: int = 0
    """The number of moved markers without children that were updated one by one."""
    leaves_moved_together: int = 0
    """The number of moved markers without children that were updated with no walk of the tree."""
    actors_moved_directly: int = 0
    """The number of actors whose new x or y skipped layout."""
    boxes_recorded_directly: int = 0
    """The number of plain boxes that were recorded without a call of `paint`."""
    actors_batched: int = 0
    """The number of actors whose transitions were computed together, as arrays."""
    labels_batched: int = 0
    """The number of labels that were recorded together, as arrays."""
    relayouts_skipped: int = 0
    """The number of changes of text that needed no layout, because they could not change a size."""
    paints_deferred: int = 0
    """The number of labels that were left unrecorded because they were out of view."""
    styles_shared: int = 0
    """The number of widgets that took their style from an earlier look-up."""
    sizes_shared: int = 0
    """The number of dropdowns that took their width from an earlier measurement."""
    cells_skipped: int = 0
    """The number of table cells that were not filled because their columns were out of view."""
    entries_cut: int = 0
    """The number of large boxes that were cut into a plain inside and a rim."""
    batches_split: int = 0
    """The number of draw calls that were added so that cheap pieces could avoid a costly shader."""
    depth_passes_skipped: int = 0
    """The number of sublists that were drawn in paint order, because little in them was hidden."""
    clears_occluded: int = 0
    """The number of clears that opaque entries made smaller or needless."""
    pixels_blitted: int = 0
    """The number of pixels of streaming textures that were copied instead of drawn."""
    layers_patched: int = 0
    """The number of offscreen layers of which only the changed part was drawn."""
    entries_drafted: int = 0
    """The number of entries, such as glyphs in motion, that were stretched instead of being made again."""
    layers_drafted: int = 0
    """The number of offscreen layers in motion whose kept picture was stretched."""
    scrolls_drafted: int = 0
    """The number of scrolling groups that were drawn at the nearest whole pixel."""
    paths_drafted: int = 0
    """The number of changing strokes that were drawn in the quicker, rough way."""
    video_steps_skipped: int = 0
    """The number of times that a playing video was not decoded, because it was out of view."""
    actors_reordered: int = 0
    """The number of rows that took another place among their siblings without being laid out."""
    plans_reused: int = 0
    """The number of views that were drawn from the plan of the frame before. Such a view adds nothing to the counters
    of culling, layers and drafts.
    """
    glyphs_idle: int = 0
    """The number of glyphs that no entry uses, and that are kept in case one soon does."""
    pixels_filled: int = 0
    """The number of pixels that were set to a colour without being drawn."""
    actors_posed_directly: int = 0
    """The number of actors whose new 2D transform or opacity was written with others, under `direct_moves`."""


@describe_attributes
class DrawCall(NamedTuple):
    """One OpenGL draw call of a frame, as `Renderer.explain` lists them."""

    view: str
    """The path in the frame graph of the view that made the call."""
    sublist: int
    """The index of the run of entries that the call belongs to, or -1 for the GPU table."""
    render_pass: str
    """The pass of the call: "prepass", "opaque", "translucent", "painter", or "table" for the GPU table."""
    quads: int
    """The number of rectangles that the call drew. It is 0 for a mesh and for the GPU table."""
    box: tuple[int, int, int, int]
    """The bounds of what the call drew, as x0, y0, x1, y1 in the device pixels of its target."""
    reason: str
    """Why it is not part of the call before: "first", "view", "layer", the barrier that starts its sublist, "pass",
    "mode", "mesh", "program", "blend", "uniforms", "texture", "shader" or "batching off"."""
    #: The entries that it draws, as rows of the list's own table. They mean nothing after the next edit.
    rows: tuple[int, ...] = ()
