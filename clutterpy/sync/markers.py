"""Makes, moves and removes markers as the tree is edited. What they hold is written later, by `MarkerWriter`.

Each actor on a stage has one marker, and one more for every path by which a clone shows it: a `Copy`. Below a
clone's marker, the copy of its source is the first child.

An actor that casts a shadow and clips to its allocation has a second marker, its *inside*, so that the clip spares
the shadow. The inside has the same owner, and takes the clip, the hit box, the content and the children.
"""

from __future__ import annotations

from collections.abc import Iterator

from renderlist import Marker, toolkit

from ..animation.animatable import stage_changed
from ..core.flags import Dirty, Feature
from ..core.node import Copy, Host, Instance, Node
from ..core.signals import invoke
from ..input.dispatcher import Dispatcher
from ..layout import changes

_NEW = Dirty.NEW | Dirty.EVERYTHING
_HEARS_OF_STAGES = Feature.ANIMATED | Feature.WATCHES_STAGE
_ONLY_RESTYLES = Feature.ONLY_RESTYLES
_NOTABLE = _HEARS_OF_STAGES | Feature.SETTLES
# The markers of this many siblings are made at once.
_MANY = 32
_NO_MARKERS: Iterator[Marker] = iter(())


def build(
    host: Host, root: Node, under: Marker, index: int | None, *, copy: bool, clone: Node | None = None
) -> list[Node]:
    """Make the markers of a subtree. Returns the nodes to `announce` if it has just joined the stage."""
    joined: list[Node] = []
    # Each level is an iterator: a tuple for each of 100,000 waiting children would keep the collector busy.
    # It comes with the markers of its nodes, if those were made at once.
    stack = [(iter((root,)), _NO_MARKERS, under, copy, clone)]
    while stack:
        nodes, made, under, copy, clone = stack[-1]
        for node in nodes:
            instance: Instance = node
            if copy:
                instance = Copy(node, host, clone)
            else:
                node.host, node.size = host, None
            if node.features & _NOTABLE:
                if node.features & _HEARS_OF_STAGES and not copy:
                    joined.append(node)
                if node.features & Feature.SETTLES:
                    host.unsettled[node] = None
            marker = instance.marker = next(made, None) or toolkit.add_child(under, instance, index)
            instance.dirty, index = _NEW, None
            host.dirty.append(instance)
            if node.children or node.source:
                children = node.children or []
                at_once = len(children) >= _MANY and not copy and node.source is None
                made = iter(toolkit.add_children(marker, children)) if at_once else _NO_MARKERS
                stack.append((iter(children), made, marker, copy, None))
                if node.source is not None:
                    stack.append((iter((node.source,)), _NO_MARKERS, marker, True, node))
                break
        else:
            stack.pop()
    return joined


def attach(parent: Node, index: int, child: Node) -> None:
    """Give a child that has just been inserted its markers, under each marker of the parent."""
    index += parent.source is not None
    joined = []
    if (host := parent.host) is not None and (under := parent.marker) is not None:
        host.focus_version += 1
        if host.insides:
            under = host.inside(parent)
        if child.marker is None:
            joined = build(host, child, under, index, copy=False)
        else:
            child.marker.move(under, index)
    for copy in parent.copies or ():
        if copy.marker is not None:
            build(copy.host, child, copy.host.inside(copy), index, copy=True)
    if joined:
        announce(joined)


def detach(node: Node) -> None:
    """Take a subtree off its stage, if it is on one."""
    if node.marker is not None:
        remove(node.marker)


def drop_copies(parent: Node, index: int) -> None:
    """Remove the copies of the child at `index` that belong to copies of its parent."""
    index += parent.source is not None
    for copy in parent.copies or ():
        if copy.marker is not None and (marker := toolkit.child_at(copy.host.inside(copy), index)):
            remove(marker)


def drop_masks(node: Node) -> None:
    """Take away the masks that a node is, as it is destroyed."""
    for copy in list(node.copies or ()):
        if copy.marker is not None and (holder := copy.marker.parent) is not None and holder.is_mask:
            remove(holder)


def show_source(clone: Node) -> None:
    assert clone.source is not None
    for instance in _instances(clone):
        if instance.host is not None and instance.marker is not None:
            build(instance.host, clone.source, instance.host.inside(instance), 0, copy=True, clone=clone)


def hide_source(clone: Node) -> None:
    for instance in _instances(clone) if clone.source is not None else ():
        if instance.host is not None and instance.marker is not None:
            remove(instance.host.inside(instance).children[0])


def leave(host: Host, node: Node) -> bool:
    """Take one node off its stage, whatever becomes of its marker. Returns whether to `announce` that."""
    if node.input is not None:
        host.service(Dispatcher).forget(node)
    if host.unmeasured:
        host.unmeasured.discard(node)
        host.unmeasured_reactive.discard(node)
    if host.moving:
        changes.stop_moving(node)
    node.host, node.marker, node.dirty, node.memo = None, None, 0, None
    return bool(node.features & _HEARS_OF_STAGES)


def announce(nodes: list[Node]) -> None:
    """Tell actors and their animations that they have joined or left a stage."""
    for node in nodes:
        if node.motion is not None and not node.dead:
            stage_changed(node)
        if not (node.features & _ONLY_RESTYLES and node.style is not None and node.style.follow(node.host)):
            invoke(node.owner.stage_changed)


def _instances(node: Node) -> list[Instance]:
    return [node, *(node.copies or ())]


def remove(root: Marker) -> None:
    """Remove a marker and all below it, and tell their owners."""
    instances: list[Instance] = toolkit.owners_within(root)
    host: Host = root.owner.host
    host.focus_version += 1
    if host.insides:
        instances = list(dict.fromkeys(instances))
        for instance in instances:
            host.insides.pop(instance, None)
    left = []
    for instance in instances:
        if isinstance(instance, Copy):
            instance.marker, instance.dirty = None, 0
            instance.forget()
        elif leave(host, instance):
            left.append(instance)
    # Last, so that after an interrupt the list still names the actors that have yet to leave.
    root.remove()
    if left:
        announce(left)
