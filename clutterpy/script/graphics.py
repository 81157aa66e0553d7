"""The shapes, media, gradients, gestures and effects that Clutter lacks. A file names them by their classes."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any

from renderlist import InvalidValueError

from .. import effects, input, media, shapes, vector
from ..actor import Actor
from . import values
from .catalog import kind_of_class
from .members import notes
from .model import BuildContext, Definition, Kind
from .widgets import kind_of_actor

#: Each name's package, which imports the class when it is first asked for.
TYPES = {
    **dict.fromkeys(("Shape", "Polyline", "Particles"), shapes),
    **dict.fromkeys(("Video", "Lottie"), media),
    **dict.fromkeys(("LinearGradient", "RadialGradient", "ConicGradient", "DropShadowEffect"), effects),
    **dict.fromkeys(("PinchAction", "SwipeAction"), input),
    "Drawing": vector,
}
_GRADIENT = {"stops": values.sequence, "angle": values.number, "center": values.point, "radius": values.same}


def _file(context: BuildContext, value: Any) -> Path:
    return context.folder / values.string(value)


def _source(context: BuildContext, definition: Definition, value: Any) -> None:
    definition.object.source = _file(context, value)


def _drawing(context: BuildContext, definition: Definition) -> Actor:
    if "source" not in definition.members:
        raise InvalidValueError("it needs a 'source', the name of an SVG file")
    context.place = definition, "color"
    color = values.color(definition.members.get("color", "black"))
    context.place = definition, "source"
    return vector.Drawing(_file(context, definition.members["source"]), color=color)


def _gradient(context: BuildContext, definition: Definition) -> Any:
    given = dict(definition.notes)
    return definition.kind.cls(*given.pop("colors", ()), **given)


@cache
def kind_named(name: str) -> Kind:
    cls = getattr(TYPES[name], name)
    if name.endswith("Gradient"):
        own = {member: convert for member, convert in _GRADIENT.items() if member in signature(cls).parameters}
        return Kind(
            cls, notes(colors=lambda value: [*map(values.color, values.sequence(value))], **own), build=_gradient
        )
    if not issubclass(cls, Actor):
        return kind_of_class(cls)
    kind = kind_of_actor(cls)
    if name == "Drawing":
        return replace(
            kind, members={**kind.members, **notes(source=values.same, color=values.same)}, make_from=_drawing
        )
    return replace(kind, members={**kind.members, "source": _source}) if TYPES[name] is media else kind
