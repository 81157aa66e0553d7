"""Where actors go, and how large they are."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from ..core.layout_state import Align, RequestMode
from .box import BinLayout, BoxLayout
from .child import LayoutChild, Orientation, Request
from .grid import GridLayout
from .manager import FixedLayout, LayoutManager
from .placeable import Allocation
from .state import TextDirection

if TYPE_CHECKING:
    from .constraints import (
        AlignAxis,
        AlignConstraint,
        BindConstraint,
        BindCoordinate,
        Constraint,
        Edge,
        SnapConstraint,
    )
    from .flow import FlowLayout
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        constraints=[
            "AlignAxis",
            "AlignConstraint",
            "BindConstraint",
            "BindCoordinate",
            "Constraint",
            "Edge",
            "SnapConstraint",
        ],
        flow=["FlowLayout"],
    )

__all__ = [
    "Align",
    "AlignAxis",
    "AlignConstraint",
    "Allocation",
    "BinLayout",
    "BindConstraint",
    "BindCoordinate",
    "BoxLayout",
    "Constraint",
    "Edge",
    "FixedLayout",
    "FlowLayout",
    "GridLayout",
    "LayoutChild",
    "LayoutManager",
    "Orientation",
    "Request",
    "RequestMode",
    "SnapConstraint",
    "TextDirection",
]
