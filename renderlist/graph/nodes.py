"""The nodes of a frame graph. Each leaf, depth first, becomes a render view with the state on its path."""

from __future__ import annotations

from typing import NamedTuple

from ..color import Color, ColorLike
from ..errors import InvalidValueError

PASSES = ("prepass", "opaque", "translucent", "painter")


class RenderView(NamedTuple):
    """What one leaf does: clear, or draw one pass."""

    clears: bool = False
    #: None stands for the background colour.
    clear_color: Color | None = None
    render_pass: str = "painter"
    #: Views under one `ForEachSublist` share it, and take turns at each sublist.
    loop: Node | None = None


class Node:
    """A node that only groups its children. Subclasses override `configure`."""

    def __init__(self, *children: Node) -> None:
        self.children = list(children)

    def configure(self, view: RenderView) -> RenderView:
        """The state for this node's subtree, given that of its parent."""
        return view

    def views(self) -> list[RenderView]:
        """The render views of this graph, in the order they are drawn."""
        views, stack = [], [(self, RenderView())]
        while stack:
            node, view = stack.pop()
            view = node.configure(view)
            stack += [(child, view) for child in reversed(node.children)]
            if not node.children:
                views.append(view)
        return views


class ClearBuffers(Node):
    """Fills the target with `color`, or with the background colour."""

    def __init__(self, color: ColorLike | None = None) -> None:
        super().__init__()
        self.color = None if color is None else Color.parse(color)

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(clears=True, clear_color=self.color)


class ForEachSublist(Node):
    """Runs all its leaves on one sublist before it goes on to the next, as barriers require."""

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(loop=self)


class RenderPassFilter(Node):
    """Draws one pass: "prepass", "opaque", "translucent", or "painter" for everything in paint order."""

    def __init__(self, name: str, *children: Node) -> None:
        super().__init__(*children)
        if name not in PASSES:
            raise InvalidValueError(f"a render pass is one of {', '.join(PASSES)}, not {name!r}")
        self.name = name

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(render_pass=self.name)
