"""The outline of an actor, drawn over a stage. It is a bare marker, so that no layout, pick or search meets it."""

from __future__ import annotations

from renderlist import Marker, Painter, Path

from ..actor import Actor
from ..stage import Stage
from ..testing.survey import lineage

_FILL, _EDGE = "#4c9aff38", "#4c9aff"
_FAR = 1e6


class Outline:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._marker: Marker | None = None
        self._drawn: object = None, None

    def follow(self, actor: Actor | None) -> None:
        """Outline the actor as it is now. Unless it has moved, this makes no frame."""
        stage = self._stage
        corners = actor.stage_vertices() if actor is not None and actor.stage is stage else None
        if corners is not None and not all(abs(each) < _FAR for corner in corners for each in corner):
            corners = None
        # In the actor's layers, it is drawn by the same views of the frame graph.
        layers = frozenset(name for each in lineage(actor) for name in each.layers) if actor and corners else None
        if (corners, layers) == self._drawn or stage.is_destroyed:
            return
        if self._marker is not None:
            self._marker.remove()
        self._marker, self._drawn = None, (corners, layers)
        if corners is not None:
            path, painter = Path().polygon([corners[index] for index in (0, 1, 3, 2)]), Painter(stage.render_list)
            with painter.marker() as self._marker:
                painter.fill(path, _FILL)
                painter.fill(path.stroked(2, join="round"), _EDGE)
            self._marker.layers = layers or ()
