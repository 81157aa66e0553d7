"""Assertions on what a scene costs. They count work and never time it, so a busy machine cannot fail them."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import pairwise

from renderlist import InvalidValueError, Stats
from renderlist.base.checks import suggestion, within

from ..actor import Actor
from ..core.node import host_of
from ..images import wait_for_images
from ..stage import Stage
from .driver import MAX_WAIT
from .environment import FRAME, CheckError, plural
from .survey import name_of


@contextmanager
def assert_cost(stage: Stage, *, frames: int | None = None, **limits: int) -> Iterator[list[Stats]]:
    """Fail if a frame of the block passes a limit on a counter of `stats`, or if there are more than `frames`.

    What was pending is drawn before the block, and what the block leaves pending is drawn at its end, and counts.
    `as` gives the list of each frame's `stats`.
    """
    __tracebackhide__ = True
    counters = [each.name for each in fields(Stats)]
    for name, limit in limits.items():
        if name not in counters:
            raise InvalidValueError(f"there is no counter {name!r}{suggestion(name, counters)}")
        within(limit, name)
    wait_for_images(stage)
    drawn: list[Stats] = []
    handler = stage.frame_drawn.connect(lambda: drawn.append(replace(stage.stats)))
    try:
        yield drawn
        stage.update()
    finally:
        stage.frame_drawn.disconnect(handler)
    faults = []
    if frames is not None and len(drawn) > frames:
        faults.append(f"the block drew {plural(len(drawn), 'frame')}, over the limit of {frames:,}")
    for name, limit in limits.items():
        values = [getattr(each, name) for each in drawn]
        if (worst := max(values, default=0)) > limit:
            where = f"frame {values.index(worst) + 1} of {len(values)}"
            faults.append(f"{name} was {worst:,} in {where}, over the limit of {limit:,}")
    if faults:
        raise CheckError("; ".join(faults))


def assert_idle(stage: Stage, seconds: float = 2) -> None:
    """Draw what is pending, then fail if the stage needs another frame within `seconds` of its clock."""
    __tracebackhide__ = True
    steps = round(within(seconds, "seconds", 0, MAX_WAIT) / FRAME)
    wait_for_images(stage)
    for step in range(steps + 1):
        running = [*stage.animations, *stage.timers]
        stage.advance(FRAME if step else 0)
        if stage.needs_frame:
            changed = [name_of(each.node.owner) for each in host_of(stage).dirty[:5]]
            details = [f"{', '.join(changed)} changed"] if changed else []
            details += [f"running: {', '.join(map(repr, running[:5]))}"] if running else []
            raise CheckError("; ".join([f"the stage needed a frame after {step * FRAME:.3g} s", *details]))


def assert_no_leaks(stage: Stage, action: Callable[[], object], *, repeat: int = 3) -> None:
    """Call `action` once to fill caches, then `repeat` times. Fail if each call leaves more actors or GL objects.

    The action should end as it began: open a dialog and close it, say.
    """
    __tracebackhide__ = True
    actors, objects = [], []
    for _ in range(int(within(repeat, "repeat", 1, 1000)) + 1):
        action()
        stage.update()
        gc.collect()
        # GL objects are deleted by the frame after their owners died.
        stage.queue_redraw()
        wait_for_images(stage)
        actors.append(Counter(_kind(each) for each in gc.get_objects() if issubclass(type(each), Actor)))
        objects.append(stage.stats.gl_objects)
    faults = []
    if all(after.total() > before.total() for before, after in pairwise(actors)):
        grown = actors[-1] - actors[0]
        kinds = ", ".join(f"{count} {kind}" for kind, count in grown.most_common(5))
        faults.append(f"{plural(grown.total(), 'actor')} ({kinds})")
    if all(after > before for before, after in pairwise(objects)):
        faults.append(plural(objects[-1] - objects[0], "GL object"))
    if faults:
        raise CheckError(f"{plural(repeat, 'call')} leaked {' and '.join(faults)}")


def _kind(actor: Actor) -> str:
    if not hasattr(actor, "_node"):
        return f"half-made {type(actor).__name__}"
    place = "destroyed but still referred to" if actor.is_destroyed else "on a stage" if actor.stage else "off stage"
    return f"{type(actor).__name__}{'' if actor.id is None else f' {actor.id!r}'} {place}"
