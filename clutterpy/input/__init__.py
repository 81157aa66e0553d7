"""Events, focus and actions."""

from ..core.events import (
    ButtonEvent,
    CloseEvent,
    Cursor,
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
from ..core.signals import collect_errors
from .action import Action
from .click import ClickAction
from .drag import DragAction, DropAction
from .grab import Grab
from .pan import PanAction
from .stroke import DragAxis

__all__ = [
    "Action",
    "ButtonEvent",
    "ClickAction",
    "CloseEvent",
    "Cursor",
    "DragAction",
    "DragAxis",
    "DropAction",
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
    "PanAction",
    "PointerButton",
    "PointerEvent",
    "PressEvent",
    "ReleaseEvent",
    "ScrollEvent",
    "TextEvent",
    "collect_errors",
]
