"""Records labels and decorated boxes together, with no call of `paint`.

They wait here until every other actor has painted, so no user's code runs between the first entry and the last. Equal
backgrounds are painted once, and all text goes through arrays. A label that is out of view records only its bounds.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from renderlist import Color, Marker, Painter, toolkit
from renderlist.base.geometry import Array

from ..core.flags import Dirty, Feature
from ..core.node import Host, Instance, Node
from ..effects.box import BOX_PROPERTIES
from ..effects.decorated import DECORATIONS, paint_background
from ..text.blocks import Request, blocks_of
from ..text.paragraph import LONG
from ..text.quads import quads_of
from ..text.raster import MAX_RASTER_SIZE
from .painters import ANYTHING, NOTHING, TEXT, TEXT_AT_TIMES, content_of
from .sight import Windows, scale_to_use

_NO_FRAGMENT, _BLACK = toolkit.Fragment(), Color(0, 0, 0)
_PAINT, _UNUSUAL_BORDER = Dirty.PAINT, Feature.PAINTS_BORDER
# A label is its index, scale and font size, the x, y and width of its content box, and its colour.
_pack_label = struct.Struct("10d").pack
# Instances that are recorded in one pass, so that 100,000 labels add little to peak memory.
_CHUNK = 4096


class PaintBatch:
    """`paint` records one instance with the painter. It is left whatever arrays cannot do."""

    def __init__(self, host: Host, painter: Painter, paint: Callable[[Instance], None]) -> None:
        self._host, self._painter, self._paint = host, painter, paint
        #: Each with what its class paints, or else with its `_label_box`.
        self._waiting: dict[Instance, Any] = {}

    def take(self, instance: Instance, node: Node) -> bool:
        """Keep an instance for `record` if it qualifies. Its size must have been written."""
        (content, switches), values = content_of(type(node.owner)), node.values
        if content == ANYTHING or node.parent is None or node.features & _UNUSUAL_BORDER:
            return False
        for name in switches:
            if values.get(name):
                return False
        if "shadow_color" in values and "clip_to_allocation" in values:  # it may need an inside
            return False
        label: Any = node.owner
        if content == TEXT_AT_TIMES and not (content := label._label_box()):
            return False
        self._waiting[instance] = content
        return True

    def take_repaints(self, dirty: list[Instance]) -> list[Instance]:
        """Take those instances that only have to paint again. Returns the others."""
        host, take, others = self._host, self.take, []
        for each in dirty:
            if each.dirty == _PAINT and type(each) is Node and each.size and each.host is host and take(each, each):
                each.dirty = 0
            else:
                others.append(each)
        return others

    def record(self, windows: Windows | None) -> None:
        """Record all that waits. With `windows`, the labels that seem to be out of view record only their bounds."""
        host = self._host
        # A paint may have removed some, or moved them to another place in the tree.
        waiting = [item for item in self._waiting.items() if item[0].host is host and item[0].marker and item[0].size]
        self._waiting = {}
        for start in range(0, len(waiting), _CHUNK):
            chunk = waiting[start : start + _CHUNK]
            try:
                left = self._record(chunk, windows)
            except Exception as error:  # one label's missing font must not hold up the others
                host.failed(error)
                left = [instance for instance, _ in chunk]
            for instance in left:
                self._paint(instance)

    def _record(self, chunk: list[tuple[Any, Any]], windows: Windows | None) -> list[Instance]:
        """Returns those that need the painter after all."""
        host, markers = self._host, [instance.marker for instance, _ in chunk]
        scales = toolkit.pixel_scales(host.render_list, markers)
        backgrounds: dict[object, toolkit.Fragment] = {}
        fragments, requests, seen, unseen = [_NO_FRAGMENT] * len(chunk), list[Request](), bytearray(), list[float]()
        too_large = []
        for index, (instance, content) in enumerate(chunk):
            node, (width, height), scale = (
                instance if type(instance) is Node else instance.node,
                instance.size,
                scales[index],
            )
            values = node.values if node.motion is None else node.current()
            if DECORATIONS.isdisjoint(values):
                if (fill := values.get("background_color")) and fill[3]:
                    fragments[index] = toolkit.flat_fragment(width, height, fill, values.get("corner_radius"))
            else:
                key = width, height, *map(values.get, BOX_PROPERTIES)
                if (fragment := backgrounds.get(key)) is None:
                    fragment = backgrounds[key] = self._background(instance.marker, values, width, height)
                fragments[index] = fragment
            if content == NOTHING or not (text := values["text"]):
                continue
            if windows is not None and instance is node:
                scale = scale_to_use(windows, node, scale)
            left = top = 0.0
            if content != TEXT:
                left, top, width, height = content[0], content[1], content[2] - content[0], content[3] - content[1]
            elif "padding" in values:
                top, right, bottom, left = values["padding"]
                width, height = max(width - right, left) - left, max(height - bottom, top) - top
            label: Any = node.owner
            form = label._format()
            if not scale:
                unseen += index, 0.0, form.font_size, left, top, width, *label._reach_in(form, width, height)
            elif len(text) > LONG:  # it records only what is near the view
                too_large.append(index)
            else:
                requests.append((label, (form, text, values.get("spans", ())), width, height))
                seen += _pack_label(index, scale, form.font_size, left, top, width, *values.get("color", _BLACK))

        labels, quads = np.array(unseen).reshape(-1, 8).T, None
        if requests:
            blocks, table = blocks_of(requests), np.frombuffer(seen).reshape(-1, 10).T
            widths, _, _, heights, _, largest = zip(*blocks, strict=True)
            labels = np.hstack((labels, np.vstack((table[:6], widths, heights))))
            # Glyphs that are too large for a texture are filled as paths.
            too_large += table[0, table[1] * largest > MAX_RASTER_SIZE].astype(int).tolist()
        if too_large:
            left_out = {index: chunk[index][0] for index in too_large}
            rest = [item for index, item in enumerate(chunk) if index not in left_out]
            return [*left_out.values(), *(self._record(rest, windows) if rest else ())]
        if requests:
            quads = quads_of(blocks, table[3:6], table[1], table[6:].T)
            quads = quads._replace(owners=table[0].astype(np.intp)[quads.owners])
        toolkit.record_many(host.render_list, markers, fragments, _bounds(labels) if labels.size else None, quads)
        host.counts["labels_batched"] += len(requests)
        if windows is not None:
            host.counts["paints_deferred"] += len(unseen) // 8
        return []

    def _background(self, marker: Marker, values: dict[str, Any], width: float, height: float) -> toolkit.Fragment:
        painter = self._painter
        painter.push_marker(marker)
        try:
            paint_background(painter, values, width, height, True)
            return toolkit.take_fragment(painter)
        finally:
            toolkit.end_recording(painter)


def _bounds(labels: Array) -> toolkit.Scaled:
    """Text that is too wide may spill to either side. Accents, swashes and slants reach half an em further."""
    index, scale, em, left, top, room, width, height = labels
    spill = np.maximum(width - room, 0.0)
    boxes = np.array((left - spill - em / 2, top - em / 2, room + 2 * spill + em, height + em))
    return toolkit.Scaled(index.astype(np.intp), boxes, scale)
