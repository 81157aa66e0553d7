"""Records labels and decorated boxes together, with no call of `paint`.

They wait here until every other actor has painted, so no user's code runs between the first entry and the last. Equal
backgrounds are painted once, and all text goes through arrays. A label that is out of view records only its bounds.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from renderlist import Color, Marker, Painter, toolkit
from renderlist.base.geometry import Array

from ..core.flags import Dirty, Feature
from ..core.node import Host, Instance, Node
from ..effects.box import BOX_PROPERTIES
from ..effects.decorated import BACKGROUND, paint_background
from ..text.blocks import Request, blocks_of
from ..text.labelled import Labelled
from ..text.long.paragraph import LONG
from ..text.quads import quads_of
from ..text.raster import MAX_RASTER_SIZE
from .sight import Windows, window_within

_OTHER, _BOX, _LABEL = range(3)
_NO_FRAGMENT, _BLACK = toolkit.Fragment(), Color(0, 0, 0)
_PAINT, _UNUSUAL_BORDER = Dirty.PAINT, Feature.PAINTS_BORDER
# A label is its index, scale and font size, the x, y and width of its content box, and its colour.
_pack_label = struct.Struct("10d").pack
# Instances that are recorded in one pass, so that 100,000 labels add little to peak memory.
_CHUNK = 4096


def _find_content(kind: Any) -> int:
    """What a class's `paint` adds to the background. That of a widget adds nothing while it has no outline."""
    painting = [base for base in kind.__mro__ if "paint" in vars(base)][:-1]
    for base in painting:
        if base.__module__.startswith("clutterpy.") and vars(base).get("outline_width") is getattr(
            kind, "outline_width", 0
        ):
            painting.remove(base)
            break
    if not painting:
        return _BOX
    return _LABEL if issubclass(kind, Labelled) and kind._paints_plainly and len(painting) == 1 else _OTHER


_content_of: Callable[[type], int] = lru_cache(maxsize=256)(_find_content)


class PaintBatch:
    """`paint` records one instance with the painter. It is left whatever arrays cannot do."""

    def __init__(self, host: Host, painter: Painter, paint: Callable[[Instance], None]) -> None:
        self._host, self._painter, self._paint = host, painter, paint
        self._waiting: list[Instance] = []

    def take(self, instance: Instance, node: Node) -> bool:
        """Keep an instance for `record` if it qualifies. Its size must have been written."""
        content, values = _content_of(type(node.owner)), node.values
        if (
            not content
            or node.parent is None
            or node.features & _UNUSUAL_BORDER
            or values.get("outline_width")
            or ("shadow_color" in values and ("clip_to_allocation" in values))
            or (content == _LABEL and len(values["text"]) > LONG)
        ):
            return False
        self._waiting.append(instance)
        return True

    def take_repaints(self, dirty: list[Instance]) -> list[Instance]:
        """Take those instances that only have to paint again. Returns the others."""
        host, take, others = self._host, self.take, []
        for each in dirty:
            if each.dirty == _PAINT and each.size and each.host is host and take(each, each.node):
                each.dirty = 0
            else:
                others.append(each)
        return others

    def record(self, in_view: bool) -> None:
        """Record all that waits. `in_view` says that the renderer has asked for it."""
        host = self._host
        # A paint may have removed some, or changed them so that they must be written again first.
        waiting = [each for each in self._waiting if each.host is host and each.marker and each.size]
        self._waiting = []
        windows = Windows(host) if host.options.deferred_paint and not in_view and waiting else None
        for start in range(0, len(waiting), _CHUNK):
            left = instances = waiting[start : start + _CHUNK]
            try:
                left = self._record(instances, windows)
            except Exception as error:  # one label's missing font must not hold up the others
                host.failed(error)
            for instance in left:
                self._paint(instance)

    def _record(self, instances: list[Any], windows: Windows | None) -> list[Instance]:
        """Returns those that need the painter after all."""
        host, markers = self._host, [each.marker for each in instances]
        stage_scale = round(host.stage.scale_factor, 6)
        backgrounds: dict[object, toolkit.Fragment] = {}
        fragments, requests, seen, unseen = [], list[Request](), bytearray(), list[float]()
        for index, (instance, scale) in enumerate(
            zip(instances, toolkit.pixel_scales(host.render_list, markers), strict=True)
        ):
            node, (width, height) = instance.node, instance.size
            values, label = node.values if node.motion is None else node.current(), node.owner
            if BACKGROUND.isdisjoint(values):
                fragments.append(_NO_FRAGMENT)
            else:
                key = width, height, *map(values.get, BOX_PROPERTIES)
                if (fragment := backgrounds.get(key)) is None:
                    fragment = backgrounds[key] = self._background(instance.marker, values, width, height)
                fragments.append(fragment)
            if not isinstance(label, Labelled) or not (text := values["text"]):
                continue
            outer = windows[node.parent] if windows is not None and instance is node else None
            if outer and (window := window_within(node, outer)):
                scale = _scale_to_use(window, width, height, scale, stage_scale)
            left = top = 0.0
            if "padding" in values:
                top, right, bottom, left = values["padding"]
                width, height = max(width - right, left) - left, max(height - bottom, top) - top
            form = label._format()
            if scale:
                requests.append((label, (form, text, values.get("spans", ())), width, height))
                seen += _pack_label(index, scale, form.style.font_size, left, top, width, *values.get("color", _BLACK))
            else:
                unseen += index, 0.0, form.style.font_size, left, top, width, *label._reach_in(form, width, height)

        labels, quads, oversized = np.array(unseen).reshape(-1, 8).T, None, []
        if requests:
            blocks, table = blocks_of(requests), np.frombuffer(seen).reshape(-1, 10).T
            widths, _, _, heights, _, largest = zip(*blocks, strict=True)
            labels = np.hstack((labels, np.vstack((table[:6], widths, heights))))
            # Glyphs that are too large for a texture are filled as paths.
            fits = table[1] * largest <= MAX_RASTER_SIZE
            if not fits.all():
                oversized = [instances[index] for index in table[0, ~fits].astype(int).tolist()]
                return oversized + self._record_rest(instances, oversized, windows)
            quads = quads_of(blocks, table[3:6], table[1], table[6:].T)
            quads = quads._replace(owners=table[0].astype(np.intp)[quads.owners])
        toolkit.record_many(host.render_list, markers, fragments, _bounds(labels) if labels.size else None, quads)
        host.counts["labels_batched"] += len(requests)
        if windows is not None:
            host.counts["paints_deferred"] += len(unseen) // 8
        return []

    def _record_rest(
        self, instances: list[Instance], without: list[Instance], windows: Windows | None
    ) -> list[Instance]:
        left_out = set(without)
        rest = [each for each in instances if each not in left_out]
        return self._record(rest, windows) if rest else []

    def _background(self, marker: Marker, values: dict[str, Any], width: float, height: float) -> toolkit.Fragment:
        painter = self._painter
        painter.push_marker(marker)
        try:
            paint_background(painter, values, width, height, True)
            return toolkit.take_fragment(painter)
        finally:
            toolkit.end_recording(painter)


def _scale_to_use(window: tuple[float, ...], width: float, height: float, known: float, expected: float) -> float:
    """0 for a label that can wait. One that was seen before is kept up near the view, as a recycled row must be."""
    x0, y0, x1, y1 = window
    if x0 <= width and y0 <= height and x1 >= 0 and y1 >= 0:
        return known or expected
    across, down = (x1 - x0) / 2, (y1 - y0) / 2
    return known if x0 - across <= width and y0 - down <= height and x1 + across >= 0 and y1 + down >= 0 else 0.0


def _bounds(labels: Array) -> toolkit.Scaled:
    """Text that is too wide may spill to either side. Accents, swashes and slants reach half an em further."""
    index, scale, em, left, top, room, width, height = labels
    spill = np.maximum(width - room, 0.0)
    boxes = np.array((left - spill - em / 2, top - em / 2, room + 2 * spill + em, height + em))
    return toolkit.Scaled(index.astype(np.intp), boxes, scale)
