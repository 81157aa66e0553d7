"""Events, focus and actions."""

from ..events import (
    ButtonEvent,
    CloseEvent,
    EnterEvent,
    Event,
    FileDropEvent,
    KeyEvent,
    KeyPressEvent,
    KeyReleaseEvent,
    LeaveEvent,
    Modifier,
    MotionEvent,
    PointerButton,
    PointerEvent,
    PressEvent,
    ReleaseEvent,
    ScrollEvent,
    TextEvent,
)
from ..signals import collect_errors
from .action import Action
from .grab import Grab
from .interactive import Cursor

__all__ = [
    "Action",
    "ButtonEvent",
    "CloseEvent",
    "Cursor",
    "EnterEvent",
    "Event",
    "FileDropEvent",
    "Grab",
    "KeyEvent",
    "KeyPressEvent",
    "KeyReleaseEvent",
    "LeaveEvent",
    "Modifier",
    "MotionEvent",
    "PointerButton",
    "PointerEvent",
    "PressEvent",
    "ReleaseEvent",
    "ScrollEvent",
    "TextEvent",
    "collect_errors",
]
