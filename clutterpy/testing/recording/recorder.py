"""Turns the events of a program's windows into steps, looking at the stage before and after each."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ...actor import Actor
from ...actors import EditableText
from ...core import events
from ...core.signals import invoke
from ...input.action import THRESHOLD
from ...stage import Stage
from ..program import replace, working_threads
from ..survey import lineage
from . import steps
from .naming import drop_place, middle_of, names_of, place_of
from .passwords import Passwords, content_of, is_field
from .watch import Watch

MAX_STEPS = 100_000
_SILENT_KEYS = {"shift", "ctrl", "alt", "meta", "caps-lock", "num-lock", "scroll-lock", "unknown"}
(_PRIMARY,) = events.parse_shortcut("primary+a")[1]
_POINTER_EVENTS = events.MotionEvent | events.EnterEvent | events.LeaveEvent


class Recorder:
    def __init__(self) -> None:
        self.stages: list[Stage] = []
        self.steps: list[steps.Step] = []
        self.passwords = Passwords()
        self._watches: dict[Stage, Watch] = {}
        self._threads = set(threading.enumerate())
        #: The presses that are held, by pointer and button, each with what was pressed.
        self._held: dict[tuple[str, int, str], tuple[steps.Stroke, Actor | None]] = {}
        self._is_dispatching = False
        #: What the program has read from the clipboard during this event, and what it last wrote there.
        self._read: str | None = None
        self._written = ""
        #: The index of the first step of the event or the click that is being handled.
        self._first = 0

    def listen(self, undo: ExitStack) -> None:
        """Until `undo` is closed. The caret is steady, so that its timer is not taken for work to wait for."""
        show, hide, dispatch = Stage.show, Stage.hide, Stage.dispatch
        clipboard: Any = Stage.clipboard

        def on_show(stage: Stage, **options: Any) -> None:
            if is_new := stage not in self._watches and self._is_on:
                self.stages.append(stage)
                self._watches[stage] = Watch(stage, lambda: bool(working_threads(self._threads)))
            try:
                show(stage, **options)
            except Exception:
                if is_new:  # a window that never opened leaves nothing to write
                    self.stages.remove(stage)
                    del self._watches[stage]
                raise

        def on_hide(stage: Stage) -> None:
            if stage.is_shown and stage in self._watches:
                invoke(self._conclude, stage)
            hide(stage)

        def read(stage: Stage) -> str:
            self._read = text = str(clipboard.fget(stage))
            return text

        def write(stage: Stage, text: str) -> None:
            clipboard.fset(stage, text)
            self._written = text

        replace(undo, Stage, "show", on_show)
        replace(undo, Stage, "hide", on_hide)
        replace(undo, Stage, "dispatch", lambda stage, event: self._dispatch(stage, event, dispatch))
        replace(undo, Stage, "clipboard", property(read, write))
        replace(undo, EditableText, "caret_blinks", False)

    @property
    def _is_on(self) -> bool:
        """A test stands in for one main loop, so the recording ends with the first."""
        return not self.steps or any(each.is_shown for each in self.stages)

    def _dispatch(self, stage: Stage, event: events.Event, dispatch: Callable[[Stage, events.Event], bool]) -> bool:
        watch = self._watches.get(stage)
        if watch is None or self._is_dispatching or not stage.is_shown or len(self.steps) >= MAX_STEPS:
            return dispatch(stage, event)
        if isinstance(event, _POINTER_EVENTS | events.KeyReleaseEvent):
            if isinstance(event, events.MotionEvent):
                invoke(self._motion, watch, event)
            return dispatch(stage, event)
        self._is_dispatching, self._read, focus = True, None, stage.key_focus
        try:
            self.passwords.look_at(watch.fields(), None)
            if not isinstance(event, events.ReleaseEvent | events.TextEvent):
                self._first = len(self.steps)
            invoke(self._before, watch, event, focus)
            return dispatch(stage, event)
        finally:
            self._is_dispatching = False
            invoke(self._after, watch, event, focus)

    def _before(self, watch: Watch, event: events.Event, focus: Actor | None) -> None:
        stage = watch.stage
        if (size := watch.new_size()) is not None:
            self._add(watch, steps.Resize(size))
        watch.before(is_secret=focus in self.passwords.fields)
        if not isinstance(event, events.TextEvent | events.KeyPressEvent | events.PreeditEvent):
            self.passwords.pause()
        match event:
            case events.PressEvent():
                self._press(watch, event, focus)
            case events.ReleaseEvent() | events.CancelEvent():
                self._release(watch, event)
            case events.ScrollEvent():
                self._scroll(watch, event)
            case events.KeyPressEvent():
                self._key(watch, event, focus)
            case events.TextEvent():
                self._text(watch, event.text, focus)
            case events.FileDropEvent():
                self._add(watch, steps.Drop((event.x, event.y), [*map(str, event.paths)]))
            case events.CloseEvent() if stage.close_requested:
                self._add(watch, steps.Close())

    def _after(self, watch: Watch, event: events.Event, focus: Actor | None) -> None:
        stage = watch.stage
        if isinstance(event, events.PressEvent) and (pressed := self._held.get(_pointer_of(event))):
            pressed[0].count = event.click_count
        self._follow_fields(watch, event, focus)
        watch.after(is_secret=focus in self.passwords.fields)
        if stage.is_destroyed:
            watch.outcomes.clear()

    def _follow_fields(self, watch: Watch, event: events.Event, focus: Actor | None) -> None:
        """Note what the event has pasted, and what it has left in any field."""
        stage = watch.stage
        now = focus if stage.is_destroyed else stage.key_focus
        is_typing = isinstance(event, events.TextEvent | events.KeyPressEvent) and is_field(focus)
        edited = focus if is_typing else now
        held = self.passwords.contents.get(edited, "") if edited else ""
        changes = dict(self.passwords.look_at(watch.fields(), edited if is_typing or self._read else None))
        if (text := self._read) and (edited in changes or _is_paste(event)):
            if edited is not None:
                self.passwords.note(edited, text)
            if text != self._written:
                self.steps.insert(self._first, steps.Clipboard(text, edited, window=self.stages.index(stage)))
        entered = event.text if isinstance(event, events.TextEvent) else self._read if is_typing else None
        if entered and edited is not None and is_typing and (edited.is_destroyed or not content_of(edited)):
            # The program took it at once, as it takes the last digit of a PIN.
            self.passwords.note(edited, held + entered)
            self.steps.append(steps.Edit(edited, held, held + entered, is_taken=True, window=self.stages.index(stage)))
            changes.pop(edited, None)
        for field, before in changes.items():
            after = self.passwords.contents[field]
            if field is edited and (is_typing or self._read):
                if after or not (isinstance(event, events.KeyPressEvent) and event.key in ("enter", "escape")):
                    self.steps.append(steps.Edit(field, before, after, window=self.stages.index(stage)))
            elif not is_typing and field in self.passwords.fields and _is_keyed(before, after):
                self._keyed(watch, field, before, after)

    def _keyed(self, watch: Watch, field: Actor, before: str, after: str) -> None:
        """A key on the screen has changed a password, so which key it was is secret, and so is the way there."""
        if any(other is not field and self.passwords.contents[other] == after for other in self.passwords.fields):
            return  # it was copied to or from its twin
        del self.steps[self._first :]
        while self.steps and isinstance(self.steps[-1], steps.Key | steps.Hover):
            del self.steps[-1]
        self._add(watch, steps.Edit(field, before, after, names_of(field, watch.stage)))

    def _add(self, watch: Watch, step: steps.Step) -> None:
        step.window, step.pause = (
            self.stages.index(watch.stage),
            max(each.take_pause() for each in self._watches.values()),
        )
        for stroke, _ in self._held.values():
            if not stroke.is_split:
                stroke.is_split = True
                self.steps += (steps.Move(stroke, point, window=stroke.window) for point in _corners(stroke))
        self.steps.append(step)

    def _press(self, watch: Watch, event: events.PressEvent, focus: Actor | None) -> None:
        stage, point = watch.stage, (event.x, event.y)
        if preedit := _preedit_of(focus):  # the press accepts it
            self._add(watch, steps.Typed(preedit, focus))
        target = stage.actor_at(*point, reactive_only=True)
        for place, seconds in watch.hovers_for(target):
            self._add(watch, steps.Hover(place))
            watch.owe(seconds)
        place = place_of(stage, point)
        if target in self.passwords.fields:  # where its text ends tells its length
            place = steps.Place([name._replace(at=None) for name in place.names], middle_of(target))
        stroke = steps.Stroke(
            place, event.button, frozenset(event.modifiers), event.pointer_kind == "touch", stage.time
        )
        self._add(watch, stroke)
        stroke.is_split = bool(self._held)
        self._held[_pointer_of(event)] = stroke, target

    def _motion(self, watch: Watch, event: events.MotionEvent) -> None:
        point = event.x, event.y
        strokes = [each for key, each in self._held.items() if key[:2] == (event.pointer_kind, event.pointer_id)]
        if not strokes:
            watch.hover(point)
        for stroke, target in strokes[:1]:
            if target in self.passwords.fields or not (stroke.path or math.dist(point, stroke.place.point) > THRESHOLD):
                continue
            if not stroke.path:  # nothing has moved yet, and a drag depends on where it begins
                stroke.place = place_of(watch.stage, stroke.place.point, exact=True)
            if stroke.is_split and stroke.path and math.dist(point, stroke.path[-1]) < THRESHOLD:
                continue
            stroke.path.append(point)
            stroke.moved = watch.stage.time
            if stroke.is_split:
                self._add(watch, steps.Move(stroke, point))

    def _release(self, watch: Watch, event: events.PointerEvent) -> None:
        pointer = _pointer_of(event)
        for key in [key for key in self._held if key[:2] == pointer[:2] and pointer[2] in ("", key[2])]:
            stroke, target = self._held.pop(key)
            stroke.ended = watch.stage.time
            if stroke.is_split:
                if stroke.path and stroke.path[-1] != (event.x, event.y):
                    self._add(watch, steps.Move(stroke, (event.x, event.y)))
                self._add(watch, steps.Lift(stroke))
            elif stroke.path:
                stroke.drop = drop_place(watch.stage, (event.x, event.y), target)
            watch.take_pause()

    def _scroll(self, watch: Watch, event: events.ScrollEvent) -> None:
        point, modifiers = (event.x, event.y), frozenset(event.modifiers)
        last = self.steps[-1] if self.steps else None
        if (
            isinstance(last, steps.Scroll)
            and (last.place.point, last.modifiers) == (point, modifiers)
            and min(last.dx * event.dx, last.dy * event.dy) >= 0
        ):
            last.dx, last.dy = last.dx + event.dx, last.dy + event.dy
            watch.take_pause()
            return
        place = place_of(watch.stage, point, exact=bool(modifiers), scrolled=not modifiers)
        self._add(watch, steps.Scroll(place, event.dx, event.dy, modifiers))

    def _key(self, watch: Watch, event: events.KeyPressEvent, focus: Actor | None) -> None:
        is_plain = (len(event.key) == 1 or event.key == "space") and set(event.modifiers) <= {"shift"}
        # In a field, a plain key counts by its text, and an input method takes the keys while it composes.
        if event.key in _SILENT_KEYS or (is_field(focus) and is_plain) or _preedit_of(focus):
            return
        if event.key in ("enter", "tab", "escape"):
            self.passwords.pause()
        held = [each for each in ("ctrl", "alt", "shift", "meta") if each in event.modifiers]
        if len(event.key) == 1:  # so that the test also runs where Command takes the place of Ctrl
            held = ["primary" if each == _PRIMARY else each for each in held]
        self._add(watch, steps.Key("+".join((*held, event.key)), focus))

    def _text(self, watch: Watch, text: str, focus: Actor | None) -> None:
        last = self.steps[-1] if self.steps[self._first :] else None
        if isinstance(last, steps.Key) and (last.keys[-2:-1] in ("", "+") or last.keys.endswith("space")):
            # Space works a button, but amid other text it must stay a part of that, which may be a password.
            if (
                text == " "
                and not is_field(focus)
                and not any(isinstance(each, steps.Typed) for each in self.steps[-2:])
            ):
                return
            del self.steps[-1]  # the key that typed it, perhaps with AltGr or Option
            watch.owe(last.pause)
        self._add(watch, steps.Typed(text, focus))
        self._first = len(self.steps)

    def _conclude(self, stage: Stage) -> None:
        watch = self._watches[stage]
        self.passwords.look_at(watch.fields(), stage.key_focus)
        watch.conclude(self.stages.index(stage))

    def outcomes(self) -> list[steps.Outcome]:
        return [each for watch in self._watches.values() for each in watch.outcomes]


def _pointer_of(event: events.PointerEvent) -> tuple[str, int, str]:
    return event.pointer_kind, event.pointer_id, getattr(event, "button", "")


def _preedit_of(focus: Actor | None) -> str:
    return focus.preedit if isinstance(focus, EditableText) else ""


def _is_paste(event: events.Event) -> bool:
    if isinstance(event, events.KeyPressEvent) and event.matches("primary+v", "shift+insert"):
        return True
    above = lineage(event.target) if event.target is not None else ()
    return any("paste" in str(getattr(each, "accessible_name", "")).lower() for each in above)


def _is_keyed(before: str, after: str) -> bool:
    return after[:-1] == before or (before[:-1] == after and after != "")


def _corners(stroke: steps.Stroke) -> list[tuple[float, float]]:
    return steps.corners([stroke.place.point, *stroke.path])[1:]
