"""Ready-made frame graphs. The first four give the same picture, and each can be a branch of a larger graph."""

from __future__ import annotations

from .node import Node
from .nodes import ClearBuffers, DebugView, ForEachSublist, RenderPassFilter
from .view import Debug


def adaptive(*, clear: bool = True) -> Node:
    """Return the default graph. It works as `three_pass` where enough is hidden, and elsewhere as `painter`.

    With `clear` false, this and the other ready-made graphs draw over what is there.
    """
    return _passes(clear, "prepass", "opaque", "translucent", adaptive=True)


def three_pass(*, clear: bool = True) -> Node:
    """Return a graph that draws the depth of opaque entries, then their visible pixels, then translucent ones."""
    return _passes(clear, "prepass", "opaque", "translucent")


def two_pass(*, clear: bool = True) -> Node:
    """Return a graph that draws opaque entries with their depth, and then translucent ones."""
    return _passes(clear, "opaque", "translucent")


def painter(*, clear: bool = True) -> Node:
    """Return a graph that draws everything in paint order, with blending and no depth buffer."""
    return _passes(clear, "painter")


def debug(kind: Debug | str) -> Node:
    """Return `three_pass` made to show its "overdraw", "batches", "damage", "clips" or "depth"."""
    return DebugView(kind, three_pass())


def _passes(clear: bool, *names: str, adaptive: bool = False) -> Node:
    loop = ForEachSublist(*map(RenderPassFilter, names), adaptive=adaptive)
    return Node(ClearBuffers(), loop) if clear else loop
