"""Finds the actors at a point of the window, and where actors are on the stage."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from renderlist import toolkit
from renderlist.graph.lenses import Lens

from ..core.node import Host, Node
from ..layout import engine
from .scene_sync import SceneSync


class Picker:
    def __init__(self, host: Host, sync: SceneSync) -> None:
        self._host, self._sync = host, sync

    def lenses(self, point: tuple[float, float] | None = None) -> Sequence[Lens | None]:
        """The views of the frame graph, or those at a point, topmost first. None is the stage as it is."""
        stage = self._host.stage
        return toolkit.lenses_at(stage.frame_graph, stage.id, (stage.width, stage.height), stage.scale_factor, point)

    def hits(self, x: float, y: float, reactive_only: bool) -> Iterator[tuple[Node, Lens | None]]:
        """The actors at a point of the window, topmost first and ending with the stage, each with its view."""
        host, stage = self._host, self._host.stage
        self.prepare(reactive_only)
        if stage.is_destroyed or not (0 <= x < stage.width and 0 <= y < stage.height):
            return
        seen, lens = {host.root}, None
        for lens in self.lenses((x, y)):
            point, layers = ((x, y), ()) if lens is None else (lens.to_stage(x, y), lens.layers)
            for marker, local_x, local_y in host.render_list.markers_at(*point):
                node = marker.owner
                if node in seen or (reactive_only and not node.owner.reactive):
                    continue
                if toolkit.is_admitted(marker, layers) and node.owner.contains(local_x, local_y):
                    seen.add(node)
                    yield node, lens
        # The bare stage belongs to the lowest view: the world, and not what is laid over it.
        yield host.root, lens

    def prepare(self, reactive_only: bool) -> None:
        """Bring the hit boxes up to date. With `reactive_only`, bare groups that are not reactive are left out."""
        host = self._host
        host.root.check_usable()
        self._sync.flush()
        try:
            for node in list(host.unmeasured_reactive if reactive_only else host.unmeasured):
                host.inside(node).hit_box = (0.0, 0.0, *engine.allocation(node)[2:])
                host.unmeasured.discard(node)
                host.unmeasured_reactive.discard(node)
            toolkit.apply_edits(host.render_list)
        except BaseException:
            self._sync.request_rebuild()
            raise
