"""Where actors go, and how large they are."""

from .box import BinLayout, BoxLayout
from .constraints import AlignAxis, AlignConstraint, BindConstraint, BindCoordinate, Constraint, Edge, SnapConstraint
from .flow import FlowLayout
from .grid import GridLayout
from .manager import FixedLayout, LayoutChild, LayoutManager, Orientation, Request
from .placeable import Allocation
from .state import Align, RequestMode, TextDirection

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
