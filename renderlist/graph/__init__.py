"""Frame graphs: data that says how a frame is drawn."""

from typing import TYPE_CHECKING

from ..base.errors import GraphError
from ..base.lazy import lazy_names
from ..plan.selection import Sort
from ..resources.material import RenderPass, Technique
from .node import Node
from .nodes import (
    CameraSelector,
    ClearBuffers,
    DebugView,
    ForEachSublist,
    LayerFilter,
    NoDraw,
    RenderPassFilter,
    RenderStateSet,
    RenderSurfaceSelector,
    RenderTargetSelector,
    SortPolicy,
    TechniqueFilter,
    Viewport,
)
from .presets import adaptive, debug, painter, three_pass, two_pass
from .resources import Camera, RenderTarget
from .view import Debug, RenderView

if TYPE_CHECKING:
    from .files import from_json, load, save, to_json
else:
    __getattr__, __dir__ = lazy_names(__name__, files=["from_json", "load", "save", "to_json"])

__all__ = [
    "Camera",
    "CameraSelector",
    "ClearBuffers",
    "Debug",
    "DebugView",
    "ForEachSublist",
    "GraphError",
    "LayerFilter",
    "NoDraw",
    "Node",
    "RenderPass",
    "RenderPassFilter",
    "RenderStateSet",
    "RenderSurfaceSelector",
    "RenderTarget",
    "RenderTargetSelector",
    "RenderView",
    "Sort",
    "SortPolicy",
    "Technique",
    "TechniqueFilter",
    "Viewport",
    "adaptive",
    "debug",
    "from_json",
    "load",
    "painter",
    "save",
    "three_pass",
    "to_json",
    "two_pass",
]
