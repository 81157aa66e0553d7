"""A matplotlib figure as a widget. matplotlib is imported when the first is made."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from renderlist import InvalidValueError, Painter, Texture, UsageError

from ....backends.accessibility import Item
from ....core.checks import flag
from ....core.events import ButtonEvent, KeyEvent, KeyPressEvent, PointerEvent, PressEvent, ScrollEvent
from ....core.properties import Property, with_defaults
from ....core.signals import handles, invoke
from ...widget import Widget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BUTTONS = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_KEYS = {"space": " ", "page-up": "pageup", "page-down": "pagedown", "ctrl": "control", "meta": "super"}
_ARROWS = {"left": (1, 0), "right": (-1, 0), "up": (0, -1), "down": (0, 1)}
# Pixels of wheel to one of matplotlib's steps, what such a step zooms by, and the share of the view that a key pans.
_NOTCH, _ZOOM, _PAN = 48.0, 1.2, 0.1


class FigureView(Widget):
    """Shows a matplotlib figure, and passes it the pointer and the keys.

    The figure is drawn at the widget's size and the screen's scale whenever it changes.
    """

    __slots__ = ("_canvas", "_dpi", "_home", "_natural", "_panned", "_picture")
    _default_sheet = "views/plots/data/plot.css"

    interactive = Property(flag, True)
    """Whether the user can pan and zoom. The figure gets the events either way."""

    def __init__(self, figure: Figure | None = None, **properties: Unpack[FigureViewKeywords]) -> None:
        try:
            from .figure_canvas import Canvas, Figure
        except ModuleNotFoundError as error:
            raise UsageError("a FigureView needs matplotlib: pip install 'clutterpy[matplotlib]'") from error
        if figure is None:
            figure = Figure(layout="constrained")
        elif not isinstance(figure, Figure):
            raise InvalidValueError(f"figure must be a matplotlib Figure, not {figure!r}")
        self._dpi, self._natural = figure.dpi, (figure.bbox.width, figure.bbox.height)
        self._picture: Texture | None = None
        #: The limits that axes had before the user first moved them, and the axes that are being dragged.
        self._home: dict[Any, Any] = {}
        self._panned: list[Any] = []
        defaults = {"role": "image", "focusable": True, "reactive": True, "x_expand": True, "y_expand": True}
        super().__init__(**with_defaults(properties, **defaults))
        self._canvas: Any = Canvas(figure, self)
        self.allocation_changed.connect(self._resized)

    @property
    def figure(self) -> Figure:
        """The matplotlib figure that it shows. If none was given, this is a new, empty one."""
        return self._canvas.figure  # type: ignore[no-any-return]

    def redraw(self) -> None:
        """Have the figure drawn again. Changes made through matplotlib's own setters do this by themselves."""
        self._node.check_usable()
        self._node.defer(self._draw)

    def reset_view(self) -> None:
        """Take back the user's panning and zooming."""
        self._node.check_usable()
        for axes, (x, y) in self._home.items():
            axes.set(xlim=x, ylim=y)
        self._home = {}

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return self._natural

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0

    def paint(self, painter: Painter) -> None:
        if (picture := self._picture) is not None:
            box, scale = self.content_box, self._scale
            painter.rectangle(box.x1, box.y1, picture.width / scale, picture.height / scale, picture)
        super().paint(painter)

    def stage_changed(self) -> None:
        super().stage_changed()
        self._canvas.follow_stage()
        self._node.defer(self._draw)

    # Drawing

    @property
    def _scale(self) -> float:
        return self._canvas.figure.dpi / self._dpi  # type: ignore[no-any-return]

    def _fit_pixels(self) -> None:
        self._node.defer(self._draw)

    def _resized(self, _: object) -> None:
        self._node.defer(self._draw)

    def _draw(self) -> None:
        box, stage = self.content_box, self.stage
        if stage is not None:
            size = round(box.width * stage.scale_factor), round(box.height * stage.scale_factor)
            if min(size) < 1:
                self._show(None)
            else:
                invoke(self._canvas.draw_at, size, self._dpi * stage.scale_factor)

    def _show(self, pixels: Any) -> None:
        if not self.is_destroyed:
            self._picture = None if pixels is None else Texture(np.asarray(pixels))
            self.queue_redraw()

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._node.defer(self._draw)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._picture = None
        self._canvas.release(self._dpi)

    def _default_name(self) -> str:
        titles = self.figure.get_suptitle(), *(axes.get_title() for axes in self.figure.axes)
        return next(filter(None, titles), "Figure")

    def _describe(self, item: Item) -> Item:
        labelled = [axes for axes in self.figure.axes if axes.get_xlabel() and axes.get_ylabel()]
        return item._replace(description="; ".join(f"{a.get_ylabel()} against {a.get_xlabel()}" for a in labelled))

    # Input

    def _pixel(self, event: PointerEvent) -> tuple[float, float]:
        """In the figure's pixels, which count from the bottom."""
        (x, y), box = event.position_in(self), self.content_box
        return (x - box.x1) * self._scale, self.figure.bbox.height - (y - box.y1) * self._scale

    def _movable(self, point: tuple[float, float] | None) -> list[Any]:
        """The plain axes at a point, or all of them. Others, such as 3D ones, have their own ways."""
        if self.is_destroyed or not self.interactive or self._canvas.widgetlock.locked():
            return []
        plain = [
            axes for axes in self.figure.axes if axes.name == "rectilinear" and axes.get_navigate() and axes.can_pan()
        ]
        found = [axes for axes in plain if point is None or axes.bbox.contains(*point)]
        for axes in found:
            self._home.setdefault(axes, (axes.get_xlim(), axes.get_ylim()))
        return found

    def _move(self, axes: list[Any], factor: float, about: Any, shift: tuple[float, float] = (0, 0)) -> None:
        """All limits are worked out first, as axes may share them."""
        limits = []
        for each in axes:
            corners = each.bbox.get_points()
            centre = corners.mean(0) if about is None else np.array(about)
            corners = centre + (corners - centre) / factor - each.bbox.size * shift
            limits.append(each.transData.inverted().transform(corners).T)
        for each, (x, y) in zip(axes, limits, strict=True):
            if np.isfinite([x, y]).all():
                each.set(xlim=x, ylim=y)

    @handles("pressed", "released")
    def _button(self, event: ButtonEvent) -> None:
        point, is_press = self._pixel(event), isinstance(event, PressEvent)
        name = "button_press_event" if is_press else "button_release_event"
        self._canvas.point(name, point, event, button=_BUTTONS[event.button], dblclick=event.click_count == 2)
        if event.button == "left" and not self.is_destroyed:
            for axes in self._panned:
                axes.end_pan()
            if is_press and event.click_count == 2 and self.interactive:
                self.reset_view()
            self._panned = self._movable(point) if is_press else []
            for axes in self._panned:
                axes.start_pan(*point, 1)
            if is_press:  # or a scroll view round it would take the drag
                event.stop()

    @handles("pointer_moved")
    def _moved(self, event: Any) -> None:
        point = self._pixel(event)
        held = [_BUTTONS[button] for button in event.buttons]
        self._canvas.point("motion_notify_event", point, event, button=min(held, default=None))
        if "left" in event.buttons and not self._canvas.widgetlock.locked():
            for axes in self._panned:
                axes.drag_pan(1, None, *point)

    @handles("entered", "left")
    def _came_or_went(self, event: PointerEvent) -> None:
        if not self.is_destroyed:
            self._canvas.cross("figure_enter_event" if self.has_pointer else "figure_leave_event", self._pixel(event))

    @handles("scrolled")
    def _wheel(self, event: ScrollEvent) -> None:
        point, steps = self._pixel(event), -event.dy / _NOTCH
        if steps:
            self._canvas.point("scroll_event", point, event, step=steps, button="up" if steps > 0 else "down")
            if axes := self._movable(point):
                event.stop()
                self._move(axes, _ZOOM ** min(max(steps, -10), 10), point)

    @handles("key_pressed", "key_released")
    def _key(self, event: KeyEvent) -> None:
        is_press = isinstance(event, KeyPressEvent)
        self._canvas.press("key_press_event" if is_press else "key_release_event", _key_name(event))
        if is_press and event.matches(*_ARROWS, "+", "=", "-", "home", "0") and (axes := self._movable(None)):
            event.stop()
            if event.key in ("home", "0"):
                self.reset_view()
            elif event.key in _ARROWS:
                self._move(axes, 1.0, None, (_ARROWS[event.key][0] * _PAN, _ARROWS[event.key][1] * _PAN))
            else:
                self._move(axes, 1 / _ZOOM if event.key == "-" else _ZOOM, None)


def _key_name(event: KeyEvent) -> str:
    """As matplotlib spells it: "ctrl+A" for Ctrl, Shift and A."""
    key, held = (
        _KEYS.get(event.key, event.key),
        [each for each in ("ctrl", "alt", "meta", "shift") if each in event.modifiers],
    )
    if len(key) == 1 and key != " " and "shift" in held:
        key, held = key.upper(), held[:-1]
    return "+".join([*(each.replace("meta", "super") for each in held if each != event.key), key])


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ....core.observable import Bindable
    from ...widget import WidgetKeywords

    class FigureViewKeywords(WidgetKeywords, total=False):
        interactive: Bindable[bool]
else:
    FigureViewKeywords = dict
