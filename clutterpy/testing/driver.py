"""A pointer, fingers and a keyboard for tests. Every event goes through the stage's own picking and routing."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Collection

from renderlist import InvalidValueError
from renderlist.base.checks import finite, numbers, suggestion, within
from renderlist.base.help import describe_attributes

from ..actor import Actor, Point
from ..core import events
from ..core.node import host_of
from ..images import wait_for_images
from ..input.dispatcher import Dispatcher
from ..input.swipe import SwipeDirection
from ..stage import Stage
from ..widgets.views.table_rows import TableRow
from .aiming import aim
from .environment import FRAME, CheckError, play
from .finger import Finger
from .survey import is_shown, name_of, text_of

#: An actor, its id or else its text, or a point of the window.
Target = Actor | str | Point
MAX_WAIT = 3600
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_TYPED_KEYS = {"\n": "enter", "\t": "tab"}


@describe_attributes
class Driver:
    """Sends a stage the events that a person would cause with a mouse, fingers and a keyboard.

    A target is an actor, a string that is an actor's id or else its text, or a point of the window. `at` is a point in
    the actor's own space, in place of its middle. Only `wait`, `settle`, `drag`, `swipe` and `pinch` move the clock.
    """

    def __init__(self, stage: Stage) -> None:
        if not isinstance(stage, Stage):
            raise InvalidValueError(f"a driver needs a Stage, not {stage!r}")
        self.stage = stage
        """The stage to which the driver sends its events."""
        self._position: Point | None = None
        self._touches = 0

    # Finding

    def find_all(
        self,
        id: str | None = None,
        *,
        text: str | re.Pattern[str] | None = None,
        role: str | None = None,
        within: Actor | str | None = None,
    ) -> list[Actor]:
        """Return the actors that are not hidden and match all that is given, in paint order.

        `text` is the whole of an actor's text or accessible name, or a pattern to search them for. Where a widget
        and a label inside it both match, only the widget counts.
        """
        root = self.stage if within is None else self._actor(within)
        len(self.stage.render_list)  # layout makes the rows of lists
        if text is not None or role == "cell":
            for row in [each for each in root.walk() if isinstance(each, TableRow)]:
                row.complete()
        found, stack = [], [root] if is_shown(root) else []
        while stack:
            if not (actor := stack.pop()).visible:
                continue
            matches = id in (None, actor.id) and (role is None or role == getattr(actor, "role", None))
            if matches and (text is None or _says(actor, text)):
                found.append(actor)
                if text is not None:
                    continue
            stack += reversed(actor.children)
        return found

    def find(
        self,
        id: str | None = None,
        *,
        text: str | re.Pattern[str] | None = None,
        role: str | None = None,
        within: Actor | str | None = None,
    ) -> Actor:
        """Return the one actor that `find_all` would list. Fail if there is none, or more than one."""
        __tracebackhide__ = True
        found = self.find_all(id, text=text, role=role, within=within)
        given = {"id": id, "text": text, "role": role}
        wanted = " and ".join(f"the {key} {value!r}" for key, value in given.items() if value is not None)
        if not wanted:
            raise InvalidValueError("find needs an id, a text or a role")
        return self._only(found, wanted, id or text or role)

    def point_of(self, target: Target, *, at: Point | None = None) -> Point:
        """Return the point of the window to which the pointer would go to reach the target."""
        __tracebackhide__ = True
        return self._aim(target, at, "hover over")

    # The pointer

    def hover(self, target: Target, *, at: Point | None = None, modifiers: Collection[str] = ()) -> None:
        """Move the pointer onto the target, or to the point `at` of an actor's own space."""
        __tracebackhide__ = True
        self._move(self._aim(target, at, "hover over"), modifiers)

    def leave(self) -> None:
        """Move the pointer out of the window."""
        self._send(events.LeaveEvent(*self._position or (0, 0)))
        self._position = None

    def click(
        self,
        target: Target,
        *,
        at: Point | None = None,
        button: str = "left",
        count: int = 1,
        modifiers: Collection[str] = (),
    ) -> None:
        """Click on the target. `count=2` is a double click, and two calls are always two single clicks."""
        __tracebackhide__ = True
        count = int(within(count, "count", 1, 100))
        point = self._begin(target, at, "click", button, modifiers)
        for kind in (events.PressEvent, events.ReleaseEvent) * count:
            self._send(kind(*point, button, modifiers=modifiers))

    def pointer_down(
        self, target: Target, *, at: Point | None = None, button: str = "left", modifiers: Collection[str] = ()
    ) -> None:
        """Press a mouse button on the target, and keep it down until `pointer_up`."""
        __tracebackhide__ = True
        self._send(events.PressEvent(*self._begin(target, at, "press", button, modifiers), button, modifiers=modifiers))

    def pointer_up(self, *, button: str = "left", modifiers: Collection[str] = ()) -> None:
        """Release a mouse button where the pointer is."""
        x, y = self._position or (0, 0)
        self._send(events.ReleaseEvent(x, y, button, modifiers=modifiers))

    def drag(
        self,
        source: Target,
        to: Target | None = None,
        *,
        by: Point | None = None,
        at: Point | None = None,
        seconds: float = 0.2,
        fling: bool = False,
        button: str = "left",
        modifiers: Collection[str] = (),
    ) -> None:
        """Press on `source`, move `to` a target or `by` an offset over `seconds`, and release.

        The pointer rests before it lets go, so that nothing glides on, unless `fling` is true.
        """
        __tracebackhide__ = True
        if (to is None) == (by is None):
            raise InvalidValueError("drag needs either `to` or `by`")
        steps = _steps(seconds)
        x, y = self._aim(source, at, "drag")
        if to is None:
            dx, dy = numbers(by, 2, "by")
        else:
            end = self._aim(to, None, "drag to")
            dx, dy = end[0] - x, end[1] - y
        self.pointer_down((x, y), button=button, modifiers=modifiers)
        for step in range(1, steps + 1):
            play(self.stage, seconds / steps)
            self._move((x + dx * step / steps, y + dy * step / steps), modifiers)
        play(self.stage, 0 if fling else 0.2)
        self.pointer_up(button=button, modifiers=modifiers)

    def scroll(
        self, target: Target, *, dx: float = 0, dy: float = 0, at: Point | None = None, modifiers: Collection[str] = ()
    ) -> None:
        """Turn the wheel over the target. Positive is rightwards and down the page, in logical pixels."""
        __tracebackhide__ = True
        event = events.ScrollEvent(*self._aim(target, at, "scroll"), dx, dy, modifiers=modifiers)
        self._move((event.x, event.y), modifiers)
        self._send(event)

    # Fingers

    def touch(self, target: Target, *, at: Point | None = None) -> Finger:
        """Put a finger down on the target, beside any that are down already, and return it."""
        __tracebackhide__ = True
        point = self._aim(target, at, "touch")
        host_of(self.stage).service(Dispatcher).pointer.end_click_series()
        return self._finger(point)

    def tap(self, target: Target, *, at: Point | None = None, count: int = 1) -> None:
        """Touch the target with a finger and lift it again. `count=2` is a double tap."""
        __tracebackhide__ = True
        count = int(within(count, "count", 1, 100))
        (finger := self.touch(target, at=at)).lift()
        for _ in range(count - 1):
            self._finger(finger.position).lift()

    def swipe(
        self,
        target: Target,
        direction: SwipeDirection | str,
        *,
        distance: float = 100,
        at: Point | None = None,
        seconds: float = 0.1,
        fling: bool = True,
    ) -> None:
        """Move a finger from the target "left", "right", "up" or "down", by `distance` logical pixels in `seconds`.

        With `fling` it lifts while it moves, so that what it drags glides on. Otherwise it rests first.
        """
        __tracebackhide__ = True
        (across, down), distance = _WAYS[SwipeDirection(direction)], within(distance, "distance")
        steps = _steps(seconds)
        with self.touch(target, at=at) as finger:
            x, y = finger.position
            for step in range(1, steps + 1):
                play(self.stage, seconds / steps)
                finger.move((x + across * distance * step / steps, y + down * distance * step / steps))
            play(self.stage, 0 if fling else 0.2)

    def pinch(
        self,
        target: Target,
        scale: float = 1.0,
        *,
        rotation: float = 0.0,
        by: Point = (0, 0),
        at: Point | None = None,
        span: float = 40.0,
        seconds: float = 0.2,
    ) -> None:
        """Put two fingers down around the target, `span` logical pixels apart, and move them for `seconds`.

        Their distance grows by the factor `scale`, they turn by `rotation` degrees, and both move `by` an offset.
        """
        __tracebackhide__ = True
        scale, turn = within(scale, "scale", 1e-3), math.radians(finite(rotation, "rotation"))
        reach, shift, steps = within(span, "span", 1) / 2, complex(*numbers(by, 2, "by")), _steps(seconds)
        middle = complex(*self._aim(target, at, "pinch"))

        def point(side: int, done: float) -> Point:
            place = middle + shift * done + side * cmath.rect(reach * scale**done, turn * done)
            return place.real, place.imag

        with self.touch(point(-1, 0)) as one, self.touch(point(1, 0)) as other:
            for step in range(1, steps + 1):
                play(self.stage, seconds / steps)
                one.move(point(-1, step / steps))
                other.move(point(1, step / steps))
            play(self.stage, 0.2)

    # The keyboard

    def type(self, text: str, *, into: Target | None = None) -> None:
        """Type a character at a time, after a click on `into`. A newline is Enter, and a tab is Tab."""
        __tracebackhide__ = True
        events.TextEvent(text)  # checks it
        if into is not None:
            self.click(into)
        for character in re.sub(r"\r\n?", "\n", text):
            if character in _TYPED_KEYS:
                self._strike(_TYPED_KEYS[character], (), None)
            else:
                self._strike(character, ("shift",) if character.isupper() else (), character)

    def compose(self, *steps: str, commit: str | None = None, into: Target | None = None) -> None:
        """Show each of `steps` as an input method's pre-edit, and then `commit` some text.

        With no `commit` the last step stays in view. `commit=""` gives the composition up.
        """
        __tracebackhide__ = True
        sent: list[events.Event] = [*map(events.PreeditEvent, steps)]
        if commit is not None:
            sent += [events.TextEvent(commit)] * (commit != "") + [events.PreeditEvent("")]
        if into is not None:
            self.click(into)
        for event in sent:
            self._send(event)

    def press(self, *keys: str) -> None:
        """Press and release each key or combination, such as "tab" or "ctrl+a". A plain character is typed too."""
        for key, modifiers in [events.parse_shortcut(each) for each in keys]:
            character = " " if key == "space" else key.upper() if "shift" in modifiers else key
            self._strike(key, modifiers, character if len(character) == 1 and modifiers <= {"shift"} else None)

    # Time

    def wait(self, seconds: float, *, draw: bool = False) -> None:
        """Move the clock on in steps of a frame. With `draw`, the frames that are needed are drawn."""
        play(self.stage, within(seconds, "seconds", 0, MAX_WAIT), draw)

    def settle(self, timeout: float = 30, *, ignore_endless: bool = False) -> None:
        """Move the clock on until no image is loading, no animation is playing and no timer is waiting.

        If that cannot happen, or has not after `timeout` seconds of the stage's clock, it fails and names what runs.
        """
        __tracebackhide__ = True
        stage = self.stage
        deadline = stage.time + within(timeout, "timeout", 0, MAX_WAIT)

        def is_hopeless() -> bool:
            # A timer, or the end of another animation, could still stop an endless one.
            return not stage.timers and all(each.is_endless for each in stage.animations)

        wait_for_images(stage)
        while not stage.is_destroyed:
            if is_hopeless() or not self._running(ignore_endless):
                wait_for_images(stage)
            if not (running := self._running(ignore_endless)):
                return
            if (hopeless := is_hopeless()) or stage.time >= deadline:
                names = ", ".join(map(repr, running[:5])) + (f" and {len(running) - 5} more" if running[5:] else "")
                when = "never settles" if hopeless else f"has not settled after {timeout:g} s"
                raise CheckError(f"the stage {when}, because of {names}")
            play(stage, FRAME)

    def _running(self, ignore_endless: bool) -> list[object]:
        animations = [each for each in self.stage.animations if not (ignore_endless and each.is_endless)]
        return [*animations, *(each for each in self.stage.timers if not (ignore_endless and each.is_endless))]

    def _send(self, event: events.Event) -> None:
        # A handler may have closed the application.
        if not self.stage.is_destroyed:
            self.stage.dispatch(event)
        if not self.stage.is_destroyed:
            self.stage.advance(0)

    def _move(self, point: Point, modifiers: Collection[str]) -> None:
        if point != self._position:
            self._send(events.MotionEvent(*point, modifiers=modifiers))
            self._position = point

    def _begin(self, target: Target, at: Point | None, verb: str, button: str, modifiers: Collection[str]) -> Point:
        __tracebackhide__ = True
        events.PressEvent(0, 0, button, modifiers=modifiers)  # checks them
        point = self._aim(target, at, verb)
        self._move(point, modifiers)
        # The clock stands still between calls, which would make every second click a double one.
        host_of(self.stage).service(Dispatcher).pointer.end_click_series()
        return point

    def _finger(self, point: Point) -> Finger:
        self._touches += 1
        return Finger(self._touches, point, self._send, lambda target: self._aim(target, None, "move to"))

    def _strike(self, key: str, modifiers: Collection[str], text: str | None) -> None:
        self._send(events.KeyPressEvent(key, modifiers=modifiers))
        if text is not None:
            self._send(events.TextEvent(text))
        self._send(events.KeyReleaseEvent(key, modifiers=modifiers))

    def _only(self, found: list[Actor], wanted: str, key: object) -> Actor:
        __tracebackhide__ = True
        if len(found) == 1:
            return found[0]
        if found:
            places = ["{} at ({:g}, {:g})".format(name_of(each), *each.to_stage(0, 0)) for each in found[:5]]
            raise CheckError(f"{len(found)} actors have {wanted}: {', '.join(places)}")
        known = {name: actor for actor in self.stage.walk() for name in (actor.id, *_words(actor)) if name}
        if not isinstance(key, str):
            hint = ""
        elif key in known:
            hint = "" if is_shown(known[key]) else f"; {name_of(known[key])} is hidden"
            if not hint and wanted == f"the id {key!r}":
                hint = f"; did you mean text={key!r}?"
        else:
            hint = suggestion(key, known)
        raise CheckError(f"no visible actor has {wanted}{hint}")

    def _actor(self, target: Actor | str) -> Actor:
        __tracebackhide__ = True
        if isinstance(target, Actor):
            return target
        return self._only(self.find_all(target) or self.find_all(text=target), f"the id or text {target!r}", target)

    def _aim(self, target: Target, at: Point | None, verb: str) -> Point:
        """A point of the window at which the pointer reaches the target."""
        __tracebackhide__ = True
        if not isinstance(target, Actor | str):
            x, y = numbers(target, 2, "a target that is no actor or string")
            return x, y
        return aim(self.stage, self._actor(target), at, verb)


def _steps(seconds: float) -> int:
    return max(round(within(seconds, "seconds", 0, MAX_WAIT) / FRAME), 2)


def _words(actor: Actor) -> list[str]:
    return [each for each in (text_of(actor), getattr(actor, "accessible_name", None)) if isinstance(each, str)]


def _says(actor: Actor, text: str | re.Pattern[str]) -> bool:
    return any(text.search(each) if isinstance(text, re.Pattern) else text == each for each in _words(actor))
