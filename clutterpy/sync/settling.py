"""The first two phases of a frame, style and layout, repeated until neither has anything left to do.

Both run users' code, which may change anything. What it changes goes into the host's queues, and is taken up in the
next round, so the order in which actors are visited decides nothing.
"""

from __future__ import annotations

from collections import Counter

from renderlist import UsageError

from ..core.flags import Feature
from ..core.layout_state import Rect
from ..core.node import Host, Node
from ..core.signals import invoke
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
            invoke(callback)
    return askers


def is_settled(host: Host) -> bool:
    return not (host.unsettled or host.deferred or host.disturbed)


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
                    invoke(follow)
                if is_settled(host):
                    return
            self._count(active or list(host.unsettled))
        host.unsettled |= host.disturbed
        host.disturbed.clear()
        for node in self._arrange():
            state_of(node).announced = engine.allocation(node)
        host.deferred.clear()

    def _arrange(self) -> list[Node]:
        """Run the managers of all that is unsettled. Returns the nodes whose allocations are watched."""
        host, watched = self._host, dict[Node, None]()
        # Placing children unsettles them, so the loop reaches any depth.
        while host.unsettled:
            nodes, host.unsettled = host.unsettled, {}
            for node in nodes:
                # One that was changed during layout waits for the next round, so two managers cannot loop here.
                if (node.host is host or node.copies) and node not in host.disturbed:
                    try:
                        engine.settle(node)
                    except Exception as error:
                        host.failed(error)
                if node.features & Feature.ALLOCATION_WATCHED and node.host is host:
                    watched[node] = None
        return list(watched)

    def _announce(self, nodes: list[Node]) -> list[Node]:
        """Emit `allocation_changed` for those nodes whose boxes are new, and return them."""
        announced = []
        for node in nodes:
            if node.host is self._host and (state := state_of(node)).announced != (box := engine.allocation(node)):
                state.announced = box
                announced.append(node)
                node.emit("allocation_changed", node.owner.allocation)
        return announced

    def _retry_disturbed(self) -> list[Node]:
        """Lay out again what a manager or `content_size` changed as it ran."""
        host = self._host
        if not host.disturbed:
            return []
        boxes = {node: engine.allocation(node) for node in list(host.disturbed) if node.host is host or node.copies}
        host.disturbed.clear()
        for node, box in boxes.items():
            if self._retried.get(node) == box:
                host.relaid_in_vain.add(node)
            self._retried[node] = box
            changes.start_over(node)
        for node in boxes:
            engine.allocation(node)
        return list(boxes)

    def _count(self, active: list[Node]) -> None:
        self._rounds += 1
        self._changes.update(active)
        culprit = max(active, key=self._changes.__getitem__, default=self._host.root)
        if self._changes[culprit] > MAX_CHANGES or self._rounds > MAX_ROUNDS:
            self._host.layout_has_failed = True
            cause = "a handler, a manager or content_size changes it each time that it is laid out"
            self._host.errors.append(UsageError(f"the layout of {culprit.owner!r} does not settle: {cause}"))
