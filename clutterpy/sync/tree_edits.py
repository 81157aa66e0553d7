"""Edits to the actor tree, and all who must hear of them: layout, the stage's mirror, and clones."""

from __future__ import annotations

from weakref import WeakSet, ref

from renderlist import InvalidValueError
from renderlist.base import siblings

from ..animation.animatable import node_destroyed
from ..core.node import Node
from ..layout import engine
from ..layout.constraints import refuse_parent
from . import clone_budget as clones
from . import scene_sync as mirror


def insert(parent: Node, index: int, child: Node) -> None:
    """Put `child` at `index`, counted as `list.insert` would once the child is out of the way."""
    if parent.mirror is not None or child.mirror is not None or parent.dead or child.dead:
        parent.check_usable()
        child.check_usable()
    if child.mirror is not None and child.parent is None:
        raise InvalidValueError("a stage cannot be the child of an actor")
    if child is parent or child.children or child.source or parent._copies:
        _check_branch(parent, child)
    elif child.layout and child.layout.followers is not None:
        refuse_parent(child, parent)
    # Within a stage the markers are moved, so nothing is recorded again and transitions go on.
    moves = child.mirror is not None and child.mirror is parent.mirror
    if child.parent is not None:
        _unlink(child)
        if not moves:
            mirror.detach(child)
    if parent.children is None:
        parent.children = []
    if index != (count := len(parent.children)):
        index = min(index, count) if index >= 0 else max(index + count, 0)
    siblings.insert(parent.children, index, child)
    child.parent = parent
    if parent.layout or child.layout or parent.box:
        engine.child_added(parent, child)
    if parent.mirror is not None or parent._copies:
        mirror.attach(parent, index, child)


def start_with_leaves(parent: Node, nodes: list[Node]) -> int:
    """Give a new parent the first of `nodes`, while `insert` would only link them. Returns how many that was."""
    if parent.children or parent.layout or parent.box or parent.signals or parent.mirror or parent.dead:
        return 0
    count = 0
    for node in nodes:
        if node.parent or node.children or node.layout or node.source or node.mirror or node.dead or node is parent:
            break
        node.parent, node._key = parent, float(count)
        count += 1
    parent.children = nodes[:count] or None
    return count


def _check_branch(parent: Node, child: Node) -> None:
    # Without clones, only an actor of the same stage can be above the parent.
    may_enclose = (clones.in_use or child.mirror is parent.mirror) and (
        child is parent or child.children or child.source
    )
    if may_enclose and parent.is_shown_by(child):
        raise InvalidValueError(f"adding {child.owner!r} to {parent.owner!r} would make a cycle")
    refuse_parent(child, parent)
    if clones.in_use:
        clones.check_insert(parent, child)


def remove(child: Node) -> None:
    parent = _unlink(child)
    mirror.detach(child)
    if parent.signals:
        parent.emit("child_removed", child.owner)


def set_source(clone: Node, source: Node | None) -> None:
    if source is not None:
        source.check_usable()
        if clone.is_shown_by(source):
            raise InvalidValueError(f"{clone.owner!r} cannot show {source.owner!r}: that would make a cycle")
        clones.check_source(clone, source)
        clones.in_use.add(ref(clone, clones.in_use.discard))
    else:
        clones.in_use.discard(ref(clone))
    mirror.hide_source(clone)
    if clone.source is not None and clone.source.clones:
        clone.source.clones.discard(clone)
    clone.source = source
    if source is not None:
        source.clones = source.clones or WeakSet()
        source.clones.add(clone)
        mirror.show_source(clone)
    engine.invalidate(clone)


def destroy(root: Node) -> None:
    """Destroy a subtree. Users' handlers run last, when the tree is consistent again."""
    nodes = list(root.subtree()) if root.children else [root]
    parent = _unlink(root) if root.parent is not None else None
    for node in nodes:
        if node.clones:
            for clone in list(node.clones):
                set_source(clone, None)
        if node.layout is not None and node.layout.followers:
            engine.invalidate(node)
        if node.source is not None:
            set_source(node, None)
        node.dead = True
    mirror.detach(root)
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


def _unlink(child: Node) -> Node:
    parent = child.parent
    assert parent is not None and parent.children is not None
    index = siblings.index_of(parent.children, child)
    if parent.copies:
        mirror.drop_copies(parent, index)
    del parent.children[index]
    child.parent = None
    if parent.layout or child.layout:
        engine.child_removed(parent, child)
    return parent
