"""What keys, input methods, the pointer and fingers do to an `EditableText`, and the blinking of its caret."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ..core.events import (
    ButtonEvent,
    Event,
    KeyPressEvent,
    MotionEvent,
    PreeditEvent,
    PressEvent,
    ReleaseEvent,
    ScrollEvent,
    TextEvent,
    parse_shortcut,
)
from ..input.state import input_of
from ..text import navigation
from ..text.layout import Caret
from .editable_base import EditableTextBase

if TYPE_CHECKING:
    from ..animation.clock import Timer
    from ..input.pan import PanAction

_CallLater = Callable[[float, Callable[[], None]], "Timer"]

BLINK_SECONDS = 0.5
#: The caret then stays lit, so that a window that is left alone goes idle.
BLINKS_UNTIL_IDLE = 20


@cache
def _bindings(mac: bool) -> dict[tuple[str, Any], tuple[str, bool]]:
    """For each combination, an action and whether it goes forward (or right, or down)."""
    word = "alt" if mac else "ctrl"
    moves = {
        "sideways": ("left", "right"),
        "word": (f"{word}+left", f"{word}+right"),
        "line_end": ("home meta+left", "end meta+right") if mac else ("home", "end"),
        "text_end": ("ctrl+home meta+up", "ctrl+end meta+down") if mac else ("ctrl+home", "ctrl+end"),
        "line": ("up", "down"),
        "page": ("page-up", "page-down"),
    }
    table = {
        name: tuple(f"{k} {' '.join(f'shift+{e}' for e in k.split())}" for k in keys) for name, keys in moves.items()
    }
    table |= {
        "erase": ("backspace shift+backspace", "delete"),
        "erase_word": (f"{word}+backspace", f"{word}+delete"),
        "enter": ("enter shift+enter", "primary+enter"),
        "select_all": ("primary+a",),
        "copy": ("primary+c ctrl+insert",),
        "cut": ("primary+x shift+delete",),
        "paste": ("primary+v shift+insert",),
        "undo": ("primary+z",),
        "redo": ("primary+shift+z primary+y",),
    }
    return {
        parse_shortcut(key): (name, bool(forward))
        for name, sides in table.items()
        for forward, keys in enumerate(sides)
        for key in keys.split()
    }


class Controller:
    """Events that it uses are stopped; the others, such as Tab and Escape, go on to the actor's ancestors."""

    def __init__(self, actor: EditableTextBase) -> None:
        self._actor = actor
        #: The x that up and down aim for, with the caret that they last left.
        self._goal: tuple[Caret, float] | None = None
        #: While dragging: the click count, and what the press selected.
        self._drag: tuple[int, int, int] | None = None
        self._pan: PanAction | None = None

    def handle(self, event: Event) -> None:
        match event:
            case TextEvent():
                self._text(event)
            case KeyPressEvent():
                self._key(event)
            case PreeditEvent():
                self._preedit(event)
            case PressEvent():
                self._press(event)
            case MotionEvent():
                self._motion(event)
            case ReleaseEvent():
                self._release(event)
            case ScrollEvent():
                self._scroll(event)

    def _text(self, event: TextEvent) -> None:
        if event.target is self._actor and not self._actor.read_only:
            event.stop()
            if self._actor._preedit is not None:
                self._actor._compose(None)
            self._actor._insert(event.text, "typing")

    def _preedit(self, event: PreeditEvent) -> None:
        actor = self._actor
        if event.target is actor and not actor.read_only:
            event.stop()
            if not actor.password:  # it could be read
                actor._compose(event)

    def _key(self, event: KeyPressEvent) -> None:
        actor = self._actor
        if actor._preedit is not None and event.key != "tab" and set(event.modifiers) <= {"shift"}:
            return event.stop()  # some platforms pass on the keys that work the input method
        action, forward = _bindings(sys.platform == "darwin").get((event.key, event.modifiers), ("", False))
        if not action or event.target is not actor or (action in ("line", "page") and not actor.multiline):
            return
        if actor._preedit is not None and not actor._accept_preedit():
            return event.stop()
        if action == "enter":
            return self._enter(event, submit=forward or not actor.multiline)
        event.stop()
        if action in ("select_all", "copy", "cut", "paste", "undo", "redo"):
            getattr(actor, action)()
        elif action in ("erase", "erase_word"):
            self._erase(forward, action == "erase_word")
        else:
            extend = "shift" in event.modifiers
            caret = self._destination(action, forward, extend)
            actor._select(actor._editor.anchor if extend else caret.offset, caret)

    def _enter(self, event: KeyPressEvent, submit: bool) -> None:
        actor = self._actor
        if submit and len(actor.submitted):  # otherwise a dialog's default button may want the key
            event.stop()
            actor.submitted.emit(actor.text)
        elif not submit and not actor.read_only:
            event.stop()
            actor._insert("\n", "typing")

    def _erase(self, forward: bool, word: bool) -> None:
        actor, editor = self._actor, self._actor._editor
        start, end = editor.selection
        if start != end:
            return actor._replace(start, end, "", None)
        if word:
            other = self._word_step(start, forward)
        else:
            other = editor.step(start, forward) if forward or actor.password else editor.erase_to(start)
        actor._replace(min(start, other), max(start, other), "", "erasing")

    def _word_step(self, offset: int, forward: bool) -> int:
        actor = self._actor  # a password must not give away where its spaces are
        return len(actor.text) * forward if actor.password else actor._editor.word_step(offset, forward)

    def _destination(self, action: str, forward: bool, extend: bool) -> Caret:
        actor, editor = self._actor, self._actor._editor
        layout, caret = actor._placed()[0], actor._shown_caret()
        onward = forward != layout.line_of(caret).line.rtl
        if action == "text_end":
            return Caret(len(editor.text) * forward, forward)
        if action == "word":
            return Caret(self._word_step(editor.caret, onward), onward)
        if action == "sideways":
            if editor.anchor != editor.caret and not extend:
                return Caret(editor.selection[onward], onward)
            caret = navigation.sideways(layout, caret, forward)
        elif action == "line_end":
            caret = navigation.line_end(layout, caret, forward)
        else:
            x = self._goal[1] if self._goal and self._goal[0] == caret else layout.caret_place(caret)[0]
            distance = 1.0 if action == "line" else max(actor._page_height(), 1.0)
            caret = navigation.vertically(layout, caret, x, distance if forward else -distance)
            self._goal = caret, x
            return Caret(actor._from_shown(caret.offset), caret.upstream)
        self._goal = None
        return Caret(actor._from_shown(caret.offset), caret.upstream)

    def _unit_at(self, clicks: int, offset: int) -> tuple[int, int]:
        actor = self._actor
        if clicks == 1:
            return offset, offset
        if actor.password or (clicks > 2 and not actor.multiline):
            return 0, len(actor.text)
        return actor._editor.word_at(offset) if clicks == 2 else actor._editor.paragraph_at(offset)

    def _press(self, event: PressEvent) -> None:
        actor = self._actor
        if event.button != "left" or event.target is not actor:
            return
        if event.pointer_kind == "touch" and event.click_count == 1:
            return self._touch(event)
        event.stop()
        self._start_selecting(event, (event.click_count - 1) % 3 + 1)

    def _touch(self, event: PressEvent) -> None:
        """A finger that moves scrolls this text, or what lies round it. So the press goes on, and selects nothing."""
        from ..input.pan import PanAction
        from ..input.touch import Tap, follow

        actor, self._drag = self._actor, None
        follow(actor, event, Tap(partial(self._tap, 1), partial(self._tap, 2)))
        if actor._overflow(actor._placed()[0], actor.content_box)[actor.multiline]:
            if self._pan is None:
                self._pan = PanAction()
                self._pan.panned.connect(lambda dx, dy: actor._scroll_by(-dx, -dy))
            self._pan.axis = "y" if actor.multiline else "x"
            follow(actor, event, self._pan)

    def _tap(self, clicks: int, event: ButtonEvent) -> None:
        actor = self._actor
        self._start_selecting(event, clicks)
        if (
            actor.stage is not None
            and actor.focusable
            and (state := input_of(actor._node))
            and state.accepts(actor._node)
        ):
            actor.stage.key_focus = actor

    def _start_selecting(self, event: ButtonEvent, clicks: int) -> None:
        actor = self._actor
        if not actor._accept_preedit():
            return
        caret = actor._caret_at(*event.position_in(actor))
        if "shift" in event.modifiers:
            self._drag = 1, actor._editor.anchor, actor._editor.anchor
        else:
            self._drag = clicks, *self._unit_at(clicks, caret.offset)
        self._goal = None
        self._drag_to(caret)

    def _motion(self, event: MotionEvent) -> None:
        if "left" not in event.buttons:
            self._drag = None
        elif self._drag is not None:
            event.stop()
            self._drag_to(self._actor._caret_at(*event.position_in(self._actor)))

    def _release(self, event: ReleaseEvent) -> None:
        if event.button == "left":
            self._drag = None

    def _drag_to(self, caret: Caret) -> None:
        assert self._drag is not None
        clicks, first, last = self._drag
        start, end = self._unit_at(clicks, caret.offset)
        if start < first:
            self._actor._select(last, caret if clicks == 1 else Caret(start))
        else:
            self._actor._select(first, caret if clicks == 1 else Caret(max(end, last), True))

    def _scroll(self, event: ScrollEvent) -> None:
        if self._actor._scroll_by(event.dx, event.dy):
            event.stop()


class Blinker:
    """Whether the caret is lit."""

    def __init__(self) -> None:
        self.lit, self._left = True, 0
        self._timer: Timer | None = None

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self.lit, self._timer = True, None

    def start(self, call_later: _CallLater, allowed: Callable[[], bool], toggled: Callable[[], None]) -> None:
        """`toggled` is called whenever time changes `lit`."""
        self.stop()
        if allowed():
            self._left = BLINKS_UNTIL_IDLE
            self._timer = call_later(BLINK_SECONDS, partial(self._tick, call_later, allowed, toggled))

    def _tick(self, call_later: _CallLater, allowed: Callable[[], bool], toggled: Callable[[], None]) -> None:
        self._left = self._left - 1 if allowed() else 0
        self.lit = self._left % 2 == 0
        again = partial(self._tick, call_later, allowed, toggled)
        self._timer = call_later(BLINK_SECONDS, again) if self._left else None
        toggled()
