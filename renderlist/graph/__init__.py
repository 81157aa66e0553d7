"""Frame graphs: data that says how a frame is drawn."""

from ..base.errors import GraphError
from ..plan.selection import Sort
from ..resources.material import RenderPass, Technique
from .files import from_json, load, save, to_json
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
from .presets import debug, painter, three_pass, two_pass
from .resources import Camera, RenderTarget
from .view import Debug, RenderView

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
    "debug",
    "from_json",
    "load",
    "painter",
    "save",
    "three_pass",
    "to_json",
    "two_pass",
]
