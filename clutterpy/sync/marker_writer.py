"""Writes what is out of date about one actor to its marker: transform, clip, opacity, effects and entries."""

from __future__ import annotations

from typing import Any

from renderlist import Filter, InvalidValueError, Marker, Matrix, Painter, Redirect, UsageError, toolkit
from renderlist.base.color import TRANSPARENT

from ..core.flags import Dirty, Feature
from ..core.node import Copy, Host, Instance, Node
from ..core.transform import TURNING, pose
from ..effects.box import paint_face, paint_underlay
from ..effects.decorated import BACKGROUND, clip_of, paint_background
from ..layout import engine
from ..text.labelled import Labelled
from .fast_paths import record_plain_boxes
from .paint_batch import PaintBatch
from .parts import Extra
from .sight import Windows, scale_to_use, window_within

_NEEDS_SIZE = BACKGROUND | {"pivot", "clip_to_allocation", "effects", "mask", "perspective"}
_MAY_TURN = Feature.TRANSFORMED | Feature.ANIMATED
#: All that `_write_appearance` looks for.
_APPEARANCE = frozenset(
    ("visible", "opacity", "clip", "clip_to_allocation", "offscreen_redirect", "effects", "layers", "static")
) | {"blend", "mask", "perspective", "backface_visible"}
# Looking these up in their classes would show in a page of new actors.
_POSE, _PAINT, _PLACEMENT, _PAINTS = Dirty.POSE, Dirty.PAINT, Dirty.PLACEMENT, Feature.PAINTS


class MarkerWriter:
    def __init__(self, host: Host) -> None:
        self._host, self._painter = host, Painter(host.render_list)
        self._batch = PaintBatch(host, self._painter, self._paint)
        self._windows: Windows | None = None
        #: Whether any effect so far has had a texture, which may be streaming.
        self._has_textures = False

    def write_all(self, dirty: list[Instance], in_view: bool = False) -> None:
        """What goes wrong is kept for the end of the frame, so that one actor does not hold up the others."""
        host, options = self._host, self._host.options
        self._windows = Windows(host) if options.deferred_paint and not in_view and dirty else None
        if options.batched_text:
            dirty = self._batch.take_repaints(dirty)
        for instance in record_plain_boxes(host, dirty) if options.plain_boxes and dirty else dirty:
            if instance.dirty and instance.host is host:
                try:
                    self._write(instance)
                except Exception as error:
                    host.failed(error)
        self._batch.record(self._windows and Windows(host))
        self._windows = None

    def _paint(self, instance: Instance) -> None:
        assert instance.marker is not None and instance.size is not None
        try:
            self._record(instance.node, instance.marker, instance.node.current(), *instance.size)
        except Exception as error:
            self._host.failed(error)

    def _write(self, instance: Instance) -> None:
        bits, instance.dirty = instance.dirty, 0
        host, node, marker = self._host, instance if type(instance) is Node else instance.node, instance.marker
        assert marker is not None
        values = node.values if node.motion is None else node.current()
        clone = instance.clone if isinstance(instance, Copy) else None
        paints = node.features & _PAINTS != 0 or not values.keys().isdisjoint(BACKGROUND)
        has_appearance = not _APPEARANCE.isdisjoint(values)
        if (
            has_appearance
            and "shadow_color" in values
            and values.get("clip_to_allocation")
            and instance not in host.insides
        ):
            self._add_inside(instance, marker)
            bits, instance.size = bits | Dirty.EVERYTHING, None
        inside = host.inside(instance) if host.insides else marker
        if paints or clone or node.source or engine.size_is_known(node) or not _NEEDS_SIZE.isdisjoint(values):
            x, y, width, height = engine.allocation(node)
            if instance.size != (width, height):
                instance.size = width, height
                bits |= _POSE | _PAINT if paints else _POSE
                if has_appearance:
                    is_fitted = "effects" in values or "mask" in values or "perspective" in values
                    bits |= Dirty.CLIP * ("clip_to_allocation" in values) | Dirty.COMPOSITE * is_fitted
                if instance is node:
                    toolkit.set_size(inside, width, height)
                if node.source is not None:
                    inside.children[0].owner.invalidate(Dirty.POSE)
        else:
            # Only a pick needs the size of a bare group, and measuring it may visit all its children.
            (x, y), width, height, instance.size = engine.position(node), 0.0, 0.0, None
            if instance is node:
                host.unmeasured.add(node)
                if node.owner.reactive:
                    host.unmeasured_reactive.add(node)

        if clone is not None:
            _, _, to_width, to_height = engine.allocation(clone)
            marker.transform = Matrix.scaling(to_width / width if width else 1.0, to_height / height if height else 1.0)
        elif bits & _PLACEMENT:
            if not node.features & _MAY_TURN or TURNING.isdisjoint(values):
                marker.place(x + values.get("translation_x", 0.0), y + values.get("translation_y", 0.0))
            else:
                marker.transform = pose(values, x, y, width, height)
        if has_appearance and bits & ~_PLACEMENT:
            self._write_appearance(instance, bits, values, width, height, clone is None)
        if bits & _PAINT and (paints or not bits & Dirty.NEW):
            if inside is not marker:
                with self._painter.marker(marker):
                    paint_underlay(self._painter, values, width, height)
            elif instance.size and host.options.batched_text and self._batch.take(instance, node):
                return
            self._record(node, inside, values, width, height, inside is marker)

    def _add_inside(self, instance: Instance, marker: Marker) -> None:
        """It stays until the actor leaves the stage, so a shadow that comes and goes costs this only once."""
        children = [child for child in marker.children if type(child.owner) is not Extra]
        inside = self._host.insides[instance] = marker.add_child(instance)
        for child in children:
            child.move(inside)
        marker.hit_box = 0.0, 0.0, 0.0, 0.0
        self._host.focus_version += 1  # the Tab order keeps the markers that have the hit boxes

    def _write_appearance(
        self, instance: Instance, bits: int, values: dict[str, Any], width: float, height: float, own: bool
    ) -> None:
        """A property that was never set needs no write: the marker's default is the same."""
        marker = instance.marker
        assert marker is not None
        if own and bits & Dirty.VISIBILITY and "visible" in values:
            # An actor that is to show only as a mask is hidden where it stands.
            marker.visible = values["visible"] or (type(instance) is Copy and (marker.parent or marker).is_mask)
        fades = "opacity" in values
        if own and bits & Dirty.OPACITY and fades:
            marker.opacity = values["opacity"]
        inside = self._host.insides.get(instance) if self._host.insides else None
        if bits & Dirty.CLIP and ("clip" in values or "clip_to_allocation" in values):
            clip = clip_of(values, width, height)
            if inside is None:
                marker.clip = clip
            else:
                marker.clip, inside.clip = (None, clip) if values.get("clip") is None else (clip, None)
        if bits & (Dirty.COMPOSITE | Dirty.OPACITY) and (fades or "offscreen_redirect" in values):
            marker.redirect = values.get("offscreen_redirect", Redirect.AUTO)
            if inside is not None:  # so that the clip is still antialiased only once
                always = values.get("offscreen_redirect") is Redirect.ALWAYS
                inside.redirect = Redirect.ALWAYS if always else Redirect.NEVER
        if bits & Dirty.COMPOSITE and "effects" in values:
            try:
                filters: list[Filter] = []
                for effect in values["effects"]:
                    filters += effect.filters(width, height) if effect.enabled else ()
                marker.filters = filters
                self._has_textures = self._has_textures or any(getattr(each, "textures", ()) for each in filters)
                if self._has_textures:
                    from . import compositing

                    compositing.watch_streams(self._host, self._painter, instance, marker, filters)
            except Exception as error:  # the actor keeps its old effects, and must still be painted
                self._host.failed(error)
        if bits & Dirty.COMPOSITE and (
            "blend" in values or "mask" in values or "perspective" in values or "backface_visible" in values
        ):
            from . import compositing

            try:
                compositing.write(self._host, self._painter, instance, marker, width, height)
            except InvalidValueError as error:  # the actor goes without its mask, and must still be painted
                self._host.failed(error)
        if own and bits & Dirty.LABELS and "layers" in values:
            marker.layers = values["layers"]
        if bits & Dirty.LABELS and "static" in values:
            marker.static = values["static"]

    def _record(
        self, node: Node, marker: Marker, values: dict[str, Any], width: float, height: float, underlay: bool = True
    ) -> None:
        painter, actor, border = self._painter, node.owner, not node.features & Feature.PAINTS_BORDER
        painter.push_marker(marker)
        try:
            background = paint_background if underlay else paint_face
            if node.parent is not None or node.host is not self._host:  # the stage's colour is the clear colour
                background(painter, values, width, height, border)
            elif not (BACKGROUND - {"background_color"}).isdisjoint(values):
                background(painter, {**values, "background_color": TRANSPARENT}, width, height, border)
            if node.features & Feature.PAINTS:
                try:
                    if self._windows and isinstance(actor, Labelled) and marker.owner is node:
                        self._paint_text(node, marker, self._windows)
                    else:
                        actor.paint(painter)
                except Exception as error:  # the actor keeps its old entries
                    return self._host.failed(error)
            painter.pop_marker()
        finally:
            left_open = toolkit.end_recording(painter)
        if left_open:
            raise UsageError(f"the paint method of {actor!r} left a marker open")

    def _paint_text(self, node: Node, marker: Marker, windows: Windows) -> None:
        """Text that is new and seems to be in view is painted at once, which spares the frame a second round."""
        render_list, outer = self._host.render_list, windows[node.parent]
        window = outer and window_within(node, outer)
        if window and not toolkit.pixel_scales(render_list, [marker])[0] and scale_to_use(windows, node, 0.0):
            with toolkit.exposed(render_list, marker, windows.scale, window):
                node.owner.paint(self._painter)
        else:
            node.owner.paint(self._painter)
