"""The menu that a right click opens in a text field."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..containers import Separator
from ..fields import FramedText
from ..command import shortcut_text
from .common import stage_of
from .menu import Menu, MenuItem


def open_text_menu(field: FramedText, at: tuple[float, float] | None) -> None:
    stage, editable = stage_of(field, "field"), not field.read_only
    copyable = bool(field.selected_text) and not field.password

    def run(action: Callable[[], None]) -> None:
        if not field.is_destroyed:
            action()

    def item(text: str, action: Callable[[], None], keys: str, enabled: bool) -> MenuItem:
        return MenuItem(text, partial(run, action), hint=shortcut_text(f"primary+{keys}"), enabled=enabled)

    menu = Menu(
        item("Undo", field.undo, "z", field.can_undo),
        item("Redo", field.redo, "shift+z", field.can_redo),
        Separator(),
        item("Cut", field.cut, "x", copyable and editable),
        item("Copy", field.copy, "c", copyable),
        item("Paste", field.paste, "v", editable),
        Separator(),
        item("Select all", field.select_all, "a", bool(field.text)),
        accessible_name="Edit",
    )
    if at is None:
        x, y, _, height = field.caret_rectangle
        at = field.to_stage(x, y + height)
    menu.closed.connect(lambda: stage.post(menu.destroy))  # not at once: an item has yet to emit its click
    menu.open(field, at=at)
