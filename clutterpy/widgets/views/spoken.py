"""What screen readers are told of views, beyond what they are told of every widget."""

from __future__ import annotations

from ...backends.accessibility import Item
from ..label import Label
from ..widget import Widget
from .dialog import Dialog
from .dropdown import Dropdown
from .item_view import ListRow
from .menu import MenuItem
from .scroll_bar import ScrollBar
from .selection import Selecting
from .splitter import SplitterHandle
from .table import ColumnHeader


def refined(widget: Widget, item: Item) -> Item:
    states, actions = item.states, item.actions
    if isinstance(widget, ListRow) and isinstance(view := widget.view, Selecting):
        states = states | {"selectable"} if view.selection_mode != "none" else states
        place = view._model.position_of(widget.index)
        return item._replace(states=states, actions=actions and actions | {"focus"}, place=place)
    if isinstance(widget, Selecting):
        states = states | {"multiple"} if widget.selection_mode == "multiple" else states
        return item._replace(states=states, length=widget._model.count)
    # AT-SPI is given no value that is text, unless it is a field's.
    if isinstance(widget, ColumnHeader):
        order = widget.accessible_value
        return item._replace(states=states - {"selected"}, description=f"sorted {order}" if order else "")
    if isinstance(widget, Dropdown) and widget.accessible_value != item.name:
        return item._replace(description=widget.accessible_value)
    if isinstance(widget, MenuItem):
        role = "menu-item-check-box" if widget.checked is not None and item.role == "menu-item" else item.role
        return item._replace(role=role, description="submenu" if widget.submenu else widget.hint)
    if isinstance(widget, Dialog):
        texts = [each.text for each in widget._body.children if isinstance(each, Label) and each.visible]
        return item._replace(description=" ".join(texts))
    if isinstance(widget, ScrollBar | SplitterHandle):
        return item._replace(limits=(0.0, 1.0), actions=actions | {"set-value"} if widget.is_enabled else actions)
    return item


def focus_within(widget: Widget) -> Widget:
    """A list keeps the key focus itself, but a screen reader must follow its current item."""
    if isinstance(widget, Selecting):
        return next((row for row in widget._rows.values() if row.index in widget._current), widget)
    return widget


def performed(widget: Widget, action: str, value: object) -> bool:
    """Do what is particular to a view. Returns whether it was such a request."""
    if isinstance(widget, ListRow) and isinstance(view := widget.view, Selecting) and action == "focus":
        if widget.index >= 0 and (stage := view.stage) is not None:
            view.current, stage.key_focus = widget.index, view
    elif isinstance(widget, ScrollBar | SplitterHandle) and isinstance(value, float) and value == value:
        widget.move_to(min(max(value, 0.0), 1.0))
    else:
        return False
    return True
