"""An actor that fills and strokes a path."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import Color, InvalidValueError, Matrix, Painter, Path
from renderlist.base.checks import numbers
from renderlist.base.color import TRANSPARENT, ColorLike
from renderlist.base.matrix import UNIT
from renderlist.resources.path import curve_count, outline_of, point_count
from renderlist.resources.stroke import MAX_EXTENT, LineCap, LineJoin, dash_pattern

from ..actor import Actor
from ..core.checks import between, color, converted, flag, fraction, number
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..effects.gradients import Gradient, material_across
from . import sketch

_RESHAPE = Dirty.PAINT | Dirty.GEOMETRY
# A sketch has round joins and ends, which pass for others on a line this thin.
_THIN = 4
# A shorter path of straight lines is stroked exactly in little time. One curve takes as long as these points.
_MANY_POINTS = 24
#: The start, end and offset of a stroke.
_Trim = tuple[float, float, float]
_WHOLE = 0.0, 1.0, 0.0


def _path(value: Path | str) -> Path:
    if not isinstance(value, Path | str):
        raise InvalidValueError(f"expected a Path or SVG path data, not {value!r}")
    return value.copy() if isinstance(value, Path) else Path.from_svg(value)


def _paint(value: ColorLike | Gradient | None, name: str) -> Color | Gradient:
    return value if isinstance(value, Gradient) else TRANSPARENT if value is None else color(value, name)


def _view_box(value: Sequence[float] | None, name: str) -> tuple[float, ...] | None:
    box = None if value is None else numbers(value, 4, name)
    if box is not None and min(box[2:]) < 1e-9:
        raise InvalidValueError(f"{name} is x, y, width, height, with a positive size, not {value!r}")
    return box


def _shows(paint: Color | Gradient) -> bool:
    return isinstance(paint, Gradient) or paint.alpha > 0


class Shape(Actor):
    """A path, or SVG path data, with a `fill` and a `stroke`: each a colour or a gradient, and none at first.

    The path is copied. Its coordinates are the actor's, unless `view_box` is set. Only painted parts are picked.
    """

    __slots__ = ("_stroked",)

    path = Property(converted(_path), Path(), _RESHAPE)
    """The outline to fill and stroke: a `Path`, which is copied, or SVG path data such as "M0 0 H10 V10 Z"."""
    view_box = Property(_view_box, None, _RESHAPE)
    """The x, y, width and height of the part of the path that is scaled to fit the actor's box.

    With None, the path's coordinates are the actor's own.
    """
    fill = Property[Color | Gradient, ColorLike | Gradient | None](_paint, TRANSPARENT, Dirty.PAINT)
    """The colour or gradient inside the path. Setting None leaves it unfilled."""
    stroke = Property[Color | Gradient, ColorLike | Gradient | None](_paint, TRANSPARENT, _RESHAPE)
    """The colour or gradient of the line along the path. Setting None draws no line."""
    stroke_width = Property(between(0.0, MAX_EXTENT), 1.0, _RESHAPE)
    """The width of the stroke, in the path's units."""
    stroke_join = Property(converted(LineJoin), LineJoin.MITER, _RESHAPE)
    """The shape of the stroke's corners: pointed, round or cut off."""
    stroke_cap = Property(converted(LineCap), LineCap.BUTT, _RESHAPE)
    """The shape of the stroke's open ends, and of the ends of its dashes."""
    miter_limit = Property(between(1.0), 4.0, _RESHAPE)
    """How long a pointed corner may be, as a multiple of the stroke's width, before it is cut off."""
    dashes = Property[tuple[float, ...], Sequence[float]](dash_pattern, (), Dirty.PAINT)
    """The lengths of the stroke's dashes and gaps, in turn, in the path's units. With none, the stroke is solid."""
    dash_offset = Property(number, 0.0, Dirty.PAINT)
    """How far into the pattern of dashes the stroke starts. Animating it moves the dashes along the path."""
    trim_start = Property(fraction, 0.0, Dirty.PAINT)
    """The fraction of the path's length at which the stroke begins."""
    trim_end = Property(fraction, 1.0, Dirty.PAINT)
    """The fraction of the path's length at which the stroke ends. Animating it from 0 draws the line."""
    trim_offset = Property(number, 0.0, Dirty.PAINT)
    """How far a trimmed stroke is moved along the path, as a fraction of its length: 1 is once round."""
    morphs = Property(flag, False)
    """Whether a transition of `path` passes through the shapes in between."""

    def __init__(self, path: Bindable[Path | str] = "", **properties: Unpack[ShapeKeywords]) -> None:
        #: The last outline of the stroke, by whether it is dashed and trimmed, and what each was made from.
        self._stroked: dict[tuple[bool, bool], tuple[object, Path]] = {}
        super().__init__(**with_defaults(properties, path=path))

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        if (view := self.view_box) is not None:
            scale = width / view[2] if width is not None else height / view[3] if height is not None else 1.0
            return view[2] * scale, view[3] * scale
        right, bottom = self.path.bounds[2:]
        if _shows(self.stroke):
            try:
                reach = self._outline(dashed=False).bounds
            except InvalidValueError:  # `paint` reports it, without stopping the layout of others
                reach = self.path.bounds
            right, bottom = max(right, reach[2]), max(bottom, reach[3])
        return max(right, 0.0), max(bottom, 0.0)

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return self.content_size(width, height) if self.view_box is None else (0.0, 0.0)

    def paint(self, painter: Painter) -> None:
        with painter.saved():
            if (placement := self._placement()) != UNIT:  # any transform costs the render list a node
                painter.transform(placement)
            trim = self._trim()
            is_sketch = self._can_sketch(trim) and painter.may_draft()
            for path, paint in self._parts(stroked=not is_sketch):
                if isinstance(paint, Gradient):
                    # A gradient stays in place while the stroke is trimmed.
                    whole = path if trim is _WHOLE or path is self.path else self._outline(bool(self.dashes))
                    painter.fill(path, material_across(paint, whole.bounds, path.bounds))
                else:
                    painter.fill(path, paint)
            if is_sketch and isinstance(self.stroke, Color):
                line = outline_of(self.path).line(self._scale_on_stage())
                line = line if trim is _WHOLE else sketch.trimmed(line, *trim)
                painter.polyline(line, self.stroke, width=self.stroke_width)

    def contains(self, x: float, y: float) -> bool:
        view = self._placement()
        return view.a > 0 and any(
            path.contains((x - view.tx) / view.a, (y - view.ty) / view.a) for path, _ in self._parts()
        )

    def _placement(self) -> Matrix:
        box = self.content_box
        if self.view_box is None:
            return Matrix(tx=box.x1, ty=box.y1)
        x, y, width, height = self.view_box
        scale = min(box.width / width, box.height / height)
        left, top = box.x1 + (box.width - width * scale) / 2, box.y1 + (box.height - height * scale) / 2
        return Matrix(scale, 0.0, 0.0, scale, left - x * scale, top - y * scale)

    def _scale_on_stage(self) -> float:
        """About how much the path is enlarged, by the view box and by the scales of the actor and those above it."""
        scale = self._placement().a
        for node in self._node.lineage():
            values = node.current()
            scale *= max(abs(values.get("scale_x", 1.0)), abs(values.get("scale_y", 1.0)))
        return scale

    def _can_sketch(self, trim: _Trim) -> bool:
        """Whether the stroke is new, costly to outline, and much like that of a round pen."""
        if self.dashes or isinstance(self.stroke, Gradient) or not self.stroke.alpha:
            return False
        slot = False, trim is not _WHOLE
        if slot in self._stroked and self._stroked[slot][0] == self._stroke_key(False, trim):
            return False
        if point_count(path := self.path) < _MANY_POINTS and not curve_count(path):
            return False
        if self.stroke_width * (scale := self._scale_on_stage()) <= _THIN:
            return True
        # A wide pen blends twice over a patch wherever the line turns back, which would show on a ring.
        if self.stroke_cap is not LineCap.ROUND or (self.stroke.alpha < 255 and point_count(path) < _MANY_POINTS):
            return False
        return self.stroke_join is LineJoin.ROUND or sketch.is_smooth(outline_of(path).line(scale))

    def _parts(self, stroked: bool = True) -> list[tuple[Path, Color | Gradient]]:
        parts = [(self.path, self.fill)] if _shows(self.fill) else []
        if stroked and _shows(self.stroke):
            parts.append((self._outline(bool(self.dashes), self._trim()), self.stroke))
        return parts

    def _trim(self) -> _Trim:
        values = self._node.values
        if ("trim_start" not in values and "trim_end" not in values) or self.trim_end - self.trim_start == 1:
            return _WHOLE
        return self.trim_start, self.trim_end, self.trim_offset

    def _stroke_key(self, dashed: bool, trim: _Trim) -> tuple[object, float, _Trim, dict[str, Any]]:
        style: dict[str, Any] = {"join": self.stroke_join, "cap": self.stroke_cap, "miter_limit": self.miter_limit}
        if dashed:
            style |= {"dashes": self.dashes, "dash_offset": self.dash_offset}
        return outline_of(self.path), self.stroke_width, trim, style

    def _outline(self, dashed: bool, trim: _Trim = _WHOLE) -> Path:
        key, slot = self._stroke_key(dashed, trim), (dashed, trim is not _WHOLE)
        if slot not in self._stroked or self._stroked[slot][0] != key:
            line = self.path if trim is _WHOLE else self.path.trimmed(*trim)
            self._stroked[slot] = key, line.stroked(self.stroke_width, **key[-1])
        return self._stroked[slot][1]


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class ShapeKeywords(ActorKeywords, total=False):
        view_box: Bindable[Sequence[float] | None]
        fill: Bindable[ColorLike | Gradient | None]
        stroke: Bindable[ColorLike | Gradient | None]
        stroke_width: Bindable[float]
        stroke_join: Bindable[LineJoin | str]
        stroke_cap: Bindable[LineCap | str]
        miter_limit: Bindable[float]
        dashes: Bindable[Sequence[float]]
        dash_offset: Bindable[float]
        trim_start: Bindable[float]
        trim_end: Bindable[float]
        trim_offset: Bindable[float]
        morphs: Bindable[bool]
else:
    ShapeKeywords = dict
