"""The base of all effects, and those that blur or recolour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack
from weakref import WeakSet

import numpy as np

from renderlist import Color, Filter
from renderlist.base.checks import numbers, within
from renderlist.base.color import ColorLike

from ..animation.attachment import Attachment
from ..core.checks import color, flag, fraction
from ..core.flags import Dirty
from ..core.node import Node
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .filters import MAX_BLUR, Blur, Recolor, Shadow

#: The farthest that an effect may move a pixel, in logical pixels.
MAX_REACH = 4096.0
_LUMINANCE = (0.2126, 0.7152, 0.0722)
_SEPIA = Color(255, 204, 153)


def blur_radius(value: float, name: str) -> float:
    return within(value, name, 0.0, MAX_BLUR)


def _offset(value: Sequence[float], name: str) -> tuple[float, float]:
    x, y = (within(each, name, -MAX_REACH, MAX_REACH) for each in numbers(value, 2, name))
    return x, y


def _signed(value: float, name: str) -> float:
    return within(value, name, -1.0, 1.0)


def given(**arguments: object) -> dict[str, Any]:
    """The arguments that are not None. The others keep their defaults, which a subclass may have changed."""
    return {name: value for name, value in arguments.items() if value is not None}


class Effect(Attachment):
    """Changes the picture of an actor and its children. Several actors may share one effect.

    The result is kept until the effect or that picture changes. An effect set to do nothing costs nothing.
    """

    __slots__ = ("_hosts",)

    enabled = Property(flag, True)
    """Whether the effect is applied. While it is off, it keeps its place among an actor's effects."""

    def __init__(self, **properties: Unpack[EffectKeywords]) -> None:
        self._hosts: WeakSet[Node] = WeakSet()
        super().__init__(**with_defaults(properties))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        """Return the filters that make the effect on an actor of this size. Subclasses override it."""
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
    """How strong the blur is: its standard deviation, in pixels."""

    def __init__(self, radius: Bindable[float] = 4.0, **properties: Unpack[BlurEffectKeywords]) -> None:
        super().__init__(**with_defaults(properties, radius=radius))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return (Blur(self.radius),) if self.radius else ()


class DropShadowEffect(Effect):
    """A shadow in the shape of whatever is painted. For a box, the actor's `shadow_color` is much cheaper."""

    __slots__ = ()

    radius = Property(blur_radius, 3.0)
    """How soft the shadow's edge is: the standard deviation of its blur, in pixels."""
    offset = Property(_offset, (0.0, 2.0))
    """How far the shadow is moved to the right and down, in pixels."""
    color = Property(color, Color(0, 0, 0, 128))
    """The colour of the shadow where the picture is opaque."""

    def __init__(
        self,
        radius: Bindable[float | None] = None,
        offset: Bindable[Sequence[float] | None] = None,
        color: Bindable[ColorLike | None] = None,
        **properties: Unpack[DropShadowEffectKeywords],
    ) -> None:
        super().__init__(**given(radius=radius, offset=offset, color=color), **with_defaults(properties))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return (Shadow(self.radius, self.offset, self.color),) if self.color.alpha else ()


def _tinted(tint: Color, amount: float) -> tuple[Filter, ...]:
    weights = np.outer(tint[:3], _LUMINANCE) / 255 * amount + np.eye(3) * (1 - amount)
    return (Recolor(tuple(weights.ravel().tolist())),) if amount else ()


class ColorizeEffect(Effect):
    """Shows the picture in shades of one colour, which white becomes."""

    __slots__ = ()

    color = Property(color, _SEPIA)
    """The colour that white becomes. Darker parts become darker shades of it."""
    amount = Property(fraction, 1.0)
    """How far the picture is recoloured, from 0 for not at all to 1 for fully."""

    def __init__(
        self,
        color: Bindable[ColorLike] = _SEPIA,
        amount: Bindable[float | None] = None,
        **properties: Unpack[ColorizeEffectKeywords],
    ) -> None:
        super().__init__(**with_defaults(properties, color=color, **given(amount=amount)))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return _tinted(self.color, self.amount * self.color.alpha / 255)


class DesaturateEffect(Effect):
    """Takes the picture `amount` of the way to grey."""

    __slots__ = ()

    amount = Property(fraction, 1.0)
    """How much colour is taken out, from 0 for none to 1 for a grey picture."""

    def __init__(self, amount: Bindable[float] = 1.0, **properties: Unpack[DesaturateEffectKeywords]) -> None:
        super().__init__(**with_defaults(properties, amount=amount))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return _tinted(Color(255, 255, 255), self.amount)


class BrightnessContrastEffect(Effect):
    """Changes the brightness of the picture, and then its contrast. Each runs from -1 to 1, and 0 changes nothing."""

    __slots__ = ()

    brightness = Property(_signed, 0.0)
    """How much lighter the picture is made, from -1 for black, through 0 for no change, to 1 for white."""
    contrast = Property(_signed, 0.0)
    """How much contrast is added, from -1 for flat grey, through 0 for no change, to 1 for no middle shades."""

    def __init__(
        self,
        brightness: Bindable[float | None] = None,
        contrast: Bindable[float | None] = None,
        **properties: Unpack[BrightnessContrastEffectKeywords],
    ) -> None:
        super().__init__(**given(brightness=brightness, contrast=contrast), **with_defaults(properties))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        if not (self.brightness or self.contrast):
            return ()
        slope = min(math.tan((self.contrast + 1) * math.pi / 4), 512.0)
        gain, bias = (1 - abs(self.brightness)) * slope, (max(self.brightness, 0.0) - 0.5) * slope + 0.5
        return (Recolor(tuple((np.eye(3) * gain).ravel().tolist()), (bias,) * 3),)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    class EffectKeywords(TypedDict, total=False):
        enabled: Bindable[bool]

    class BlurEffectKeywords(EffectKeywords, total=False):
        pass

    class BrightnessContrastEffectKeywords(EffectKeywords, total=False):
        pass

    class ColorizeEffectKeywords(EffectKeywords, total=False):
        pass

    class DesaturateEffectKeywords(EffectKeywords, total=False):
        pass

    class DropShadowEffectKeywords(EffectKeywords, total=False):
        pass
else:
    EffectKeywords = dict
    BlurEffectKeywords = dict
    BrightnessContrastEffectKeywords = dict
    ColorizeEffectKeywords = dict
    DesaturateEffectKeywords = dict
    DropShadowEffectKeywords = dict
