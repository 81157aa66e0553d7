"""Dialogs that choose files and folders."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .dialog import FileDialog
    from .request import FileMode
else:
    __getattr__, __dir__ = lazy_names(__name__, dialog=['FileDialog'], request=['FileMode'])

__all__ = ['FileDialog', 'FileMode']
