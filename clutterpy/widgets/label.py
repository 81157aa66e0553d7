"""Text and icons in the theme's colours."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias, Unpack

from renderlist import Color, InvalidValueError, Matrix, Painter, Path
from renderlist.base.checks import suggestion

from ..actors.text import Text
from ..core.checks import length, optional
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..text.labelled import MARKED, SHOWN_SPANS
from ..text.layout import Layout
from ..text.painting import Fill
from .readable import Readable
from .style.defaults import PACKAGE
from .widget import Widget

if TYPE_CHECKING:
    from typing import BinaryIO

    from PIL.Image import Image as PillowImage

    from renderlist import Texture
    from renderlist.base.geometry import Array

    from .icon_picture import IconPicture

    IconLike: TypeAlias = str | Path | os.PathLike[str] | bytes | BinaryIO | PillowImage | Array | Texture | IconPicture
else:
    IconLike = object

_GRID, _STROKE = 16, 1.5
_SIZE = float(_GRID), float(_GRID)
_RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5z"
#: Strokes on a square of 16.
_ICONS = {
    "check": "M3.25 8.5l3.25 3.25l6.25-7",
    "close": "M4 4l8 8M12 4l-8 8",
    "plus": "M8 3v10M3 8h10",
    "minus": "M3 8h10",
    "menu": "M2.5 4h11M2.5 8h11M2.5 12h11",
    "chevron-up": "M4 10l4-4l4 4",
    "chevron-down": "M4 6l4 4l4-4",
    "chevron-left": "M10 4l-4 4l4 4",
    "chevron-right": "M6 4l4 4l-4 4",
    "arrow-up": "M8 13v-10M4 7l4-4l4 4",
    "arrow-down": "M8 3v10M4 9l4 4l4-4",
    "arrow-left": "M13 8h-10M7 4l-4 4l4 4",
    "arrow-right": "M3 8h10M9 4l4 4l-4 4",
    "search": "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9zM10.5 10.5l3 3",
    "info": _RING + "M8 7.5v3.5M8 5v0.1",
    "warning": "M8 2.25l6.25 11h-12.5zM8 6.5v2.5M8 11v0.1",
}
_DIRECTED = "left", "right", "undo", "redo"


@cache
def _named_icons() -> dict[str, str]:
    """Those above, which the controls use, and the stock commands' own."""
    with open(os.path.join(PACKAGE, "data", "icons.txt"), encoding="utf-8") as file:
        return _ICONS | dict(line.strip().split(maxsplit=1) for line in file if not line.startswith("#"))


class Label(Readable, Text):
    """A `Text` that style sheets style. The classes "title", "heading", "caption" and "muted" give the usual looks.

    Spans with a `link`, as `<a href="...">` in markup makes them, can be followed by pointer and keyboard.
    """

    __slots__ = ()

    def __init__(
        self,
        text: Bindable[str] = "",
        *,
        on_link: Callable[[str], object] | None = None,
        **properties: Unpack[LabelProperties],
    ) -> None:
        super().__init__(**with_defaults(properties, role="label", text=text))
        if on_link is not None:
            self.link_activated.connect(on_link)
        if "spans" in (values := self._node.values):
            for span in values["spans"]:
                if span.link is not None:
                    self._find_links()
                    break

    def _find_links(self) -> None:
        values = self._node.values
        if SHOWN_SPANS not in values and not self.is_destroyed and any(span.link is not None for span in self.spans):
            from .links import Links

            values[SHOWN_SPANS] = self.spans
            Links(self)

    def _passages(self) -> Sequence[tuple[str, Text]]:
        return [("", self)]

    def _lines_in_place(self) -> tuple[Layout, float, float]:
        """For moving a selection's end by lines."""
        return self._placed()

    def _highlights(self, layout: Layout, x: float, y: float, top: float, bottom: float) -> Iterable[Fill]:
        if MARKED not in (values := self._node.values) or values[MARKED] is None:
            return ()
        start, end, color = values[MARKED]
        return [
            (x + a, y + b, width, height, color) for a, b, width, height in layout.rectangles(start, end, top, bottom)
        ]


def check_icon(value: IconLike, name: str) -> str | Path | IconPicture:
    if isinstance(value, Path) or (isinstance(value, str) and (value in _ICONS or value in _named_icons())):
        return value
    if isinstance(value, str) and not any(sign in value for sign in "./\\<"):
        hint = suggestion(value, _named_icons()) or f"; the names are {', '.join(_named_icons())}"
        raise InvalidValueError(f"{name} must be a picture, a Path or the name of an icon, not {value!r}{hint}")
    from .icon_picture import IconPicture

    return value if isinstance(value, IconPicture) else IconPicture(value)


@lru_cache(256)
def _stroked(name: str, width: float) -> Path:
    return Path.from_svg(_ICONS.get(name) or _named_icons()[name]).stroked(width, cap="round", join="round")


def paint_icon(
    painter: Painter,
    icon: str | Path | IconPicture,
    centre: tuple[float, float],
    size: float,
    color: Color,
    stroke_width: float = _STROKE,
    mirrored: bool = False,
) -> None:
    if not isinstance(icon, str | Path):
        return icon.paint(painter, centre, size, color)
    scale, turned = size / _GRID, mirrored and isinstance(icon, str) and icon.endswith(_DIRECTED)
    across, (x, y) = -scale if turned else scale, centre
    path = _stroked(icon, stroke_width) if isinstance(icon, str) else icon
    if across == 1 and x == y == _GRID / 2:  # most icons fill their own square
        return painter.fill(path, color)
    with painter.saved():
        painter.transform(Matrix(across, 0.0, 0.0, scale, x - across * _GRID / 2, y - scale * _GRID / 2))
        painter.fill(path, color)


class Icon(Widget):
    """A small picture in the colour of the text. Icons that point left or right are mirrored in right-to-left text."""

    __slots__ = ()

    icon = Property(optional(check_icon), None, Dirty.PAINT)
    """The picture: the name of a built-in icon, an SVG, an image, or a `Path` drawn on a square of 16 by 16."""
    stroke_width = Property(length, _STROKE, Dirty.PAINT)
    """The thickness of a built-in icon's lines, on its square of 16 by 16."""

    def __init__(self, icon: Bindable[IconLike | None] = None, **properties: Unpack[IconKeywords]) -> None:
        super().__init__(
            **with_defaults(properties, role="image" if "accessible_name" in properties else "none", icon=icon)
        )

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return _SIZE

    def paint(self, painter: Painter) -> None:
        if (icon := self.icon) is not None and (color := self.color).alpha:
            x1, y1, x2, y2 = self.content_box
            centre, size = ((x1 + x2) / 2, (y1 + y2) / 2), min(x2 - x1, y2 - y1)
            paint_icon(painter, icon, centre, size, color, self.stroke_width, self.is_right_to_left)
        super().paint(painter)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actors.text import TextKeywords
    from .widget import WidgetKeywords

    class IconKeywords(WidgetKeywords, total=False):
        stroke_width: Bindable[float]

    class LabelProperties(TextKeywords, WidgetKeywords, total=False):
        selectable: Bindable[bool]
        selection: tuple[int, int]

    class LabelKeywords(LabelProperties, total=False):
        on_link: Callable[[str], object] | None
else:
    IconKeywords = dict
    LabelProperties = dict
