"""Where actors are on their stage, and what to call them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from renderlist import Clip

from ..actor import Actor

#: Edges on the stage: x1, y1, x2, y2.
Box = tuple[float, float, float, float]
_EVERYWHERE = -math.inf, -math.inf, math.inf, math.inf


class Sighting(NamedTuple):
    actor: Actor
    depth: int
    #: The bounds of its allocation, cut by its ancestors' clips. None if nothing is left.
    box: Box | None


def survey(root: Actor) -> Iterator[Sighting]:
    """A subtree in paint order, without what lies below hidden actors."""
    clip: Box | None = _EVERYWHERE
    for ancestor in lineage(root)[1:]:
        clip = _clipped(ancestor, None, clip)
    stack: list[tuple[Actor, int, tuple[float, float] | None, Box | None]] = [(root, 0, None, clip)]
    while stack:
        actor, depth, origin, clip = stack.pop()
        x1, y1, x2, y2 = actor.allocation
        # Adding offsets while nothing is transformed spares a walk to the root for each actor.
        if not _is_upright(actor):
            origin = None
        elif origin is not None:
            origin = origin[0] + x1 + actor.translation_x, origin[1] + y1 + actor.translation_y
        elif not depth and all(map(_is_upright, lineage(actor))):
            origin = actor.to_stage(0, 0)
        yield Sighting(actor, depth, overlap(_bounds(actor, origin, (0, 0, x2 - x1, y2 - y1)), clip))
        if actor.visible and actor.children:
            clip = _clipped(actor, origin, clip)
            stack += ((child, depth + 1, origin, clip) for child in reversed(actor.children))


def extent(root: Actor, counts: Callable[[Actor], object] = lambda actor: True) -> Box | None:
    """The bounds of what can show of an actor and its descendants."""
    boxes = [box for actor, _, box in survey(root) if box is not None and actor.visible and counts(actor)]
    if not boxes or not is_shown(root):
        return None
    x1, y1, x2, y2 = zip(*boxes, strict=True)
    return min(x1), min(y1), max(x2), max(y2)


def overlap(a: Box | None, b: Box | None) -> Box | None:
    if a is None or b is None:
        return None
    x1, y1, x2, y2 = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return (x1, y1, x2, y2) if x1 < x2 and y1 < y2 else None


def bounds_of(box: Box, mapping: Callable[[float, float], tuple[float, float]]) -> Box:
    xs, ys = zip(*(mapping(x, y) for x in box[::2] for y in box[1::2]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def lineage(actor: Actor) -> list[Actor]:
    """An actor, then its ancestors."""
    found = [actor]
    while (parent := found[-1].parent) is not None:
        found.append(parent)
    return found


def is_shown(actor: Actor) -> bool:
    return all(each.visible for each in lineage(actor))


def text_of(actor: Actor) -> str | None:
    """The text that an actor shows. A password's is dots."""
    text = getattr(actor, "text", None)
    if not isinstance(text, str):
        return None
    return "•" * len(text) if getattr(actor, "password", False) else text


def name_of(actor: Actor) -> str:
    """By its id, or else its text or accessible name, with the nearest ancestor that has an id."""
    if actor.id is not None:
        return repr(actor.id)
    if actor is actor.stage:
        return "the stage"
    words = text_of(actor) or getattr(actor, "accessible_name", None)
    name = f"{type(actor).__name__} {shorten(words)!r}" if words else f"an unnamed {type(actor).__name__}"
    return name + next((f" in {each.id!r}" for each in lineage(actor) if each.id is not None), "")


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _is_upright(actor: Actor) -> bool:
    turned = actor.rotation_x or actor.rotation_y or actor.rotation_z or actor.z or actor.translation_z
    return not turned and actor.scale_x == actor.scale_y == 1


def _bounds(actor: Actor, origin: tuple[float, float] | None, box: Box) -> Box:
    x1, y1, x2, y2 = box
    if origin is not None:
        return x1 + origin[0], y1 + origin[1], x2 + origin[0], y2 + origin[1]
    return bounds_of(box, actor.to_stage)


def clip_of(actor: Actor) -> Box | None:
    """The bounds of its own clip, in its own space."""
    own: Any = actor.clip
    if own is None:
        return (0, 0, actor.width, actor.height) if actor.clip_to_allocation else None
    x1, y1, x2, y2 = (own if isinstance(own, Clip) else Clip.rectangle(*own)).box
    return x1, y1, x2, y2


def _clipped(actor: Actor, origin: tuple[float, float] | None, clip: Box | None) -> Box | None:
    return clip if (own := clip_of(actor)) is None else overlap(clip, _bounds(actor, origin, own))
