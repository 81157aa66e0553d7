"""The parts of `Actor` and `Stage` that concern time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from renderlist.base.checks import within
from renderlist.base.lazy import lazy_type

from ..core.node import Node
from ..core.properties import PropertyObject
from .clock import MIN_PERIOD, Clock, Step, Timer
from .easing import DEFAULT_MODE, Mode, Spring
from .motion import Motion

if TYPE_CHECKING:
    from .timeline import Timeline
    from .transitions import Easing, Transition
else:
    Easing = lazy_type("clutterpy.animation.transitions.Easing")
    Timeline = lazy_type("clutterpy.Timeline")
    Transition = lazy_type("clutterpy.Transition")


class Animatable(PropertyObject):
    """An object whose properties can be eased. Its `stage` attribute, which may be None, gives it a clock."""

    __slots__ = ()

    def easing(self, seconds: float | Spring | None = None, mode: Mode = DEFAULT_MODE, *, delay: float = 0.0) -> Easing:
        """In a `with` block, properties of this object that are set go smoothly to their new values.

        `with ... as transition` gives their transition. A `Spring` can stand for both `seconds` and `mode`.
        """
        from .transitions import Easing, default_duration

        if isinstance(seconds, Spring):
            return Easing(self, seconds.duration, seconds, delay)
        return Easing(self, default_duration(seconds, mode), mode, delay)

    @property
    def transitions(self) -> dict[str, Transition]:
        """The properties that are being animated now, each with its transition."""
        motion = self._node.motion
        tracks = motion.tracks if isinstance(motion, Motion) else {}
        return {name: cast("Transition", track.transition) for name, track in tracks.items()}


class Timed(PropertyObject):
    __slots__ = ()
    _clock: Clock

    @property
    def time(self) -> float:
        """The seconds that have passed on the stage's clock, which the main loop or `advance` moves on."""
        return self._clock.now

    @property
    def animations(self) -> list[Timeline]:
        """The timelines that are playing on this stage, with each group standing for its members."""
        from .timeline import Timeline

        self._clock.scheduler.poll_stages()
        return [each for each in self._clock.timelines if isinstance(each, Timeline) and each.is_playing]

    @property
    def timers(self) -> list[Timer]:
        """The timers that will be called again."""
        return list(self._clock.timers)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback()` once, after `seconds` on the stage's clock."""
        self._node.check_usable()
        return Timer(self._clock, callback, within(seconds, "seconds"), False)

    def call_every(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback()` each time that `seconds` have passed, until the timer is cancelled."""
        self._node.check_usable()
        return Timer(self._clock, callback, within(seconds, "seconds", MIN_PERIOD), True)

    def call_each_frame(self, callback: Callable[[float], object]) -> Timer:
        """Call `callback(seconds since the last frame)` at every step of the clock, until the timer is cancelled."""
        self._node.check_usable()
        return Timer(self._clock, callback, None, True)


def stage_changed(node: Node) -> None:
    """Called for a node with `motion` after it has joined or left a stage."""
    motion = Motion.of(node)
    motion.invalidate()
    for timeline in list(motion.timelines):
        timeline._follow(motion)


def node_destroyed(node: Node) -> None:
    """Called for a node with `motion` as it is destroyed."""
    step = Step(None)
    for timeline in list(Motion.of(node).timelines):
        timeline._abandon(step)
    step.run()
