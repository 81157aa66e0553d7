"""Widgets that open over the rest of the stage: menus, dialogs, dropdowns, toasts and tooltips."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__,
        dialog=["Dialog"],
        dropdown=["Dropdown"],
        menu=["ContextMenu", "Menu", "MenuItem"],
        toast=["Toast"],
        tooltip=["Tooltip"],
    )
