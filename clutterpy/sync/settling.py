"""The first two phases of a frame, style and layout, repeated until neither has anything left to do.

Both run users' code, which may change anything. What it changes goes into the host's queues, and is taken up in the
next round, so the order in which actors are visited decides nothing.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

from renderlist import UsageError

from ..core.errors import is_accident
from ..core.flags import Feature
from ..core.layout_state import Rect
from ..core.node import Host, Node
from ..core.signals import handlers_of, invoke
from ..core.transform import pose
from ..layout import changes, engine
from ..layout.state import state_of

#: How often one actor may start another round in a frame, and how many rounds there may be in all.
MAX_CHANGES, MAX_ROUNDS = 256, 4096


def run_deferred(host: Host) -> list[Node]:
    """The style phase: make the calls that wait for layout. Returns the nodes that had asked for them."""
    askers = []
    for callback in list(host.deferred):
        if (node := host.deferred.pop(callback, None)) is not None and node.host is host:
            askers.append(node)
            _call(host, callback)
    return askers


def _call(host: Host, callback: Callable[..., object], *args: object) -> None:
    """An error is reported, as from any handler. One that escapes a stock widget's handler has cut its work short."""
    if (error := invoke(callback, *args)) is not None and is_accident(error):
        host.suspect_errors.append(error)


def is_settled(host: Host) -> bool:
    return not (host.unsettled or host.deferred or host.disturbed)


def _was_shown_in(node: Node, box: Rect) -> bool:
    """Whether the last frame had the actor in this box. It may be dirty for a change that has moved nothing."""
    if node.size != box[2:] or node.motion is not None or node.marker is None:
        return False
    return math.dist(node.marker.transform, pose(node.values, *box)) < 1e-9


class Settling:
    """The rounds of one frame."""

    def __init__(self, host: Host) -> None:
        self._host, self._rounds = host, 0
        self._changes: Counter[Node] = Counter()
        #: The box that each node had when a change made during layout last had it laid out again.
        self._retried: dict[Node, Rect | None] = {}

    def run(self) -> None:
        host = self._host
        while not host.layout_has_failed:
            active = run_deferred(host)
            active += self._announce(self._arrange())
            active += self._retry_disturbed()
            if is_settled(host):
                for follow in host.followers.copy():
                    _call(host, follow)
                if is_settled(host):
                    return
            self._count(active or list(host.unsettled))
        host.unsettled |= host.disturbed
        host.disturbed.clear()
        for node in self._arrange():
            state_of(node).announced = self._box(node)
        host.deferred.clear()
        host.disturbed.clear()

    def _arrange(self) -> list[Node]:
        """Run the managers of all that is unsettled. Returns the nodes whose allocations are watched."""
        host, watched, visits = self._host, dict[Node, None](), dict[Node, int]()
        # Placing children unsettles them, so the loop reaches any depth.
        while host.unsettled:
            nodes, host.unsettled = host.unsettled, {}
            for node in nodes:
                visits[node] = visits.get(node, 0) + 1
                if visits[node] > MAX_CHANGES:
                    host.disturbed[node] = None
                # One that was changed during layout waits for the next round, where such changes are counted.
                if (node.host is host or node.copies) and node not in host.disturbed:
                    try:
                        engine.lay_out(node)
                    except Exception as error:
                        host.failed(error)
                if node.features & Feature.ALLOCATION_WATCHED and node.host is host:
                    watched[node] = None
        return list(watched)

    def _box(self, node: Node) -> Rect | None:
        try:
            return engine.allocation(node)
        except Exception as error:
            self._host.failed(error)
            return None

    def _announce(self, nodes: list[Node]) -> list[Node]:
        """Emit `allocation_changed` for those nodes whose boxes are new, and return them."""
        host, announced = self._host, []
        for node in nodes:
            if node.host is host and (box := self._box(node)) and (state := state_of(node)).announced != box:
                if state.announced is None and _was_shown_in(node, box):
                    state.announced = box
                    continue
                announced.append(node)
                allocation, suspects = node.owner.allocation, len(host.suspect_errors)
                for handler in handlers_of(node.signal("allocation_changed")):
                    _call(host, handler, allocation)
                # Last, so that handlers which were cut short run again after the rebuild.
                state.announced = box if len(host.suspect_errors) == suspects else None
        return announced

    def _retry_disturbed(self) -> list[Node]:
        """Lay out again what a manager or `content_size` changed as it ran, until that gives the same box twice."""
        host, retried = self._host, []
        if not host.disturbed:
            return []
        boxes = {node: self._box(node) for node in list(host.disturbed) if node.host is host or node.copies}
        for node, box in boxes.items():
            del host.disturbed[node]
            if node not in self._retried or self._retried[node] != box:
                self._retried[node] = box
                retried.append(node)
                changes.start_over(node)
            else:
                host.relaid_in_vain.add(node)
                if node.features & Feature.ARRANGES:
                    host.unsettled[node] = None
        host.disturbed = {node: None for node in host.disturbed if node.host is host or node.copies}
        for node in retried:
            self._box(node)
        return retried

    def _count(self, active: list[Node]) -> None:
        self._rounds += 1
        self._changes.update(active)
        culprit = max(active, key=self._changes.__getitem__, default=self._host.root)
        if self._changes[culprit] > MAX_CHANGES or self._rounds > MAX_ROUNDS:
            self._host.layout_has_failed = True
            cause = "a handler, a manager or content_size changes it each time that it is laid out"
            self._host.errors.append(UsageError(f"the layout of {culprit.owner!r} does not settle: {cause}"))
