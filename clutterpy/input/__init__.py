"""Events, focus and actions."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from ..core.events import (
    ButtonEvent,
    CancelEvent,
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
    PointerKind,
    PreeditEvent,
    PressEvent,
    ReleaseEvent,
    ScrollEvent,
    TextEvent,
)
from ..core.signals import collect_errors
from .action import Action
from .grab import Grab
from .input_method import TextInput

if TYPE_CHECKING:
    from .click import ClickAction
    from .drag import DragAction, DropAction
    from .pan import PanAction
    from .pinch import PinchAction
    from .stroke import DragAxis
    from .swipe import SwipeAction, SwipeDirection
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        click=["ClickAction"],
        drag=["DragAction", "DropAction"],
        pan=["PanAction"],
        pinch=["PinchAction"],
        stroke=["DragAxis"],
        swipe=["SwipeAction", "SwipeDirection"],
    )

__all__ = [
    "Action",
    "ButtonEvent",
    "CancelEvent",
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
    "PinchAction",
    "PointerButton",
    "PointerEvent",
    "PointerKind",
    "PreeditEvent",
    "PressEvent",
    "ReleaseEvent",
    "ScrollEvent",
    "SwipeAction",
    "SwipeDirection",
    "TextEvent",
    "TextInput",
    "collect_errors",
]
