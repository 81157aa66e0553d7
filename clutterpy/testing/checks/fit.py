"""Whether texts show whole, and children stay inside their parents."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...actor import Actor
from ...actors import EditableText, Text
from ...input import PanAction, PinchAction, SwipeAction
from ...layout import FixedLayout
from ...stage import Stage
from ...text.style import Ellipsize
from ...vector import Drawing
from ...widgets.views.scroll_view import Overflow
from ..sight import views
from ..survey import Box, bounds_of, clip_of, lineage, name_of, overlap
from .scope import Problem, Scope, role_of

#: Layout rounds to whole pixels.
_SLACK = 0.51
_SIDES = "on the left", "at the top", "on the right", "at the bottom"


def misfits(scope: Scope, allow_ellipsis: bool) -> Iterator[Problem]:
    stage = scope.stage
    direct = (stage.scale_factor, 0, 0, stage.scale_factor, 0, 0)
    # A camera shows a part of a larger world.
    has_camera = any(tuple(lens.matrix) != direct for lens in views(stage))
    for actor in scope.actors(stage, whole=Drawing):
        words = _overflow(actor, has_camera)
        if words is None and isinstance(actor, Text):
            words = _shortening(actor, allow_ellipsis) or _spill(actor) or _clipping(actor, has_camera)
        if words is not None:
            yield actor, words


def _overflow(actor: Actor, has_camera: bool) -> str | None:
    """Transforms do not count: layout does not see them either."""
    parent = actor.parent
    if parent is None or actor.floating or _scrolls(parent, has_camera):
        return None
    is_laid_out = parent.layout is not None and not isinstance(parent.layout, FixedLayout) and not actor.constraints
    sizes = [parent._node.values.get(name) for name in ("width", "height")]
    # Placing a child across a clip crops it on purpose, and a box of no size is only an origin.
    if not is_laid_out and (clip_of(parent) is not None or 0 in sizes):
        return None
    # A group that takes its size from its children may have them on both sides of its origin.
    left, top = (0 if is_laid_out or size is not None else -math.inf for size in sizes)
    x1, y1, x2, y2 = actor.allocation
    excess = _excess((x1, y1, x2, y2), (left, top, parent.width, parent.height))
    return excess and f"overflows {name_of(parent)} by {excess}"


def _shortening(text: Text, allow_ellipsis: bool) -> str | None:
    if isinstance(text, EditableText):
        is_cut = text.placeholder and not text.text and text._placeholder_layout(text.content_box.width).truncated
        return "is cut off: its placeholder does not fit" if is_cut else None
    if not text.is_truncated:
        return None
    if text.ellipsize is Ellipsize.NONE:
        return f"is cut off after line {text.line_count}"
    # A widget's own label has one of these roles, and an ellipsis is its last resort.
    if allow_ellipsis and role_of(text) not in ("none", "cell"):
        return None
    return f"is cut off with an ellipsis: it has {text.content_box.width:g} px of the {_natural_width(text):g} it needs"


def _natural_width(text: Text) -> float:
    return text.content_size(None, None)[0]


def _spill(text: Text) -> str | None:
    if isinstance(text, EditableText):
        room, line = text.content_box.height, text._line_height()
        return f"is cut off: it has {room:g} px for a line of {line:g}" if room < line - _SLACK else None
    excess = (lines := _lines_of(text)) and _excess(lines, (0, 0, text.width, text.height))
    return f"does not fit its box: its text sticks out by {excess}" if excess else None


def _clipping(text: Text, has_camera: bool) -> str | None:
    lines = (0, 0, text.width, text.height) if isinstance(text, EditableText) else _lines_of(text)
    if lines is None:
        return None
    for above in lineage(text):
        if above is not text and _scrolls(above, has_camera):
            break
        if (clip := (0, 0, above.width, above.height) if isinstance(above, Stage) else clip_of(above)) is None:
            continue
        box = bounds_of(lines, lambda x, y: above.from_stage(*text.to_stage(x, y)) or (0, 0))  # noqa: B023
        # What is wholly out of sight has been put away, like a closed drawer.
        if overlap(box, clip) is None:
            break
        if excess := _excess(box, clip):
            return f"is cut off by {'its own clip' if above is text else name_of(above)}: {excess}"
    return None


def _lines_of(text: Text) -> Box | None:
    """The bounds of its lines, in its own space."""
    if not text.text.strip():
        return None
    layout, x, y = text._placed()
    starts, ends = zip(*((each.x, each.x + each.line.width) for each in layout.lines()), strict=True)
    return x + min(starts), y, x + max(ends), y + layout.height


def _scrolls(actor: Actor, has_camera: bool) -> bool:
    if isinstance(actor.layout, Overflow) or (has_camera and isinstance(actor, Stage)):
        return True
    return any(isinstance(each, PanAction | PinchAction | SwipeAction) for each in actor._node.input or ())


def _excess(box: Box, room: Box) -> str | None:
    amounts = room[0] - box[0], room[1] - box[1], box[2] - room[2], box[3] - room[3]
    parts = [f"{round(each)} px {side}" for each, side in zip(amounts, _SIDES, strict=True) if each > _SLACK]
    return " and ".join(parts) or None
