"""An event's way through the tree: down from the stage to its target, and up again.

Handlers may edit the tree as they like. The path is fixed beforehand, and actors that have left it are skipped.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from ..core.events import Event, signal_for
from ..core.node import Node
from ..core.signals import Signal, handlers_of, invoke


def watch(node: Node) -> None:
    """Have `Dispatcher.forget` called when a node that is about to be remembered leaves its stage."""
    if node.input is None:
        node.input = ()


def is_enabled(node: Node) -> bool:
    return all(each.owner.enabled for each in node.lineage())


def takes_input(node: Node) -> bool:
    """Whether a node is on a stage, and neither it nor an ancestor is hidden or disabled."""
    return node.host is not None and all(map(is_open, node.lineage()))


def is_open(node: Node) -> bool:
    return node.owner.enabled and node.owner.visible


def is_within(node: Node, ancestor: Node) -> bool:
    return ancestor in node.lineage()


def path_to(target: Node) -> list[Node]:
    """From the stage down to `target`, ending before the first actor that is disabled."""
    path = list(target.lineage())[::-1]
    return path[: next((i for i, node in enumerate(path) if not node.owner.enabled), None)]


def shortcut_signal(key: str, modifiers: Collection[str]) -> str:
    return "shortcut " + "+".join((*sorted(modifiers), key))


def heard_signal(node: Node, name: str) -> Signal[...] | None:
    """An input signal, if it has a handler."""
    if (node.signals and name in node.signals) or (name in node.owner._own_handlers and not node.dead):
        return node.signal(name) or None
    return None


def emit(node: Node, name: str, *args: object) -> None:
    """Emit a signal, but to no further handler once the actor is destroyed."""
    if signal := heard_signal(node, name):
        for handler in handlers_of(signal):
            if not node.dead:
                invoke(handler, *args)


def deliver(
    event: Event,
    target: Node,
    top: Node,
    visit: Callable[[Node], None] | None = None,
    arrive: Callable[[], None] | None = None,
) -> None:
    """Capture, `arrive`, then bubble. Above `top` only the stage captures. `visit` follows each actor's handlers."""
    host, path = target.host, path_to(target)
    event.target = target.owner
    inside = path[path.index(top) :] if top in path else []
    for node in inside if inside[:1] == path[:1] else path[:1] + inside:
        if node.host is host:
            emit(node, "captured", event)
            if event.is_stopped:
                return
    if arrive is not None:
        arrive()
        if event.is_stopped:
            return
    for node in reversed(inside):
        if node.host is host:
            emit(node, signal_for(event), event)
        if visit is not None and node.host is host and not event.is_stopped:
            visit(node)
        if event.is_stopped:
            return
