"""What the demos let you move about."""

from typing import Unpack

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.keywords import WidgetKeywords

STEPS = {"left": (-12, 0), "right": (12, 0), "up": (0, -12), "down": (0, 12)}


class Movable(w.Widget):
    """The pointer drags it, and the arrow keys move it. Being a widget, it has a name for screen readers."""

    def __init__(self, name: str, **properties: Unpack[WidgetKeywords]) -> None:
        super().__init__(**properties)
        self.drag = cp.DragAction()
        self.accessible_name, self.focusable, self.cursor, self.actions = name, True, "move", [self.drag]
        self.key_pressed.connect(lambda event: nudge(self, event))


def nudge(actor: cp.Actor, event: cp.KeyPressEvent) -> None:
    if event.key in STEPS:
        actor.x += STEPS[event.key][0]
        actor.y += STEPS[event.key][1]
        event.stop()
