"""The ClutterScript loader."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .loader import Script
else:
    __getattr__, __dir__ = lazy_names(__name__, loader=["Script"])

__all__ = ["Script"]
