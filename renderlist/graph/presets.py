"""Ready-made frame graphs. All give the same picture."""

from __future__ import annotations

from .nodes import ClearBuffers, ForEachSublist, Node, RenderPassFilter


def three_pass() -> Node:
    """The default: a z prepass, opaques with an equal test, then translucents."""
    return _passes("prepass", "opaque", "translucent")


def two_pass() -> Node:
    """Opaques with depth writes, then translucents."""
    return _passes("opaque", "translucent")


def painter() -> Node:
    """Everything in paint order, with blending and no depth."""
    return _passes("painter")


def _passes(*names: str) -> Node:
    return Node(ClearBuffers(), ForEachSublist(*map(RenderPassFilter, names)))
