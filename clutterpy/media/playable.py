"""What a video and a Lottie animation share: a playhead on the stage's clock, and a picture fitted to a box."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Unpack, cast

from renderlist import Painter, Texture, TextureFilter, UsageError
from renderlist.base.checks import within
from renderlist.base.color import WHITE
from renderlist.resources.path import corner_radii

from ..actor import Actor
from ..animation.clock import EPSILON, Timer
from ..core.checks import anything, between, flag
from ..core.flags import Dirty, Feature
from ..core.node import showing_stage
from ..core.observable import Bindable, Observable
from ..core.properties import DerivedProperty, Property, with_defaults
from ..core.signals import SignalSlot, report
from ..effects.box import paint_border
from ..images import Fit, placing
from ..layout.engine import allocation
from .sources import MediaError

if TYPE_CHECKING:
    from ..core.forward import Stage

T = TypeVar("T")

#: Seconds before the end at which the last frame is looked for.
_LAST = 0.002
#: The stages that are being filmed.
_filmed: weakref.WeakSet[Stage] = weakref.WeakSet()


@contextmanager
def filming(stage: Stage) -> Iterator[None]:
    """Within the block, the stage's media follow its clock exactly and are silent, even in a window."""
    _filmed.add(stage)
    try:
        for actor in list(stage.walk()):
            if isinstance(actor, Playable):
                actor._steer()
        yield
    finally:
        _filmed.discard(stage)


def is_live(stage: Stage) -> bool:
    """Whether the stage's clock is real time, which does not wait for a decoder."""
    return (host := stage._node.host) is not None and host.window is not None and stage not in _filmed


class Content(Protocol):
    """An open file. Its times go on rising from one lap of a loop to the next."""

    size: tuple[float, float]
    duration: float

    def show(self, time: float, stage: Stage, is_moving: bool) -> bool:
        """Go to a time. Returns whether its picture is there; if not, a later call will bring it."""

    def must_paint(self) -> bool:
        """Whether what `texture` last gave is out of date."""

    def texture(self, painter: Painter, width: float, height: float, size: tuple[float, float]) -> Texture | None:
        """The picture, for a box in which all of it would have `size`; None if nothing need be painted."""

    def seek(self) -> None:
        """The next time does not follow from the last."""

    def rest(self) -> None:
        """Free what only playing needs."""

    def close(self) -> None: ...


class Source(DerivedProperty[T, T]):
    """What is played. Setting it opens the file, and starts from the beginning; if that fails, nothing changes."""

    def __init__(self) -> None:
        super().__init__(anything, cast(T, None), Dirty.PAINT | Dirty.GEOMETRY)

    def read(self, instance: Any) -> Any:
        return instance._given

    def __set__(self, instance: Any, value: Bindable[T]) -> None:
        instance._node.check_usable()
        self.store(instance._node, value)

    def store(self, state: Any, value: Any) -> None:
        actor: Playable = state.owner
        actor._use(value, None if value is None else actor._open(value))
        if not state.dead:
            state.changed(self)
            state.emit(self.signal_name, value)


class Playable(Actor):
    """The base of `Video` and `Lottie`. It plays on the clock of its stage, and stands still while it is on none.

    The natural size is the file's; with one side set, the other keeps the proportions.
    """

    __slots__ = ("_content", "_end", "_error", "_given", "_shown_at", "_since", "_speed", "_stage", "_time", "_timers")

    playing = Property(flag, True, on_change=lambda self: self._playing_changed())
    """Whether it is playing, or will once it is on a stage. It turns false at the end, and on an error."""
    loop = Property(flag, False, on_change=lambda self: self._steer())
    """Whether it starts again when it reaches its end."""
    rate = Property(between(1 / 16, 16), 1.0, on_change=lambda self: self._steer())
    """How fast it plays, from 1/16 to 16. A rate of 2 is twice the file's own speed."""
    fit = Property(placing.untiled_fit, Fit.CONTAIN, Dirty.PAINT | Dirty.GEOMETRY)
    """How the picture is sized to the actor's box. Every `Fit` but "tile" is allowed."""
    gravity = Property[tuple[float, ...], str | Sequence[float]](placing.checked_gravity, (0.5, 0.5), Dirty.PAINT)
    """Where the picture sits in a box that it does not fill exactly: a name such as "top-left", or two fractions."""

    ended = SignalSlot[[]]()
    """Emitted when it has played to its end. The last frame stays in view. One that loops never ends."""
    failed = SignalSlot[[MediaError]]()
    """Emitted with the error when it stops at a part that cannot be read. With no handler, the error is logged."""
    new_frame = SignalSlot[[float]]()
    """Emitted with the position in seconds, at each step of the clock while it plays, and after a seek."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._class_features |= Feature.PAINTS_BORDER

    def __init__(self, source: object = None, **properties: Unpack[PlayableKeywords]) -> None:
        bound = source if isinstance(source, Observable) else None
        # A file that is refused must leave the children where they were.
        content = None if source is None or bound is not None else self._open(source)
        self._content: Content | None = None
        self._error: MediaError | None = None
        self._given: Any = None
        self._stage: weakref.ref[Stage] | None = None
        self._timers: list[Timer] = []
        # The playhead was at `_time` when the stage's clock was at `_since`, and moves at `_speed` until `_end`.
        self._time = self._since = self._speed = 0.0
        self._end = math.inf
        #: The time on the stage's clock for which the picture was last chosen.
        self._shown_at = 0.0
        super().__init__(**with_defaults(properties))
        if bound is None:
            self._use(source, content)
        else:
            self.bind("source", bound)

    @property
    def natural_size(self) -> tuple[float, float]:
        """The width and height that the file gives itself, in pixels; or (0, 0) while there is no source."""
        return (0.0, 0.0) if self._content is None else self._content.size

    @property
    def duration(self) -> float:
        """How long it lasts, in seconds; or 0 while it has no source."""
        return 0.0 if self._content is None else self._content.duration

    @property
    def position(self) -> float:
        """How many seconds it is from its start. `seek` changes this."""
        time, duration = self._now(), self.duration
        if time >= self._end or not duration:
            return duration
        return max(time - (time + EPSILON) // duration * duration, 0.0)

    @property
    def error(self) -> MediaError | None:
        """The error that stopped it, until it is played or sought again; or None."""
        return self._error

    def play(self) -> None:
        """Go on playing; or start again, if it has ended."""
        self.playing = True

    def pause(self) -> None:
        """Stop playing, and keep showing the present frame."""
        self.playing = False

    def seek(self, seconds: float) -> None:
        """Go to a position in seconds, or to the end if that comes first. It goes on playing if it was."""
        self._node.check_usable()
        self._move_to(min(within(seconds, "seconds"), self.duration))
        self._steer()
        self._node.emit("new_frame", self.position)

    def stage_changed(self) -> None:
        self._steer()

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return placing.proportional_size(self.fit, self.natural_size, width, height)

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0

    def paint(self, painter: Painter) -> None:
        if self._clock_stage() is not showing_stage(self._node):  # only clones show it, so it hears of no stage
            self._steer()
        (_, _, width, height), box, content = allocation(self._node), self.content_box, self._content
        if content is not None and box.width and box.height:
            across, down = placing.fitted(self.fit, content.size, box.width, box.height)
            # Half a pixel would blur it.
            x, y = int((box.width - across) * self.gravity[0]), int((box.height - down) * self.gravity[1])
            # Inside padding, corners keep their centres.
            inset = min(box.x1, box.y1, width - box.x2, height - box.y2)
            radii = tuple(max(each - inset, 0.0) for each in corner_radii(self.corner_radius, width, height))
            style = placing.Style(WHITE, TextureFilter.LINEAR, radii if any(radii) else 0)
            with painter.saved():
                painter.translate(box.x1, box.y1)
                if (texture := content.texture(painter, box.width, box.height, (across, down))) is not None:
                    placing.paint_fitted(painter, texture, style, (x, y, across, down), box.width, box.height)
        paint_border(painter, self._node.values, width, height)

    def _open(self, source: Any) -> Content:
        raise UsageError("Playable is only a base class; use Video or Lottie")

    def _use(self, given: object, content: Content | None) -> None:
        """Play another file, from its start."""
        old, self._given, self._content = self._content, given, content
        if old is not None:
            old.close()
        self._move_to(0.0)
        self._steer()

    def _forget_caches(self) -> None:
        super()._forget_caches()
        if (stage := showing_stage(self._node)) is not None:
            stage.post(self._steer)  # an interrupt may have come between stopping the timers and starting them

    def _break_cycles(self) -> None:
        self._time, self._speed, self._given = self._now(), 0.0, None
        self._stop_timers()
        content, self._content = self._content, None
        if content is not None:
            content.close()

    def _clock_stage(self) -> Stage | None:
        return None if self._stage is None else self._stage()

    def _now(self) -> float:
        stage = self._clock_stage()
        return min(self._time + (0.0 if stage is None else (stage.time - self._since) * self._speed), self._end)

    def _move_to(self, time: float) -> None:
        self._time, self._speed, self._error = time, 0.0, None
        self._end = math.inf if self.loop else self.duration
        if self._content is not None:
            self._content.seek()

    def _playing_changed(self) -> None:
        if self.playing:
            self._error = None
            if self._now() >= self._end:
                self._move_to(0.0)
        self._steer()

    def _stop_timers(self) -> None:
        while self._timers:
            self._timers[-1].cancel()
            self._timers.pop()

    def _steer(self, time: float | None = None) -> None:
        """Have the playhead go on from where it is, or from `time`, as the properties and the stage now say."""
        content, stage = self._content, None if self._node.dead else showing_stage(self._node)
        self._time, self._speed = self._now() if time is None else time, 0.0
        self._stop_timers()
        self._stage = None if stage is None else weakref.ref(stage)
        if content is None:
            return
        if self.loop:
            self._end = math.inf
        elif self._end == math.inf:
            self._end = ((self._time + EPSILON) // content.duration + 1) * content.duration
        if stage is None:
            return content.rest()
        self._since, self._speed = stage.time, self.rate * self.playing
        self._timers.append(stage.call_each_frame(self._step))
        if self._speed and not self.loop:
            self._timers.append(stage.call_later(max(self._end - self._time, 0.0) / self._speed, self._finish))
        if self._speed:  # a timer that is made during a step of the clock is first called in the next
            (stage if self._node.host is None else self)._node.defer(self._catch_up)
        self._show()

    def _catch_up(self) -> None:
        if self._speed and (stage := self._clock_stage()) is not None and stage.time != self._shown_at:
            self._step(0.0)

    def _step(self, seconds: float) -> None:
        if self._clock_stage() is not showing_stage(self._node):
            return self._steer()
        self._show()
        if self._speed and self._node.signals:
            self._node.emit("new_frame", self.position)

    def _show(self) -> None:
        content, stage = self._content, self._clock_stage()
        if content is None or stage is None or self._error is not None:
            return self._stop_timers()
        self._shown_at = stage.time
        try:
            is_there = content.show(min(self._now(), self._end - _LAST), stage, bool(self._speed))
        except MediaError as error:
            return self._fail(error.with_traceback(None))
        if content.must_paint():
            self.queue_redraw()
        if is_there and not self._speed:
            self._stop_timers()

    def _finish(self) -> None:
        self._time, self._speed = self._end, 0.0
        self.playing = False
        if self._error is None:
            self._node.emit("new_frame", self.duration)
            self._node.emit("ended")

    def _fail(self, error: MediaError) -> None:
        self._error = error
        self._stop_timers()
        self.playing = False
        if self._node.is_watched("failed"):
            self.failed.emit(error)
        else:
            report(error)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class PlayableKeywords(ActorKeywords, total=False):
        playing: Bindable[bool]
        loop: Bindable[bool]
        rate: Bindable[float]
        fit: Bindable[Fit | str]
        gravity: Bindable[str | Sequence[float]]
else:
    PlayableKeywords = dict
