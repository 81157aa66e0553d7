"""Widgets that hold, list or present others."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .dialog import Dialog
    from .dropdown import Dropdown
    from .lists import GridView, ListView
    from .menu import ContextMenu, Menu, MenuItem
    from .page_stack import PageStack, PageTransition
    from .placement import Side
    from .scroll_view import ScrollView
    from .selection import SelectionMode
    from .splitter import Pane, Splitter
    from .table import Table, TableColumn
    from .tabs import Tabs
    from .toast import Toast
    from .tooltip import Tooltip
    from .undo import UndoStack
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        dialog=["Dialog"],
        dropdown=["Dropdown"],
        lists=["GridView", "ListView"],
        menu=["ContextMenu", "Menu", "MenuItem"],
        page_stack=["PageStack", "PageTransition"],
        placement=["Side"],
        scroll_view=["ScrollView"],
        selection=["SelectionMode"],
        splitter=["Pane", "Splitter"],
        table=["Table", "TableColumn"],
        tabs=["Tabs"],
        toast=["Toast"],
        tooltip=["Tooltip"],
        undo=["UndoStack"],
    )

__all__ = [
    "ContextMenu",
    "Dialog",
    "Dropdown",
    "GridView",
    "ListView",
    "Menu",
    "MenuItem",
    "PageStack",
    "PageTransition",
    "Pane",
    "ScrollView",
    "SelectionMode",
    "Side",
    "Splitter",
    "Table",
    "TableColumn",
    "Tabs",
    "Toast",
    "Tooltip",
    "UndoStack",
]
