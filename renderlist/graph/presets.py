"""Ready-made frame graphs. The first three give the same picture, and each can be a branch of a larger graph."""

from __future__ import annotations

from .node import Node
from .nodes import ClearBuffers, DebugView, ForEachSublist, RenderPassFilter
from .view import Debug


def three_pass(*, clear: bool = True) -> Node:
    """The default: a z prepass, opaques with an equal test, then translucents."""
    return _passes(clear, "prepass", "opaque", "translucent")


def two_pass(*, clear: bool = True) -> Node:
    """Opaques with depth writes, then translucents."""
    return _passes(clear, "opaque", "translucent")


def painter(*, clear: bool = True) -> Node:
    """Everything in paint order, with blending and no depth."""
    return _passes(clear, "painter")


def debug(kind: Debug | str) -> Node:
    """The default graph, showing its "overdraw", "batches", "damage", "clips" or "depth"."""
    return DebugView(kind, three_pass())


def _passes(clear: bool, *names: str) -> Node:
    loop = ForEachSublist(*map(RenderPassFilter, names))
    return Node(ClearBuffers(), loop) if clear else loop
