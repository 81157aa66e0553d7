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
    """One of the things that paint a pixel, as `explain_pixel` lists them."""

    actor: Actor
    """The actor that painted it. In the picture of a clone, this is the clone's source."""
    entry: Entry
    """The entry of the render list that paints the pixel, such as a rectangle or a glyph."""
    covered: bool
    """Whether an opaque entry above it keeps it out of the picture."""

    def __repr__(self) -> str:
        return f"<{label(self.actor)}: {self.entry.kind.value} {self.entry.color}{', covered' * self.covered}>"


def explain_pixel(stage: Stage, x: float, y: float) -> list[Paint]:
    """List what paints the pixel at a point of the window, topmost first.

    If the list is empty, the pixel has the stage's own colour.
    """
    stage.update()  # text and shapes record only once a frame has seen them
    point = finite(x, "x"), finite(y, "y")
    touches = explain.entries_through(stage.render_list, views(stage, point), *point)
    return [Paint(entry.marker.owner.node.owner, entry, hidden) for entry, hidden in touches if entry.marker.owner]


def dump(stage: Stage) -> str:
    """Draw a whole frame, and return the render list as text, with its sublists and the reason for each draw call."""
    calls = stage.explain_frame()
    return explain.dump(host_of(stage).render_list, calls, name=_marker_name)


def label(actor: Actor) -> str:
    words = actor.id if actor.id is not None else text_of(actor)
    return type(actor).__name__ + (f" {shorten(words)!r}" if words else "")


def _marker_name(marker: Marker) -> str:
    if marker.owner is None:
        return "the inspector's outline"
    return "a copy of " * isinstance(marker.owner, Copy) + label(marker.owner.node.owner)
