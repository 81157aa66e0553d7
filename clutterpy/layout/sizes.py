"""Minimum and natural sizes, and the fitting of an actor into the room that it is given.

Sizes here include margins, unless a function says otherwise.
"""

from __future__ import annotations

from threading import get_ident

from ..core.checks import length
from ..core.layout_state import Align, LayoutState, Rect, RequestMode
from ..core.node import Node
from .state import NO_EDGES, both_edges, origin, report, state_of, takes_room
from .trampoline import at_work, call_bounded

_SIZE, _MINIMUM, _NATURAL = ("width", "height"), ("min_width", "min_height"), ("natural_width", "natural_height")
_FILL, _CENTER, _END = Align.FILL, Align.CENTER, Align.END
_WIDTH_FOR_HEIGHT = RequestMode.WIDTH_FOR_HEIGHT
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
    if (size := values.get(_SIZE[axis])) is not None:
        if "margin" in values:
            size += both_edges(values["margin"], axis)
        return size, size
    if across is None and "margin" not in values:
        across = values.get(_SIZE[1 - axis])
    if (known := (node.layout or state_of(node)).sizes.get((axis, across))) is not None:
        return known
    # A leaf takes layout no deeper.
    if node.children or node.source or get_ident() not in at_work:
        return call_bounded(_measure, node, axis, across)
    return _measure(node, axis, across)


def _measure(node: Node, axis: int, across: float | None) -> tuple[float, float]:
    values, state = node.values, node.layout or state_of(node)
    minimum, natural, margin = values.get(_MINIMUM[axis]), values.get(_NATURAL[axis]), values.get("margin")
    if minimum is None or natural is None:
        inside, padded = across, 0.0
        if margin is not None:
            inside = values.get(_SIZE[1 - axis]) if across is None else across - both_edges(margin, 1 - axis)
        if "padding" in values:
            top, right, bottom, left = values["padding"]
            padded = top + bottom if axis else right + left
            if inside is not None:
                inside -= right + left if axis else top + bottom
        if inside is not None and inside < 0:
            inside = 0.0
        try:
            least, most = _measure_inside(node, state, axis, inside, minimum is None)
        except Exception as error:
            report(node, error)
            least = most = 0.0
        if natural is None:
            natural = most + padded
        if minimum is None:
            minimum = least + padded if least + padded < natural else natural
    if natural < minimum:
        natural = minimum
    if margin is not None:
        extra = both_edges(margin, axis)
        minimum, natural = minimum + extra, natural + extra
    if len(sizes := state.sizes) >= _KEPT:
        del sizes[next(iter(sizes))]
    result = sizes[axis, across] = minimum, natural
    return result


def _measure_inside(
    node: Node, state: LayoutState[Node], axis: int, across: float | None, wants_minimum: bool
) -> tuple[float, float]:
    """The room that content and children need within the padding."""
    actor, state.derived = node.owner, True
    width, height = (across, None) if axis else (None, across)
    if not actor._overrides_content_size:
        least = most = 0.0
    elif actor._knows_both_sizes:
        least, most = actor._content_request(axis, width, height)
    else:
        least = most = length(actor.content_size(width, height)[axis], "the content size")
        if most and wants_minimum:
            least = min(length(actor.minimum_content_size(width, height)[axis], "the minimum content size"), most)
    if state.manager is not None:
        minimum, natural = state.manager._measure(node, axis, across)
    elif node.children:
        if not isinstance(state.children, ChildExtents):
            state.children = ChildExtents(node.children)
        minimum, natural = state.children.measure()[2 * axis : 2 * axis + 2]
    else:
        return least, most
    if natural < minimum:
        natural = minimum
    return least if least > minimum else minimum, most if most > natural else natural


def first_axis(node: Node) -> int:
    mode = node.values.get("request_mode")
    if (
        mode is None
        and node.layout is not None
        and (manager := node.layout.manager) is not None
        and manager._picks_mode
    ):
        mode = manager.request_mode
    return 1 if mode is _WIDTH_FOR_HEIGHT else 0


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


def fit(node: Node, width: float, height: float, x_default: Align, y_default: Align, squeeze: bool = False) -> Rect:
    """The part of a room at the origin that an actor takes. With too little, it overflows unless it is squeezed."""
    values, state = node.values, node.layout or state_of(node)
    x_align, y_align = values.get("x_align") or x_default, values.get("y_align") or y_default
    if state.rtl:
        x_align = _OPPOSITE.get(x_align, x_align)
    manager = state.manager
    axis = first_axis(node) if "request_mode" in values or (manager is not None and manager._picks_mode) else 0
    room, align = (height, y_align) if axis else (width, x_align)
    minimum, first = measure(node, axis, None)
    if align is _FILL or room < first:
        first = room if squeeze or room > minimum else minimum
    room, align = (width, x_align) if axis else (height, y_align)
    minimum, second = measure(node, 1 - axis, first)
    if align is _FILL or room < second:
        second = room if squeeze or room > minimum else minimum
    across, down = (second, first) if axis else (first, second)
    x, y = width - across, height - down
    if x >= 0 or not state.rtl:  # otherwise it overflows at its end
        x = 0.0 if x < 0 else x // 2 if x_align is _CENTER else x if x_align is _END else 0.0
    return x, 0.0 if y < 0 else y // 2 if y_align is _CENTER else y if y_align is _END else 0.0, across, down
