"""Records labels and decorated boxes together, with no call of `paint`.

They wait here until every other actor has painted, so no user's code runs between the first entry and the last. Equal
backgrounds are painted once, and all text goes through arrays. A label that is out of view records only its bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from renderlist import Color, Marker, Painter, toolkit

from ..core.flags import Dirty, Feature
from ..core.node import Host, Instance, Node
from ..effects.box import BOX_PROPERTIES
from ..effects.decorated import DECORATIONS, paint_background
from ..layout.state import NO_EDGES
from ..text.glyph_table import GlyphTable
from ..text.runs import Setting, setting_of
from .label_batch import LabelBatch
from .painters import ANYTHING, NOTHING, TEXT, TEXT_AT_TIMES, content_of
from .sight import Windows, scale_to_use

_BLACK = Color(0, 0, 0)
_PAINT, _UNUSUAL_BORDER = Dirty.PAINT, Feature.PAINTS_BORDER
# Instances that are recorded in one pass, so that 100,000 labels add little to peak memory.
_CHUNK = 4096


class PaintBatch:
    """`paint` records one instance with the painter. It is left whatever arrays cannot do."""

    def __init__(self, host: Host, painter: Painter, paint: Callable[[Instance], None]) -> None:
        self._host, self._painter, self._paint = host, painter, paint
        #: Each with what its class paints, or else with its `_label_box`.
        self._waiting: dict[Instance, Any] = {}
        self._pictures = GlyphTable(host.render_list)

    def take(self, instance: Instance, node: Node) -> bool:
        """Keep an instance for `record` if it qualifies. Its size must have been written."""
        (content, switches), values = content_of(node.owner), node.values
        if content == ANYTHING or node.parent is None or node.features & _UNUSUAL_BORDER:
            return False
        if "shadow_color" in values and "clip_to_allocation" in values:  # it may need an inside
            return False
        # With a memo, none of the switches has changed since they were last found to be off.
        for name in switches if node.memo is None or node.motion is not None else ():
            if name in values and values[name]:  # noqa: RUF019 - it spares a call for each
                return False
        label: Any = node.owner
        if content == TEXT_AT_TIMES and not (content := label._label_box()):
            return False
        self._waiting[instance] = content
        return True

    def take_repaints(self, dirty: list[Instance]) -> list[Instance]:
        """Take those instances that only have to paint again. Returns the others."""
        host, waiting, others = self._host, self._waiting, []
        # Classes that were found to paint nothing but their text, whose actors cannot have a `paint` of their own.
        plain: set[type] = set()
        for each in dirty:
            if each.dirty != _PAINT or type(each) is not Node or not each.size or each.host is not host:
                others.append(each)
            elif each.memo and type(each.owner) in plain and each.motion is None and "shadow_color" not in each.values:
                each.dirty, waiting[each] = 0, TEXT
            elif self.take(each, each):
                each.dirty = 0
                if waiting[each] == TEXT and not type(each.owner).__dictoffset__:
                    plain.add(type(each.owner))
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
            chunk, errors = waiting[start : start + _CHUNK], len(host.errors)
            try:
                left = self._record(chunk, windows)
            except Exception as error:
                # One label's missing font must not hold up the others. Painting them in turn tells which it is.
                for instance, _ in chunk:
                    self._paint(instance)
                if len(host.errors) == errors:
                    host.failed(error)
            else:
                for instance in left:
                    self._paint(instance)

    def _record(self, chunk: list[tuple[Any, Any]], windows: Windows | None) -> list[Instance]:
        """Returns those that need the painter after all."""
        host, markers = self._host, [instance.marker for instance, _ in chunk]
        scales = toolkit.pixel_scales(host.render_list, markers)
        fragments: dict[int, toolkit.Fragment] = {}
        decorated: dict[object, toolkit.Fragment] = {}
        labels = LabelBatch()
        for index, (instance, content) in enumerate(chunk):
            node: Any = instance if type(instance) is Node else instance.node
            values, size = node.values if node.motion is None else node.current(), instance.size
            if not values.keys().isdisjoint(DECORATIONS):  # this way round, it goes through the fewer
                key = size, *map(values.get, BOX_PROPERTIES)
                if key not in decorated:
                    decorated[key] = self._background(instance.marker, values, *size)
                fragments[index] = decorated[key]
            elif "background_color" in values and (fill := values["background_color"])[3]:
                fragments[index] = toolkit.flat_fragment(size[0], size[1], fill, values.get("corner_radius"))
            if content != NOTHING and (text := values["text"]):
                setting = node.memo
                if setting is None or setting.size != size or node.motion is not None:
                    setting = _setting(node, values, size, content)
                scale = scale_to_use(windows, node, scales[index]) if windows and instance is node else scales[index]
                labels.add(index, scale, setting, text, values.get("spans", ()), node.owner)

        if left_out := {index: chunk[index][0] for index in labels.shape()}:
            rest = [item for index, item in enumerate(chunk) if index not in left_out]
            return [*left_out.values(), *(self._record(rest, windows) if rest else ())]
        toolkit.record_many(host.render_list, markers, fragments, labels.bounds(), labels.quads(self._pictures))
        host.counts["labels_batched"] += labels.seen_count
        host.counts["paints_deferred"] += labels.unseen_count if windows else 0
        return []

    def _background(self, marker: Marker, values: dict[str, Any], width: float, height: float) -> toolkit.Fragment:
        painter = self._painter
        painter.push_marker(marker)
        try:
            paint_background(painter, values, width, height, True)
            return toolkit.take_fragment(painter)
        finally:
            toolkit.end_recording(painter)


def _setting(node: Any, values: dict[str, Any], size: tuple[float, float], content: Any) -> Setting:
    """A plain label keeps it as its memo, until anything but its text asks for another paint."""
    box, (width, height) = content, size
    if content == TEXT:
        top, right, bottom, left = values.get("padding", NO_EDGES)
        box = left, top, max(width - right, left), max(height - bottom, top)
    setting = setting_of(node.owner._text_format(), size, box, values.get("color", _BLACK))
    node.memo = setting if content == TEXT and node.motion is None and node.host is not None else None
    return setting
