"""Minimum and natural sizes, and the fitting of an actor into the room that it is given.

Sizes here include margins, unless a function says otherwise.
"""

from __future__ import annotations

from math import floor

from renderlist.base.checks import within

from ..core.layout_state import Align, Rect, RequestMode
from ..core.node import Node
from .state import NO_EDGES, both_edges, origin, report, state_of, takes_room
from .trampoline import call_bounded

_SIZE, _MINIMUM, _NATURAL = ("width", "height"), ("min_width", "min_height"), ("natural_width", "natural_height")
_FILL, _CENTER, _END = Align.FILL, Align.CENTER, Align.END
_OPPOSITE = {Align.START: Align.END, Align.END: Align.START}
# Sizes kept for each actor. A window that is being resized asks for ever new ones.
_KEPT = 16


class ChildExtents:
    """How far children at fixed positions extend: minimum and natural x, then y. Only `pending` are measured again."""

    __slots__ = ("extents", "furthest", "pending")

    def __init__(self, children: list[Node]) -> None:
        self.extents: dict[Node, Rect] = {}
        self.pending = set(children)
        self.furthest: Rect | None = None

    def changed(self, child: Node) -> None:
        self.pending.add(child)

    def removed(self, child: Node) -> None:
        self.pending.discard(child)
        self._replace(self.extents.pop(child, NO_EDGES), NO_EDGES)

    def measure(self) -> Rect:
        pending, extents = self.pending, self.extents
        while pending:
            child = pending.pop()
            try:
                extent = _extent(child)
            except BaseException:
                pending.add(child)
                raise
            if self.furthest is not None:
                self._replace(extents.get(child, NO_EDGES), extent)
            extents[child] = extent
        if self.furthest is None:
            a, b, c, d = map(max, zip(NO_EDGES, *extents.values(), strict=True))
            self.furthest = a, b, c, d
        return self.furthest

    def _replace(self, old: Rect, new: Rect) -> None:
        if (furthest := self.furthest) is not None:
            a, b, c, d = map(max, furthest, new)
            retreats = any(now < was == most > 0 for was, now, most in zip(old, new, furthest, strict=True))
            self.furthest = None if retreats else (a, b, c, d)


def _extent(child: Node) -> Rect:
    values = child.values
    if not takes_room(child):
        return NO_EDGES
    x, y = origin(child)
    if child.layout is None and (width := values.get("width")) is not None and values.get("height") is not None:
        x, y = x + width, y + values["height"]
        return x, x, y, y
    across, down = requests(child)
    return x + across[0], x + across[1], y + down[0], y + down[1]


def measure(node: Node, axis: int, across: float | None) -> tuple[float, float]:
    """The minimum and natural size on an axis, given the size on the other if that is decided."""
    values = node.values
    size, margin = values.get(_SIZE[axis]), values.get("margin")
    if size is not None:
        if margin is not None:
            size += both_edges(margin, axis)
        return size, size
    return (node.layout or state_of(node)).sizes.get((axis, across)) or call_bounded(_measure, node, axis, across)


def _measure(node: Node, axis: int, across: float | None) -> tuple[float, float]:
    values, sizes = node.values, state_of(node).sizes
    margin, padding = values.get("margin", NO_EDGES), values.get("padding", NO_EDGES)
    minimum, natural = values.get(_MINIMUM[axis]), values.get(_NATURAL[axis])
    if minimum is None or natural is None:
        inside = values.get(_SIZE[1 - axis]) if across is None else across - both_edges(margin, 1 - axis)
        if inside is not None:
            inside = max(inside - both_edges(padding, 1 - axis), 0.0)
        try:
            least, most = _measure_inside(node, axis, inside)
        except Exception as error:
            report(node, error)
            least = most = 0.0
        if natural is None:
            natural = most + both_edges(padding, axis)
        if minimum is None:
            minimum = min(least + both_edges(padding, axis), natural)
    if len(sizes) >= _KEPT:
        del sizes[next(iter(sizes))]
    extra = both_edges(margin, axis)
    result = sizes[axis, across] = minimum + extra, max(minimum, natural) + extra
    return result


def _measure_inside(node: Node, axis: int, across: float | None) -> tuple[float, float]:
    """The room that content and children need within the padding."""
    state, actor = state_of(node), node.owner
    state.derived = True
    given = (across, None) if axis else (None, across)
    least = most = within(actor.content_size(*given)[axis], "the content size")
    if most:
        least = min(within(actor.minimum_content_size(*given)[axis], "the minimum content size"), most)
    if state.manager is not None:
        minimum, natural = state.manager._measure(node, axis, across)
    elif node.children:
        if not isinstance(state.children, ChildExtents):
            state.children = ChildExtents(node.children)
        minimum, natural = state.children.measure()[2 * axis : 2 * axis + 2]
    else:
        return least, most
    return max(least, minimum), max(most, natural, minimum)


def first_axis(node: Node) -> int:
    mode = node.values.get("request_mode")
    if mode is None and node.layout is not None and node.layout.manager is not None:
        mode = node.layout.manager.request_mode
    return int(mode is RequestMode.WIDTH_FOR_HEIGHT)


def requests(node: Node) -> tuple[tuple[float, float], tuple[float, float]]:
    """The minimum and natural width, and the same of the height, in unlimited room."""
    axis = first_axis(node)
    first = measure(node, axis, None)
    second = measure(node, 1 - axis, first[1])
    return (second, first) if axis else (first, second)


def natural_size(node: Node) -> tuple[float, float]:
    """Without margins."""
    (_, width), (_, height) = requests(node)
    margin = node.values.get("margin", NO_EDGES)
    return max(width - both_edges(margin, 0), 0.0), max(height - both_edges(margin, 1), 0.0)


def fit(node: Node, room: Rect, x_default: Align, y_default: Align, *, squeeze: bool = False) -> Rect:
    """The part of `room` that an actor takes. With too little, it overflows at its end, unless it is squeezed."""
    values, rtl = node.values, state_of(node).rtl
    x_align = values.get("x_align") or x_default
    aligns = _OPPOSITE.get(x_align, x_align) if rtl else x_align, values.get("y_align") or y_default
    box, across, first = list(room), None, first_axis(node)
    for axis in (first, 1 - first):
        available, align = room[2 + axis], aligns[axis]
        minimum, natural = measure(node, axis, across)
        size = available if align is _FILL or available < natural else natural
        if size < minimum and not squeeze:
            size = minimum
            box[axis] -= minimum - available if rtl and axis == 0 else 0.0
        elif align is _CENTER:
            box[axis] += floor((available - size) / 2)
        elif align is _END:
            box[axis] += available - size
        box[2 + axis] = across = size
    return box[0], box[1], box[2], box[3]
