"""Taking the picture and the record of a stage, an actor or an array."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array, box_area

from ..actor import Actor
from ..images import wait_for_images
from ..stage import Stage
from . import record
from .compare import as_pixels
from .digests import painted, renderer_of
from .environment import CheckError, loaded_snapshot
from .sight import pixels_of, seen_by, views
from .survey import Box, extent, lineage, name_of
from .variants import Variant, varied

_SAMPLES = 24
_AS_IT_IS = Variant()


@dataclass
class Capture:
    pixels: Array
    record: record.Record
    defaults: dict[str, dict[str, Any]] = field(default_factory=dict)
    stage: Stage | None = None
    #: Of the picture on the stage, in device pixels.
    origin: tuple[int, int] = 0, 0
    #: The pixels that may lie on an edge without antialiasing.
    jagged: Array = field(default_factory=lambda: np.zeros((0, 0), bool))

    def actors_under(self, wrong: Array) -> list[str]:
        """The names of the topmost actors at a sample of these pixels, the commonest first."""
        places, stage = np.argwhere(wrong), self.stage
        if stage is None or not len(places):
            return []
        sample = places[np.linspace(0, len(places) - 1, _SAMPLES).astype(int), ::-1]
        found = Counter(stage.actor_at(x, y) for x, y in (sample + self.origin + 0.5) / stage.scale_factor)
        return list(dict.fromkeys(name_of(actor) for actor, _ in found.most_common(3) if actor is not None))


@contextmanager
def capture(
    subject: Any, mask: Actor | str | Iterable[Actor | str], margin: float, variant: Variant = _AS_IT_IS
) -> Iterator[Capture]:
    """An actor that is on no stage is lent a white one for the length of the block."""
    wanted = [mask] if isinstance(mask, Actor | str) else list(mask)
    if not isinstance(subject, Actor):
        if wanted:
            raise InvalidValueError("a mask names actors, so it needs a stage or an actor to compare")
        if variant.words:
            raise InvalidValueError("variants change a scene, so they need a stage or an actor to compare")
        yield Capture(as_pixels(subject), record.empty())
    elif subject.stage is not None:
        with varied(subject.stage, subject.stage, variant):
            yield _capture(subject, subject.stage, wanted, margin)
    else:
        root, holder = lineage(subject)[-1], Actor()
        with Stage(children=[holder]) as stage:
            holder.add_child(root)
            try:
                with varied(stage, subject, variant):
                    wait_for_images(stage)
                    x1, y1, x2, y2 = extent(subject) or (0, 0, 1, 1)
                    holder.translation_x, holder.translation_y = math.ceil(margin - x1), math.ceil(margin - y1)
                    stage.width, stage.height = (math.ceil(side + 2 * margin) + 1 for side in (x2 - x1, y2 - y1))
                    yield _capture(subject, stage, wanted, margin)
            finally:
                holder.remove_child(root)


def _capture(subject: Actor, stage: Stage, mask: list[Actor | str], margin: float) -> Capture:
    pixels, lenses = loaded_snapshot(stage), views(stage)[::-1]
    box: Box | None = 0, 0, pixels.shape[1], pixels.shape[0]
    if subject is not stage:
        shown = filter(None, (pixels_of(subject, stage, lens, margin) for lens in lenses))
        box = max(shown, key=box_area, default=None)
    if box is None:
        causes = "hidden, empty, clipped or outside the stage or every view of it"
        raise CheckError(f"nothing of {name_of(subject)} shows: it is {causes}")
    x1, y1, x2, y2 = map(int, box)
    masked = [actor for each in mask for actor in _resolve(each, stage)]
    drawn, areas = painted(stage, (x1, y1, x2, y2), masked), [seen for lens in lenses if (seen := seen_by(lens, box))]
    scene, defaults = record.take(subject, areas, set(masked), drawn.actors)
    scene.update(
        renderer=renderer_of(stage), size=[x2 - x1, y2 - y1], digests={"rows": drawn.rows, "columns": drawn.columns}
    )
    for index, actor in enumerate(masked, 1):
        # One that is out of sight now keeps its entry, so that its box in the golden stays masked.
        for number, lens in enumerate(lenses if extent(actor) else (), 1):
            # Glyphs and blended edges reach a little outside their boxes.
            edges = pixels_of(actor, stage, lens, 1) or (x1, y1, x1, y1)
            name = f"{index} {actor.id or type(actor).__name__}" + f" in view {number}" * (number > 1)
            scene["masks"][name] = [int(edge - start) for edge, start in zip(edges, (x1, y1, x1, y1), strict=True)]
    return Capture(np.ascontiguousarray(pixels[y1:y2, x1:x2]), scene, defaults, stage, (x1, y1), drawn.jagged)


def _resolve(each: Actor | str, stage: Stage) -> list[Actor]:
    if isinstance(each, Actor) and each.stage is stage:
        return [each]
    if isinstance(each, str) and (found := [actor for actor in stage.walk() if actor.id == each]):
        return found
    raise InvalidValueError(f"cannot mask {each!r}: it is neither an actor on this stage nor the id of one")
