"""Links. Each is a widget that lies over its words, so it has a place in the Tab order and for screen readers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack
from weakref import proxy

from renderlist import Painter

from ..actors.text import Text
from ..core.events import KeyPressEvent, PointerEvent, PressEvent, ReleaseEvent
from ..core.lifetime import ends_if_destroyed
from ..core.properties import with_defaults
from ..core.signals import handles
from ..layout import LayoutChild, LayoutManager, Orientation
from ..text.labelled import SHOWN_SPANS
from ..text.layout import Rectangle
from ..text.style import Span
from .readable import Readable
from .widget import Widget

if TYPE_CHECKING:
    from ..backends.accessibility import Item

# A press that moves further than this is a drag, which selects or scrolls.
_SLOP = 6.0
_RING_RADIUS = 3.0


class Link(Widget):
    """It makes every `Readable` that it is in emit `link_activated`."""

    __slots__ = ("_boxes", "_pressed_at", "span", "target")

    def __init__(self, target: str, **properties: Unpack[LinkKeywords]) -> None:
        self.target = target
        #: The words that it lies over, and their boxes in its own space. A link round a picture has none.
        self.span: Span | None = None
        self._boxes: list[Rectangle] = []
        self._pressed_at: tuple[float, float] | None = None
        super().__init__(**with_defaults(properties, role="link", reactive=True, focusable=True, cursor="hand"))

    def activate(self) -> None:
        self._node.check_usable()
        if self.is_enabled:
            for node in list(self._node.lineage()):
                if isinstance(node.owner, Readable):
                    node.emit("link_activated", self.target)

    def contains(self, x: float, y: float) -> bool:
        return self.span is None or any(
            0 <= x - a < width and 0 <= y - b < height for a, b, width, height in self._boxes
        )

    def paint(self, painter: Painter) -> None:
        if self.span is None:
            return super().paint(painter)
        if ring := self.outline_width:
            for x, y, width, height in self._boxes:
                box = x - ring - 1, y - ring / 2, width + 2 * ring + 2, height + ring
                painter.rectangle(*box, self.outline_color, corner_radius=_RING_RADIUS, border=ring)

    def _describe(self, item: Item) -> Item:
        return item._replace(description=self.target)

    @handles("pressed")
    def _press(self, event: PressEvent) -> None:
        is_plain = event.button == "left" and event.click_count == 1 and "shift" not in event.modifiers
        self._pressed_at = (event.x, event.y) if is_plain else None
        if event.button == "left" and event.pointer_kind != "touch":
            event.stop()

    @handles("pointer_moved")
    def _move(self, event: PointerEvent) -> None:
        if self._pressed_at is not None and math.dist(self._pressed_at, (event.x, event.y)) > _SLOP:
            self._pressed_at = None

    @handles("released")
    def _release(self, event: ReleaseEvent) -> None:
        self._move(event)
        if self._pressed_at is not None and event.button == "left":
            self._pressed_at = None
            self.activate()

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("enter") and not event.repeat:
            event.stop()
            self.activate()


def _joined(boxes: list[Rectangle]) -> list[Rectangle]:
    """With those that touch on one line as one."""
    result: list[Rectangle] = []
    for x, y, width, height in sorted(boxes, key=lambda box: (box[1], box[0])):
        if result and result[-1][1] == y and x <= result[-1][0] + result[-1][2] + 1:
            left, _, before, _ = result.pop()
            x, width = left, max(x + width - left, before)
        result.append((x, y, width, height))
    return result


class _OverWords(LayoutManager):
    __slots__ = ()
    mirrors = False

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        return 0.0, 0.0

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children:
            link, label = child.actor, child.actor.parent
            if isinstance(link, Link) and link.span is not None and isinstance(label, Text):
                boxes, (left, top, _, _) = (
                    _joined(label.range_rectangles(link.span.start, link.span.end)),
                    label.content_box,
                )
                x0, y0 = (min((box[axis] for box in boxes), default=0.0) for axis in (0, 1))
                x1, y1 = (max((box[axis] + box[axis + 2] for box in boxes), default=0.0) for axis in (0, 1))
                child.place(x0 - left, y0 - top, x1 - x0, y1 - y0)
                if (own := [(x - x0, y - y0, across, down) for x, y, across, down in boxes]) != link._boxes:
                    link._boxes = own
                    link.queue_redraw()


class Links:
    """Keeps a label's links in step with its spans, and gives their words the accent colour."""

    def __init__(self, label: Readable) -> None:
        self._label: Any = proxy(label)
        for name in ("text", "spans", "text_align"):
            label.notify(name).connect(self._refresh)
        label.notify("accent_color").connect(self._tint)
        label.restyled.connect(self._tint)
        label.layout = label.layout or _OverWords()
        if not label.is_destroyed:
            self._refresh()

    @property
    def _node(self) -> Any:
        return self._label._node

    @ends_if_destroyed
    def _refresh(self, *_: object) -> None:
        label = self._label
        spans = [span for span in label.spans if span.link is not None and span.start < min(span.end, len(label.text))]
        links = [child for child in label.children if isinstance(child, Link)]
        self._tint()
        for link in links[len(spans) :]:
            link.destroy()
        for index, span in enumerate(spans):
            link = links[index] if index < len(links) else Link("")
            link.span, link.target, link.accessible_name = span, span.link, label.text[span.start : span.end]
            if link.parent is None:
                label.add_child(link)
        label.layout.queue_relayout()

    def _tint(self, *_: object) -> None:
        label, shown = self._label, []
        color = label.accent_color if label.accent_color.alpha or label.stage is None else label.variable("--accent")
        for span in label.spans:
            if span.link is not None and color.alpha:
                shown.append(Span(span.start, span.end, color=color))
            shown.append(span)
        if self._node.values.get(SHOWN_SPANS) != tuple(shown):
            self._node.values[SHOWN_SPANS] = tuple(shown)
            label.queue_redraw()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .widget import WidgetKeywords

    class LinkKeywords(WidgetKeywords, total=False):
        pass
else:
    LinkKeywords = dict
