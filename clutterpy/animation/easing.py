"""Easing modes: functions from the fraction of time that has passed to the fraction of the way that is covered.

Each takes one number or an array, so a frame evaluates all the transitions that share a mode in one call.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.checks import finite, suggestion, within
from renderlist.base.choice import Choice
from renderlist.base.fields import HashedByFields
from renderlist.base.help import describe_attributes

#: From a float to a float, or from an array to an array. Equal curves are evaluated together.
Curve: TypeAlias = Callable[[Any], Any]
#: A name, `Steps`, `CubicBezier`, `Spring`, or a function of one float.
Mode: TypeAlias = str | Callable[[float], float]

DEFAULT_MODE = "ease-out-cubic"

# Chords between this many points stay within 1e-6 of a Bézier curve, except beside a vertical tangent.
_BEZIER_POINTS = 4097
# Time that rounding has left this near a step counts as on it.
_NEAR = 1e-9
# A spring is at rest once it stays within this fraction of its first stretch.
_AT_REST = 1e-4


class StepPosition(Choice):
    START = "start"
    END = "end"


@describe_attributes
@dataclass(frozen=True, eq=False, repr=False)
class Steps(HashedByFields):
    """An easing mode that moves in equal jumps, and stands still between them."""

    count: int
    """The number of jumps."""
    position: StepPosition | str = StepPosition.END
    """Whether each jump comes at the "start" or the "end" of its share of the time."""

    def __post_init__(self) -> None:
        if within(self.count, "count", 1, 1e6) % 1:
            raise InvalidValueError(f"count must be a whole number, not {self.count!r}")
        object.__setattr__(self, "position", StepPosition(self.position))

    def __call__(self, t: Any) -> Any:
        """Return the fraction of the way that is covered after the fraction `t` of the time, which may be an array."""
        if self.position is StepPosition.START:
            return np.ceil(t * self.count - _NEAR) / self.count + 0.0
        return np.floor(t * self.count + _NEAR) / self.count


@describe_attributes
@dataclass(frozen=True, eq=False, repr=False)
class CubicBezier(HashedByFields):
    """An easing mode given as a curve from (0, 0) to (1, 1) with two control points, as in CSS."""

    x1: float
    """The first control point's fraction of the time, from 0 to 1."""
    y1: float
    """The first control point's fraction of the way. Outside 0 to 1, the motion may overshoot."""
    x2: float
    """The second control point's fraction of the time, from 0 to 1."""
    y2: float
    """The second control point's fraction of the way. Outside 0 to 1, the motion may overshoot."""

    def __post_init__(self) -> None:
        for name, low, high in (("x1", 0, 1), ("y1", -1e6, 1e6), ("x2", 0, 1), ("y2", -1e6, 1e6)):
            object.__setattr__(self, name, within(getattr(self, name), name, low, high))

    def __call__(self, t: Any) -> Any:
        """Return the fraction of the way that is covered after the fraction `t` of the time, which may be an array."""
        return np.interp(t, *_bezier_points(self.x1, self.y1, self.x2, self.y2))


@lru_cache(maxsize=256)
def _bezier_points(x1: float, y1: float, x2: float, y2: float) -> tuple[Any, Any]:
    s = np.linspace(0, 1, _BEZIER_POINTS)
    first, second = 3 * s * (1 - s) ** 2, 3 * s * s * (1 - s)
    return first * x1 + second * x2 + s**3, first * y1 + second * y2 + s**3


@describe_attributes
@dataclass(frozen=True, eq=False, repr=False)
class Spring(HashedByFields):
    """An easing mode that moves as a mass on a damped spring does, and so has a duration of its own.

    It overshoots if `damping` is below 2 * sqrt(stiffness * mass). A spring that takes over from another transition
    keeps that one's velocity.
    """

    stiffness: float = 170.0
    """How hard the spring pulls. A stiffer one moves faster."""
    damping: float = 26.0
    """How much the motion is braked. With less, it bounces for longer."""
    mass: float = 1.0
    """How heavy the moved thing is. A heavier one is slower to start and to stop."""

    def __post_init__(self) -> None:
        for name in ("stiffness", "damping", "mass"):
            object.__setattr__(self, name, within(getattr(self, name), name, 1e-3, 1e6))

    @cached_property
    def duration(self) -> float:
        """The seconds until the spring comes to rest."""
        return _settling_time(self)

    def __call__(self, t: Any) -> Any:
        """Return the fraction of the way that is covered after the fraction `t` of the time, which may be an array."""
        return 1 - self._respond(t * self.duration)[0] * (t < 1)

    def _respond(self, seconds: Any) -> tuple[Any, Any]:
        """Where the mass is after being let go at 1, and after being pushed from 0 at a speed of 1."""
        decay, natural = self.damping / self.mass / 2, math.sqrt(self.stiffness / self.mass)
        spread = math.sqrt(abs(decay**2 - natural**2)) or natural * 1e-6
        if decay <= natural:
            fading = np.exp(-decay * seconds)
            pushed = fading * np.sin(spread * seconds) / spread
            return fading * np.cos(spread * seconds) + decay * pushed, pushed
        slow, fast = np.exp(-(natural**2) / (decay + spread) * seconds), np.exp(-(decay + spread) * seconds)
        pushed = (slow - fast) / (2 * spread)
        return fast + (decay + spread) * pushed, pushed


def coast(spring: Spring, t: Any) -> Any:
    """The distance that a spring adds by setting off at a speed of 1 in each `duration`."""
    return spring._respond(t * spring.duration)[1] * (t < 1) / spring.duration


@lru_cache(maxsize=256)
def _settling_time(spring: Spring) -> float:
    slowest = max(2 * spring.mass / spring.damping, spring.damping / spring.stiffness)
    seconds = np.linspace(0, 16 * slowest, 512)
    released, pushed = spring._respond(seconds)
    restless = np.hypot(released, pushed * math.sqrt(spring.stiffness / spring.mass)) > _AT_REST
    return float(seconds[np.flatnonzero(restless)[-1]] + seconds[1])


@dataclass(frozen=True, eq=False, repr=False)
class _Custom(HashedByFields):
    """A user's function, which knows nothing of arrays."""

    function: Callable[[float], float]
    takes_arrays = False

    def __call__(self, t: Any) -> Any:
        return finite(self.function(float(t)), "the result of an easing function")


def linear(t: Any) -> Any:
    return t


def _power(exponent: int) -> Curve:
    return lambda t: math.prod((t,) * exponent)


def _back(overshoot: float) -> Curve:
    return lambda t: t * t * ((overshoot + 1) * t - overshoot)


def _elastic(period: float) -> Curve:
    return lambda t: 2.0 ** (10 * t - 10) * np.cos((t - 1) * (math.tau / period))


def _bounce(t: Any) -> Any:
    # Four parabolas of one curvature; the highest at each time is the one that the ball is on.
    s = (1 - t) * 2.75
    height = 1 - s * s
    for top, half_width in ((1.5, 0.5), (2.25, 0.25), (2.625, 0.125)):
        height = np.maximum(height, half_width**2 - (s - top) ** 2)
    return height


def _out(ease_in: Curve) -> Curve:
    return lambda t: 1 - ease_in(1 - t)


def _in_out(ease_in: Curve) -> Curve:
    return lambda t: 0.5 + np.copysign(0.5 - ease_in(1 - abs(2 * t - 1)) / 2, t - 0.5)


def _arriving(curve: Curve) -> Curve:
    """The same curve, but exactly 1 at the end."""
    return lambda t: curve(t) * (t < 1) + (t >= 1)


def _named_modes() -> dict[str, Curve]:
    families: dict[str, Curve] = {
        "quad": _power(2),
        "cubic": _power(3),
        "quart": _power(4),
        "quint": _power(5),
        "sine": lambda t: 1 - np.cos(t * (math.pi / 2)),
        "expo": lambda t: 2.0 ** (10 * t - 10) * (t > 0),
        "circ": lambda t: 1 - np.sqrt(1 - t * t),
        "elastic": _elastic(0.3),
        "back": _back(1.70158),
        "bounce": _bounce,
    }
    halves = families | {"elastic": _elastic(0.45), "back": _back(1.70158 * 1.525)}
    modes: dict[str, Curve] = {"linear": linear}
    for name, ease_in in families.items():
        modes[f"ease-in-{name}"] = ease_in
        modes[f"ease-out-{name}"] = _out(ease_in)
        modes[f"ease-in-out-{name}"] = _in_out(halves[name])
    for name in ("ease-out-elastic", "ease-in-out-elastic"):
        modes[name] = _arriving(modes[name])
    return modes | {
        "step-start": Steps(1, "start"),
        "step-end": Steps(1, "end"),
        "ease": CubicBezier(0.25, 0.1, 0.25, 1),
        "ease-in": CubicBezier(0.42, 0, 1, 1),
        "ease-out": CubicBezier(0, 0, 0.58, 1),
        "ease-in-out": CubicBezier(0.42, 0, 0.58, 1),
    }


MODES = _named_modes()
_CALL = re.compile(r"(steps|cubic-bezier)\s*\((.*)\)")


def curve(mode: Mode) -> Curve:
    """The curve of a mode, given in any of the ways that `Mode` allows."""
    if isinstance(mode, str):
        return MODES.get(mode) or _parse(mode)
    if isinstance(mode, Steps | CubicBezier | Spring | _Custom):
        return mode
    if not callable(mode):
        raise InvalidValueError(f"an easing mode is a name or a function, not {mode!r}")
    custom = _Custom(mode)
    custom(0.0)
    return custom


def takes_arrays(function: Curve) -> bool:
    return getattr(function, "takes_arrays", True)


def ease(mode: Mode, t: float) -> float:
    """Return the fraction of the way that an easing mode has covered after the fraction `t` of the time."""
    return float(curve(mode)(within(t, "t", 0, 1)))


def _parse(text: str) -> Curve:
    name = text.strip().lower().replace("_", "-")
    if name in MODES:
        return MODES[name]
    if match := _CALL.fullmatch(name):
        words = [word.strip() for word in match[2].split(",")]
        try:
            return Steps(int(words[0]), *words[1:]) if match[1] == "steps" else CubicBezier(*map(float, words))
        except (TypeError, ValueError) as error:
            raise InvalidValueError(f"{text!r} is not an easing mode: {error}") from None
    raise InvalidValueError(f"{text!r} is not an easing mode{suggestion(name, MODES)}")
