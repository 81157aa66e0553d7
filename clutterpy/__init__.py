"""A 2D scene-graph toolkit: actors on a stage, drawn in a window or with no display."""

from typing import TYPE_CHECKING

from renderlist import (
    Blend,
    Clip,
    Color,
    ContextError,
    Error,
    InvalidValueError,
    Material,
    Matrix,
    Painter,
    Path,
    Redirect,
    RenderOptions,
    ShaderError,
    StaleHandleError,
    Texture,
    UsageError,
    VertexBuffer,
    graph,
)
from renderlist.base.lazy import lazy_names

from . import actors, animation, effects, images, input, layout, media, script, shapes, vector
from .actor import Actor
from .app import run, run_async
from .core import checks
from .core.errors import ScriptError, UnknownPropertyError
from .core.flags import Affects
from .core.observable import Observable, computed
from .core.platform import Screen
from .core.properties import Property
from .core.signals import Signal, SignalSlot
from .stage import Stage, Timings
from .sync import clone_budget

if TYPE_CHECKING:
    from .actors import *
    from .animation import *
    from .effects import *
    from .images import *
    from .input import *
    from .layout import *
    from .media import *
    from .overlay import Overlay
    from .script import *
    from .shapes import *
    from .vector import *
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        actors=actors.__all__,
        animation=animation.__all__,
        effects=effects.__all__,
        images=images.__all__,
        input=input.__all__,
        layout=layout.__all__,
        media=media.__all__,
        overlay=["Overlay"],
        script=script.__all__,
        shapes=shapes.__all__,
        vector=vector.__all__,
    )

# The release's tests reach the checks and the limit on clones through these attributes.
properties, clones = checks, clone_budget

__all__ = [
    "Actor",
    "Affects",
    "Blend",
    "Clip",
    "Color",
    "ContextError",
    "Error",
    "InvalidValueError",
    "Material",
    "Matrix",
    "Observable",
    "Overlay",
    "Painter",
    "Path",
    "Property",
    "Redirect",
    "RenderOptions",
    "Screen",
    "ScriptError",
    "ShaderError",
    "Signal",
    "SignalSlot",
    "Stage",
    "StaleHandleError",
    "Texture",
    "Timings",
    "UnknownPropertyError",
    "UsageError",
    "VertexBuffer",
    "computed",
    "graph",
    "run",
    "run_async",
]
__all__ += actors.__all__
__all__ += animation.__all__
__all__ += effects.__all__
__all__ += images.__all__
__all__ += input.__all__
__all__ += layout.__all__
__all__ += media.__all__
__all__ += script.__all__
__all__ += shapes.__all__
__all__ += vector.__all__
