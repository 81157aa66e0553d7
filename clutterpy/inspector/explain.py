"""The explanations of `renderlist.explain`, in terms of actors."""

from __future__ import annotations

from typing import NamedTuple

from renderlist import Entry, Marker, explain
from renderlist.base.checks import finite
from renderlist.base.help import describe_attributes

from ..actor import Actor
from ..core.node import Copy, host_of
from ..stage import Stage
from ..testing.sight import views
from ..testing.survey import shorten, text_of


@describe_attributes
class Paint(NamedTuple):
    """One entry that paints a pixel."""

    actor: Actor
    """The actor that recorded it. In a clone's picture, that is the source."""
    entry: Entry
    covered: bool
    """Whether an opaque entry above it keeps it out of the picture."""

    def __repr__(self) -> str:
        return f"<{label(self.actor)}: {self.entry.kind.value} {self.entry.color}{', covered' * self.covered}>"


def explain_pixel(stage: Stage, x: float, y: float) -> list[Paint]:
    """What paints the pixel at a point of the window, topmost first. With none, it has the stage's own colour."""
    stage.update()  # text and shapes record only once a frame has seen them
    point = finite(x, "x"), finite(y, "y")
    touches = explain.entries_through(stage.render_list, views(stage, point), *point)
    return [Paint(entry.marker.owner.node.owner, entry, hidden) for entry, hidden in touches if entry.marker.owner]


def dump(stage: Stage) -> str:
    """Draw a whole frame. Returns the render list as text, with the frame's sublists and why each batch was broken."""
    calls = stage.explain_frame()
    return explain.dump(host_of(stage).render_list, calls, name=_marker_name)


def label(actor: Actor) -> str:
    words = actor.id if actor.id is not None else text_of(actor)
    return type(actor).__name__ + (f" {shorten(words)!r}" if words else "")


def _marker_name(marker: Marker) -> str:
    if marker.owner is None:
        return "the inspector's outline"
    return "a copy of " * isinstance(marker.owner, Copy) + label(marker.owner.node.owner)
