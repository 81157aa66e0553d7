"""Carries a change to the actors whose layout it may alter. Nothing is worked out here, only forgotten."""

from __future__ import annotations

from threading import get_ident

from ..core.flags import Dirty, Feature, features_of_values
from ..core.layout_state import LayoutState
from ..core.node import Host, Node, showing_host
from .state import NO_EDGES, TextDirection, state_of, takes_room
from .trampoline import at_work, new_epoch

_GEOMETRY, _NEW = Dirty.GEOMETRY, Dirty.NEW
_ARRANGED, _ALLOCATION_WATCHED = Feature.ARRANGED, Feature.ALLOCATION_WATCHED


def invalidate(node: Node) -> None:
    """Note that the size a node asks for may have changed. It spreads up to the first ancestor of fixed size."""
    if at_work and not note_disturbance(node):
        return
    new_epoch()
    if node.host is not None:
        node.host.changed_at = node.host.now()
    clones: list[Node] = []
    while True:
        if (state := node.layout) is not None:
            state.sizes.clear()
            state.derived, state.fitted = False, None
        forget_box(node)
        if node.clones:
            clones += [clone for clone in node.clones if clone.box or (clone.layout and clone.layout.sizes)]
        if (parent := node.parent) is not None and not node.values.get("floating") and _room_changed(parent, node):
            node = parent
        elif clones:
            node = clones.pop()
        else:
            return


def is_untouched(node: Node) -> bool:
    """Whether a node has just joined a stage with its parent, and nothing has been worked out about either."""
    state, parent = node.layout, node.parent
    if state is None or parent is None or node.box or node.clones or node.copies:
        return False
    if state.sizes or state.fitted or state.arranged or state.followers:
        return False
    above = parent.layout
    if above is None or above.derived or above.children is not None or above.arranged is not None:
        return False
    return node.dirty & parent.dirty & _NEW != 0


def _is_blank(node: Node, state: LayoutState[Node]) -> bool:
    """Whether a node stands alone, as while it is being made, and nothing has been worked out about it."""
    if node.parent or node.host or node.box or node.copies or node.motion or node.clones is not None:
        return False
    return (
        not (state.sizes or state.derived or state.fitted or state.arranged or state.followers)
        and state.children is None
    )


def moved(node: Node, *, placed: bool = False) -> None:
    """Note a new x or y. `placed` says that the node's marker has them already."""
    new_epoch()
    forget_box(node, placed=placed)
    if node.parent is not None:
        child_moved(node.parent, node)


def child_moved(parent: Node, child: Node) -> None:
    if _child_changed(parent, child):
        invalidate(parent)


def start_over(node: Node) -> None:
    """Forget all that was worked out about a node's size, and about its children's places."""
    if (state := node.layout) is not None:
        if state.children is None and not at_work and (_is_blank(node, state) or is_untouched(node)):
            return
        if not at_work or note_disturbance(node):
            state.arranged = state.children = None
    invalidate(node)


def asks_in_vain(node: Node) -> bool:
    """Whether a `queue_relayout` comes from within layout, and an earlier one in this frame changed nothing."""
    return get_ident() in at_work and (host := showing_host(node)) is not None and node in host.relaid_in_vain


def forget_everything(nodes: list[Node]) -> None:
    """Drop all of layout's results for whole trees, whatever state an interrupt has left them in."""
    new_epoch()
    for node in nodes:
        node.box = None
        node.features |= features_of_values(node.values)
        if (state := node.layout) is not None:
            node.features |= Feature.HAS_LAYOUT_STATE
            state.sizes.clear()
            state.arranged = state.children = state.fitted = state.slot = None
            state.derived, state.expanding, state.expands = False, (0, 0), (False, False)
    for node in nodes:
        inherit_direction(node)
        if node.parent is not None and _arranges(node.parent):
            state_of(node)
        if node.layout is not None:
            _update_arranged(node)
            recount_expanding(node)


def note_disturbance(node: Node) -> bool:
    """Note a change that layout's own run has made. Returns False if layout has given up, and it must be ignored."""
    if get_ident() in at_work and (host := showing_host(node)) is not None:
        if host.layout_has_failed:
            return False
        host.disturbed[node] = None
    return True


def forget_box(node: Node, *, placed: bool = False) -> None:
    """Have a node's box worked out again, and those of the actors that are constrained to it."""
    node.box = None
    if not placed and (node.host is not None or node.copies or node.motion):
        node.invalidate(_GEOMETRY)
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
    if at_work and state.manager is not None:
        if not note_disturbance(parent):
            return False
        state.children = None  # the manager may be going through them
    elif state.children is not None:
        state.children.changed(child)
    if state.manager is not None:
        state.arranged = None
        if (host := parent.host) is not None:
            host.changed_at = host.now()
        if host is not None or parent.copies or parent.motion:
            parent.invalidate(_GEOMETRY)
    return state.derived


def _arranges(parent: Node) -> bool:
    state = parent.layout
    return state is not None and (state.manager is not None or parent.values.get("padding", NO_EDGES) != NO_EDGES)


def _update_arranged(node: Node) -> None:
    parent = node.parent
    node.set_feature(Feature.ARRANGED, parent is not None and _arranges(parent) and not node.values.get("floating"))


def child_added(parent: Node, child: Node) -> None:
    new_epoch()
    own, above, floating = child.layout, parent.layout, child.values.get("floating")
    arranges = above is not None and (above.manager is not None or _arranges(parent))
    rtl = above is not None and above.rtl
    if own is None and (arranges or rtl or child.features & _ALLOCATION_WATCHED):
        own = state_of(child)
    if own is not None:
        if arranges and not floating:
            child.features |= _ARRANGED
        if child.box or child.host or child.copies or child.motion or own.followers:
            forget_box(child)
        if own.rtl != rtl:
            inherit_direction(child)
        if True in own.expands:
            _count_expanding(parent, *own.expands)
            recount_expanding(parent)
    if not floating and _room_changed(parent, child):
        invalidate(parent)


def child_removed(parent: Node, child: Node) -> None:
    state = parent.layout
    if child.layout is not None:
        child.layout.slot = child.layout.transition = child.layout.last = None
        _reparented(child)
        if any(child.layout.expands):
            _count_expanding(parent, -child.layout.expands[0], -child.layout.expands[1])
            recount_expanding(parent)
    if state is not None:
        new_epoch()
        changed = _child_changed(parent, child)
        if state.children is not None:
            state.children.removed(child)
        if changed:
            invalidate(parent)


def _reparented(node: Node) -> None:
    new_epoch()
    _update_arranged(node)
    forget_box(node)
    inherit_direction(node)


def rearrange(node: Node) -> None:
    """Note that a node has another manager or other padding."""
    state = node.layout or state_of(node)
    node.set_feature(Feature.ARRANGES, state.manager is not None)
    if node.children:
        arranges = _arranges(node)
        for child in node.children:
            own = child.layout or state_of(child)
            if state.manager is None:
                own.slot = own.transition = None
            child.set_feature(Feature.ARRANGED, arranges and not child.values.get("floating"))
            forget_box(child)
    start_over(node)


def padding_changed(node: Node) -> None:
    if node.features & Feature.ARRANGES and is_untouched(node):
        for child in node.children or ():
            if child.box or child.copies or not child.dirty & _NEW:
                break
        else:
            return
    rearrange(node)


def floating_changed(node: Node) -> None:
    state = state_of(node)
    state.slot = state.transition = None
    _update_arranged(node)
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
            state_of(node).rtl = rtl
            start_over(node)
            node.invalidate(Dirty.PAINT)
            stack += node.children or ()


def is_freely_placed(node: Node) -> bool:
    """Whether a node's x and y are its position as they stand: no manager, constraint, margin or padding is between."""
    return not node.features & Feature.DISPLACED


def start_moving(node: Node) -> None:
    """Note that the x and y of a node on a stage will change unannounced, and that the mover will place its marker."""
    if (host := node.host) is not None:
        host.moving.add(node)
        if node.layout or node.box or (node.parent and node.parent.layout):
            host.sampled.add(node)


def stop_moving(node: Node) -> None:
    if (host := node.host) is not None and node in host.moving:
        host.moving.remove(node)
        if node in host.sampled:
            host.sampled.remove(node)
            moved(node, placed=is_freely_placed(node))


def moves_advanced(host: Host) -> None:
    """Note that the moving nodes have moved. Only those whose positions were read since last time cost anything."""
    if host.sampled:
        sampled, host.sampled = host.sampled, set()
        for node in sampled:
            moved(node, placed=is_freely_placed(node))
