"""What a stage asks of the system's input method."""

from __future__ import annotations

from typing import NamedTuple

from renderlist.base.help import describe_attributes

from .routing import heard_signal
from .state import InputState


@describe_attributes
class TextInput(NamedTuple):
    """What an input method or an on-screen keyboard needs to know about the text that has the key focus.

    An actor counts as taking text if its `preedit_changed` signal has a handler.
    """

    caret: tuple[float, float, float, float]
    """The caret's x, y, width and height in the window, in logical pixels. Candidates are shown beside it."""
    is_password: bool
    """Whether the text is secret, so that the input method must neither show nor remember it."""
    serial: int
    """A number that changes when the stage ends a composition, which the input method must then forget."""


def text_input(state: InputState) -> TextInput | None:
    node = state.focus
    if node is None or not heard_signal(node, "preedit_changed"):
        return None
    actor = node.owner
    if getattr(actor, "read_only", False):
        return None
    x, y, width, height = getattr(actor, "caret_rectangle", None) or (0, 0, actor.width, actor.height)
    corners = [actor.to_stage(*corner) for corner in ((x, y), (x + width, y), (x, y + height), (x + width, y + height))]
    for lens in filter(None, reversed(state.picker.lenses())):
        # The caret may show in several views, or in none.
        if lens in state.picker.lenses(lens.to_window(*corners[0])):
            corners = [lens.to_window(*corner) for corner in corners]
            break
    (left, *_, right), (top, *_, bottom) = map(sorted, zip(*corners, strict=True))
    return TextInput((left, top, right - left, bottom - top), getattr(actor, "password", False), state.composition)
