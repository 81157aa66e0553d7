"""Writes a stage's render list as SVG.

Every element carries its own transform to the stage, and its own clip. So a group only names, fades, masks or blends,
and a picture of what has no vector form can be put anywhere in the tree, on the stage's own pixels.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from renderlist import Blend, Color, Marker, Matrix, Redirect, RenderList
from renderlist.base import geometry as geo
from renderlist.base.color import TRANSPARENT
from renderlist.base.geometry import Array, Box
from renderlist.graph.view import RenderView
from renderlist.scene import reading
from renderlist.scene.clips import ClipStack
from renderlist.scene.reading import Item, Primitive, Section

from ..core.node import Host, Node
from ..images.loading import wait_for_images
from ..images.svg_style import NAMESPACE
from .markup import PREFIX, Definitions, escaped, paint, tag
from .primitives import Primitives, png
from .transcript import Lines, Transcript, listen

if TYPE_CHECKING:
    from ..core.forward import Stage

# Parsers of XML refuse a deep tree. Below this many groups, each element is faded on its own.
_MAX_DEPTH = 64
#: What the built-in frame graphs differ in.
_INVISIBLE_SETTINGS = "clears", "draws", "render_pass", "sort", "loop", "path", "adaptive"
_BEYOND_CSS = Blend.ADD, Blend.ERASE
#: What a part takes from behind it: nothing, a colour as `mix-blend-mode` does, or more than SVG can give.
_OPAQUE, _BLENDS, _READS = range(3)
#: Draws a list at a scale, on a background.
PictureOf = Callable[[RenderList, float, Color], Array]


def stage_svg(stage: Stage, host: Host, picture_of: PictureOf) -> str:
    wait_for_images(stage)
    snapshot, body, fonts = stage.snapshot(), "", ""
    if not _has_plain_graph(stage):
        body = tag("image", width=stage.width, height=stage.height, **png(snapshot)) if snapshot.size else ""
    else:
        shown = (each.marker for each in reading.read(stage.render_list) if isinstance(each, Section))
        texts = listen(host, shown, stage.snapshot)
        writer = _Writer(stage, reading.read(stage.render_list), texts, picture_of)
        content = writer.markup()
        ground = stage.background_color
        fonts, body = writer.transcript.style(), "\n".join(writer.definitions.markup)
        body = f"<defs>\n{body}\n</defs>\n" if body else ""
        body += f"{tag('rect', width=stage.width, height=stage.height, **paint('fill', ground))}\n" * bool(ground.alpha)
        body += content
    spaces = {"xmlns": NAMESPACE, "xmlns:xlink": "http://www.w3.org/1999/xlink", "xml:space": "preserve"}
    parts = "\n".join(filter(None, (tag("title", escaped(stage.title)), fonts, body)))
    size = {"width": stage.width, "height": stage.height}
    return tag("svg", f"\n{parts}\n", **spaces, **size, viewBox=f"0 0 {stage.width:g} {stage.height:g}") + "\n"


def _has_plain_graph(stage: Stage) -> bool:
    """Whether the frame graph draws the entries once, where they are, and as their materials say."""
    plain = RenderView()
    return all(
        view._replace(**{name: getattr(plain, name) for name in _INVISIBLE_SETTINGS}) == plain
        for view in stage.frame_graph.views()
    )


@dataclass
class _Group:
    """A section that is being written. Each of `parts` is a clip, a blend mode, and markup."""

    section: Section
    clip: str | None
    depth: int
    #: The opacity that its parts must apply themselves.
    alpha: float
    attributes: dict[str, str | float | None]
    parts: list[tuple[str | None, Blend, str]] = field(default_factory=list)
    lines: Lines | None = None
    has_written_text: bool = False


class _Writer:
    def __init__(self, stage: Stage, items: list[Item], texts: dict[Marker, Lines], picture_of: PictureOf) -> None:
        self._stage, self._items, self._texts, self._picture_of = stage, items, texts, picture_of
        self.definitions, self.transcript = Definitions(), Transcript()
        self._primitives = Primitives(self.definitions, stage.scale_factor)
        self._ids: set[str] = set()
        #: The markup of each entry, by its index; None if it has no vector form.
        self._vectors: dict[int, str | None] = {}
        #: The sections that become pictures, each with what it takes from behind it.
        self._flattened: dict[Section, int] = {}
        self._find_flattened()

    def markup(self) -> str:
        items, index = self._items, 1
        assert isinstance(items[0], Section)
        groups = [_Group(items[0], None, 0, 1.0, {})]
        while index < len(items) or len(groups) > 1:
            group = groups[-1]
            if index == group.section.stop:
                self._close(groups.pop(), groups[-1])
            elif isinstance(item := items[index], Primitive):
                index = self._write_entries(index, group)
            elif item in self._flattened:
                groups.append(
                    inner := _Group(item, group.clip, group.depth, group.alpha, {"id": self._id(item.marker)})
                )
                self._write_picture(range(index, item.stop), group.section, inner, self._flattened[item] > _OPAQUE)
                index = item.stop
            else:
                groups.append(self._open(item, group))
                index += 1
        return _joined(groups[0].parts)

    def _find_flattened(self) -> None:
        """From the leaves up. In SVG a faded or masked group is sealed off from what is behind it; here it is not."""
        takes: dict[Section, int] = {}
        sections: list[Section] = []
        for index, item in enumerate(self._items):
            while sections and sections[-1].stop <= index:
                sections.pop()
            if isinstance(item, Section):
                sections.append(item)
                takes[item] = _OPAQUE
            elif item.material.backdrop or item.material.blend is not Blend.OVER:
                takes[sections[-1]] = max(takes[sections[-1]], _READS if self._vector(index) is None else _BLENDS)
        for section in reversed(takes):
            marker, inner = section.marker, takes[section]
            if section.parent is None:
                continue
            is_flat = bool(marker.filters) or section.matrix is None or marker.blend in _BEYOND_CSS
            own = _OPAQUE if marker.blend is Blend.OVER else _READS if is_flat else _BLENDS
            if marker.redirect is Redirect.ALWAYS or marker.is_mask:
                is_flat, inner = is_flat or inner == _READS, _OPAQUE
            elif inner and (is_flat or own or marker.mask or marker.opacity < 1):
                is_flat, inner = True, _READS
            if is_flat:
                self._flattened[section] = own = _READS if own or inner else _OPAQUE
            takes[section.parent] = max(takes[section.parent], own, inner)

    def _vector(self, index: int) -> str | None:
        entry = self._items[index]
        assert isinstance(entry, Primitive)
        if index not in self._vectors:
            is_tilted = any(not each.modelview.is_flat for each in entry.clip_stack or ())
            is_beyond = is_tilted or entry.material.blend in _BEYOND_CSS or entry.material.vertex_program
            self._vectors[index] = None if is_beyond else self._primitives.markup(entry)
        return self._vectors[index]

    def _open(self, section: Section, outer: _Group) -> _Group:
        marker = section.marker
        clip, alpha = (None, 1.0) if marker.is_mask else (outer.clip, outer.alpha)
        assert section.matrix is not None
        if own_clip := marker.clip:
            clip = self._primitives.clip(own_clip, section.matrix, clip)
        attributes: dict[str, str | float | None] = {"id": self._id(marker) if outer.depth < _MAX_DEPTH else None}
        if marker.redirect is Redirect.NEVER or outer.depth >= _MAX_DEPTH:
            alpha *= marker.opacity
        elif marker.opacity < 1 or marker.redirect is Redirect.ALWAYS or marker.mask or marker.blend is not Blend.OVER:
            attributes["opacity"], alpha = None if alpha * marker.opacity == 1 else alpha * marker.opacity, 1.0
            attributes["style"] = "isolation:isolate" if marker.redirect is Redirect.ALWAYS else None
        if marker.mask:
            attributes["mask"] = self._mask("")  # until its contents come, if it has any in view
        depth = outer.depth + any(each is not None for each in attributes.values())
        return _Group(section, clip, depth, alpha, attributes, lines=self._texts.get(marker))

    def _close(self, group: _Group, outer: _Group) -> None:
        section, parts = group.section, group.parts
        if group.lines and not group.has_written_text:
            self._write_text(group)
        blend = Blend.OVER if section in self._flattened else section.marker.blend
        if parts and (blend is not Blend.OVER or any(each is not None for each in group.attributes.values())):
            parts = [(None, blend, tag("g", f"\n{_joined(parts)}\n", **group.attributes))]
        if section.marker.is_mask:
            outer.attributes["mask"] = self._mask(_joined(parts))
        else:
            outer.parts += parts

    def _mask(self, content: str) -> str:
        region = {"x": 0, "y": 0, "width": self._stage.width, "height": self._stage.height}
        return self.definitions.url("mask", content, maskUnits="userSpaceOnUse", **region, mask_type="alpha")

    def _id(self, marker: Marker) -> str | None:
        """Only the first actor with an id gets it."""
        name = marker.owner.values.get("id") if type(marker.owner) is Node else None
        if not name or name in self._ids or name.startswith(PREFIX):
            return None
        self._ids.add(name)
        return str(name)

    def _write_entries(self, index: int, group: _Group) -> int:
        """Write the entry at `index`, or all those from there on that have no vector form. Returns the next index."""
        entry, stop, reads = self._items[index], index, False
        assert isinstance(entry, Primitive)
        if group.lines and group.lines.stands_for(entry):
            if not group.has_written_text:
                self._write_text(group)
            return index + 1
        if (markup := self._vector(index)) is not None:
            self._add(group, self._clip(group, entry.clip_stack), markup, entry.material.blend)
            return index + 1
        while stop < group.section.stop and isinstance(each := self._items[stop], Primitive):
            if (group.lines and group.lines.stands_for(each)) or self._vector(stop) is not None:
                break
            stop, reads = stop + 1, reads or bool(each.material.backdrop) or each.material.blend is not Blend.OVER
        self._write_picture(range(index, stop), group.section, group, reads)
        return stop

    def _write_text(self, group: _Group) -> None:
        assert group.lines is not None and group.section.matrix is not None
        markup, group.has_written_text = self.transcript.markup(group.lines, group.section.matrix), True
        self._add(group, self._clip(group, group.lines.clip_stack), markup)

    def _clip(self, group: _Group, stack: ClipStack | None) -> str | None:
        clip = group.clip
        assert group.section.matrix is not None
        for each in reversed([*(stack or ())]):
            clip = self._primitives.clip(each.clip, group.section.matrix @ each.modelview, clip)
        return clip

    def _add(self, group: _Group, clip: str | None, markup: str, blend: Blend = Blend.OVER) -> None:
        if markup:
            group.parts.append((clip, blend, tag("g", markup, opacity=group.alpha) if group.alpha < 1 else markup))

    def _write_picture(self, part: range, parent: Section, group: _Group, reads: bool) -> None:
        """What reads the pixels behind it is drawn with them. Its picture is then all that it changed."""
        stage, scale, first = self._stage, self._stage.scale_factor, self._items[part.start]
        bounds = first.bounds if isinstance(first, Section) else geo.hull(self._items[each].bounds for each in part)
        box = self._pixels(bounds, 1 / scale)
        if not geo.box_area(box):
            return
        if reads:
            where = None, box, self._reach(part.stop, bounds), stage.background_color
            pixels = self._draw(range(part.stop), *where)
            pixels[(pixels == self._draw(range(part.start), *where)).all(2)] = 0
        else:
            pixels = self._draw(part, parent, box, box, TRANSPARENT)
        rows, columns = (np.flatnonzero(pixels[..., 3].any(axis)) for axis in (1, 0))
        if len(rows):
            pixels = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            x, y, width, height = np.divide((box[0] + columns[0], box[1] + rows[0], *pixels.shape[1::-1]), scale)
            markup = tag("image", x=x, y=y, width=width, height=height, preserveAspectRatio="none", **png(pixels))
            if reads:
                group.parts.append((None, Blend.OVER, markup))
            else:
                self._add(group, group.clip, markup)

    def _reach(self, stop: int, bounds: Box) -> Box:
        """The device pixels that can affect `bounds`, through the backdrop filters before the index `stop`."""
        for each in reversed(self._items[:stop]):
            if isinstance(each, Primitive) and each.material.backdrop and geo.box_area(geo.meet(each.bounds, bounds)):
                zoom = math.inf if each.matrix is None else math.hypot(*each.matrix[:4])
                reach = min(zoom * sum(one.outset + 1 for one in each.material.backdrop), 1e9)
                bounds = geo.hull((bounds, np.add(each.bounds, (-reach, -reach, reach, reach)).tolist()))
        return self._pixels(bounds, 1 / self._stage.scale_factor)

    def _pixels(self, bounds: Box, margin: float) -> tuple[int, int, int, int]:
        stage = self._stage
        x0, y0, x1, y1 = bounds
        box = geo.meet((x0 - margin, y0 - margin, x1 + margin, y1 + margin), (0.0, 0.0, stage.width, stage.height))
        if not geo.box_area(box):
            return 0, 0, 0, 0
        x0, y0, x1, y1 = geo.outward(geo.column(box) * stage.scale_factor).astype(int).ravel().tolist()
        return x0, y0, x1, y1

    def _draw(self, part: range, parent: Section | None, box: Box, reach: Box, background: Color) -> Array:
        """The device pixels in `box`, from a frame that holds those in `reach`."""
        stage, scale = self._stage, self._stage.scale_factor
        region = geo.map_box(Matrix.scaling(1 / scale), reach)
        copy, (x, y, _, _) = reading.excerpt(self._items, part, parent, region, (stage.width, stage.height))
        x0, y0, x1, y1 = (round(edge - origin * scale) for edge, origin in zip(box, (x, y, x, y), strict=True))
        return self._picture_of(copy, scale, background)[y0:y1, x0:x1]


def _joined(parts: list[tuple[str | None, Blend, str]]) -> str:
    """Neighbours share a clip. A clipped group is sealed off, so a blend mode goes on the element that has the clip."""
    lines = []
    for (clip, blend), run in groupby(parts, itemgetter(0, 1)):
        markups = [markup for _, _, markup in run]
        if blend is not Blend.OVER:
            lines += [tag("g", each, clip_path=clip, style=f"mix-blend-mode:{blend.value}") for each in markups]
        else:
            lines += [tag("g", "\n".join(markups), clip_path=clip)] if clip else markups
    return "\n".join(lines)
