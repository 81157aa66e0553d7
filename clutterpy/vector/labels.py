"""An SVG's `text` as `Text` actors: one for each piece that starts at a place of its own."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from renderlist import Color
from renderlist.base.color import TRANSPARENT

from ..actor import Actor
from ..actors.text import Text
from ..images.svg_style import XML_SPACE, Style, declared, font_families, font_size, font_weight, is_italic, name_of
from ..layout.placeable import Allocation
from ..text import fonts
from ..text.style import Span
from .elements import group, has_stroke_under
from .paints import paint_of
from .scope import Scope, is_similarity, scale_of

#: What `Text` cannot do, each with the values that ask for nothing.
_BEYOND_TEXT = {
    "rotate": ("0",),
    "textLength": (),
    "word-spacing": ("0", "0px", "normal"),
    "writing-mode": ("lr", "lr-tb", "horizontal-tb"),
    "baseline-shift": ("baseline", "0", "0px"),
    "font-variant": ("normal",),
    "font-stretch": ("normal",),
    "direction": ("ltr",),
}
_SHARES = {"middle": 0.5, "end": 1.0}
_SPACES = re.compile(" +")


@dataclass
class _Piece:
    """An x of None goes on from the end of the last piece."""

    x: float | None
    dx: float
    y: float
    runs: list[tuple[str, Scope]] = field(default_factory=list)


class Label(Text):
    """Text that stays on its anchor when its size changes. Its pivot is that anchor."""

    __slots__ = ("_anchoring", "_offset")

    def anchor(self, x: float, y: float, share: float, drop: float) -> None:
        """Put at (x, y) the point that is `share` of the way along, and `drop` ems above the baseline."""
        self._anchoring, self._offset = (share, drop), (0.0, 0.0)
        self.x, self.y, self.text_align = x, y, {0.0: "left", 0.5: "center", 1.0: "right"}[share]
        self._follow(self.allocation)
        self.allocation_changed.connect(self._follow)

    def _follow(self, box: Allocation) -> None:
        (share, drop), (across, down) = self._anchoring, self._offset
        offset = share * box.width, self.baseline - drop * self.font_size
        if math.dist(offset, self._offset) > 1e-6:
            self._offset, self.pivot = offset, (share, offset[1] / (box.height or 1.0))
            self.x, self.y = self.x + across - offset[0], self.y + down - offset[1]


def label(element: Element, scope: Scope, ids: Mapping[str, Element]) -> Actor:
    """The actor for a `text`, at its place on the page."""
    matrix, scale = scope.matrix, scale_of(scope.matrix)
    if not is_similarity(matrix) or matrix.a * matrix.d < matrix.b * matrix.c:
        raise ValueError("text that is stretched or mirrored")
    labels: list[Actor] = []
    pen, angle = 0.0, round(math.degrees(math.atan2(matrix.b, matrix.a)), 6)
    for piece in _pieces(element, scope):
        first, spans, text = piece.runs[0][1], [], ""
        share, base = _SHARES.get(first.style.get("text-anchor", ""), 0.0), _look(first, scale, ids)
        if piece.x is None and share and labels:
            raise ValueError("centred text with shifted parts")
        outline = _outline(first, scale, ids)
        for run, inner in piece.runs:
            if _outline(inner, scale, ids) != outline:
                raise ValueError("text with several strokes")
            if changes := {name: value for name, value in _look(inner, scale, ids).items() if value != base[name]}:
                spans.append(Span(len(text), len(text) + len(run), **changes))
            text += run
        actor = Label(text, spans=spans, text_direction="ltr", **base, **outline)
        if angle:
            actor.rotation_z = angle
        pen = (pen if piece.x is None else piece.x) + piece.dx
        actor.anchor(*matrix.apply(pen, piece.y)[:2], share, _drop(first.style))
        pen += sum(box[2] for box in actor.range_rectangles(0, len(text))) / scale
        labels.append(actor)
    return labels[0] if len(labels) == 1 else group(labels)


def _look(scope: Scope, scale: float, ids: Mapping[str, Element]) -> dict[str, Any]:
    style = scope.style
    fill, spacing = paint_of("fill", scope, None, ids), style.get("letter-spacing", "normal")
    return {
        "font_family": font_families(style),
        "font_size": font_size(style) * scale,
        "font_weight": font_weight(style),
        "italic": is_italic(style),
        "letter_spacing": 0.0 if spacing == "normal" else scope.measure(spacing, "letter-spacing") * scale,
        "underline": "underline" in style.get("text-decoration", ""),
        "strikethrough": "line-through" in style.get("text-decoration", ""),
        "color": fill if isinstance(fill, Color) and style.get("visibility", "visible") == "visible" else TRANSPARENT,
    }


def _outline(scope: Scope, scale: float, ids: Mapping[str, Element]) -> dict[str, Any]:
    """A stroke is an outline where its inner half does not show, as in the halo round a name on a map."""
    stroke, width = paint_of("stroke", scope, None, ids), scope.length(scope.style, "stroke-width", "1")
    if not isinstance(stroke, Color) or width <= 0:
        return {}
    fill, is_dashed = paint_of("fill", scope, None, ids), scope.style.get("stroke-dasharray", "none") != "none"
    if is_dashed or not isinstance(fill, Color) or fill.alpha < 255 or not (fill == stroke or has_stroke_under(scope)):
        raise ValueError("text with a stroke that shows inside it")
    return {"text_outline_color": stroke, "text_outline_width": width * scale / 2}


def _drop(style: Style) -> float:
    """How many ems the alphabetic baseline lies below the one that the style names."""
    if (name := style.get("dominant-baseline", "auto")) in ("auto", "alphabetic"):
        return 0.0
    font = fonts.font_stack(font_families(style), font_weight(style), is_italic(style)).primary
    x_height = font.hb.get_metric_position_with_fallback(fonts.harfbuzz().OTMetricsTag.X_HEIGHT) * font.unit
    drops: dict[str, float] = {"middle": x_height / 2, "central": (font.ascent - font.descent) / 2}
    drops |= {"hanging": 0.8 * font.ascent, "text-before-edge": font.ascent, "text-after-edge": -font.descent}
    if name not in drops:
        raise ValueError(f"the baseline {name!r}")
    return drops[name]


def _pieces(element: Element, scope: Scope) -> list[_Piece]:
    pieces, after_space = [_Piece(0.0, 0.0, 0.0)], True
    for item, inner in _contents(element, scope):
        last = pieces[-1]
        if isinstance(item, str):
            text = item.translate({9: " ", 10: " ", 13: " "})
            if inner.style.get(XML_SPACE) != "preserve":
                text = _SPACES.sub(" ", text).removeprefix(" " * after_space)
            if text:
                last.runs.append((text, inner))
                after_space = text.endswith(" ")
        elif not {"x", "y", "dx", "dy"}.isdisjoint(item):
            x = inner.length(item, "x") if "x" in item else None if last.runs else last.x
            dx = inner.length(item, "dx", "0" if last.runs else repr(last.dx))
            pieces.append(_Piece(x, dx, inner.length(item, "y", repr(last.y)) + inner.length(item, "dy")))
    pieces = [each for each in pieces if each.runs]
    if pieces and after_space and (inner := pieces[-1].runs[-1][1]).style.get(XML_SPACE) != "preserve":
        pieces[-1].runs[-1] = pieces[-1].runs[-1][0][:-1], inner
    return [each for each in pieces if any(text for text, _ in each.runs)]


def _contents(element: Element, scope: Scope) -> Iterator[tuple[str | Style, Scope]]:
    """In order, the characters and the attributes of the elements that begin."""
    own = declared(element)
    for name, plain in _BEYOND_TEXT.items():
        if (value := own.get(name) or scope.style.get(name)) and value not in plain:
            raise ValueError(f"text with {name}")
    if any(len(own.get(name, "").replace(",", " ").split()) > 1 for name in ("x", "y", "dx", "dy")):
        raise ValueError("letters that are placed one by one")
    if "overline" in own.get("text-decoration", ""):
        raise ValueError("text with a line over it")
    if (baseline := own.get("alignment-baseline", "auto")) not in ("auto", "baseline"):
        scope = scope._replace(style={**scope.style, "dominant-baseline": baseline})
    yield element.attrib, scope
    yield element.text or "", scope
    for child in element:
        if (name := name_of(child)) in ("textPath", "tref"):
            raise ValueError(f"a {name}")
        if name in ("tspan", "a") and declared(child).get("display") != "none":
            yield from _contents(child, scope.enter(child)._replace(matrix=scope.matrix))
        yield child.tail or "", scope
