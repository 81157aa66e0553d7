"""The pieces of the inspector's window. They use no widgets, so an application's style sheets cannot break them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from renderlist import Painter

from ..actor import Actor
from ..actors import Span, Text
from ..core.events import PointerEvent, ScrollEvent
from ..core.properties import with_defaults
from ..input import ClickAction
from ..layout import BoxLayout

PAGE, CARD, RAISED, CHOSEN = "#12141b", "#1b1e28", "#2a2f3e", "#27477a"
INK, MUTED, FAINT, BLUE, GREEN, AMBER = "#e6e9f0", "#9aa3b8", "#737c93", "#7db5ff", "#8fdba4", "#ffc878"
ROW = 20
_INSET = 10


class Line(NamedTuple):
    #: Runs of text, each with its colour.
    runs: Sequence[tuple[str, str]]
    #: Shown at the right.
    value: str = ""
    value_color: str = INK
    indent: float = 0
    chosen: bool = False
    swatch: Any = "transparent"


class Lines(Actor):
    """A list that asks only for the lines in view: `source(start, stop)` gives those, and how many there are."""

    def __init__(
        self, source: Callable[[int, int], tuple[Sequence[Line], int]], **properties: Unpack[LinesKeywords]
    ) -> None:
        super().__init__(
            **with_defaults(properties, reactive=True, clip_to_allocation=True, x_expand=True, y_expand=True)
        )
        self._source, self._rows, self.first = source, list[_Row](), 0
        self._travel = 0.0
        self._thumb = Actor(width=4, corner_radius=2, background_color=FAINT, opacity=0.6)
        self.add_child(Actor(width=0, height=0, children=[self._thumb]))
        self.scrolled.connect(self._scroll)
        self.allocation_changed.connect(lambda box: self.refresh())

    @property
    def room(self) -> int:
        return max(int(self.height // ROW), 1)

    def index_at(self, event: PointerEvent) -> int:
        return self.first + int(event.position_in(self)[1] // ROW)

    def reveal(self, index: int) -> None:
        self.first = min(max(self.first, index - self.room + 1), index)

    def refresh(self) -> None:
        room, width = self.room, self.width
        lines, count = self._source(self.first, self.first + room)
        if self.first > (last := max(count - room, 0)):
            self.first = last
            lines, count = self._source(last, last + room)
        while len(self._rows) < len(lines):
            self._rows.append(_Row(y=ROW * len(self._rows)))
            self.children[0].insert_child(len(self._rows) - 1, self._rows[-1])
        for index, row in enumerate(self._rows):
            row.visible = index < len(lines)
            if row.visible:
                row.show(lines[index], width)
        thumb = self._thumb
        thumb.visible, thumb.x, thumb.height = count > room, width - 6, max(self.height * room / max(count, room), 16)
        thumb.y = (self.height - thumb.height) * self.first / max(last, 1)

    def _scroll(self, event: ScrollEvent) -> None:
        self._travel += event.dy * 1.25 / ROW
        self.first = max(self.first + int(self._travel), 0)
        self._travel -= int(self._travel)
        self.refresh()


class _Row(Actor):
    def __init__(self, y: float) -> None:
        self._name = Text(y=3, font_size=12, ellipsize=True)
        self._value = Text(y=3, font_size=12, ellipsize=True, text_align="right")
        self._swatch = Actor(y=5, width=10, height=10, corner_radius=2)
        self._shown: object = None
        super().__init__(y=y, height=ROW, children=[self._name, self._value, self._swatch])

    def show(self, line: Line, width: float) -> None:
        if self._shown == (line, width):
            return
        self._shown, name, value = (line, width), self._name, self._value
        self.width, self.background_color = width, CHOSEN if line.chosen else "transparent"
        name.text, spans, start = "".join(text for text, _ in line.runs), [], 0
        for text, color in line.runs:
            spans.append(Span(start, start := start + len(text), color=color))
        name.spans, name.x = spans, _INSET + min(line.indent, width / 2)
        value.text, value.color = line.value, line.value_color
        name.width = value.width = None
        room = max(width - name.x - _INSET * (4 if line.value else 1), 0)
        value.width = min(value.width, max(room - name.width, room / 2))
        name.width = min(name.width, room - value.width)
        value.x = width - _INSET - 2 - value.width
        self._swatch.x, self._swatch.background_color = value.x - 15, line.swatch


class Chip(Actor):
    def __init__(self, label: str, choose: Callable[[], object]) -> None:
        click = ClickAction()
        click.clicked.connect(lambda event: choose())
        text = Text(label, font_size=12, color=INK)
        super().__init__(
            padding=(6, 12), corner_radius=6, cursor="hand", layout=BoxLayout(), actions=[click], children=[text]
        )

    def light(self, on: bool) -> None:
        self.background_color = CHOSEN if on else RAISED


class Chart(Actor):
    """Stacked bars, the newest at the right. The line marks a sixtieth of a second."""

    def __init__(self, colors: Sequence[str], **properties: Unpack[ChartKeywords]) -> None:
        super().__init__(**with_defaults(properties))
        self._colors = colors
        self._bars: list[Sequence[float]] = []

    def show(self, bars: list[Sequence[float]]) -> None:
        if bars != self._bars:
            self._bars = bars
            self.queue_redraw()

    def paint(self, painter: Painter) -> None:
        width, height = self.width, self.height
        per_second = height * 30
        for age, bar in enumerate(self._bars[: -int(width // 4) - 1 : -1], 1):
            floor = height
            for seconds, color in zip(bar, self._colors, strict=True):
                size = min(seconds * per_second, floor)
                painter.rectangle(width - 4 * age, floor := floor - size, 3, size, color)
        painter.rectangle(0, height // 2, width, 1, "#ffffff38")


def card(title: str, *children: Actor, **properties: Any) -> Actor:
    heading = Text(title.upper(), font_size=10, font_weight="bold", letter_spacing=1, color=MUTED)
    heading.margin, heading.x_align = (10, _INSET, 8), "start"
    return Actor(
        background_color=CARD,
        corner_radius=8,
        padding=(0, 0, 8),
        layout=BoxLayout("vertical"),
        children=[heading, *children],
        **properties,
    )


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class ChartKeywords(ActorKeywords, total=False):
        pass

    class LinesKeywords(ActorKeywords, total=False):
        pass
else:
    ChartKeywords = dict
    LinesKeywords = dict
