"""The bars of an application's window."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .menu_bar import MenuBar
    from .status_bar import StatusBar
    from .toolbar import Toolbar
else:
    __getattr__, __dir__ = lazy_names(__name__, menu_bar=['MenuBar'], status_bar=['StatusBar'], toolbar=['Toolbar'])

__all__ = ['MenuBar', 'StatusBar', 'Toolbar']
