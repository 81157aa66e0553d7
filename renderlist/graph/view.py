"""Render views: the state on the path to one leaf of a graph."""

from __future__ import annotations

from typing import NamedTuple

from ..base.choice import Choice
from ..base.color import Color
from ..base.help import describe_attributes
from ..plan.selection import Sort
from ..resources.material import Blend, Keys
from ..scene.labels import LayerRule
from .resources import Attachment, RenderTarget

WHOLE = (0.0, 0.0, 1.0, 1.0)


class Debug(Choice):
    """What a `DebugView` shows."""

    OVERDRAW = "overdraw"
    """How often each pixel was coloured: from black through red and yellow to white."""
    BATCHES = "batches"
    """A colour for each draw call."""
    DAMAGE = "damage"
    """The picture, tinted where this frame had to redraw it."""
    CLIPS = "clips"
    """The picture with the bounds of each clip: green if cut on the CPU, blue in the shader, red by a mask."""
    DEPTH = "depth"
    """The depth buffer after the opaque pass. Lighter is nearer."""


@describe_attributes
class RenderView(NamedTuple):
    """What one leaf does. A node's `configure` returns a changed copy, from `replace`."""

    viewport: tuple[float, float, float, float] = WHOLE
    """x, y, width and height, in fractions of the target."""
    camera: tuple[float, float, float, float] | None = None
    """x, y, zoom and rotation. With None, the stage's corner is at the viewport's."""
    target: RenderTarget | None = None
    """None for the renderer's own surface."""
    surface_name: str | None = None
    """Only a renderer with this `surface_name` draws the view. None for any."""
    clears: bool = False
    clear_color: Color | None = None
    """None stands for the background colour; on a target, for transparent."""
    draws: bool = True
    #: An entry must satisfy each rule.
    layers: tuple[LayerRule, ...] = ()
    #: The keys that a material's technique, and then its passes, must have. None if there is no such filter.
    technique_keys: Keys | None = None
    pass_keys: Keys | None = None
    render_pass: str = "painter"
    """One of the passes that every material has."""
    parameters: tuple[tuple[str, tuple[float, ...] | Attachment], ...] = ()
    blend: Blend | None = None
    color_mask: str = "rgba"
    depth_test: bool = True
    sort: Sort = Sort.STATE
    debug: Debug | None = None
    damage_safe: bool = True
    """False if drawing a part of the frame again could give other pixels than drawing all of it."""
    #: The path of the `ForEachSublist` above. Views that share one take turns at each sublist.
    loop: str | None = None
    path: str = ""
    """Such as "Node/Viewport[1]/CameraSelector[0]"."""
    adaptive: bool = False
    """Whether a sublist with little overdraw may skip the depth passes."""

    def replace(self, **changes: object) -> RenderView:
        return self._replace(**changes)  # type: ignore[arg-type]
