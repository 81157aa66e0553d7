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
    """Shows how often each pixel was coloured, from black through red and yellow to white."""
    BATCHES = "batches"
    """Gives each draw call a colour of its own."""
    DAMAGE = "damage"
    """Tints the parts of the picture that this frame had to redraw."""
    CLIPS = "clips"
    """Outlines each clip: green if it is applied on the CPU, blue in the shader, and red by a mask."""
    DEPTH = "depth"
    """Shows the depth buffer after the opaque pass. Lighter is nearer."""


@describe_attributes
class RenderView(NamedTuple):
    """The settings with which one leaf of a frame graph draws. A node's `configure` changes them with `replace`."""

    viewport: tuple[float, float, float, float] = WHOLE
    """The part to draw into: x, y, width and height, in fractions of the target."""
    camera: tuple[float, float, float, float] | None = None
    """The camera's x, y, zoom and rotation. With None, the stage's top left corner is at the viewport's."""
    target: RenderTarget | None = None
    """The target to draw into, or None for the renderer's own surface."""
    surface_name: str | None = None
    """Only a renderer with this `surface_name` draws the view. None means any renderer."""
    clears: bool = False
    """Whether the viewport is filled with `clear_color` first."""
    clear_color: Color | None = None
    """The colour to clear with. None means the background colour or, on a render target, transparent."""
    draws: bool = True
    """Whether the view draws entries. If not, it can still clear."""
    #: An entry must satisfy each rule.
    layers: tuple[LayerRule, ...] = ()
    #: The keys that a material's technique, and then its passes, must have. None if there is no such filter.
    technique_keys: Keys | None = None
    pass_keys: Keys | None = None
    render_pass: str = "painter"
    """The built-in pass to draw: "prepass", "opaque", "translucent" or "painter"."""
    parameters: tuple[tuple[str, tuple[float, ...] | Attachment], ...] = ()
    blend: Blend | None = None
    """The blend mode to use in place of every material's own, or None to keep theirs."""
    color_mask: str = "rgba"
    """The channels that are written, such as "rg"."""
    depth_test: bool = True
    """Whether `Painter.depth_test` is obeyed."""
    sort: Sort = Sort.STATE
    """The order in which entries are drawn."""
    debug: Debug | None = None
    """What the view shows of how it is drawn, or None for the plain picture."""
    damage_safe: bool = True
    """Whether redrawing a part of the frame gives the same pixels as redrawing all of it."""
    #: The path of the `ForEachSublist` above. Views that share one take turns at each sublist.
    loop: str | None = None
    path: str = ""
    """The place of the leaf in its graph, such as "Node/Viewport[1]/CameraSelector[0]"."""
    adaptive: bool = False
    """Whether a sublist with little overdraw may skip the depth passes."""

    def replace(self, **changes: object) -> RenderView:
        """Return a copy with the given fields changed."""
        return self._replace(**changes)  # type: ignore[arg-type]
