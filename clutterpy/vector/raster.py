"""The parts of an SVG that actors cannot express. resvg draws what is in view of each, at the scale it is seen at."""

from __future__ import annotations

import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from renderlist import Matrix, Painter, Path, Texture
from renderlist.base.geometry import Array, Box

from ..actor import Actor
from ..core.flags import Dirty
from ..core.signals import report
from ..images import svg
from ..images.decoding import ImageError
from ..images.svg_style import NAMESPACE, URL, XML_SPACE, as_css, href
from ..text import fonts
from .scope import Scope

# A part's bounds, and where it is picked, come from pictures of at most this many pixels a side.
_PROBE_SIDE = 256
_FLOOD = "clutterpy-flood"


class Excerpt:
    """One element as a document of its own, with all that it inherits and refers to."""

    def __init__(self, element: Element, scope: Scope, ids: Mapping[str, Element], document: svg.Document) -> None:
        self._folder, self._page, self._matrix = document.folder, document.size, scope.matrix
        # resvg wants a namespace on every element, and a file that has none gets it from its root.
        self._prefix = element.tag[: element.tag.find("}") + 1]
        width, height = map(repr, scope.viewport)
        self._content = Element(f"{self._prefix}svg", width=width, height=height, overflow="visible")
        SubElement(self._content, f"{self._prefix}defs").extend(_referred(element, scope, ids))
        space = {XML_SPACE: scope.style[XML_SPACE]} if XML_SPACE in scope.style else {}
        SubElement(self._content, f"{self._prefix}g", space, style=as_css(scope.style)).append(element)
        self._content.set("color", scope.style.get("color", "black"))
        #: About how many bytes resvg must read for each picture.
        self.size = sum(
            len(each.tag) + len(each.text or "") + sum(map(len, each.attrib.values())) for each in self._content.iter()
        )
        self.has_text = svg.has_text(self._content)

    def render(self, x: float, y: float, across: int, down: int, scale: float, boxed: bool = False) -> Array:
        """So many pixels of the page from (x, y) on, with `scale` to a unit. `boxed` also fills its geometry's box."""
        root = Element(f"{self._prefix}svg", {} if self._prefix else {"xmlns": NAMESPACE})
        root.attrib |= {"width": str(across), "height": str(down)}
        matrix = Matrix(scale, 0.0, 0.0, scale, -x * scale, -y * scale) @ self._matrix
        SubElement(root, f"{self._prefix}g", transform=f"matrix{matrix[:6]}").append(self._content)
        if boxed:
            flood = SubElement(root, f"{self._prefix}filter", id=_FLOOD, x="0", y="0", width="1", height="1")
            SubElement(flood, f"{self._prefix}feFlood")
            SubElement(root, f"{self._prefix}g", filter=f"url(#{_FLOOD})").append(root[0])
        return svg.render(root, self._folder)

    def probe(self, box: Box, boxed: bool = False) -> tuple[Array, float]:
        """A small picture of the alpha in a box of the page, and its scale."""
        x0, y0, x1, y1 = box
        scale = _PROBE_SIDE / max(x1 - x0, y1 - y0)
        across, down = math.ceil((x1 - x0) * scale), math.ceil((y1 - y0) * scale)
        return self.render(x0, y0, across, down, scale, boxed)[..., 3], scale

    def bounds(self) -> Box | None:
        """The whole units of the page that it touches; None if none are seen."""
        # A hairline may not show in so small a picture, but its box does.
        page = self._page
        alpha, scale = self.probe((0.0, 0.0, *page), boxed=True)
        rows, columns = np.flatnonzero(alpha.any(1)), np.flatnonzero(alpha.any(0))
        if not len(rows):
            return None
        x0, y0 = (max(math.floor((each[0] - 3) / scale), 0) for each in (columns, rows))
        return (
            x0,
            y0,
            min(math.ceil((columns[-1] + 4) / scale), page[0]),
            min(math.ceil((rows[-1] + 4) / scale), page[1]),
        )


class Rasterized(Actor):
    """Shows a box of an excerpt's page. It is picked inside `outline`, or else where it is not transparent."""

    __slots__ = ("_box", "_excerpt", "_kept", "_outline", "_probe")

    def __init__(self, excerpt: Excerpt, box: Box, outline: Path | None) -> None:
        self._excerpt, self._box, self._outline = excerpt, box, outline
        self._kept: tuple[object, Texture] | None = None
        self._probe: tuple[Array, float] | None = None
        super().__init__(x=box[0], y=box[1], width=box[2] - box[0], height=box[3] - box[1])
        if excerpt.has_text:
            fonts.watchers.add(self)

    def paint(self, painter: Painter) -> None:
        x, y, right, bottom = self._box
        whole = 0.0, 0.0, right - x, bottom - y
        if (scale := painter.pixel_scale(*whole)) is None:
            return
        is_large = max(whole) * scale > svg.MAX_RENDERED_SIDE / 4
        if (part := painter.visible_part(*whole) if is_large else whole) is None:
            return
        scale = min(scale, svg.MAX_RENDERED_SIDE / max(part[2] - part[0], part[3] - part[1]))
        # The texels are the page's own pixels, so they are the screen's when the page starts at a whole one.
        left, top = math.floor((x + part[0]) * scale), math.floor((y + part[1]) * scale)
        across, down = math.ceil((x + part[2]) * scale) - left, math.ceil((y + part[3]) * scale) - top
        request = left / scale, top / scale, max(across, 1), max(down, 1), scale
        if self._kept is None or self._kept[0] != request:
            try:
                self._kept = request, Texture(self._excerpt.render(*request))
            except ValueError as error:
                return report(ImageError(f"cannot draw {self!r} at {scale:g} times its size: {error}"))
        painter.rectangle(left / scale - x, top / scale - y, across / scale, down / scale, self._kept[1])

    def contains(self, x: float, y: float) -> bool:
        if self._outline is not None:
            return self._outline.contains(x + self._box[0], y + self._box[1])
        alpha, scale = self._probe = self._probe or self._excerpt.probe(self._box)
        row, column = int(y * scale), int(x * scale)
        return 0 <= row < alpha.shape[0] and 0 <= column < alpha.shape[1] and bool(alpha[row, column] > 32)

    def _fonts_changed(self) -> None:
        self._kept = self._probe = None
        if not self.is_destroyed:
            self._node.invalidate(Dirty.PAINT)


def _referred(element: Element, scope: Scope, ids: Mapping[str, Element]) -> list[Element]:
    """The elements that it names, and those that they name in turn."""
    found: dict[str, Element] = {}
    names, pending = URL.findall(" ".join(scope.style.values())), [element]
    while pending:
        for each in pending.pop().iter():
            names += [href(each)[1:], *URL.findall(" ".join(each.attrib.values()))]
        while names:
            if (name := names.pop()) in ids and name not in found:
                pending.append(found.setdefault(name, ids[name]))
    return list(found.values())
