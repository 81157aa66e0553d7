"""An actor that shows text."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Never, Unpack

from renderlist import Color, InvalidValueError, Painter
from renderlist.toolkit import expect_small_edit

from ..actor import Actor
from ..core import checks
from ..core.checks import between, converted, flag, instance_of, optional
from ..core.flags import Dirty
from ..core.lifetime import ends_if_destroyed
from ..core.observable import Bindable
from ..core.properties import Accessor, Property, properties_of, with_defaults
from ..layout import TextDirection
from ..text import fonts, shaping
from ..text import style as styles
from ..text.layout import Caret, Document, Flow, Layout, Rectangle, line_height
from ..text.markup import parse_font_name, parse_markup
from ..text.painting import paint_lines
from ..text.paragraph import ELLIPSIS, SLACK, paragraph
from ..text.style import Ellipsize, Span, Style, TextAlign, Wrap

RESHAPE = Dirty.GEOMETRY | Dirty.PAINT
# Shorter texts are recorded whole, so that scrolling them never records again.
_LONG_TEXT = 2000
# With none of these set, text is in a bundled font, from left to right, with its own spacing.
_UNUSUAL = frozenset(("font_family", "spans", "text_direction", "letter_spacing", "line_spacing"))
_set = object.__setattr__
_MIRRORED = {TextAlign.START: TextAlign.RIGHT, TextAlign.END: TextAlign.LEFT}
_DIRECTIONS = {"ltr": False, "rtl": True}


def _wrap(value: Wrap | str | bool) -> Wrap:
    return Wrap.WORD if value is True else Wrap.NONE if value is False else Wrap(value)


def _ellipsize(value: Ellipsize | str | bool) -> Ellipsize:
    return Ellipsize.END if value is True else Ellipsize.NONE if value is False else Ellipsize(value)


def _spans(value: Iterable[Span], name: str) -> tuple[Span, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list of Span, not {value!r}")
    return tuple(instance_of(Span)(span, f"each of {name}") for span in value)


def at_least_one(value: int, name: str) -> int:
    if not styles.check_offset(value, name):
        raise InvalidValueError(f"{name} must be at least 1, or None")
    return int(value)


class _Content(Property[str, str]):
    """Spans belong to the text that they were made for, so assigning another drops them."""

    def __set__(self, instance: Any, value: Bindable[str]) -> None:
        instance._node.check_usable()
        instance._assign(self.check(value, self.name), ())


@lru_cache(maxsize=256)
def _bundled_metrics(size: float, weight: float, italic: bool) -> tuple[shaping.WordWidths, float] | None:
    """The default family's word widths and line height."""
    found = shaping.plain_item(Style(font_size=size, font_weight=weight, italic=italic))
    return found and (shaping.word_widths(found[0].font), float(found[1]))


fonts.dependent_caches.append(_bundled_metrics.cache_clear)


class Text(Actor):
    """Text in any script, on one line or many. It is never read as markup unless it is given as `markup`.

    Its natural size is that of its lines. Nothing is rasterised until it comes into view.
    """

    __slots__ = ("_layouts",)
    #: Whether the class shows its text as it is, with these defaults.
    _stock: ClassVar[bool] = True

    text = _Content(styles.check_text, "", RESHAPE)
    spans = Property[tuple[Span, ...], Iterable[Span]](_spans, (), RESHAPE, doc="Styles for parts of the text.")
    color = Property(checks.color, Color(0, 0, 0), Dirty.PAINT)
    font_family = Property(styles.check_text, "sans-serif", RESHAPE, doc="A name, or several with commas between.")
    font_size = Property(styles.check_size, 14.0, RESHAPE, doc="Logical pixels to the em.")
    font_weight = Property(styles.check_weight, 400.0, RESHAPE, doc="From 1 to 1000, or a name such as 'bold'.")
    italic = Property(flag, False, RESHAPE)
    underline = Property(flag, False, Dirty.PAINT)
    strikethrough = Property(flag, False, Dirty.PAINT)
    letter_spacing = Property(styles.check_shift, 0.0, RESHAPE)
    line_spacing = Property(between(0.1, 100.0), 1.0, RESHAPE, doc="A factor.")
    wrap = Property(converted(_wrap), Wrap.NONE, RESHAPE, doc="True stands for 'word'.")
    ellipsize = Property(converted(_ellipsize), Ellipsize.NONE, RESHAPE, doc="True stands for 'end'.")
    max_lines = Property(optional(at_least_one), None, RESHAPE)
    text_align = Property(converted(TextAlign), TextAlign.START, Dirty.PAINT)
    text_direction = Property(
        optional(converted(TextDirection)),
        None,
        RESHAPE,
        on_change=Actor.text_direction.on_change,
        doc="None: each paragraph follows its first letter.",
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        redefined = any(cls._properties.get(name) is not prop for name, prop in properties_of(Text).items())
        cls._stock = not redefined and cls._shown is Text._shown

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextKeywords]) -> None:
        keywords = with_defaults(properties, text=text)
        if "markup" in keywords:
            if text or "spans" in keywords:
                raise InvalidValueError("give markup, or text and spans, but not both")
            keywords["text"], keywords["spans"] = parse_markup(keywords.pop("markup"))
        if "font_name" in keywords:
            keywords = parse_font_name(keywords.pop("font_name")) | keywords
        #: Unlimited, for the natural size, and in the allocation.
        self._layouts: tuple[Layout, Layout] | None
        _set(self, "_layouts", None)
        super().__init__(**keywords)

    def _set_markup(self, markup: str) -> None:
        self._node.check_usable()
        self._assign(*parse_markup(markup))

    @ends_if_destroyed
    def _set_font_name(self, name: str) -> None:
        for key, value in ({"font_weight": 400, "italic": False} | parse_font_name(name)).items():
            setattr(self, key, value)

    markup: Accessor[Never, str] = property(fset=_set_markup, doc="Assign to it to set `text` and `spans` together.")
    font_name: Accessor[Never, str] = property(
        fset=_set_font_name, doc="Assign a name such as 'Sans Bold 12px' to set the font properties."
    )

    @property
    def line_count(self) -> int:
        return self._placed()[0].line_count

    @property
    def is_truncated(self) -> bool:
        """Whether `ellipsize` or `max_lines` leaves some of the text out."""
        return self._placed()[0].truncated

    @property
    def baseline(self) -> float:
        """The y of the first line's baseline."""
        layout, _, y = self._placed()
        return y + layout.line_at(0.0).baseline

    def offset_at(self, x: float, y: float) -> int:
        """The offset in `text` that is nearest to a point of the actor. It never splits a grapheme."""
        return self._caret_at(checks.number(x, "x"), checks.number(y, "y")).offset

    def range_rectangles(self, start: int, end: int) -> list[Rectangle]:
        """x, y, width and height of the boxes that cover `text[start:end]`: one for each line and direction."""
        layout, x, y = self._placed()
        start, end = (min(styles.check_offset(each, "an offset"), len(self.text)) for each in (start, end))
        found = layout.rectangles(self._to_shown(start), self._to_shown(end))
        return [(x + left, y + top, width, height) for left, top, width, height in found]

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        plain = self._plain_size()
        if plain is not None and (width is None or width >= plain[0] or self.wrap is Wrap.NONE):
            return plain
        layout = self._layout(width, height)
        return float(math.ceil(layout.width - SLACK)), float(layout.height)

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """Text that wraps or has an ellipsis can be as narrow as one character."""
        natural = self.content_size(width, height)
        if self.wrap is Wrap.NONE and self.ellipsize is Ellipsize.NONE:
            return natural
        style = self._style()
        narrowest = math.ceil(paragraph(ELLIPSIS, ((1, style),), None).whole.width)
        if self.ellipsize is Ellipsize.NONE:
            return min(natural[0], narrowest), natural[1]
        return min(natural[0], narrowest), min(natural[1], self._line_height())

    def paint(self, painter: Painter) -> None:
        if not self.text:
            return
        # A label that was only measured asks for its scale first, so that out of view it needs no layout.
        scale = None
        if self._layouts is None and (plain := self._plain_size()) is not None:
            (width, height), box = plain, self.content_box
            spill = max(width - box.width, 0.0)
            height = max(height, box.height)
            wraps = spill and self.wrap is not Wrap.NONE
            if not wraps and not (scale := self._scale(painter, box.x1 - spill, box.y1, box.width + 2 * spill, height)):
                return
        self._paint_layout(painter, *self._placed(), scale)

    def _plain_size(self) -> tuple[float, float] | None:
        """The size of a line of ASCII in the default family. Most labels are that, and many are never seen."""
        values = self._node.current()
        text = values["text"]
        if not (text.isascii() and text.isprintable() and _UNUSUAL.isdisjoint(values)) or not self._stock:
            return None
        size = values.get("font_size", 14.0)
        found = _bundled_metrics(size, values.get("font_weight", 400.0), values.get("italic", False))
        return found and (float(math.ceil(found[0].measure(text) * size - SLACK)), found[1])

    def _scale(self, painter: Painter, x: float, y: float, width: float, height: float) -> float | None:
        overhang = self.font_size / 2  # accents, swashes and slants reach out of the line boxes
        return painter.pixel_scale(x - overhang, y - overhang, width + 2 * overhang, height + 2 * overhang)

    def _paint_layout(
        self,
        painter: Painter,
        layout: Layout,
        x: float,
        y: float,
        scale: float | None = None,
        window: Rectangle | None = None,
    ) -> float | None:
        """Paint what lies in `window`, which is x0, y0, x1, y1. Returns the scale, or None if out of view."""
        spill = max(layout.width - layout.box_width, 0.0)
        whole = x - spill, y, x + layout.box_width + spill, y + layout.height
        x0, y0, x1, y1 = window or whole
        if (scale := scale or self._scale(painter, x0, y0, x1 - x0, y1 - y0)) is None:
            return None
        if len(self.text) > _LONG_TEXT:
            expect_small_edit(painter)
            if (window := painter.visible_part(x0, y0, x1 - x0, y1 - y0)) is None:
                return None
            x0, y0, x1, y1 = window
        overhang = self.font_size / 2
        top, bottom = y0 - y - overhang, y1 - y + overhang
        across = (x0 - overhang, x1 + overhang) if x0 > whole[0] or x1 < whole[2] else None
        highlights = self._highlights(layout, x, y, top, bottom)
        paint_lines(painter, layout.lines(top, bottom), (x, y), scale, self.color, across, highlights)
        return scale

    def _highlights(
        self, layout: Layout, x: float, y: float, top: float, bottom: float
    ) -> Iterable[tuple[float, float, float, float, Color]]:
        return ()

    def _assign(self, text: str, spans: tuple[Span, ...]) -> None:
        if spans or self.spans:
            Text.spans.store(self._node, spans)
        Text.text.store(self._node, text)

    def _style(self) -> Style:
        return Style(
            self.font_family,
            self.font_size,
            self.font_weight,
            self.italic,
            self.letter_spacing,
            self.underline,
            self.strikethrough,
        )

    def _line_height(self) -> int:
        style = self._style()
        return line_height(sum(shaping.extents(shaping.primary_font(style), style)), self.line_spacing)

    def _direction(self) -> bool | None:
        return _DIRECTIONS.get(self._node.values.get("text_direction", ""))

    def _shown(self) -> tuple[str, tuple[Span, ...]]:
        return self.text, self.spans

    def _to_shown(self, offset: int) -> int:
        return offset

    def _from_shown(self, offset: int) -> int:
        return offset

    def _flow(self, width: float | None, height: float | None) -> Flow:
        wrap, ellipsize = self.wrap, self.ellipsize
        if wrap is Wrap.NONE and ellipsize is Ellipsize.NONE:
            width = None
        justify = width is not None and self.text_align is TextAlign.JUSTIFY
        height = None if ellipsize is Ellipsize.NONE else height
        return Flow(width, height, wrap, ellipsize, justify, self.max_lines, self.line_spacing)

    def _layout(self, width: float | None, height: float | None) -> Layout:
        if self._layouts is None:
            document = Document()
            self._layouts = Layout(document), Layout(document)
            fonts.watchers.add(self)
        flow = self._flow(width, height)
        layout = self._layouts[flow.width is not None]
        layout.document.update(*self._shown(), self._style(), self._direction())
        layout.update(flow)
        return layout

    def _placed(self) -> tuple[Layout, float, float]:
        """The lines as they are allocated, and where their box begins."""
        box = self.content_box
        layout = self._layout(box.width, box.height)
        layout.align, layout.box_width = self.text_align, box.width
        if self.is_right_to_left:  # in a mirrored interface, labels line up on the right whatever their script
            layout.align = _MIRRORED.get(layout.align, layout.align)
        return layout, box.x1, box.y1

    def _caret_at(self, x: float, y: float) -> Caret:
        layout, left, top = self._placed()
        offset, upstream = layout.caret_at(x - left, y - top)
        return Caret(self._from_shown(offset), upstream)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._layouts = None

    def _fonts_changed(self) -> None:
        self._layouts = None
        if not self._node.dead:
            self._geometry_changed("text")
            self._node.invalidate(RESHAPE)

    def __repr__(self) -> str:
        if not hasattr(self, "_node") or self.id is not None or not self._stock:
            return super().__repr__()
        return f"<{type(self).__name__} {self.text if len(self.text) <= 24 else self.text[:23] + ELLIPSIS!r}>"


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from renderlist.base.color import ColorLike

    from ..actor import ActorKeywords

    class TextKeywords(ActorKeywords, total=False):
        spans: Bindable[Iterable[Span]]
        color: Bindable[ColorLike]
        font_family: Bindable[str]
        font_size: Bindable[float]
        font_weight: Bindable[float | str]
        italic: Bindable[bool]
        underline: Bindable[bool]
        strikethrough: Bindable[bool]
        letter_spacing: Bindable[float]
        line_spacing: Bindable[float]
        wrap: Bindable[Wrap | str | bool]
        ellipsize: Bindable[Ellipsize | str | bool]
        max_lines: Bindable[int | None]
        text_align: Bindable[TextAlign | str]
        font_name: str
        markup: str
