"""The base of all effects, and those that blur or recolour."""

from __future__ import annotations

import math
from typing import Any
from weakref import WeakSet

import numpy as np

from renderlist import Color, Filter
from renderlist.base.checks import numbers, within

from ..animation.attachment import Attachment
from ..core.flags import Dirty
from ..core.node import Node
from ..core.properties import Property, color, flag, fraction
from .filters import MAX_BLUR, Blur, Recolor, Shadow

#: The farthest that an effect may move a pixel, in logical pixels.
MAX_REACH = 4096.0
_LUMINANCE = (0.2126, 0.7152, 0.0722)
_SEPIA = Color(255, 204, 153)


def blur_radius(value: Any, name: str) -> float:
    return within(value, name, 0.0, MAX_BLUR)


def _offset(value: Any, name: str) -> tuple[float, float]:
    x, y = (within(each, name, -MAX_REACH, MAX_REACH) for each in numbers(value, 2, name))
    return x, y


def _signed(value: Any, name: str) -> float:
    return within(value, name, -1.0, 1.0)


class Effect(Attachment):
    """Changes the picture of an actor and its children. Several actors may share one effect.

    The result is kept until the effect or that picture changes. An effect set to do nothing costs nothing.
    """

    __slots__ = ("_hosts",)

    enabled = Property(flag, True)

    def __init__(self, **properties: Any) -> None:
        self._hosts: WeakSet[Node] = WeakSet()
        super().__init__(**properties)

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        """The filters that make the effect on an actor of this size. Subclasses override it."""
        return ()

    def queue_redraw(self) -> None:
        """Have `filters` asked again before the next frame. Setting a property does this."""
        self._node.check_usable()
        for node in self._users():
            node.invalidate(Dirty.COMPOSITE)

    def _changed(self, name: str) -> None:
        self.queue_redraw()

    def _users(self) -> list[Node]:
        return [node for node in self._hosts if self in node.values["effects"]]


class BlurEffect(Effect):
    """A Gaussian blur whose standard deviation is `radius`."""

    __slots__ = ()

    radius = Property(blur_radius, 4.0)

    def __init__(self, radius: float = 4.0, **properties: Any) -> None:
        super().__init__(radius=radius, **properties)

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return (Blur(self.radius),) if self.radius else ()


class DropShadowEffect(Effect):
    """A shadow in the shape of whatever is painted. For a box, the actor's `shadow_color` is much cheaper."""

    __slots__ = ()

    radius = Property(blur_radius, 3.0)
    offset = Property(_offset, (0.0, 2.0))
    color = Property(color, Color(0, 0, 0, 128))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return (Shadow(self.radius, self.offset, self.color),) if self.color.alpha else ()


def _tinted(tint: Color, amount: float) -> tuple[Filter, ...]:
    weights = np.outer(tint[:3], _LUMINANCE) / 255 * amount + np.eye(3) * (1 - amount)
    return (Recolor(tuple(weights.ravel().tolist())),) if amount else ()


class ColorizeEffect(Effect):
    """Shows the picture in shades of one colour, which white becomes."""

    __slots__ = ()

    color = Property(color, _SEPIA)
    amount = Property(fraction, 1.0)

    def __init__(self, color: Any = _SEPIA, **properties: Any) -> None:
        super().__init__(color=color, **properties)

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return _tinted(self.color, self.amount * self.color.alpha / 255)


class DesaturateEffect(Effect):
    """Takes the picture `amount` of the way to grey."""

    __slots__ = ()

    amount = Property(fraction, 1.0)

    def __init__(self, amount: float = 1.0, **properties: Any) -> None:
        super().__init__(amount=amount, **properties)

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return _tinted(Color(255, 255, 255), self.amount)


class BrightnessContrastEffect(Effect):
    """`brightness` runs from -1 (black) to 1 (white), and then `contrast` from -1 (flat grey) to 1 (no shades)."""

    __slots__ = ()

    brightness = Property(_signed, 0.0)
    contrast = Property(_signed, 0.0)

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        if not (self.brightness or self.contrast):
            return ()
        slope = min(math.tan((self.contrast + 1) * math.pi / 4), 512.0)
        gain, bias = (1 - abs(self.brightness)) * slope, (max(self.brightness, 0.0) - 0.5) * slope + 0.5
        return (Recolor(tuple((np.eye(3) * gain).ravel().tolist()), (bias,) * 3),)
