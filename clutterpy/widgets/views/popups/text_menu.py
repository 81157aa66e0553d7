"""The menu that a right click opens in a text field, or on text that can be selected."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...command import shortcut_text
from ...containers import Separator
from ...fields import FramedText
from ...readable import Readable
from ...widget import Widget
from ..common import stage_of
from .menu import Menu, MenuItem


def _item(owner: Widget, text: str, action: Callable[[], None], keys: str, enabled: bool) -> MenuItem:
    def run() -> None:
        if not owner.is_destroyed:
            action()

    return MenuItem(text, run, hint=shortcut_text(f"primary+{keys}"), enabled=enabled)


def _open(menu: Menu, owner: Widget, at: tuple[float, float]) -> None:
    stage = stage_of(owner, "owner")
    menu.closed.connect(lambda: stage.post(menu.destroy))  # not at once: an item has yet to emit its click
    menu.open(owner, at=at)


def open_copy_menu(text: Readable, at: tuple[float, float]) -> None:
    copy = _item(text, "Copy", text.copy, "c", bool(text.selected_text))
    _open(Menu(copy, _item(text, "Select all", text.select_all, "a", True), accessible_name="Edit"), text, at)


def open_text_menu(field: FramedText, at: tuple[float, float] | None) -> None:
    item, editable = partial(_item, field), not field.read_only
    copyable = bool(field.selected_text) and not field.password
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
    _open(menu, field, at)
