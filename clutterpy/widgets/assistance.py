"""The pop-ups that controls get without asking: a field's menu and completions, and a disabled control's tooltip.

Views are made of controls, so a control cannot open a view itself. The stage does it for them.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ..core.events import Event, KeyPressEvent, MotionEvent, PressEvent
from ..core.node import host_of
from ..input.state import InputState
from ..stage import Stage

if TYPE_CHECKING:
    from .fields import TextField


def serve(stage: Stage) -> None:
    def watch(*_: object) -> None:
        if _watch not in stage.captured:
            stage.captured.connect(_watch)

    # It concerns only the pointer, so a stage that has seen none is spared it.
    stage.entered.connect(watch)
    if stage.has_pointer:
        watch()
    stage.key_unhandled.connect(_menu_key)
    stage._node.signal("completion wanted").connect(_complete)


def _watch(event: Event) -> None:
    if type(event) is MotionEvent:
        node = None if event.target is None else event.target._node
        while node is not None:
            if node.signals and "passed over" in node.signals:
                return node.emit("passed over")
            node = node.parent
    elif type(event) is PressEvent and event.button == "right" and (stage := event.target and event.target.stage):
        # Only once the press has gone its way is it known that no other menu has taken it.
        host_of(stage).service(InputState).later.append(partial(_offer_menu, event, (event.x, event.y)))


def _menu_key(event: KeyPressEvent) -> None:
    if event.key in ("menu", "f10") and event.matches("menu", "shift+f10"):
        _offer_menu(event, None)


def _offer_menu(event: Event, at: tuple[float, float] | None) -> None:
    from .fields import FramedText
    from .readable import Readable

    if event.target is None or event.is_stopped:
        return
    above = (node.owner for node in event.target._node.lineage())
    if isinstance(field := event.target, FramedText) and field.has_focus:
        from .views.popups.text_menu import open_text_menu

        event.stop()
        open_text_menu(field, at)
    elif text := next((each for each in above if isinstance(each, Readable) and each.selectable), None):
        from .views.popups.text_menu import open_copy_menu

        event.stop()
        open_copy_menu(text, at or event.target.to_stage(0, 0))


def _complete(field: TextField) -> None:
    from .views.popups.completion import complete

    complete(field)
