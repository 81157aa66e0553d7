"""Colours: 8-bit sRGB with straight alpha, and the ways to write them."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from .checks import suggestion, within
from .errors import InvalidValueError
from .help import describe_attributes


class _Channels(NamedTuple):
    red: int
    """The amount of red, from 0 to 255."""
    green: int
    """The amount of green, from 0 to 255."""
    blue: int
    """The amount of blue, from 0 to 255."""
    alpha: int
    """How opaque the colour is, from 0 for invisible to 255 for solid."""


@describe_attributes
class Color(_Channels):
    """An sRGB colour, made from red, green, blue and alpha, or from any string that `parse` takes.

    Each channel is an integer from 0 to 255. Alpha is straight: the other channels are not multiplied by it.
    """

    __slots__ = ()

    def __new__(cls, red: int | str, green: Any = None, blue: Any = None, alpha: int = 255) -> Color:
        if isinstance(red, str):
            if green is not None or blue is not None or alpha != 255:
                raise InvalidValueError(f"a colour that is given as {red!r} takes no channels; see with_alpha")
            return _from_text(red)
        try:
            return tuple.__new__(cls, bytes((red, green, blue, alpha)))
        except (TypeError, ValueError):
            given = red, green, blue, alpha
            raise InvalidValueError(f"a colour's channels are integers from 0 to 255, not {given}") from None

    @staticmethod
    def parse(value: ColorLike) -> Color:
        """Make a colour from a CSS name, `#rgb[a]`, `#rrggbb[aa]`, `rgb[a]()`, `hsl[a]()`, or 3 or 4 integers."""
        if type(value) is tuple and len(value) == 4:
            try:  # at a third of the constructor's cost
                return tuple.__new__(Color, bytes(value))
            except (TypeError, ValueError):
                pass
        if isinstance(value, Color):
            return value
        if isinstance(value, str):
            return _from_text(value)
        if hasattr(value, "__len__") and len(value) in (3, 4):
            return Color(*value)
        raise InvalidValueError(f"a colour is a string or 3 or 4 integers from 0 to 255, not {value!r}")

    def with_alpha(self, alpha: int) -> Color:
        """Return the same colour with another alpha, from 0 to 255."""
        return Color(self.red, self.green, self.blue, alpha)

    def mix(self, other: ColorLike, amount: float) -> Color:
        """Return the colour that lies `amount` of the way to `other`: 0 gives this one, and 1 the other."""
        amount = within(amount, "amount", 0, 1)
        return Color(*(round(a + (b - a) * amount) for a, b in zip(self, Color.parse(other), strict=True)))

    @property
    def premultiplied(self) -> tuple[float, float, float, float]:
        """The four channels from 0 to 1, with red, green and blue multiplied by alpha, as shaders take them."""
        alpha = self.alpha / 255
        return self.red / 255 * alpha, self.green / 255 * alpha, self.blue / 255 * alpha, alpha

    def __str__(self) -> str:
        return "#" + bytes(self if self.alpha < 255 else self[:3]).hex()


ColorLike: TypeAlias = Color | str | Sequence[int]

WHITE = Color(255, 255, 255)
TRANSPARENT = Color(0, 0, 0, 0)

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(r"(rgb|hsl)(a?)\s*\((.*)\)", re.DOTALL)
_ARGUMENT = re.compile(r"([-+]?(?:\d{1,30}(?:\.\d*)?|\.\d+))(%|deg|)", re.ASCII)


@cache
def _names() -> dict[str, str]:
    """The hexadecimal digits of each named colour."""
    lines = Path(__file__).with_name("color_names.txt").read_text("ascii").splitlines()[1:]
    return dict(line.split() for line in [*lines, "transparent 00000000"])


@lru_cache(maxsize=1024)
def _from_text(text: str) -> Color:
    plain = text.strip().lower()
    if match := _HEX.fullmatch(plain):
        digits = match[1]
        return Color(*bytes.fromhex(digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)))
    if code := _names().get(plain.replace(" ", "")):
        return Color(*bytes.fromhex(code))
    match = _FUNCTION.fullmatch(plain)
    if (color := match and _from_function(*match.groups())) is None:
        raise InvalidValueError(f"{text!r} is not a colour{suggestion(plain, _names())}")
    return color


def _from_function(space: str, with_alpha: str, body: str) -> Color | None:
    if "," in body:
        words, count = body.split(","), 3 + bool(with_alpha)
    else:
        words, count = body.replace("/", " ").split(), 3 + ("/" in body)
    found = [match for word in words if (match := _ARGUMENT.fullmatch(word.strip()))]
    if not len(found) == len(words) == count:
        return None
    units = [match[2] for match in found]
    values = [float(match[1]) / (100 if match[2] == "%" else 1) for match in found]
    fractions = [min(max(value, 0.0), 1.0) for value in values]
    # Clutter truncates fractions, so 50% is 127.
    alpha = int(fractions[3] * 255) if count == 4 else 255
    if space == "rgb":
        if "deg" in units:
            return None
        red, green, blue = (int(fractions[i] * 255 if units[i] else min(max(values[i], 0), 255)) for i in range(3))
    else:
        if units[0] == "%" or units[1:3] != ["%", "%"]:
            return None
        rounding = 0.5 if fractions[1] else 0.0
        channels = colorsys.hls_to_rgb(values[0] / 360 % 1, fractions[2], fractions[1])
        red, green, blue = (int(channel * 255 + rounding) for channel in channels)
    return Color(red, green, blue, alpha)
