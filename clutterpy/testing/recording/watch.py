"""What the recorder knows of one stage between events: what to wait for, what hovering shows, what has changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...actor import Actor, Point
from ...actors import EditableText, Text
from ...core.node import host_of
from ...input.dispatcher import Dispatcher
from ...stage import Stage
from ..driver import MAX_WAIT, Driver
from .naming import names_of, place_of
from .passwords import is_field
from .steps import Outcome, Place

_MOST_OUTCOMES = 12
#: The least wait after a step that started a thread, which may be slower in the test.
_FOR_THREADS = 1.0
_STATE_OF = dict.fromkeys(("checkbox", "switch", "toggle-button", "radio-button"), "checked")
_STATE_OF |= dict.fromkeys(("slider", "number-field", "dropdown"), "value")
_STATE_OF |= dict.fromkeys(("label", "heading", "text-field", "text-area"), "text")


class _Rest(NamedTuple):
    """The pointer's stay on one actor."""

    actor: Actor | None
    point: Point
    since: float


class Watch:
    def __init__(self, stage: Stage, is_working: Callable[[], bool]) -> None:
        self.stage, self._is_working = stage, is_working
        self.outcomes: list[Outcome] = []
        self._size = stage.width, stage.height
        #: The actors that show and the fields, hidden ones too, and the version of the tree that they are of.
        self._shown: dict[Actor, None] = {}
        self._fields: list[Actor] = []
        self._version = -1
        self._rest: _Rest | None = None
        #: What has come into view since the last step: under which stay of the pointer, and after how long.
        self._revealed: dict[Actor, tuple[_Rest, float]] = {}
        self._at_first, self._latest = self._states(), dict[Actor, object]()
        #: What changed with a password, like a meter of its strength, and what changed by itself, like a clock.
        self._unfit: set[Actor] = set()
        #: On the stage's clock: the last step, and the last time that something was seen to be under way.
        self._stepped = self._busy = stage.time
        self._is_busy, self._owed = self._is_under_way(), 0.0
        stage.frame_drawn.connect(self._follow)

    def fields(self) -> list[Actor]:
        self._survey()
        return [each for each in self._fields if not each.is_destroyed]

    def new_size(self) -> Point | None:
        old, self._size = self._size, (self.stage.width, self.stage.height)
        return None if old == self._size else self._size

    def before(self, is_secret: bool) -> None:
        if is_secret:
            self._latest = self._states()

    def after(self, is_secret: bool) -> None:
        if self.stage.is_destroyed:
            return
        if is_secret:
            self._unfit |= {actor for actor, state in self._states().items() if self._latest.get(actor) != state}
        self._survey()
        self._revealed.clear()
        self._rest, self._size = None, (self.stage.width, self.stage.height)
        self._is_busy |= self._is_under_way()
        # A quick thread may have ended already, and left its result.
        if self._is_working() or host_of(self.stage).service(Dispatcher).posted:
            self.owe(_FOR_THREADS)

    def take_pause(self) -> float:
        """How long a test must wait since the last step."""
        self._follow()
        pause = min(max(self._busy - self._stepped, self._owed), MAX_WAIT)
        self._stepped = self._busy = self.stage.time
        self._owed = 0.0
        return pause

    def owe(self, seconds: float) -> None:
        self._owed = max(self._owed, seconds)

    def hover(self, point: Point) -> None:
        self._survey()
        actor = self.stage.actor_at(*point, reactive_only=True)
        if self._rest is None or self._rest.actor is not actor:
            self._rest = _Rest(actor, point, self.stage.time)

    def hovers_for(self, target: Actor | None) -> list[tuple[Place, float]]:
        """Where the pointer must rest, and for how long, before the target is there: on a menu's item, say."""
        self._survey()
        found, revealed = [], dict(self._revealed)
        while target is not None and target in revealed:
            rest, seconds = revealed.pop(target)
            found.append((place_of(self.stage, rest.point), seconds))
            target = rest.actor
        return found[::-1]

    def conclude(self, window: int) -> None:
        """Note what the session has changed, for the test to assert."""
        stage, self.outcomes = self.stage, []
        is_restless = any(each.is_endless for each in stage.timers)
        for actor, value in self._states().items():
            attribute, is_label = _state_name(actor), isinstance(actor, Text) and not isinstance(actor, EditableText)
            is_news = self._at_first[actor] != value if actor in self._at_first else actor.id is not None
            # A label beside a timer that never ends may be a clock.
            if not is_news or actor in self._unfit or (is_label and is_restless) or actor not in self._shown:
                continue
            if type(value) is float and value.is_integer():
                value = int(value)
            if type(value) in (str, int, bool) and attribute and len(self.outcomes) < _MOST_OUTCOMES:
                self.outcomes.append(Outcome(actor, names_of(actor, stage), attribute, value, window=window))  # type: ignore[arg-type]
        if self.outcomes:
            self.outcomes[0].pause = self.take_pause()

    def _follow(self) -> None:
        if self._is_busy and not self.stage.is_destroyed:
            self._busy, self._is_busy = self.stage.time, self._is_under_way()

    def _is_under_way(self) -> bool:
        """A change of colour moves nothing, and a spinner never ends, so neither is waited for."""
        moves = (
            not hasattr(each, "properties") or any("color" not in name for name in each.properties)
            for each in self.stage.animations
            if not each.is_endless
        )
        return bool(self.stage.timers) or any(moves) or self._is_working()

    def _survey(self) -> None:
        if self.stage.is_destroyed or self._version == host_of(self.stage).focus_version:
            return
        before, self._shown = self._shown, dict.fromkeys(Driver(self.stage).find_all())
        self._fields = [each for each in self.stage.walk() if is_field(each)]
        self._version = host_of(self.stage).focus_version
        if (rest := self._rest) is not None and rest.actor not in (None, self.stage):
            self._revealed |= {each: (rest, self.stage.time - rest.since) for each in self._shown if each not in before}

    def _states(self) -> dict[Actor, object]:
        self._survey()
        names = ((actor, _state_name(actor)) for actor in self.stage.walk())
        return {actor: getattr(actor, name) for actor, name in names if name and hasattr(actor, name)}


def _state_name(actor: Actor) -> str | None:
    if (role := getattr(actor, "role", None)) is None:
        return "text" if isinstance(actor, Text) else None
    return _STATE_OF.get(getattr(role, "value", ""))
