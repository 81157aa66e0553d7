"""Carries a change to the actors whose layout it may alter. Nothing is worked out here, only forgotten."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.node import Dirty, Node
from .state import TextDirection, state_of, takes_room
from .trampoline import new_epoch

if TYPE_CHECKING:
    from ..sync.scene_sync import Mirror


def invalidate(node: Node) -> None:
    """Note that the size a node asks for may have changed. The news stops at an ancestor of settled size."""
    new_epoch()
    if node.mirror is not None:
        node.mirror.changed_at = node.mirror.stage.time
    stack = [node]
    while stack:
        node = stack.pop()
        if (state := node.layout) is not None:
            state.sizes.clear()
            state.derived, state.fitted = False, None
        forget_box(node)
        if node.parent is not None and _child_changed(node.parent, node):
            stack.append(node.parent)
        if node.clones:
            stack += [clone for clone in node.clones if clone.box or (clone.layout and clone.layout.sizes)]


def moved(node: Node, *, placed: bool = False) -> None:
    """Note a new x or y. `placed` says that the node's marker has them already."""
    new_epoch()
    forget_box(node, placed=placed)
    if node.parent is not None and _child_changed(node.parent, node):
        invalidate(node.parent)


def forget_box(node: Node, *, placed: bool = False) -> None:
    """Have a node's box worked out again, and those of the actors that are constrained to it."""
    node.box = None
    if not placed:
        node.invalidate(Dirty.GEOMETRY)
    if node.layout is not None and node.layout.followers:
        stack = [*node.layout.followers]
        while stack:
            follower = stack.pop()
            if follower.box is not None and follower.layout is not None:
                follower.box = None
                follower.invalidate(Dirty.GEOMETRY)
                stack += follower.layout.followers or ()


def _child_changed(parent: Node, child: Node) -> bool:
    """Returns whether the size that the parent asks for is newly in doubt."""
    return not child.values.get("floating") and _room_changed(parent, child)


def _room_changed(parent: Node, child: Node) -> bool:
    state = parent.layout
    if state is None:
        return parent.box is not None
    if state.manager is not None:
        state.arranged = state.members = None
        parent.invalidate(Dirty.GEOMETRY)
        if parent.mirror is not None:
            parent.mirror.changed_at = parent.mirror.stage.time
    elif state.reach is not None:
        state.reach.pending.add(child)
    return state.derived


def child_added(parent: Node, child: Node) -> None:
    new_epoch()
    state = parent.layout
    if state is not None and (state.manager is not None or "padding" in parent.values):
        state_of(child)
    if child.layout is not None or (state is not None and state.rtl):
        _reparented(child)
    if child.layout is not None and any(child.layout.expands):
        _count_expanding(parent, *child.layout.expands)
        recount_expanding(parent)
    if _child_changed(parent, child):
        invalidate(parent)


def child_removed(parent: Node, child: Node) -> None:
    state = parent.layout
    if child.layout is not None:
        child.layout.slot = child.layout.glide = child.layout.last = None
        _reparented(child)
        if any(child.layout.expands):
            _count_expanding(parent, -child.layout.expands[0], -child.layout.expands[1])
            recount_expanding(parent)
    if state is not None:
        new_epoch()
        changed = _child_changed(parent, child)
        if state.reach is not None:
            state.reach.drop(child)
        if changed:
            invalidate(parent)


def _reparented(node: Node) -> None:
    new_epoch()
    forget_box(node)
    inherit_direction(node)


def rearrange(node: Node) -> None:
    """Note that a node has another manager or other padding."""
    state = state_of(node)
    state.arranged = state.members = state.reach = None
    for child in node.children or ():
        own = state_of(child)
        if state.manager is None:
            own.slot = own.glide = None
        forget_box(child)
    invalidate(node)


def floating_changed(node: Node) -> None:
    state = state_of(node)
    state.slot = state.glide = None
    recount_expanding(node)
    invalidate(node)
    if node.parent is not None and _room_changed(node.parent, node):
        invalidate(node.parent)


def recount_expanding(node: Node) -> None:
    """Work out whether a node expands, and pass a change up through the ancestors that follow their children."""
    while True:
        state, values = state_of(node), node.values
        shown, (old_x, old_y) = takes_room(node), state.expands
        x, y = values.get("x_expand"), values.get("y_expand")
        x, y = state.expanding[0] > 0 if x is None else x, state.expanding[1] > 0 if y is None else y
        state.expands = shown and x, shown and y
        if state.expands == (old_x, old_y) or (parent := node.parent) is None:
            return
        _count_expanding(parent, state.expands[0] - old_x, state.expands[1] - old_y)
        if state_of(parent).manager is not None:
            invalidate(node)
        node = parent


def _count_expanding(parent: Node, x: int, y: int) -> None:
    state = state_of(parent)
    state.expanding = state.expanding[0] + x, state.expanding[1] + y


def inherit_direction(root: Node) -> None:
    stack = [root]
    while stack:
        node = stack.pop()
        own, above = node.values.get("text_direction"), node.parent and node.parent.layout
        rtl = bool(above and above.rtl) if own is None else own is TextDirection.RTL
        if rtl != (node.layout is not None and node.layout.rtl):
            state = state_of(node)
            state.rtl, state.arranged, state.members = rtl, None, None
            invalidate(node)
            node.invalidate(Dirty.PAINT)
            stack += node.children or ()


def is_freely_placed(node: Node) -> bool:
    """Whether a node's x and y are its position as they stand: no manager, constraint, margin or padding is between."""
    if node.layout is None:
        return True
    parent, values = node.parent, node.values
    if values.get("constraints") or any(values.get("margin", ())):
        return False
    if parent is None or parent.layout is None or values.get("floating"):
        return True
    return parent.layout.manager is None and not any(parent.values.get("padding", ()))


def start_moving(node: Node) -> None:
    """Note that the x and y of a node on a stage will change unannounced, and that the mover will place its marker."""
    if (mirror := node.mirror) is not None:
        mirror.moving.add(node)
        if node.layout or node.box or (node.parent and node.parent.layout):
            mirror.sampled.add(node)


def stop_moving(node: Node) -> None:
    if (mirror := node.mirror) is not None and node in mirror.moving:
        mirror.moving.remove(node)
        if node in mirror.sampled:
            mirror.sampled.remove(node)
            moved(node, placed=is_freely_placed(node))


def moves_advanced(mirror: Mirror) -> None:
    """Note that the moving nodes have moved. Only those whose positions were read since last time cost anything."""
    if mirror.sampled:
        sampled, mirror.sampled = mirror.sampled, set()
        for node in sampled:
            moved(node, placed=is_freely_placed(node))
