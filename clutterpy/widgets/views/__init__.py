"""Widgets that hold, list or present others."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .dialog import Dialog
    from .dropdown import Dropdown
    from .figure import FigureView
    from .lists import GridView, ListView
    from .log import LogView
    from .menu import ContextMenu, Menu, MenuItem
    from .page_stack import PageStack, PageTransition
    from .placement import Side
    from .plot import Plot, PlotPoint
    from .plot_series import Series
    from .scroll_view import ScrollView
    from .selection import SelectionMode
    from .splitter import Pane, Splitter
    from .table import Cell, Table, TableColumn
    from .tabs import Tabs
    from .toast import Toast
    from .tooltip import Tooltip
    from .tree import TreeView
    from .undo import UndoStack
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        dialog=["Dialog"],
        dropdown=["Dropdown"],
        figure=["FigureView"],
        lists=["GridView", "ListView"],
        log=["LogView"],
        menu=["ContextMenu", "Menu", "MenuItem"],
        page_stack=["PageStack", "PageTransition"],
        placement=["Side"],
        plot=["Plot", "PlotPoint"],
        plot_series=["Series"],
        scroll_view=["ScrollView"],
        selection=["SelectionMode"],
        splitter=["Pane", "Splitter"],
        table=["Cell", "Table", "TableColumn"],
        tabs=["Tabs"],
        toast=["Toast"],
        tooltip=["Tooltip"],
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
