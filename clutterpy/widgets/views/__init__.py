"""Widgets that hold, list or present others."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .lists import GridView, ListView
    from .log import LogView
    from .page_stack import PageStack, PageTransition
    from .placement import Side
    from .plots.figure import FigureView
    from .plots.plot import Plot, PlotPoint
    from .plots.plot_series import Series
    from .popups.dialog import Dialog
    from .popups.dropdown import Dropdown
    from .popups.menu import ContextMenu, Menu, MenuItem
    from .popups.toast import Toast
    from .popups.tooltip import Tooltip
    from .scroll_view import ScrollView
    from .selection import SelectionMode
    from .splitter import Pane, Splitter
    from .table import Cell, Table, TableColumn
    from .tabs import Tabs
    from .tree import TreeView
    from .undo import UndoStack
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        lists=["GridView", "ListView"],
        log=["LogView"],
        page_stack=["PageStack", "PageTransition"],
        placement=["Side"],
        plots=["FigureView", "Plot", "PlotPoint", "Series"],
        popups=["ContextMenu", "Dialog", "Dropdown", "Menu", "MenuItem", "Toast", "Tooltip"],
        scroll_view=["ScrollView"],
        selection=["SelectionMode"],
        splitter=["Pane", "Splitter"],
        table=["Cell", "Table", "TableColumn"],
        tabs=["Tabs"],
        tree=["TreeView"],
        undo=["UndoStack"],
    )

__all__ = [
    "Cell",
    "ContextMenu",
    "Dialog",
    "Dropdown",
    "FigureView",
    "GridView",
    "ListView",
    "LogView",
    "Menu",
    "MenuItem",
    "PageStack",
    "PageTransition",
    "Pane",
    "Plot",
    "PlotPoint",
    "ScrollView",
    "SelectionMode",
    "Series",
    "Side",
    "Splitter",
    "Table",
    "TableColumn",
    "Tabs",
    "Toast",
    "Tooltip",
    "TreeView",
    "UndoStack",
]
