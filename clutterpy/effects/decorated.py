"""The part of `Actor` that concerns how it looks: background, clip, opacity and effects."""

from __future__ import annotations

from typing import Any

from renderlist import Clip, Filter, InvalidValueError, Painter, Path, Redirect
from renderlist.color import TRANSPARENT
from renderlist.errors import numbers

from ..node import Dirty, Node
from ..properties import Property, PropertyObject, color, converted, corners, flag, fraction


def _clip(value: Any, name: str) -> Any:
    if value is None or isinstance(value, Clip):
        return value
    if isinstance(value, Path):
        return Clip.path(value)
    box = numbers(value, 4, name)
    if min(box[2:]) < 0:
        raise InvalidValueError(f"{name} is x, y, width, height, with no negative size, not {value!r}")
    return box


#: The properties that have `paint_background` paint something.
BACKGROUND = frozenset(("background_color",))


class Decorated(PropertyObject):
    __slots__ = ()
    _node: Node

    background_color = Property(color, TRANSPARENT, Dirty.PAINT)
    corner_radius = Property[float | tuple[float, ...]](
        corners, 0.0, Dirty.PAINT | Dirty.CLIP, doc="One radius, or four from the top left clockwise."
    )
    opacity = Property(fraction, 1.0, Dirty.OPACITY)
    clip = Property(_clip, None, Dirty.CLIP, doc="(x, y, width, height) or a Path. It overrides `clip_to_allocation`.")
    clip_to_allocation = Property(flag, False, Dirty.CLIP, doc="Cut content and children to the rounded allocation.")
    offscreen_redirect = Property(converted(Redirect), Redirect.AUTO, Dirty.COMPOSITE)


def paint_background(painter: Painter, values: dict[str, Any], width: float, height: float) -> None:
    """Paint what lies under an actor's own content."""
    fill = values.get("background_color", TRANSPARENT)
    if fill[3]:
        painter.rectangle(0.0, 0.0, width, height, fill, corner_radius=values.get("corner_radius", 0))


def clip_of(values: dict[str, Any], width: float, height: float) -> Clip | None:
    clip = values.get("clip")
    if clip is not None:
        return clip if isinstance(clip, Clip) else Clip.rectangle(*clip)
    if values.get("clip_to_allocation"):
        return Clip.rectangle(0.0, 0.0, width, height, values.get("corner_radius", 0))
    return None


def filters_of(node: Node, width: float, height: float) -> tuple[Filter, ...]:
    """The filters of an actor's effects. Only asked of actors with the property `effects` set."""
    return ()
