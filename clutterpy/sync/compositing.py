"""Writes an actor's blend mode, mask, perspective and sidedness to its marker.

A mask is a further child of the marker. It holds a rectangle of the gradient or picture, or a copy of an actor.
"""

from __future__ import annotations

from collections.abc import Sequence

from renderlist import Filter, Marker, Material, Painter, Texture, toolkit
from renderlist.base.color import TRANSPARENT

from ..core.node import Host, Instance, Node
from ..effects.decorated import Decorated
from ..effects.filters import Shader
from . import clone_budget, markers
from .parts import Extra


def write(host: Host, painter: Painter, instance: Instance, marker: Marker, width: float, height: float) -> None:
    node, actor = instance.node, instance.node.owner
    marker.blend, marker.backface_visible = actor.blend, actor.backface_visible
    marker.perspective = None if actor.perspective is None else (width / 2, height / 2, actor.perspective)

    mask, old = actor.mask, marker.mask
    source = toolkit.pixels_of(mask) if isinstance(mask, Texture) else mask
    shown = mask if isinstance(mask, Decorated) else (source, width, height)
    if old is not None and old.owner.shown == shown:
        return
    if old is not None:
        markers.remove(old)
    if mask is None:
        return
    if isinstance(mask, Decorated):
        clone_budget.check_room({host: _count_shown(mask._node)}, mask._node)
    owner = Extra(node, host, shown)
    holder = owner.marker = marker.add_mask(owner)
    if isinstance(mask, Decorated):
        markers.build(host, mask._node, holder, None, copy=True)
    else:
        with painter.marker(holder):
            fill = Material(layers=[mask]) if isinstance(mask, Texture) else mask.material(width, height)
            painter.rectangle(0.0, 0.0, width, height, fill)


def _count_shown(mask: Node) -> int:
    """How many actors a mask shows, through its clones and its own masks too."""
    seen, stack = {mask}, [mask]
    while stack:
        further = (each := stack.pop()).owner.mask
        for shown in (*(each.children or ()), each.source, further._node if isinstance(further, Decorated) else None):
            if shown is not None and shown not in seen:
                seen.add(shown)
                stack.append(shown)
    return len(seen)


def watch_streams(host: Host, painter: Painter, instance: Instance, marker: Marker, filters: Sequence[Filter]) -> None:
    """Keep an unseen entry of each streaming texture that the filters read, so that a write has them run again."""
    streams = [
        pixels for each in filters if isinstance(each, Shader) for _, pixels, _, _ in each.textures if pixels.streaming
    ]
    old = next((each for each in marker.children if type(each.owner) is Extra and not each.is_mask), None)
    if old is not None:
        markers.remove(old)
    if streams and instance.size:
        owner = Extra(instance.node, host, None)
        owner.marker = marker.add_child(owner)
        with painter.marker(owner.marker):
            for pixels in streams:
                painter.rectangle(0.0, 0.0, *instance.size, Material(TRANSPARENT, [toolkit.texture_from(pixels)]))
