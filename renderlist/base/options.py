"""The switch and the counter of every optimisation."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from .errors import InvalidValueError
from .help import describe_attributes


@describe_attributes
@dataclass(frozen=True, slots=True, kw_only=True)
class RenderOptions:
    """Which optimisations are on. None of them changes the picture, but for `drafts` while something moves.

    Options are immutable: `dataclasses.replace(options, damage=False)` makes a variant.
    """

    culling: bool = True
    """Skip entries outside the view. Counter: `entries_culled`."""
    sieve: bool = True
    """In a long list, scan a coarse copy of the bounds first. Counter: `entries_sifted`."""
    anchors: bool = True
    """Move a large group by one row instead of by all its entries. Counter: `anchors`."""
    scalar_updates: bool = True
    """Resolve a few moved leaves one by one, without the array passes. Counter: `leaves_moved_singly`."""
    leaf_updates: bool = True
    """Resolve many moved leaves without a walk of the tree. Counter: `leaves_moved_together`."""
    direct_moves: bool = True
    """On a stage: write an actor's new x or y straight to its marker, where nothing else depends on them. Counter:
    `actors_moved_directly`."""
    plain_boxes: bool = True
    """On a stage: record new actors that are only a coloured or textured box without painting them. Counter:
    `boxes_recorded_directly`."""
    batched_animation: bool = True
    """On a stage: compute transitions of position, scale, rotation and opacity as arrays. Counter: `actors_batched`."""
    batched_text: bool = True
    """On a stage: shape and record the labels that changed together, as arrays. Counter: `labels_batched`."""
    fixed_sizes: bool = True
    """On a stage: lay nothing out for new content in an actor whose size it cannot change. Counter:
    `relayouts_skipped`."""
    deferred_paint: bool = True
    """On a stage: leave actors that are out of view unpainted until they come into it. Counter: `paints_deferred`."""
    shared_styles: bool = True
    """On a stage: equal widgets share the work of styling. Counter: `styles_shared`."""
    shared_sizes: bool = True
    """On a stage: equal widgets share their measured sizes. Counter: `sizes_shared`."""
    column_culling: bool = True
    """On a stage: a table fills only the cells of columns in view. Counter: `cells_skipped`."""
    damage: bool = True
    """Redraw only what changed. Counter: `pixels_redrawn`."""
    damage_stencil: bool = True
    """Guard what lies between hundreds of changes with the stencil buffer. Counter: `boxes_stenciled`."""
    revisions: bool = True
    """When a text is recorded again, redraw only the entries that differ. Counter: `entries_kept`."""
    scroll_copy: bool = True
    """Copy the pixels of a group that moved by whole pixels. Counter: `pixels_copied`."""
    partial_present: bool = True
    """Copy only what changed to the window. Counter: `pixels_presented`."""
    occlusion: bool = True
    """Leave out what opaque entries hide. Counters: `entries_occluded` and `clears_occluded`."""
    hollow_borders: bool = True
    """Leave out the hole of a large border. Counter: `entries_hollowed`."""
    box_cutting: bool = True
    """Cut a large box that has round corners, a blur or a rounded clip into plain and edge pieces. Counter:
    `entries_cut`."""
    shader_classes: bool = True
    """Draw cheap pieces apart from those that need a costly shader. Counter: `batches_split`."""
    blits: bool = True
    """Copy an opaque streaming picture that is shown at its own size. Counter: `pixels_blitted`."""
    layer_damage: bool = True
    """When the content of a kept layer changes, redraw only that part of it. Counter: `layers_patched`."""
    adaptive_depth: bool = True
    """In the default frame graph, skip the depth passes where little is hidden. Counter: `depth_passes_skipped`."""
    depth_passes: bool = True
    """Draw opaque coverage first, against the depth buffer. Counter: `opaque_entries`."""
    color_in_prepass: bool = True
    """Colour small opaque entries while their depth is written. Counter: `entries_colored_in_prepass`."""
    sorting: bool = True
    """Order entries by state where the picture allows. Counter: `batches_merged`."""
    batching: bool = True
    """Draw neighbours of equal state in one call. Counter: `draw_calls`."""
    chunking: bool = True
    """On a software renderer, draw a huge batch in parts, which bounds its memory. Counter: `draw_calls`."""
    atlas: bool = True
    """Keep small images in one texture. Counter: `atlas_images`."""
    shader_clips: bool = True
    """Apply rounded and rotated clips in the shader, not through a mask. Counter: `clip_masks`."""
    layer_cache: bool = True
    """Keep offscreen layers until their content changes. Counter: `layers_reused`."""
    drafts: bool = True
    """In a window, draw roughly what is in motion. Counters: `entries_drafted`, `layers_drafted`, `scrolls_drafted`
    and `paths_drafted`."""
    gpu_draws: bool = field(default_factory=lambda: os.environ.get("CLUTTERPY_GPU_DRAWS") == "1")
    """Draw what stands still from a table on the GPU, given GL 4.3. Off, unless the environment has
    CLUTTERPY_GPU_DRAWS=1. Counter: `table_entries`."""
    atlas_size: int = 4096
    """The atlas grows to this many pixels a side, a power of two, and then evicts."""

    def __post_init__(self) -> None:
        size = self.atlas_size
        if not isinstance(size, int) or size < 64 or size & (size - 1):
            raise InvalidValueError(f"atlas_size must be a power of two, 64 or more, not {size!r}")

    @classmethod
    def switches(cls) -> tuple[str, ...]:
        """The names of the switches."""
        return tuple(each.name for each in fields(cls) if each.type == "bool")

    @classmethod
    def reference(cls) -> RenderOptions:
        """Every optimisation off: each entry is drawn on its own, in paint order."""
        return cls(**dict.fromkeys(cls.switches(), False))


@describe_attributes
@dataclass(slots=True)
class Stats:
    """What one frame cost."""

    draw_calls: int = 0
    entries: int = 0
    """Entries in the list, hidden ones too."""
    #: Rows that the entry table and the marker table have room for.
    entry_capacity: int = 0
    marker_capacity: int = 0
    entries_drawn: int = 0
    entries_culled: int = 0
    entries_sifted: int = 0
    """Those that the coarse bounds rejected, once for each scan."""
    entries_occluded: int = 0
    entries_hollowed: int = 0
    entries_updated: int = 0
    """Entries whose bounds were computed again."""
    entries_kept: int = 0
    """Entries that were recorded again as they were, and so damaged nothing."""
    entries_scrapped: int = 0
    opaque_entries: int = 0
    entries_colored_in_prepass: int = 0
    batches_merged: int = 0
    actors_recorded: int = 0
    """Markers that were recorded since the frame before. On a stage, each is an actor."""
    actors_laid_out: int = 0
    """On a stage: boxes that layout worked out since the frame before."""
    bytes_uploaded: int = 0
    pixels_redrawn: int = 0
    boxes_stenciled: int = 0
    pixels_copied: int = 0
    pixels_presented: int = 0
    sublists: int = 0
    depth_clears: int = 0
    clip_masks: int = 0
    anchors: int = 0
    layers_drawn: int = 0
    layers_reused: int = 0
    filter_passes: int = 0
    atlas_images: int = 0
    atlas_repacks: int = 0
    table_entries: int = 0
    """Entries in the GPU table. Those that it draws are in none of the counters of drawn and culled entries."""
    table_draws: int = 0
    """Multi-draw-indirect calls. They are among `draw_calls`."""
    table_drops: int = 0
    gl_objects: int = 0
    """Textures, buffers, framebuffers and vertex arrays that the renderer holds."""
    leaves_moved_singly: int = 0
    leaves_moved_together: int = 0
    actors_moved_directly: int = 0
    """These are counted on a stage."""
    boxes_recorded_directly: int = 0
    actors_batched: int = 0
    labels_batched: int = 0
    relayouts_skipped: int = 0
    paints_deferred: int = 0
    styles_shared: int = 0
    sizes_shared: int = 0
    cells_skipped: int = 0
    entries_cut: int = 0
    """These are counted by the renderer."""
    batches_split: int = 0
    depth_passes_skipped: int = 0
    clears_occluded: int = 0
    pixels_blitted: int = 0
    layers_patched: int = 0
    entries_drafted: int = 0
    layers_drafted: int = 0
    scrolls_drafted: int = 0
    paths_drafted: int = 0


@describe_attributes
class DrawCall(NamedTuple):
    """One call of a frame that was asked to explain itself."""

    view: str
    """The path of its view in the frame graph."""
    sublist: int
    """-1 for the GPU table, whose pass is "table"."""
    render_pass: str
    quads: int
    """0 for a mesh or the table."""
    box: tuple[int, int, int, int]
    """x0, y0, x1, y1 in the device pixels of its target."""
    reason: str
    """Why it is not part of the call before: "first", "view", "layer", the barrier that starts its sublist, "pass",
    "mode", "mesh", "program", "blend", "uniforms", "texture", "shader" or "batching off"."""
    #: The entries that it draws, as rows of the list's own table. They mean nothing after the next edit.
    rows: tuple[int, ...] = ()
