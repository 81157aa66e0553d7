"""A retained, sorted list of 2D primitives, drawn with OpenGL.

Record into a `RenderList` with a `Painter`; `renderlist.gl.Renderer` draws it.
"""

from . import graph
from .base.color import Color
from .base.errors import ContextError, Error, InvalidValueError, ShaderError, StaleHandleError, UsageError
from .base.matrix import Matrix
from .base.options import DrawCall, RenderOptions, Stats
from .resources.filter import Filter, FilterContext, Surface
from .resources.material import Blend, Combine, Layer, Material, RenderPass, Technique, TextureFilter, TextureWrap
from .resources.path import FillRule, Path
from .resources.texture import Texture
from .resources.vertex_buffer import VertexBuffer, VertexMode
from .scene.clips import Clip, ClipStack
from .scene.entries import EntryKind
from .scene.labels import Static
from .scene.marker import Entry, Marker
from .scene.marker_array import MarkerArray
from .scene.nodes import Redirect
from .scene.painter import Painter
from .scene.render_list import RenderList

__all__ = [
    "Blend",
    "Clip",
    "ClipStack",
    "Color",
    "Combine",
    "ContextError",
    "DrawCall",
    "Entry",
    "EntryKind",
    "Error",
    "FillRule",
    "Filter",
    "FilterContext",
    "InvalidValueError",
    "Layer",
    "Marker",
    "MarkerArray",
    "Material",
    "Matrix",
    "Painter",
    "Path",
    "Redirect",
    "RenderList",
    "RenderOptions",
    "RenderPass",
    "ShaderError",
    "StaleHandleError",
    "Static",
    "Stats",
    "Surface",
    "Technique",
    "Texture",
    "TextureFilter",
    "TextureWrap",
    "UsageError",
    "VertexBuffer",
    "VertexMode",
    "graph",
]
