"""Works out allocations, lazily.

A box is worked out when it is read or drawn, and kept until `changes` forgets it. One that depends on a parent's
manager or on a constraint's source is also checked against those, once in each epoch.
"""

from __future__ import annotations

from renderlist.base.checks import within

from ..core.flags import Dirty
from ..core.layout_state import Align, LayoutState, Rect
from ..core.node import Host, Node
from . import trampoline
from .changes import forget_box
from .sizes import fit, requests
from .state import NO_EDGES, origin, report, state_of
from .trampoline import call_bounded, epoch

_NEW = Dirty.NEW


def allocation(node: Node) -> Rect:
    """x, y, width and height in the parent."""
    state = node.layout
    if state is None:
        x, y = origin(node)
        width, height = node.values.get("width"), node.values.get("height")
        if width is not None and height is not None:
            return x, y, width, height
        if not node.children:
            return node.box or call_bounded(_size_leaf, node)
    elif node.box is not None and (state.checked is trampoline.latest_epoch or _still_holds(node, state)):
        return node.box
    return call_bounded(_allocate, node)


def _still_holds(node: Node, state: LayoutState[Node]) -> bool:
    """Whether a node's box is seen to be right from its parent alone."""
    parent, latest = node.parent, trampoline.latest_epoch
    if is_placed_by_others(node) and (
        node.values.get("constraints")
        or parent is None
        or parent.box is None
        or (above := parent.layout) is None
        or above.checked is not latest
        or above.arranged != parent.box[2:]
    ):
        return state.checked is epoch()
    state.checked = latest
    return True


def position(node: Node) -> tuple[float, float]:
    """Where a node is in its parent, without measuring it if that can be helped."""
    if node.layout is None:
        return origin(node)
    if is_placed_by_others(node):
        return allocation(node)[:2]
    x, y = _fixed_position(node)
    margin = node.values.get("margin", NO_EDGES)
    return x + margin[3], y + margin[0]


def size_is_known(node: Node) -> bool:
    """Whether asking for the allocation costs no more than asking for the position."""
    values = node.values
    if node.box is not None or not node.children or None not in (values.get("width"), values.get("height")):
        return True
    return node.layout is not None and is_placed_by_others(node)


def is_placed_by_others(node: Node) -> bool:
    above = node.parent and node.parent.layout
    managed = above and above.manager is not None and not node.values.get("floating")
    return bool(managed or node.values.get("constraints"))


def settle(node: Node) -> None:
    """Have a node's manager place its children, if anything has changed."""
    state = node.layout
    if state is not None and state.manager is not None and state.arranged != (size := allocation(node)[2:]):
        call_bounded(_arrange, node, size)


def lay_out(node: Node) -> None:
    """`settle`, and work out the children's new boxes, which costs less now than one by one as they are drawn."""
    state = node.layout
    if state is not None and state.manager is not None and state.arranged != (size := allocation(node)[2:]):
        call_bounded(_arrange_and_allocate, node, size)


def start_easing(host: Host) -> None:
    """Give eased layouts their new targets before time passes, or a later change would move their start."""
    if host.changed_at is not None:
        for node in list(host.unsettled):
            if node.layout and node.layout.manager and node.layout.manager._eases:
                for child in list(node.children or ()):
                    allocation(child)


def _arrange_and_allocate(node: Node, size: tuple[float, float]) -> None:
    state = node.layout
    moved = call_bounded(_arrange, node, size)
    # A child that eases must start from the box in which it was last drawn.
    if state is None or state.manager is None or state.manager._eases:
        return
    now = epoch()
    for child in moved:
        own = child.layout
        if state.arranged is not size:  # a child's `content_size` has changed something
            return
        if own is not None and own.slot is not None and child.box is None and not child.values.get("constraints"):
            box = _in_slot(child, own, *own.slot)
            child.box = own.last = _within_margin(child, box) if "margin" in child.values else box
            own.checked, own.transition = now, None
            if child.host is not None:
                child.host.counts["actors_laid_out"] += 1


def _size_leaf(node: Node) -> Rect:
    width, height = node.values.get("width"), node.values.get("height")
    try:
        natural = [within(side, "the content size") for side in node.owner.content_size(width, height)]
    except Exception as error:
        report(node, error)
        natural = [0.0, 0.0]
    node.box = *origin(node), natural[0] if width is None else width, natural[1] if height is None else height
    if node.host is not None:
        node.host.counts["actors_laid_out"] += 1
    return node.box


def _arrange(node: Node, size: tuple[float, float]) -> list[Node]:
    """Returns the children whose slots may have changed."""
    state = node.layout or state_of(node)
    assert state.manager is not None
    try:
        first, slots = state.manager._arrange(node, *size)
    except Exception as error:
        report(node, error)
        first, slots, state.children = 0, {}, None
    state.arranged, children = size, node.children[first:] if node.children else []
    for child in children:
        own = child.layout or state_of(child)
        if own.slot != (slot := slots.get(child)):
            # A new actor that has had no place yet waits to be laid out and drawn anyway.
            if own.slot or child.box or not child.dirty & _NEW or child.copies or child.motion:
                forget_box(child)
            own.slot = slot
    return children


def _allocate(node: Node) -> Rect:
    state, values, parent = state_of(node), node.current(), node.parent
    if parent is not None and not values.get("floating"):
        settle(parent)
    constraints = values.get("constraints", ())
    if node.box is None or constraints:
        if state.slot is not None:
            box = _in_slot(node, state, *state.slot)
        else:
            (_, width), (_, height) = requests(node)
            box = *_fixed_position(node), width, height
        if constraints:
            try:
                for constraint in constraints:
                    box = constraint._constrain(node, box)
            except Exception as error:
                report(node, error)
            x, y, width, height = fit(node, box[2], box[3], Align.FILL, Align.FILL, squeeze=True)
            box = box[0] + x, box[1] + y, width, height
        if "margin" in values:
            box = _within_margin(node, box)
        if parent is not None and parent.layout is not None and parent.layout.manager is not None:
            box = parent.layout.manager._ease(node, box)
        if node.host is not None:
            node.host.counts["actors_laid_out"] += 1
        node.box = state.last = box
    state.checked = epoch()
    return node.box


def _in_slot(node: Node, state: LayoutState[Node], room: Rect, x_align: Align, y_align: Align) -> Rect:
    """A slot that has only moved needs no measuring."""
    x, y, width, height = room
    key, fitted = (width, height, x_align, y_align), state.fitted
    if fitted is None or fitted[0] != key:
        fitted = state.fitted = key, fit(node, width, height, x_align, y_align)
    dx, dy, width, height = fitted[1]
    return x + dx, y + dy, width, height


def _within_margin(node: Node, box: Rect) -> Rect:
    (x, y, width, height), (top, right, bottom, left) = box, node.values["margin"]
    return x + left, y + top, max(width - left - right, 0.0), max(height - top - bottom, 0.0)


def _fixed_position(node: Node) -> tuple[float, float]:
    x, y = origin(node)
    if node.parent is None or node.values.get("floating"):
        return x, y
    padding = node.parent.values.get("padding", NO_EDGES)
    return x + padding[3], y + padding[0]
