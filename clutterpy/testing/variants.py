"""The variants of a golden: one scene in several themes, scales, directions and sizes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

from renderlist import InvalidValueError
from renderlist.base.checks import numbers, within

from ..actor import Actor
from ..layout.state import TextDirection
from ..stage import Stage, Theme

MAX_VARIANTS = 256
# A transition's end may start another, as when a handler follows it.
_ROUNDS = 8


class Variant(NamedTuple):
    """What is None stays as it is."""

    theme: Theme | None = None
    scale: float | None = None
    direction: TextDirection | None = None
    size: tuple[float, ...] | None = None

    @property
    def words(self) -> list[str]:
        theme, scale, direction, size = self
        words = (
            theme and theme.value,
            scale and f"{scale:g}x",
            direction and direction.value,
            size and "{:g}x{:g}".format(*size),
        )
        return [each for each in words if isinstance(each, str)]


def variants_of(themes: Any, scales: Any, directions: Any, sizes: Any) -> list[Variant]:
    """Every combination. With none given, that is the one variant that changes nothing."""
    choices = (
        _choices(themes, "themes", _theme),
        _choices(scales, "scales", lambda each: within(each, "each of scales", 0.01, 64)),
        _choices(directions, "directions", TextDirection),
        _choices(
            sizes, "sizes", lambda each: tuple(within(side, "a size", 1) for side in numbers(each, 2, "each of sizes"))
        ),
    )
    if (count := math.prod(map(len, choices))) > MAX_VARIANTS:
        raise InvalidValueError(f"a golden has at most {MAX_VARIANTS} variants, not {count:,}")
    return [Variant(*each) for each in product(*choices)]


@contextmanager
def varied(stage: Stage, sized: Actor, variant: Variant) -> Iterator[None]:
    """Have the stage in a variant for the length of the block. Its clock does not move."""
    width, height = variant.size or (None, None)
    wanted = [
        (stage, "theme", variant.theme),
        (stage, "scale_factor", variant.scale),
        (stage, "text_direction", variant.direction),
        (sized, "width", width),
        (sized, "height", height),
    ]
    wanted = [each for each in wanted if each[2] is not None]
    # A size that was never set reads as the allocated one.
    before = [
        (actor, name, actor._node.values.get(name) if name in ("width", "height") else getattr(actor, name))
        for actor, name, _ in wanted
    ]
    try:
        _assign(stage, wanted)
        yield
    finally:
        if not stage.is_destroyed:
            _assign(stage, before)


def _assign(stage: Stage, values: list[tuple[Actor, str, Any]]) -> None:
    """Set properties, and finish the transitions which that starts: those of a theme's colours, or of a layout."""
    if not values:
        return
    len(stage.render_list)
    stage.advance(0)
    running = set(stage.animations)
    for actor, name, value in values:
        setattr(actor, name, value)
    for _ in range(_ROUNDS):
        len(stage.render_list)
        stage.advance(0)
        if not (started := [each for each in stage.animations if each not in running and not each.is_endless]):
            return
        for each in started:
            each.finish()


def _theme(value: Any) -> Theme:
    if (theme := Theme(value)) is Theme.SYSTEM:
        raise InvalidValueError(
            "each of themes must be 'light' or 'dark': 'system' differs from one desktop to the next"
        )
    return theme


def _choices(values: Any, name: str, check: Callable[[Any], Any]) -> list[Any]:
    if values is None:
        return [None]
    if isinstance(values, str) or not isinstance(values, Iterable) or not (found := [*map(check, values)]):
        raise InvalidValueError(f"{name} must be a list of one or more values, not {values!r}")
    if len(set(found)) < len(found):
        raise InvalidValueError(f"{name} holds a value twice: {values!r}")
    return found
