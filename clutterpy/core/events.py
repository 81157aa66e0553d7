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
from renderlist.base.help import describe_attributes

if TYPE_CHECKING:
    from renderlist.graph.lenses import Lens

    from .forward import Actor


class Modifier(Choice):
    CTRL = "ctrl"
    ALT = "alt"
    SHIFT = "shift"
    META = "meta"
    """Command on macOS, the logo key elsewhere"""


class PointerButton(Choice):
    LEFT = "left"
    MIDDLE = "middle"
    RIGHT = "right"
    BACK = "back"
    FORWARD = "forward"


class PointerKind(Choice):
    MOUSE = "mouse"
    TOUCH = "touch"
    PEN = "pen"


class Cursor(Choice):
    DEFAULT = "default"
    NONE = "none"
    TEXT = "text"
    HAND = "hand"
    CROSSHAIR = "crosshair"
    MOVE = "move"
    WAIT = "wait"
    HELP = "help"
    NOT_ALLOWED = "not-allowed"
    RESIZE_HORIZONTAL = "resize-horizontal"
    RESIZE_VERTICAL = "resize-vertical"
    RESIZE_TOP_LEFT = "resize-top-left"
    RESIZE_TOP_RIGHT = "resize-top-right"
    RESIZE_BOTTOM_LEFT = "resize-bottom-left"
    RESIZE_BOTTOM_RIGHT = "resize-bottom-right"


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
@dataclass(eq=False)
class Event:
    """`Stage.dispatch` fills in `target`, and `time` from the stage's clock."""

    #: The actors' signal that carries events of this class.
    _signal: ClassVar[str] = ""

    _: KW_ONLY
    modifiers: Collection[str] = frozenset()
    """Reads as a frozenset of `Modifier`: `"shift" in event.modifiers`."""
    target: Actor | None = field(default=None, init=False)
    time: float = field(default=0.0, init=False, repr=False)
    is_stopped: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        self.modifiers = _modifiers(self.modifiers)

    def stop(self) -> None:
        """Keep the event from further actors, from actions and shortcuts, and from its default effect."""
        self.is_stopped = True


@describe_attributes
@dataclass(eq=False)
class PointerEvent(Event):
    """Something that happened at a point of the stage.

    It is made with a point of the window. Where that shows a camera's view, dispatch takes `x` and `y` through it.
    """

    x: float
    y: float
    pointer_id: int = field(default=0, kw_only=True, repr=False)
    """Tells apart the pointers of one kind. A finger keeps its number from its press to its release."""
    pointer_kind: str = field(default=PointerKind.MOUSE, kw_only=True, repr=False)
    """Reads as a `PointerKind`."""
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
        """The point before any viewport or camera."""
        return (self.x, self.y) if self._seen is None else self._seen[1]

    def position_in(self, actor: Actor) -> tuple[float, float]:
        """The point in an actor's own space; (0, 0) if the actor is seen edge-on."""
        return actor.from_stage(self.x, self.y) or (0.0, 0.0)


@describe_attributes
@dataclass(eq=False)
class ButtonEvent(PointerEvent):
    button: str = PointerButton.LEFT
    """Reads as a `PointerButton`."""
    click_count: int = field(default=1, init=False)
    """1 for a single press and its release, 2 for the second of a double click, and so on. The stage counts."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.button = PointerButton(self.button)


class PressEvent(ButtonEvent):
    _signal = "pressed"


class ReleaseEvent(ButtonEvent):
    _signal = "released"


@describe_attributes
@dataclass(eq=False)
class MotionEvent(PointerEvent):
    _signal = "pointer_moved"

    buttons: frozenset[str] = field(default=frozenset(), init=False)
    """The buttons that are down. The stage fills it in."""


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
@dataclass(eq=False)
class ScrollEvent(PointerEvent):
    """`dx` and `dy` are logical pixels, positive towards the right and the end of a page."""

    _signal = "scrolled"

    dx: float = 0.0
    dy: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.dx, self.dy = finite(self.dx, "dx"), finite(self.dy, "dy")


@describe_attributes
@dataclass(eq=False)
class FileDropEvent(PointerEvent):
    _signal = "files_dropped"

    paths: Sequence[Path]

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.paths, str | Path):
            raise InvalidValueError(f"paths must be a list of paths, not {self.paths!r}")
        self.paths = tuple(map(Path, self.paths))


@describe_attributes
@dataclass(eq=False)
class KeyEvent(Event):
    """`key` is a lower-case character or a name such as "page-up". What was typed comes in a `TextEvent`."""

    key: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.key = key_name(self.key)

    def matches(self, *shortcuts: str) -> bool:
        """Whether this is one of the combinations, such as "ctrl+s". "primary" is Command on macOS, else Ctrl."""
        return any(parse_shortcut(shortcut) in key_combinations(self) for shortcut in shortcuts)


@describe_attributes
@dataclass(eq=False)
class KeyPressEvent(KeyEvent):
    _signal = "key_pressed"

    repeat: bool = field(default=False, kw_only=True)
    """Whether the key is repeating because it is held."""


class KeyReleaseEvent(KeyEvent):
    _signal = "key_released"


@describe_attributes
@dataclass(eq=False)
class TextEvent(Event):
    """Characters that were typed, after dead keys and composition. Enter, Tab and shortcuts make none."""

    _signal = "text_entered"

    text: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str):
            raise InvalidValueError(f"text must be a string, not {self.text!r}")


@describe_attributes
@dataclass(eq=False)
class PreeditEvent(Event):
    """All that an input method is composing, which replaces what it sent before. Empty text ends the composition.

    What the user accepts comes in a `TextEvent`.
    """

    _signal = "preedit_changed"

    text: str
    caret: int | None = None
    """An offset in `text`. None is its end."""
    clause: tuple[int, int] | None = None
    """The start and end in `text` of the clause that is being converted, if there is one."""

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
