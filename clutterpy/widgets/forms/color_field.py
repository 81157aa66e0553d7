"""A field for a colour, and its picker."""

from __future__ import annotations

import colorsys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Unpack

from renderlist import Color, InvalidValueError, Painter
from renderlist.base.color import ColorLike

from ...backends.accessibility import Item
from ...core import checks
from ...core.events import KeyPressEvent, MotionEvent, PressEvent
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot, handles
from ...effects import LinearGradient
from ...layout import BinLayout
from ..button import Pressable
from ..containers import Column, Row
from ..ranges import Slider
from ..views.common import key_for
from ..widget import Widget
from .picker import PickerField, reformat

_PALETTE = {
    "Red": "#d93a3f",
    "Orange": "#ee7d1b",
    "Yellow": "#f2c028",
    "Green": "#2e9e5b",
    "Teal": "#17a2a8",
    "Blue": "#2d5bdb",
    "Purple": "#8a4fd8",
    "Black": "#000000",
    "White": "#ffffff",
}
_HUES = "#f00", "#ff0", "#0f0", "#0ff", "#00f", "#f0f", "#f00"
_WHITE, _BLACK = Color(255, 255, 255), Color(0, 0, 0)


def _from_hsv(hue: float, saturation: float, brightness: float, alpha: int = 255) -> Color:
    red, green, blue = (round(each * 255) for each in colorsys.hsv_to_rgb(hue % 1, saturation, brightness))
    return Color(red, green, blue, alpha)


def _across(widget: Widget, *colors: ColorLike) -> LinearGradient:
    return LinearGradient(*colors, angle=180 if widget.is_right_to_left else 0)


class ColorChip(Pressable):
    """A patch of colour to click."""

    __slots__ = ("patch",)

    def __init__(self, name: str, color: ColorLike) -> None:
        self.patch = Widget(role="none", classes="patch", background_color=color)
        super().__init__(accessible_name=name, layout=BinLayout(), children=[self.patch])


class Shades(Widget):
    """The colours of one hue: saturation rises along the line, and brightness upwards."""

    __slots__ = ("hue", "place")

    changed = SignalSlot[[]]()

    def __init__(self) -> None:
        self.hue, self.place = 0.0, (0.0, 0.0)
        super().__init__(role="slider", accessible_name="Saturation and brightness", focusable=True, reactive=True)

    @property
    def accessible_value(self) -> float:
        return round(self.place[0] * 100)

    def paint(self, painter: Painter) -> None:
        width, height, (saturation, brightness) = self.width, self.height, self.place
        for gradient in _across(self, _WHITE, _from_hsv(self.hue, 1, 1)), LinearGradient(_BLACK.with_alpha(0), _BLACK):
            painter.rectangle(0, 0, width, height, gradient.material(width, height), corner_radius=self.corner_radius)
        x, y = width * (1 - saturation if self.is_right_to_left else saturation), height * (1 - brightness)
        for radius, border, color in (8, 4, _BLACK.with_alpha(90)), (7, 2, _WHITE):
            painter.rectangle(
                x - radius, y - radius, 2 * radius, 2 * radius, color, corner_radius=radius, border=border
            )
        super().paint(painter)

    def _move(self, saturation: float, brightness: float) -> None:
        self.place = min(max(saturation, 0.0), 1.0), min(max(brightness, 0.0), 1.0)
        self._node.emit("changed")

    @handles("pressed", "pointer_moved")
    def _point(self, event: PressEvent | MotionEvent) -> None:
        if event.button == "left" if isinstance(event, PressEvent) else "left" in event.buttons:
            event.stop()
            x, y = event.position_in(self)
            along = x / (self.width or 1)
            self._move(1 - along if self.is_right_to_left else along, 1 - y / (self.height or 1))

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        ways = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
        if event.key in ways and set(event.modifiers) <= {"shift"}:
            event.stop()
            (dx, dy), step = ways[key_for(self, event)], 0.1 if event.modifiers else 0.02
            self._move(self.place[0] + dx * step, self.place[1] + dy * step)

    def _describe(self, item: Item) -> Item:
        return item._replace(limits=(0.0, 100.0), description=f"Brightness {self.place[1]:.0%}")


class ColorPicker(Column):
    """It keeps the hue itself, which a grey would lose."""

    __slots__ = ("_alpha", "_hue", "_shades")

    changed = SignalSlot[[Color]]()

    def __init__(self, color: Color, has_alpha: bool) -> None:
        self._shades = Shades()
        self._hue = Slider(maximum=360, step=1, accessible_name="Hue", on_change=lambda hue: self._tell())
        self._alpha = Slider(maximum=255, step=1, accessible_name="Opacity", on_change=lambda alpha: self._tell())
        self._alpha.visible = has_alpha
        chips = [ColorChip(name, each) for name, each in _PALETTE.items()]
        for chip in chips:
            chip.clicked.connect(partial(self._choose, chip.patch.background_color))
        super().__init__(
            self._shades, self._hue, self._alpha, Row(*chips, classes="palette"), role="group", accessible_name="Colour"
        )
        self._shades.changed.connect(self._tell)
        self._take(color)
        self.restyled.connect(self._show)

    def _color(self) -> Color:
        return _from_hsv(self._hue.value / 360, *self._shades.place, round(self._alpha.value))

    def _take(self, color: Color) -> None:
        hue, saturation, brightness = colorsys.rgb_to_hsv(*(each / 255 for each in color[:3]))
        self._hue.value, self._alpha.value, self._shades.place = hue * 360, color.alpha, (saturation, brightness)
        self._show()

    def _choose(self, color: Color) -> None:
        self._take(color)
        self._node.emit("changed", color)

    def _tell(self) -> None:
        self._show()
        self._node.emit("changed", self._color())

    def _show(self) -> None:
        self._shades.hue, color = self._hue.value / 360, self._color()
        self._shades.queue_redraw()
        self._hue.children[0].background_gradient = _across(self, *_HUES)
        self._alpha.children[0].background_gradient = _across(self, color.with_alpha(0), color.with_alpha(255))


class ColorField(PickerField):
    """A field for a colour, which the user types as in CSS or chooses in a picker."""

    __slots__ = ("_chip",)

    value: Property[Color, ColorLike] = Property(checks.color, _BLACK, on_change=reformat)
    """The colour that is chosen."""
    alpha = Property(checks.flag, False)
    """Whether the user can also choose how opaque the colour is."""

    changed = SignalSlot[[Color]]()
    """Emitted with the new value when the user has changed it."""

    def __init__(
        self,
        value: Bindable[ColorLike] = "black",
        *,
        on_change: Callable[[Color], object] | None = None,
        **properties: Unpack[ColorFieldProperties],
    ) -> None:
        self._chip = ColorChip("Choose a colour", _BLACK)
        super().__init__(self._chip, on_change, **with_defaults(properties, value=value))

    def _written_value(self) -> str:
        return "#" + bytes(self.value[: 3 if self.value.alpha == 255 else 4]).hex()

    def _show_value(self) -> None:
        self._chip.patch.background_color = self.value
        super()._show_value()

    def _parse(self, text: str) -> Color:
        for spelling in (text, f"#{text}"):
            with suppress(InvalidValueError):
                color = Color.parse(spelling)
                return color if self.alpha else color.with_alpha(255)
        raise ValueError("Enter a colour such as #2d5bdb or teal.")

    def _make_picker(self) -> ColorPicker:
        picker = ColorPicker(self.value, self.alpha)
        picker.changed.connect(self._enter)
        return picker

    def _default_name(self) -> str:
        return "Colour"


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .picker import PickerFieldKeywords

    class ColorFieldProperties(PickerFieldKeywords, total=False):
        alpha: Bindable[bool]

    class ColorFieldKeywords(ColorFieldProperties, total=False):
        on_change: Callable[[Color], object] | None
else:
    ColorFieldProperties = dict
