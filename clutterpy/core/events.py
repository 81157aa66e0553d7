"""Input events. A window makes them, and so may anyone, for `Stage.dispatch`."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from renderlist import InvalidValueError
from renderlist.base.checks import finite, numbers, suggestion, within
from renderlist.base.choice import Choice
from renderlist.base.fields import ShownByFields
from renderlist.base.help import describe_attributes

if TYPE_CHECKING:
    from renderlist.graph.lenses import Lens

    from .forward import Actor


class Modifier(Choice):
    """A key that is held to change the meaning of another key or of a click."""

    CTRL = "ctrl"
    """The Control key."""
    ALT = "alt"
    """The Alt key, which is Option on macOS."""
    SHIFT = "shift"
    """The Shift key."""
    META = "meta"
    """The Command key on macOS, and the logo key elsewhere."""


class PointerButton(Choice):
    """A button of the mouse."""

    LEFT = "left"
    """The main button. A finger's touch counts as this one too."""
    MIDDLE = "middle"
    """The middle button, which is often the wheel."""
    RIGHT = "right"
    """The button that opens context menus."""
    BACK = "back"
    """The side button that goes back in a browser."""
    FORWARD = "forward"
    """The side button that goes forward in a browser."""


class PointerKind(Choice):
    """The kind of device that a pointer event comes from."""

    MOUSE = "mouse"
    """A mouse or a trackpad."""
    TOUCH = "touch"
    """A finger on a touch screen."""
    PEN = "pen"
    """A pen on a tablet or a screen."""


class Cursor(Choice):
    """The shape of the mouse cursor."""

    DEFAULT = "default"
    """The system's usual arrow."""
    NONE = "none"
    """No cursor is shown."""
    TEXT = "text"
    """An I-beam, for text that can be selected or edited."""
    HAND = "hand"
    """A pointing hand, for links."""
    CROSSHAIR = "crosshair"
    """A thin cross, for picking a point."""
    MOVE = "move"
    """Arrows in four directions, for something that can be moved."""
    WAIT = "wait"
    """The system's sign that a program is busy."""
    HELP = "help"
    """A question mark, for something that has help."""
    NOT_ALLOWED = "not-allowed"
    """A barred circle, for something that cannot be done."""
    RESIZE_HORIZONTAL = "resize-horizontal"
    """Arrows to the left and right, for dragging a side edge."""
    RESIZE_VERTICAL = "resize-vertical"
    """Arrows up and down, for dragging a top or bottom edge."""
    RESIZE_TOP_LEFT = "resize-top-left"
    """A diagonal arrow, for dragging a top left corner."""
    RESIZE_TOP_RIGHT = "resize-top-right"
    """A diagonal arrow, for dragging a top right corner."""
    RESIZE_BOTTOM_LEFT = "resize-bottom-left"
    """A diagonal arrow, for dragging a bottom left corner."""
    RESIZE_BOTTOM_RIGHT = "resize-bottom-right"
    """A diagonal arrow, for dragging a bottom right corner."""


#: The keys that are not named by their character.
NAMED_KEYS = frozenset(
    (
        *("left", "right", "up", "down", "home", "end", "page-up", "page-down"),
        *("enter", "tab", "space", "backspace", "delete", "insert", "escape", "menu", "pause", "print"),
        *("shift", "ctrl", "alt", "meta", "caps-lock", "num-lock", "scroll-lock", "unknown"),
        *(f"f{number}" for number in range(1, 25)),
    )
)
_ALIASES = {" ": "space", "return": "enter", "esc": "escape", "plus": "+", "minus": "-", "control": "ctrl"}
_ALIASES |= {"cmd": "meta", "super": "meta", "primary": "meta" if sys.platform == "darwin" else "ctrl"}


def key_name(key: str) -> str:
    """The one spelling of a key: its lower-case character, or its name."""
    if not isinstance(key, str):
        raise InvalidValueError(f"a key is a string such as 'a' or 'escape', not {key!r}")
    name = _ALIASES.get(key.lower(), key.lower())
    if len(key) == 1:
        return name if len(name) == 1 or name in NAMED_KEYS else key
    if (name := name.replace("_", "-")) not in NAMED_KEYS and len(name) != 1:
        raise InvalidValueError(f"there is no key named {key!r}{suggestion(name, NAMED_KEYS)}")
    return name


def parse_shortcut(text: str) -> tuple[str, frozenset[Modifier]]:
    """The key and the modifiers of a combination such as "ctrl+shift+z"."""
    if not isinstance(text, str):
        raise InvalidValueError(f"a shortcut is a string such as 'ctrl+s', not {text!r}")
    return _parse(text)


@lru_cache(512)
def _parse(text: str) -> tuple[str, frozenset[Modifier]]:
    compact = text.replace(" ", "") or text
    *held, key = (compact[:-1] + "plus" if compact == "+" or compact.endswith("++") else compact).split("+")
    return key_name(key), _modifiers(held)


def _modifiers(names: Collection[str]) -> frozenset[Modifier]:
    if isinstance(names, str):
        names = names.split("+") if names else ()
    elif not isinstance(names, Collection):
        raise InvalidValueError(f"modifiers must be names such as {{'ctrl', 'shift'}}, not {names!r}")
    return frozenset(Modifier(_ALIASES.get(str(name).lower(), name)) for name in names)


@describe_attributes
@dataclass(eq=False, repr=False)
class Event(ShownByFields):
    """The base of all input events. A window makes them, and so may a program, to pass to `Stage.dispatch`."""

    #: The actors' signal that carries events of this class.
    _signal: ClassVar[str] = ""

    _: KW_ONLY
    modifiers: Collection[str] = frozenset()
    """The modifier keys that were held, as a frozenset of `Modifier`. Test it as in `"shift" in event.modifiers`."""
    target: Actor | None = field(default=None, init=False)
    """The actor that the event is aimed at, which may be a descendant of the one that hears it. The stage sets it."""
    time: float = field(default=0.0, init=False, repr=False)
    """The seconds on the stage's clock when the event was dispatched."""
    is_stopped: bool = field(default=False, init=False, repr=False)
    """Whether a handler has called `stop`."""

    def __post_init__(self) -> None:
        self.modifiers = _modifiers(self.modifiers)

    def stop(self) -> None:
        """Keep the event from further actors, from actions and shortcuts, and from its default effect."""
        self.is_stopped = True


@describe_attributes
@dataclass(eq=False, repr=False)
class PointerEvent(Event):
    """Something that a mouse, a finger or a pen did at a point of the stage.

    It is made with a point of the window. Where the window shows a camera's view, dispatch converts `x` and `y` to the
    point of the stage that is seen there.
    """

    x: float
    """The distance from the stage's left edge, in logical pixels."""
    y: float
    """The distance from the stage's top edge, in logical pixels."""
    pointer_id: int = field(default=0, kw_only=True, repr=False)
    """A number that tells apart the pointers of one kind. A finger keeps its number from its press to its release."""
    pointer_kind: str = field(default=PointerKind.MOUSE, kw_only=True, repr=False)
    """Whether a mouse, a finger or a pen made the event, as a `PointerKind`."""
    _seen: tuple[Lens, tuple[float, float]] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.x, self.y = finite(self.x, "x"), finite(self.y, "y")
        if self.pointer_kind is not PointerKind.MOUSE:
            self.pointer_kind = PointerKind(self.pointer_kind)
        if not isinstance(self.pointer_id, int):
            raise InvalidValueError(f"pointer_id must be a whole number, not {self.pointer_id!r}")

    @property
    def window_position(self) -> tuple[float, float]:
        """The point in the window. It differs from `x` and `y` only under a frame graph's viewport or camera."""
        return (self.x, self.y) if self._seen is None else self._seen[1]

    def position_in(self, actor: Actor) -> tuple[float, float]:
        """Return the event's point in an actor's own space, or (0, 0) if the actor is seen edge-on."""
        return actor.from_stage(self.x, self.y) or (0.0, 0.0)


@describe_attributes
@dataclass(eq=False, repr=False)
class ButtonEvent(PointerEvent):
    """The base of the events in which a pointer's button goes down or up."""

    button: str = PointerButton.LEFT
    """The button that went down or up, as a `PointerButton`."""
    click_count: int = field(default=1, init=False)
    """Which click of a quick series this is: 1 for the first, 2 for the second of a double click, and so on."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.button = PointerButton(self.button)


class PressEvent(ButtonEvent):
    """A mouse button went down, or a finger or a pen touched the screen."""

    _signal = "pressed"


class ReleaseEvent(ButtonEvent):
    """A mouse button came up, or a finger or a pen left the screen."""

    _signal = "released"


@describe_attributes
@dataclass(eq=False, repr=False)
class MotionEvent(PointerEvent):
    """A mouse, a finger or a pen has moved."""

    _signal = "pointer_moved"

    buttons: frozenset[str] = field(default=frozenset(), init=False)
    """The buttons that are held down. The stage fills this in."""


class CancelEvent(PointerEvent):
    """A press has ended, and no release will come: the system took the touch, or the window lost the pointer."""

    _signal = "pointer_cancelled"


class EnterEvent(PointerEvent):
    """The pointer is now over an actor or its descendants. Dispatch one to say that it entered the window."""

    _signal = "entered"


class LeaveEvent(PointerEvent):
    """The pointer is no longer over an actor or its descendants. Dispatch one to say that it left the window."""

    _signal = "left"


@describe_attributes
@dataclass(eq=False, repr=False)
class ScrollEvent(PointerEvent):
    """The wheel was turned, or a trackpad was scrolled. One notch of a wheel is 48 logical pixels."""

    _signal = "scrolled"

    dx: float = 0.0
    """The logical pixels to scroll sideways, positive towards the right."""
    dy: float = 0.0
    """The logical pixels to scroll vertically, positive towards the end of a page."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.dx, self.dy = finite(self.dx, "dx"), finite(self.dy, "dy")


@describe_attributes
@dataclass(eq=False, repr=False)
class FileDropEvent(PointerEvent):
    """Files were dragged from another program and dropped on the window."""

    _signal = "files_dropped"

    paths: Sequence[Path]
    """The paths of the files and folders that were dropped."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.paths, str | Path):
            raise InvalidValueError(f"paths must be a list of paths, not {self.paths!r}")
        self.paths = tuple(map(Path, self.paths))


@describe_attributes
@dataclass(eq=False, repr=False)
class KeyEvent(Event):
    """The base of the events in which a key goes down or up. The text that is typed comes in a `TextEvent`."""

    key: str
    """The key, as its lower-case character or as a name such as "enter" or "page-up"."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.key = key_name(self.key)

    def matches(self, *shortcuts: str) -> bool:
        """Whether this is one of the combinations, such as "ctrl+s". "primary" is Command on macOS, else Ctrl."""
        return any(parse_shortcut(shortcut) in key_combinations(self) for shortcut in shortcuts)


@describe_attributes
@dataclass(eq=False, repr=False)
class KeyPressEvent(KeyEvent):
    """A key went down, or is repeating because it is held."""

    _signal = "key_pressed"

    repeat: bool = field(default=False, kw_only=True)
    """Whether the key is repeating because it is held."""


class KeyReleaseEvent(KeyEvent):
    """A key that was down came up."""

    _signal = "key_released"


@describe_attributes
@dataclass(eq=False, repr=False)
class TextEvent(Event):
    """Characters were typed. Dead keys and input methods have been applied. Enter, Tab and shortcuts make no text."""

    _signal = "text_entered"

    text: str
    """The characters that were typed, which may be more than one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str):
            raise InvalidValueError(f"text must be a string, not {self.text!r}")


@describe_attributes
@dataclass(eq=False, repr=False)
class PreeditEvent(Event):
    """The unfinished text that an input method is composing, as when Japanese or Chinese is typed.

    It replaces what was sent before. What the user then accepts comes in a `TextEvent`.
    """

    _signal = "preedit_changed"

    text: str
    """All of the text that is being composed. It is empty when the composition ends."""
    caret: int | None = None
    """The offset of the caret in `text`. Passing None puts it at the end."""
    clause: tuple[int, int] | None = None
    """The start and end in `text` of the part that is being converted, or None if there is none."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str):
            raise InvalidValueError(f"text must be a string, not {self.text!r}")
        self.text = well_formed(self.text)
        # Input methods count in several units, so an offset past the end is no error.
        self.caret = len(self.text) if self.caret is None else int(min(within(self.caret, "caret"), len(self.text)))
        if self.clause is not None:
            start, end = sorted(int(min(max(each, 0), len(self.text))) for each in numbers(self.clause, 2, "clause"))
            self.clause = (start, end) if start < end else None


class CloseEvent(Event):
    """The user asked to close the window. Stop it to keep the window open."""

    _signal = "close_requested"


def well_formed(text: str) -> str:
    """Text that can be encoded: pairs of UTF-16 surrogates are joined, and lone ones replaced."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def signal_for(event: Event) -> str:
    """The name of the actors' signal that carries an event; empty for the abstract classes."""
    return event._signal


def key_combinations(event: KeyEvent) -> list[tuple[str, Collection[str]]]:
    """The keys and modifiers that a shortcut may name to match an event."""
    found = [(event.key, event.modifiers)]
    # Whether "?" or "+" takes Shift depends on the keyboard's layout.
    if "shift" in event.modifiers and len(event.key) == 1 and not event.key.isalpha():
        found.append((event.key, frozenset(event.modifiers) - {Modifier.SHIFT}))
    return found


def set_lens(event: PointerEvent, lens: Lens | None) -> None:
    """Take an event's point through the view that it happened in. None is the stage as it is."""
    point = event.window_position
    event._seen = None if lens is None else (lens, point)
    event.x, event.y = through_lens(event, *point)


def through_lens(event: PointerEvent, x: float, y: float) -> tuple[float, float]:
    """Another point of the window, as the event's view sees it."""
    return (x, y) if event._seen is None else event._seen[0].to_stage(x, y)
