"""Sets a graph's steps on a surface, and decides what each of them must draw in a frame.

Each step that draws has a planner of its own. All redraw the same pixels, since one may lie over another.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.geometry import Array, PixelBox, box_area
from ..base.options import RenderOptions, Stats
from ..plan.damage import Region, region_of
from ..plan.planner import Planner
from ..plan.selection import Sort
from ..plan.view import Camera
from ..scene.damage import Damage
from ..scene.draw_cache import BACKDROP
from ..scene.marker import markers_by_row
from ..scene.render_list import RenderList, finish_sketches, request_recordings, scene_of
from .resources import Attachment
from .steps import Step, with_first_clears
from .view import Debug

if TYPE_CHECKING:
    from ..plan.gpu_table import GpuTable
    from ..plan.see_through import SeeThrough

# Recording one marker can bring another into view, so the rounds need a limit.
_MAX_ROUNDS = 12
# Its damage can also reach a scrapped neighbour, and so on along a row. After this many rounds, all is drawn.
_PARTIAL_ROUNDS = 4


@dataclass(slots=True, eq=False, repr=False)
class PlacedStep:
    """A step on a surface. One that only clears has no planner."""

    step: Step
    camera: Camera
    planner: Planner | None
    options: RenderOptions
    #: The passes to plan for.
    passes: frozenset[str]
    #: What it draws in this frame.
    region: Region | None = None


class Frame:
    def __init__(self, render_list: RenderList, max_size: int) -> None:
        self._list, self._scene, self._max_size = render_list, scene_of(render_list), max_size
        self.steps: list[PlacedStep] = []
        self.table: GpuTable | None = None
        #: What this frame draws on the surface; and what changed there, which is less under a debug view.
        self.region: Region | None = None
        self.damaged: Region | None = None
        #: The planner of a graph that draws the whole surface once. Only that can scroll by copying.
        self.sole: Planner | None = None
        self._planners: dict[object, Planner] = {}
        self._drawing: list[tuple[PlacedStep, Planner]] = []
        self._box: PixelBox = (0, 0, 0, 0)
        self._edited: list[PixelBox] = []
        self._safe = True
        self._see_through: SeeThrough | None = None

    def arrange(
        self, steps: Sequence[Step], size: tuple[int, int], scale: tuple[float, float], options: RenderOptions
    ) -> bool:
        """Take a new or edited graph. Returns whether the next frame must be drawn whole."""
        old, known, self.steps, self._planners = self.steps, self._planners, [], {}
        for step in with_first_clears(steps):
            planner, passes = None, frozenset(view.render_pass for view in step.passes)
            if step.passes:
                # A planner keeps the pictures of offscreen layers, which depend on all of this.
                key = len(self._planners), step.selection, step.passes[-1].parameters
                planner = self._planners[key] = known.get(key) or Planner(self._scene, self._max_size, step.selection)
            if step.selection.strict:
                passes = passes - {"painter"} | {"opaque", "translucent"}
            self.steps.append(PlacedStep(step, step.camera(size, scale), planner, _options(step, options), passes))
        self._box = (0, 0, *size)
        self._drawing = [(placed, placed.planner) for placed in self.steps if placed.planner]
        self._safe = all(placed.step.damage_safe for placed in self.steps)
        alone = self._safe and len(self._drawing) == 1 and all(each.camera.box == self._box for each in self.steps)
        self.sole = self._drawing[0][1] if alone and not self._drawing[0][0].step.selection.by_material else None
        if len(old) != len(self.steps):
            return True
        edited = [each for pair in zip(old, self.steps, strict=True) if pair[0].step != pair[1].step for each in pair]
        self._edited = [each.camera.box for each in edited if box_area(each.camera.box)]
        return bool(edited) and (alone or any(each.step.view.target or each.step.view.debug for each in edited[::2]))

    def use_table(self, wanted: bool) -> None:
        wanted = wanted and any(placed.step.takes_table for placed in self.steps)
        if wanted and self.table is None:
            from ..plan.gpu_table import GpuTable

            self.table = GpuTable(self._scene, self._max_size)
        elif not wanted and self.table is not None:
            self.table.close()
            self.table = None

    @property
    def may_hide_clear(self) -> bool:
        """Whether the frame is one clear of a few boxes, then one plan whose opaque pieces replace what is there."""
        if not (self.sole and self.region) or self.region.mask is not None:
            return False
        if self.region.pixels == box_area(self._box) and not self.sole.repeats.kept:
            return False  # the driver clears while the frame is planned
        first, last = self.steps[0], self.steps[-1]
        return len(self.steps) == 2 and not first.planner and last.step.takes_table and not last.step.view.clears

    @property
    def has_drafts(self) -> bool:
        return self._scene.drafts.any or any(planner.has_drafts for _, planner in self._drawing)

    def update(self, whole: bool, draft: bool, stats: Stats) -> None:
        """Apply the list's edits and prepare the steps, until no marker in view needs recording again."""
        render_list, scene, table = self._list, self._scene, self.table
        asked: set[object] = set()
        for turn in range(_MAX_ROUNDS + 1):
            scene.damage.everything |= whole or turn >= _PARTIAL_ROUNDS
            scene.update()
            if self._see_through or (scene.entries.materials.readers and scene.anchors.layers.size):
                self._look_through()
            if not turn:
                scene.drafts.begin(draft and self.sole is not None and table is None)
                for placed, planner in self._drawing:
                    planner.follow_motion(placed.camera)
            if table is not None:
                (table.catch_up if turn else table.begin_frame)(stats)
            self._prepare(scene.damage)
            if turn == _MAX_ROUNDS:
                break
            # This notes what is in motion, so it comes before asking what is at rest.
            recorded = render_list.on_scrap is not None and self.region is not None and self._record_again(asked)
            refined = not turn and self._refine()
            if not (recorded or refined):
                break
        scene.damage, self._edited = Damage(), []
        scene.anchors.forget_changes()

    def _look_through(self) -> None:
        from ..plan.see_through import SeeThrough

        through = self._see_through or SeeThrough(self._scene)
        through.follow()
        self._see_through = through if len(through.layers) else None
        for _, planner in self._drawing:
            planner.layers.see_through = self._see_through

    def _record_again(self, asked: set[object]) -> bool:
        """Have the markers in view that are out of date recorded, unless `asked` before. Returns whether any were."""
        rows, exposures = self.sole.out_of_date() if self.sole else self._out_of_date()
        if not len(rows):
            return False
        markers = markers_by_row(self._scene)
        pairs = zip((markers[row] for row in rows.tolist()), exposures.T.tolist(), strict=True)
        if wanted := {marker: exposure for marker, exposure in pairs if marker and marker not in asked}:
            asked.update(wanted)
            request_recordings(self._list, wanted)
        return bool(wanted)

    def _refine(self) -> bool:
        """Damage the drafts that have come to rest, so that they are drawn exactly. Returns whether there were any."""
        scene, found = self._scene, False
        for _, planner in self._drawing:
            if planner.layers.has_drafts and len(layers := planner.layers.take_rested()):
                scene.touch_layers(layers)
                found = True
        if scene.drafts.any:
            stretched, sketched = scene.drafts.take_rested(scene.anchors.node)
            if len(stretched):
                scene.touch(scene.entries.of(stretched))
            markers = markers_by_row(scene)
            finish_sketches(self._list, [marker for row in sketched.tolist() if (marker := markers[row])])
            found |= bool(len(stretched) or len(sketched))
        return found

    def _prepare(self, damage: Damage) -> None:
        for placed, planner in self._drawing:
            planner.table = self.table if placed.step.takes_table else None
        if self.sole:
            placed = self._drawing[0][0]
            self.sole.prepare(placed.camera, damage, placed.options)
            self.region = self.sole.region
            for placed in self.steps:
                placed.region = self.region
            return
        self.region = self._shared_region(damage)
        for placed in self.steps:
            region, box = self.region, placed.camera.box
            if region is not None:
                region = (Region([box]) if placed.step.view.target else region).within(box)
            placed.region = region
            if placed.planner:
                placed.planner.focus(placed.camera, region, placed.options)

    def _shared_region(self, damage: Damage) -> Region | None:
        self.damaged, entries = None, self._scene.entries
        damage.settle_probes()
        if not box_area(self._box) or not (damage or self._edited):
            return None
        whole = Region([self._box])
        if damage.everything:
            self.damaged = whole
            return whole
        boxes = [planner.damaged(placed.camera, damage) for placed, planner in self._drawing]
        self.damaged = region = region_of(np.hstack((*boxes, np.empty((4, 0)))), self._box, self._edited)
        # A backdrop reads round the damage, and through whichever views lie below.
        if not self._safe or entries.materials.traits() & BACKDROP or self._see_through:
            return whole
        if region is not None and (self.table or (region.mask is not None and entries.shapes.is_mesh.any())):
            return Region([region.box])
        return region

    def _out_of_date(self) -> tuple[Array, Array]:
        """A marker has one recording: at the scale of the first step that sees it, and of all that any step sees."""
        found = [planner.out_of_date() for _, planner in self._drawing]
        markers, first = np.unique(np.concatenate([np.empty(0, np.intp), *(each[0] for each in found)]), True)
        if not len(markers):
            return markers, np.empty((5, 0))
        exposures = np.hstack([each[1] for each in found])[:, first]
        waits = np.zeros(len(markers), bool)
        for placed, planner in reversed(self._drawing):
            sees, deferred, own = planner.exposures(placed.camera, markers)
            exposures[0, sees], waits = own[0, sees], waits | deferred
            exposures[1:3, sees] = np.minimum(exposures[1:3], own[1:3])[:, sees]
            exposures[3:5, sees] = np.maximum(exposures[3:5], own[3:5])[:, sees]
        wanted = waits | (exposures[0] != self._scene.nodes.scale[markers])
        return markers[wanted], exposures[:, wanted]


def _options(step: Step, options: RenderOptions) -> RenderOptions:
    """The renderer's options, without the optimisations that would change what this step asks for."""
    selection, changes = step.selection, dict[str, bool]()
    if selection.sort is Sort.BACK_TO_FRONT:
        changes |= {"sorting": False, "depth_passes": False}
    if not step.view.adaptive:
        changes["adaptive_depth"] = False
    if not selection.covers:
        changes |= {"occlusion": False, "depth_passes": False}
    if selection.strict:
        changes |= {"occlusion": False, "depth_passes": True, "color_in_prepass": False}
    if step.view.debug is Debug.CLIPS:
        changes["layer_cache"] = False
    if any(isinstance(value, Attachment) for view in step.passes for _, value in view.parameters):
        changes["layer_cache"] = False
    return replace(options, **changes) if changes else options
