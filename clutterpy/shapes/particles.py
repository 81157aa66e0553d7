"""An emitter of sprites that fly, change and die on the stage's clock.

A particle's place is a function of its age, and its random numbers follow from the seed and its place in the order of
birth. Nothing is accumulated, so under steady settings one large step of the clock gives the same as many small ones.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from renderlist import Color, InvalidValueError, Texture
from renderlist.base.checks import numbers, within
from renderlist.base.color import TRANSPARENT, WHITE, ColorLike
from renderlist.base.geometry import Array
from renderlist.scene.turning import MAX_TURNED

from ..animation import Timeline
from ..core.checks import Check, between, color, flag, fraction
from ..core.properties import Property, with_defaults
from .sprites import Columns, Sprites, checked_textures

MAX_PARTICLES = MAX_TURNED
_LARGEST, _LONGEST = 1e6, 3600.0
# The rows of a particle's state. Those from _PLACE on are x and y.
_BIRTH, _LIFE, _DRAG, _SCALE, _ANGLE, _SPIN, _PICTURE = range(7)
_PLACE, _VELOCITY, _GRAVITY, _ROWS = slice(7, 9), slice(9, 11), slice(11, 13), 13
_RANDOMS = 9
# Births and deaths that fall on a frame must not depend on how the clock's steps were rounded.
_MARGIN = 1e-7


def _range(low: float, high: float) -> Check[float | Sequence[float], tuple[float, float]]:
    def check(value: Any, name: str) -> tuple[float, float]:
        ends = numbers((value, value) if isinstance(value, Real) else value, 2, name)
        least, most = (within(each, name, low, high) for each in ends)
        if least > most:
            raise InvalidValueError(f"{name} is a number, or the least and the most, not {value!r}")
        return least, most

    return check


def _pair(low: float) -> Check[Sequence[float], tuple[float, float]]:
    def check(value: Sequence[float], name: str) -> tuple[float, float]:
        x, y = (within(each, name, low, _LARGEST) for each in numbers(value, 2, name))
        return x, y

    return check


def _sizes(value: float | Sequence[float], name: str) -> tuple[float, ...]:
    sizes = tuple(value) if isinstance(value, Iterable) else (value,)
    if not sizes:
        raise InvalidValueError(f"{name} needs at least one size")
    return tuple(within(each, name, 0.0, _LARGEST) for each in sizes)


def _colors(value: ColorLike | Sequence[ColorLike], name: str) -> tuple[Color, ...]:
    is_list = isinstance(value, list | tuple) and len(value) and not isinstance(value[0], Real)
    colors: Any = value if is_list else (value,)
    return tuple(color(each, name) for each in colors)


def _whole(value: int, name: str, most: float) -> int:
    if not isinstance(value, Integral) or not 0 <= value <= most:
        raise InvalidValueError(f"{name} must be a whole number from 0 to {most:,}, not {value!r}")
    return int(value)


def _retune(particles: Particles) -> None:
    particles._retune()


def _redraw(particles: Particles) -> None:
    particles._catch_up()


class Particles(Sprites):
    """Emits `rate` particles a second while it is on a stage, and more at each `burst`, as for snow or sparks.

    A setting that is given as the least and the most is chosen at random for each particle, and the same `seed` makes
    the same choices. A change reaches only new particles, except in `size_over_life` and `color_over_life`. The arrays
    of `Sprites` hold the living particles, oldest first.
    """

    __slots__ = ("_born", "_due", "_now", "_random", "_settings", "_source", "_state", "_ticker", "_tuned")

    rate = Property(between(0.0, _LARGEST), 50.0, on_change=_retune)
    """How many particles are born each second while `emitting` is on."""
    emitting = Property(flag, True, on_change=_retune)
    """Whether particles are born steadily, at `rate`. A `burst` works either way."""
    emitter = Property(_pair(-_LARGEST), (0.0, 0.0))
    """The point at which particles are born, in this actor's coordinates. Moving it leaves a trail."""
    emitter_size = Property(_pair(0.0), (0.0, 0.0), on_change=_retune)
    """The width and height of the box, centred on `emitter`, over which births are scattered."""
    lifetime = Property(_range(0.001, _LONGEST), (1.0, 1.0), on_change=_retune)
    """How many seconds a particle lives: one number, or the least and the most."""
    speed = Property(_range(0.0, _LARGEST), (100.0, 100.0), on_change=_retune)
    """How fast a particle starts, in pixels a second: one number, or the least and the most."""
    direction = Property(_range(-_LARGEST, _LARGEST), (0.0, 360.0), on_change=_retune)
    """Which way a particle starts, in degrees with 0 right and 90 down: one number, or the least and the most."""
    gravity = Property(_pair(-_LARGEST), (0.0, 0.0), on_change=_retune)
    """The acceleration of each particle to the right and down, in pixels a second per second."""
    drag = Property(between(0.0, 1000.0), 0.0, on_change=_retune)
    """How quickly particles slow down. Each loses about two thirds of its speed in 1 / `drag` seconds."""
    angle = Property(_range(-_LARGEST, _LARGEST), (0.0, 0.0), on_change=_retune)
    """How far a particle is turned at birth, in degrees clockwise: one number, or the least and the most."""
    spin = Property(_range(-_LARGEST, _LARGEST), (0.0, 0.0), on_change=_retune)
    """How fast a particle turns, in degrees a second clockwise: one number, or the least and the most."""
    size_variation = Property(fraction, 0.0, on_change=_retune)
    """How much smaller than `size_over_life` a particle may be, from 0 for not at all to 1 for down to nothing."""
    size_over_life = Property[tuple[float, ...], float | Sequence[float]](_sizes, (6.0,), on_change=_redraw)
    """A particle's width in pixels; or several widths, which it passes through from its birth to its death."""
    color_over_life = Property[tuple[Color, ...], ColorLike | Sequence[ColorLike]](
        _colors, (WHITE, TRANSPARENT), on_change=_redraw
    )
    """A particle's colour; or several colours, which it passes through from its birth to its death."""

    def __init__(
        self, *, seed: int = 0, textures: Iterable[Texture | Array] = (), **properties: Unpack[ParticlesProperties]
    ) -> None:
        if arrays := [name for name in properties if name in Columns.__annotations__]:
            raise InvalidValueError(f"Particles works out its own {arrays[0]}; to give arrays, use Sprites")
        self._random = np.random.PCG64(_whole(seed, "seed", 2**64 - 1))
        self._state = np.empty((_ROWS, 0))
        #: The timeline that moves it, and its own time at the start of that. It has none at rest.
        self._ticker: tuple[Timeline, float] | None = None
        #: Its own time; that of the last change of settings; and the births that were due then, and have happened.
        self._now, self._tuned, self._due, self._born = 0.0, 0.0, 0.0, 0
        #: The properties as they have been since that change, and `emitter` as it was at the last step.
        self._settings: dict[str, Any] = {}
        self._source: tuple[float, float] | None = None
        textures = checked_textures(textures)
        super().__init__(textures=textures, **with_defaults(properties, roundness=0.0 if textures else 1.0))
        self._retune()

    def burst(self, count: int, at: Sequence[float] | None = None) -> None:
        """Emit `count` particles now, at a point of this actor or else at `emitter`."""
        self._node.check_usable()
        count = _whole(count, "count", MAX_PARTICLES)
        place = self.emitter if at is None else _pair(-_LARGEST)(at, "at")
        self._advance()
        self._give_birth(np.full(count, self._now), np.array(place)[:, None])
        self._show()
        self._wind_up()

    def clear(self) -> None:
        """Remove the particles that are alive."""
        self._node.check_usable()
        self._advance()
        self._state = self._state[:, :0]
        self._show()
        self._wind_up()

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """Particles take no room, so that they never cause a layout."""
        return 0.0, 0.0

    def _retune(self) -> None:
        """Bear what was due under the old settings, and go on under the new."""
        self._catch_up()
        self._due, self._tuned = self._due + (self._now - self._tuned) * self._settings.get("rate", 0.0), self._now
        self._settings = {name: getattr(self, name) for name in _AT_BIRTH} | {"rate": self.rate * self.emitting}
        self._wind_up()

    def _wind_up(self) -> None:
        """Have the clock run for as long as anything will move."""
        is_endless = self._settings["rate"] > 0
        if self._ticker is not None:
            if is_endless and self._ticker[0].is_endless:
                return
            self._ticker[0].cancel()
            self._ticker = None
        if is_endless or self._state.size:
            left = _LONGEST if is_endless else float((self._state[_BIRTH] + self._state[_LIFE]).max()) - self._now
            timeline = Timeline(max(left, 0.0), owner=self, repeat=math.inf if is_endless else 0)
            self._ticker = timeline, self._now
            timeline.new_frame.connect(self._catch_up)
            for signal in timeline.completed, timeline.cancelled:
                signal.connect(self._let_go)
            timeline.start()

    def _let_go(self) -> None:
        if self._ticker is not None and not self._ticker[0].is_playing:
            self._ticker = None

    def _catch_up(self, progress: float = 0.0) -> None:
        if not self.is_destroyed:
            self._advance()
            self._show()

    def _advance(self) -> None:
        if self._ticker is None:
            self._source = None
            return
        before, now = self._now, self._ticker[1] + self._ticker[0].elapsed
        rate, there = self._settings["rate"], self.emitter
        if now <= before:
            return
        here, self._now, self._source = self._source or there, now, there
        born, due = self._born, math.floor(self._due + (now + _MARGIN - self._tuned) * rate)
        if due > born:
            # Those that would be dead or crowded out by now only use up their random numbers.
            first = max(born, due - min(math.ceil(self._settings["lifetime"][1] * rate) + 1, MAX_PARTICLES))
            self._random.advance((first - born) * _RANDOMS)
            births = np.minimum(self._tuned + (np.arange(first, due) + 1 - self._due) / rate, now)
            places = [np.interp(births, (before, now), ends) for ends in zip(here, there, strict=True)]
            self._give_birth(births, np.array(places))
            self._born = due
        self._state = self._state[:, self._state[_BIRTH] + self._state[_LIFE] > now + _MARGIN]

    def _give_birth(self, births: Array, places: Array) -> None:
        settings, new = self._settings, np.empty((_ROWS, len(births)))
        chances = np.random.Generator(self._random).random((len(births), _RANDOMS)).T
        life, speed, direction, new[_ANGLE], new[_SPIN] = (
            np.interp(chance, (0, 1), settings[name]) for chance, name in zip(chances, _RANGES, strict=False)
        )
        new[_BIRTH], new[_LIFE], new[_DRAG] = births, life, settings["drag"]
        new[_SCALE], new[_PICTURE] = 1 - chances[5] * settings["size_variation"], chances[6]
        new[_PLACE] = places + (chances[7:] - 0.5) * np.array(settings["emitter_size"])[:, None]
        new[_VELOCITY] = speed * np.cos(np.radians(direction)), speed * np.sin(np.radians(direction))
        new[_GRAVITY] = np.array(settings["gravity"])[:, None]
        self._state = np.hstack((self._state, new))[:, -MAX_PARTICLES:]

    def _show(self) -> None:
        state, textures = self._state, self.textures
        if not state.size and not self.count:
            return
        age = self._now - state[_BIRTH]
        # How far a unit of velocity, and one of acceleration, have carried each against its drag.
        drag = np.maximum(state[_DRAG], 1e-6)
        coasted = -np.expm1(-drag * age) / drag
        places = state[_PLACE] + state[_VELOCITY] * coasted + state[_GRAVITY] * ((age - coasted) / drag)
        lived = age / state[_LIFE]
        sizes = _over_life(lived, self.size_over_life) * state[_SCALE]
        index = (state[_PICTURE] * len(textures)).astype(np.intp)
        if textures:
            sizes = sizes[:, None] * np.array([(1.0, each.height / each.width) for each in textures])[index]
        # Mixing premultiplied colours keeps a fade to "transparent" from passing through grey.
        channels = zip(*(each.premultiplied for each in self.color_over_life), strict=True)
        colors = np.array([_over_life(lived, channel) for channel in channels])
        colors[:3] /= np.maximum(colors[3], 1e-9)
        turns = state[_ANGLE] + state[_SPIN] * age if state[_ANGLE : _SPIN + 1].any() else None
        shades = (colors.T * 255).clip(0, 255)
        self._store(
            {"positions": places.T, "sizes": sizes, "colors": shades, "texture_index": index, "rotations": turns}
        )
        self.queue_redraw()


_RANGES = "lifetime", "speed", "direction", "angle", "spin"
_AT_BIRTH = *_RANGES, "emitter_size", "gravity", "drag", "size_variation"


def _over_life(lived: Array, values: Sequence[float]) -> Array:
    return np.interp(lived, np.linspace(0, 1, len(values)), values)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .sprites import SpritesProperties

    class ParticlesProperties(SpritesProperties, total=False):
        rate: Bindable[float]
        emitting: Bindable[bool]
        emitter: Bindable[Sequence[float]]
        emitter_size: Bindable[Sequence[float]]
        lifetime: Bindable[float | Sequence[float]]
        speed: Bindable[float | Sequence[float]]
        direction: Bindable[float | Sequence[float]]
        gravity: Bindable[Sequence[float]]
        drag: Bindable[float]
        angle: Bindable[float | Sequence[float]]
        spin: Bindable[float | Sequence[float]]
        size_variation: Bindable[float]
        size_over_life: Bindable[float | Sequence[float]]
        color_over_life: Bindable[ColorLike | Sequence[ColorLike]]

    class ParticlesKeywords(ParticlesProperties, total=False):
        seed: int
        textures: Iterable[Texture | Array]
else:
    ParticlesProperties = dict
