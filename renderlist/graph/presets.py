"""Ready-made frame graphs. The first four give the same picture, and each can be a branch of a larger graph."""

from __future__ import annotations

from .node import Node
from .nodes import ClearBuffers, DebugView, ForEachSublist, RenderPassFilter
from .view import Debug


def adaptive(*, clear: bool = True) -> Node:
    """The default: `three_pass` where that hides enough to repay its cost, and paint order elsewhere."""
    return _passes(clear, "prepass", "opaque", "translucent", adaptive=True)


def three_pass(*, clear: bool = True) -> Node:
    """A z prepass, opaques with an equal test, then translucents."""
    return _passes(clear, "prepass", "opaque", "translucent")


def two_pass(*, clear: bool = True) -> Node:
    """Opaques with depth writes, then translucents."""
    return _passes(clear, "opaque", "translucent")


def painter(*, clear: bool = True) -> Node:
    """Everything in paint order, with blending and no depth."""
    return _passes(clear, "painter")


def debug(kind: Debug | str) -> Node:
    """`three_pass`, showing its "overdraw", "batches", "damage", "clips" or "depth"."""
    return DebugView(kind, three_pass())


def _passes(clear: bool, *names: str, adaptive: bool = False) -> Node:
    loop = ForEachSublist(*map(RenderPassFilter, names), adaptive=adaptive)
    return Node(ClearBuffers(), loop) if clear else loop
