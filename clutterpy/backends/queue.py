"""A window's events, until its stage takes them."""

from __future__ import annotations

import math
from collections import deque

from ..core.events import CancelEvent, Event, MotionEvent, PointerEvent, PressEvent, ReleaseEvent, ScrollEvent

#: Logical pixels for one notch of a wheel, and for a pinch that doubles the size.
NOTCH, _DOUBLING = 48.0, 240.0


class EventQueue(deque[Event]):
    def __init__(self) -> None:
        super().__init__()
        #: For each pointer that is down, its buttons and its last event.
        self._held: dict[tuple[str, int], tuple[set[str], PointerEvent]] = {}

    def add_pointer(self, event: PointerEvent) -> None:
        pointer = event.pointer_kind, event.pointer_id
        buttons = self._held.pop(pointer)[0] if pointer in self._held else set()
        if isinstance(event, PressEvent):
            buttons.add(event.button)
        elif isinstance(event, ReleaseEvent):
            buttons.discard(event.button)
        elif isinstance(event, MotionEvent):
            self._drop_motion(pointer)
        if buttons and not isinstance(event, CancelEvent):
            self._held[pointer] = buttons, event
        self.append(event)

    def add_pinch(self, x: float, y: float, factor: float) -> None:
        """A trackpad's pinch is told as Ctrl with the wheel, as browsers do."""
        if factor > 0:
            self.append(ScrollEvent(x, y, 0.0, -_DOUBLING * math.log2(factor), modifiers={"ctrl"}))

    def cancel_presses(self, fingers_too: bool = False) -> None:
        """End the presses whose release may never come. A finger stays with its window when the focus moves."""
        for (kind, number), (_, last) in list(self._held.items()):
            if fingers_too or kind != "touch":
                self.add_pointer(CancelEvent(*last.window_position, pointer_id=number, pointer_kind=kind))

    def _drop_motion(self, pointer: tuple[str, int]) -> None:
        """Each motion costs a pick, and a mouse can send a thousand a second."""
        for back, event in enumerate(reversed(self), 1):
            if not isinstance(event, MotionEvent):
                return
            if (event.pointer_kind, event.pointer_id) == pointer:
                del self[-back]
                return
