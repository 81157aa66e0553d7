"""The inspector's own stage: the actor tree, properties and costs of the inspected one, and their input."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import asdict, astuple, fields
from typing import Protocol

from renderlist import Color, graph

from ..actor import Actor
from ..core.events import KeyPressEvent, PointerEvent
from ..core.properties import properties_of
from ..layout import BoxLayout
from ..stage import Stage, Timings
from ..testing.causes import show
from ..testing.record import plain
from ..testing.survey import is_shown, shorten, text_of
from .parts import AMBER, BLUE, FAINT, GREEN, INK, MUTED, PAGE, ROW, Chart, Chip, Line, Lines, card
from .tree import Tree

_PHASE_COLORS = "#b79cff", "#ff8fa8", AMBER, BLUE, GREEN
_INDENT, _FRAMES = 14, 60
_MAIN_COUNTERS = "draw_calls", "entries", "entries_drawn", "actors_recorded", "bytes_uploaded", "pixels_redrawn"
_EXTRAS = "role", "accessible_name", "state"


class InspectorState(Protocol):
    """What the panel shows and changes. Its owner refreshes the panel after each change."""

    stage: Stage
    selected: Actor | None
    picking: bool
    view: graph.Debug | None


class Panel:
    """`on_hover` is given the actor whose row is under the pointer, or None."""

    def __init__(self, inspector: InspectorState, on_hover: Callable[[Actor | None], None]) -> None:
        self._inspector, self._tree = inspector, Tree(inspector.stage)
        self._timings = deque([inspector.stage.timings], _FRAMES)
        self._stats = asdict(inspector.stage.stats)
        self._pick = Chip("Pick an actor", lambda: setattr(inspector, "picking", not inspector.picking))
        self._views = {kind: self._view_chip(kind) for kind in (None, *graph.Debug)}
        self._actors = Lines(self._actor_lines, id="actors")
        self._properties = Lines(self._property_lines, id="properties")
        self._phases = Lines(self._phase_lines, id="phases", height=6 * ROW)
        self._counters = Lines(self._counter_lines, id="counters")
        self._chart = Chart(_PHASE_COLORS, id="chart", height=64, margin=(0, 10, 6), x_expand=True)
        self._chart.background_color, self._phases.y_expand = PAGE, False

        bar = Actor(layout=BoxLayout(spacing=6), x_expand=True)
        for each in self._pick, Actor(x_expand=True), *self._views.values():
            bar.add_child(each)
        costs = card("Frame time", self._chart, self._phases), card("Counters", self._counters)
        columns = [
            card("Actors", self._actors),
            card("Properties", self._properties),
            Actor(layout=BoxLayout("vertical", spacing=8), children=costs, width=260, x_expand=False),
        ]
        self.stage = Stage(
            920,
            600,
            title=f"Inspector: {inspector.stage.title}",
            background_color=PAGE,
            padding=10,
            layout=BoxLayout("vertical", spacing=10),
            children=[bar, Actor(layout=BoxLayout(spacing=8), children=columns)],
        )
        self._actors.pointer_moved.connect(lambda event: on_hover(self._row_at(event)[0]))
        self._actors.scrolled.connect(lambda event: on_hover(self._row_at(event)[0]))
        self._actors.left.connect(lambda event: on_hover(None))
        self._actors.pressed.connect(self._press)
        self.stage.key_pressed.connect(self._key)

    def note_frame(self) -> None:
        self._timings.append(self._inspector.stage.timings)
        self._stats = asdict(self._inspector.stage.stats)

    def reveal(self, actor: Actor) -> None:
        self._actors.reveal(self._tree.reveal(actor))
        self._properties.first = 0

    def refresh(self) -> None:
        self._pick.light(self._inspector.picking)
        for kind, chip in self._views.items():
            chip.light(kind is self._inspector.view)
        self._chart.show([astuple(each) for each in self._timings])
        for lines in self._actors, self._properties, self._phases, self._counters:
            lines.refresh()

    def _view_chip(self, kind: graph.Debug | None) -> Chip:
        return Chip(str(kind.value).title() if kind else "Normal", lambda: setattr(self._inspector, "view", kind))

    def _actor_lines(self, start: int, stop: int) -> tuple[list[Line], int]:
        rows, count = self._tree.rows(start, stop)
        lines, selected = [], self._inspector.selected
        for actor, depth in rows:
            arrow = ("▾ " if actor in self._tree.opened else "▸ ") if actor.children else ""
            words = text_of(actor)
            runs = [
                (arrow, MUTED),
                (type(actor).__name__, BLUE),
                ("" if actor.id is None else f"  #{_one_line(actor.id)}", AMBER),
                (f"  “{_one_line(words)}”" if words else "", GREEN),
            ]
            runs = [(text, color if actor.visible else FAINT) for text, color in runs if text]
            children = f"{len(actor.children):,}" if arrow else ""
            lines.append(Line(runs, children, FAINT, _INDENT * depth + (0 if arrow else 10), actor is selected))
        return lines, count

    def _property_lines(self, start: int, stop: int) -> tuple[list[Line], int]:
        actor = self._inspector.selected
        if actor is None:
            return [Line([("Choose an actor in the tree, or pick one.", MUTED)])][start:stop], 1
        given = [
            Line([("type", MUTED)], type(actor).__name__ + ("" if is_shown(actor) else ", hidden"), BLUE),
            Line([("on the stage", MUTED)], show(plain(actor.to_stage(0, 0)))),
        ]
        others: list[Line] = []
        values = {
            name: getattr(actor, name) for name in ("id", "x", "y", "width", "height", *sorted(properties_of(actor)))
        }
        values |= {name: value for name in _EXTRAS if (value := getattr(actor, name, None))}
        if "text" in values:
            values["text"] = text_of(actor)
        for name, value in values.items():
            declared = properties_of(actor).get(name)
            is_set = declared is None or name in ("x", "y") or plain(value) != plain(declared.default)
            swatch = value if isinstance(value, Color) else "transparent"
            line = Line(
                [(name, MUTED if is_set else FAINT)], show(plain(value)), INK if is_set else FAINT, swatch=swatch
            )
            (given if is_set else others).append(line)
        lines = given + others
        return lines[start:stop], len(lines)

    def _phase_lines(self, start: int, stop: int) -> tuple[list[Line], int]:
        last = self._timings[-1]
        lines = [
            Line([("● ", color), (phase.name, MUTED)], f"{1000 * getattr(last, phase.name):.2f} ms")
            for phase, color in zip(fields(Timings), _PHASE_COLORS, strict=True)
        ]
        lines.append(Line([("total", INK)], f"{1000 * last.total:.2f} ms", indent=_INDENT))
        return lines[start:stop], len(lines)

    def _counter_lines(self, start: int, stop: int) -> tuple[list[Line], int]:
        counters = [*(dict.fromkeys(_MAIN_COUNTERS, 0) | self._stats).items()]
        lines = [Line([(name, MUTED)], f"{value:,}", INK if value else FAINT) for name, value in counters[start:stop]]
        return lines, len(counters)

    def _row_at(self, event: PointerEvent) -> tuple[Actor | None, int]:
        index = self._actors.index_at(event)
        rows = self._tree.rows(index, index + 1)[0] if index >= 0 else []
        return rows[0] if rows else (None, 0)

    def _press(self, event: PointerEvent) -> None:
        actor, depth = self._row_at(event)
        if actor is not None:
            on_arrow = event.position_in(self._actors)[0] < _INDENT * depth + 22
            if on_arrow or actor is self._inspector.selected:
                self._tree.opened ^= {actor}
            self._inspector.selected = actor

    def _key(self, event: KeyPressEvent) -> None:
        inspector, tree = self._inspector, self._tree
        actor = inspector.selected or inspector.stage
        if event.key == "escape":
            inspector.picking = False
        elif event.key in ("up", "down"):
            index = max(tree.reveal(actor) + (1 if event.key == "down" else -1), 0)
            inspector.selected = next((each for each, _ in tree.rows(index, index + 1)[0]), actor)
        elif event.key == "right":
            tree.opened.add(actor)
            inspector.selected = actor
        elif event.key == "left":
            inspector.selected = actor if actor in tree.opened and actor.children else actor.parent or actor
            tree.opened.discard(actor)
            self.refresh()


def _one_line(text: str) -> str:
    return " ".join(shorten(text, 80).split())
