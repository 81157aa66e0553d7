"""Edits to the actor tree, and all who must hear of them: layout, the stage's markers, and clones."""

from __future__ import annotations

from weakref import WeakSet, ref

from renderlist import InvalidValueError, toolkit
from renderlist.base import siblings

from ..animation.animatable import node_destroyed
from ..core.flags import Blocks, Feature
from ..core.node import Node, Remains, masks_in_use
from ..layout import changes
from ..layout.cycles import refuse_parent
from . import clone_budget, markers

_set = object.__setattr__


def insert(parent: Node, index: int, child: Node) -> None:
    """Put `child` at `index`, counted as `list.insert` would once the child is out of the way."""
    if parent.host is not None or child.host is not None or parent.dead or child.dead:
        parent.check_usable()
        child.check_usable()
    if child.host is not None and child.parent is None:
        raise InvalidValueError("a stage cannot be the child of an actor")
    if child is parent or child.children or child.source or parent.copies or "mask" in child.values:
        _check_branch(parent, child)
    elif child.layout and child.layout.followers is not None:
        refuse_parent(child, parent)
    # Within a stage the markers are moved, so nothing is recorded again and transitions go on.
    moves = child.host is not None and child.host is parent.host
    if child.parent is not None:
        _unlink(child)
        if not moves:
            markers.detach(child)
    if (children := parent.children) is None:
        children = parent.children = []
    if index != (count := len(children)):
        index = min(index, count) if index >= 0 else max(index + count, 0)
    siblings.insert(children, index, child)
    child.parent = parent
    if parent.layout or child.layout or parent.box or child.features & Feature.ALLOCATION_WATCHED:
        changes.child_added(parent, child)
    if parent.host is not None or parent.copies:
        markers.attach(parent, index, child)


def reorder(parent: Node, first: list[Node], moved: list[Node]) -> bool:
    """Make these the first children, if layout and clones need not hear of it. Returns whether that was done.

    Those of them that are not among `moved` are in order already.
    """
    host, marker, state = parent.host, parent.marker, parent.layout
    if host is None or marker is None or not host.options.direct_reorders or parent.copies or parent in host.insides:
        return False
    if state is not None and (state.manager is not None or state.children is not None):
        return False
    leading = set(first)
    rest = [child for child in parent.children or () if child not in leading]
    passed = [child.marker for child in moved + rest if child.marker and child.values.get("visible", True)]
    own = [child.marker for child in first + rest if child.marker and child.parent is parent]
    if len(own) < len(first) + len(rest) or not toolkit.reorder(marker, own, passed):
        return False
    parent.children = first + rest
    siblings.number(parent.children)
    host.focus_version += 1
    host.counts["actors_reordered"] += len(moved)
    if parent.style is not None:
        parent.style.reordered(parent.owner)
    return True


def start_with_leaves(parent: Node, nodes: list[Node]) -> int:
    """Give a new parent the first of `nodes`, while `insert` would only link them. Returns how many that was."""
    if parent.features & Blocks.DIRECT_LINK or parent.children or parent.box or parent.host or parent.dead:
        return 0
    if parent.is_watched("child_added"):
        return 0
    count = 0
    for node in nodes:
        if (
            node.features & Blocks.DIRECT_LINK
            or node.parent
            or node.children
            or node.host
            or node.dead
            or node is parent
        ):
            break
        node.parent = parent
        count += 1
    parent.children = nodes[:count] or None
    siblings.number(parent.children or [])
    return count


def _check_branch(parent: Node, child: Node) -> None:
    # Without clones and masks, only an actor of the same stage can be above the parent.
    may_enclose = (clone_budget.in_use or masks_in_use or child.host is parent.host) and (
        child is parent
        or child.source
        or (child.children and (parent.parent or parent.clones or parent.masked))
        or "mask" in child.values
    )
    if may_enclose and parent.is_shown_by(child):
        raise InvalidValueError(f"adding {child.owner!r} to {parent.owner!r} would make a cycle")
    refuse_parent(child, parent)
    if clone_budget.in_use:
        clone_budget.check_insert(parent, child)


def remove(child: Node) -> None:
    parent = _unlink(child)
    markers.detach(child)
    if parent.signals:
        parent.emit("child_removed", child.owner)


def set_source(clone: Node, source: Node | None) -> None:
    if source is not None:
        source.check_usable()
        if clone.is_shown_by(source):
            raise InvalidValueError(f"{clone.owner!r} cannot show {source.owner!r}: that would make a cycle")
        clone_budget.check_source(clone, source)
        clone_budget.in_use.add(ref(clone, clone_budget.in_use.discard))
    else:
        clone_budget.in_use.discard(ref(clone))
    markers.hide_source(clone)
    if clone.source is not None and clone.source.clones:
        clone.source.clones.discard(clone)
    clone.source = source
    clone.set_feature(Feature.IS_CLONE, source)
    if source is not None:
        source.clones = source.clones or WeakSet()
        source.clones.add(clone)
        markers.show_source(clone)
    changes.invalidate(clone)


def destroy(root: Node) -> None:
    """Destroy a subtree. Users' handlers run last, when the tree is consistent again."""
    nodes = list(root.subtree()) if root.children else [root]
    parent = _unlink(root) if root.parent is not None else None
    for node in nodes:
        if node.clones:
            for clone in list(node.clones):
                set_source(clone, None)
        if node.copies:
            markers.drop_masks(node)
        if node.layout is not None and node.layout.followers:
            changes.invalidate(node)
        if node.source is not None:
            set_source(node, None)
        node.dead = True
    markers.detach(root)
    for node in nodes:
        node.parent = node.children = node.layout = node.box = None
    for node in nodes:
        if node.motion is not None:
            node_destroyed(node)
        if node.signals:
            node.emit("destroyed")
            node.signals = None
    if parent is not None and parent.signals:
        parent.emit("child_removed", root.owner)
    for node in nodes:
        _release(node)


def _release(node: Node) -> None:
    """Break the reference cycles of a destroyed actor, so that it is freed as soon as the program drops it."""
    if node.input:
        for action in node.input:
            if action._host is node:  # a handler may have given it to another actor
                action._host = None
        node.input = ()
    actor = node.owner
    actor._break_cycles()
    _set(actor, "_node", Remains(node))


def _unlink(child: Node) -> Node:
    parent = child.parent
    assert parent is not None and parent.children is not None
    index = siblings.index_of(parent.children, child)
    if parent.copies:
        markers.drop_copies(parent, index)
    del parent.children[index]
    child.parent = None
    if parent.layout or child.layout:
        changes.child_removed(parent, child)
    return parent
