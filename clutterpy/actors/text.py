"""An actor that shows text."""

from __future__ import annotations

from collections.abc import Iterable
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
from ..text import style as styles
from ..text.format import DEFAULTS, Format, format_of
from ..text.labelled import LONG_TEXT, SHOWN_SPANS
from ..text.layout import Caret, Layout, Rectangle
from ..text.markup import parse_font_name, parse_markup
from ..text.painting import Fill, Range, paint_lines
from ..text.pairs import ELLIPSIS
from ..text.style import Ellipsize, Span, TextAlign, Wrap
from .typeset import Typeset, is_fixed

if TYPE_CHECKING:
    from ..effects.gradients import Gradient

MAX_OUTLINE_WIDTH = 100.0
RESHAPE = Dirty.GEOMETRY | Dirty.PAINT
_PAINT = Dirty.PAINT
_set = object.__setattr__
_FORMAT_NAMES = tuple(DEFAULTS)
#: What a subclass must leave as it is, if its labels are to be measured and recorded without asking them.
_PLAIN_MEMBERS = ("_shown", "content_box", "is_right_to_left")


def _wrap(value: Wrap | str | bool) -> Wrap:
    return Wrap.WORD if value is True else Wrap.NONE if value is False else Wrap(value)


def _ellipsize(value: Ellipsize | str | bool) -> Ellipsize:
    return Ellipsize.END if value is True else Ellipsize.NONE if value is False else Ellipsize(value)


def _spans(value: Iterable[Span], name: str) -> tuple[Span, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list of Span, not {value!r}")
    return tuple(instance_of(Span)(span, f"each of {name}") for span in value)


def _gradient(value: Gradient | None, name: str) -> Gradient | None:
    from ..effects.gradients import Gradient

    if value is None or isinstance(value, Gradient):
        return value
    raise InvalidValueError(f"{name} must be a gradient or None, not {value!r}")


def at_least_one(value: int, name: str) -> int:
    if not styles.check_offset(value, name):
        raise InvalidValueError(f"{name} must be at least 1, or None")
    return int(value)


def _inherits(kind: type, *names: str) -> bool:
    return all(getattr(kind, name) is getattr(Text, name) for name in names)


class _Content(Property[str, str]):
    """Spans belong to the text that they were made for, so assigning another drops them."""

    def __set__(self, instance: Any, value: Bindable[str]) -> None:
        instance._node.check_usable()
        instance._assign(self.check(value, self.name), ())


class _Spans(Property[tuple[Span, ...], Iterable[Span]]):
    def __set__(self, instance: Any, value: Bindable[Iterable[Span]]) -> None:
        super().__set__(instance, value)
        instance._find_links()


class Text(Actor, Typeset):
    """Text in any script, on one line or many. It is never read as markup unless it is given as `markup`.

    Its natural size is that of its lines. Nothing is rasterised until it comes into view.
    """

    __slots__ = ("_last_wrapped", "_layouts")
    #: Whether the class keeps these properties, with these defaults.
    _keeps_properties: ClassVar[bool] = True
    _paints_plainly = _knows_both_sizes = True

    text = _Content(styles.check_text, "", RESHAPE)
    """The characters that it shows. Assigning another text drops the `spans`."""
    spans = _Spans(_spans, (), RESHAPE)
    """The styles of parts of the text, such as a bold word. Later spans override earlier ones."""
    color = Property(checks.color, Color(0, 0, 0), Dirty.PAINT)
    """The colour of the text."""
    text_gradient = Property(_gradient, None, Dirty.PAINT)
    """A gradient that fills the glyphs in place of `color`, or None for plain colour."""
    text_outline_color = Property(checks.color, Color(0, 0, 0), Dirty.PAINT)
    """The colour of the line around the glyphs, which shows if `text_outline_width` is above 0."""
    text_outline_width = Property(between(0.0, MAX_OUTLINE_WIDTH), 0.0, Dirty.PAINT)
    """How far a line around the glyphs reaches out from them, in pixels. With 0 there is none."""
    font_family = Property(styles.check_text, "sans-serif", RESHAPE)
    """The name of the font family, or several names with commas between, in order of preference."""
    font_size = Property(styles.check_size, 14.0, RESHAPE)
    """The size of the font, in logical pixels to the em."""
    font_weight = Property(styles.check_weight, 400.0, RESHAPE)
    """How heavy the font is: a number from 1 to 1000, or a name such as "bold"."""
    italic = Property(flag, False, RESHAPE)
    """Whether the text is set in italics."""
    underline = Property(flag, False, Dirty.PAINT)
    """Whether a line is drawn under the text."""
    strikethrough = Property(flag, False, Dirty.PAINT)
    """Whether a line is drawn through the text."""
    letter_spacing = Property(styles.check_shift, 0.0, RESHAPE)
    """The extra room between letters, in pixels. A negative number draws them together."""
    line_spacing = Property(between(0.1, 100.0), 1.0, RESHAPE)
    """The distance from one line to the next, as a multiple of the font's own line height."""
    wrap = Property(converted(_wrap), Wrap.NONE, RESHAPE)
    """Where a line that is too wide may break. True stands for "word"."""
    ellipsize = Property(converted(_ellipsize), Ellipsize.NONE, RESHAPE)
    """Which part of a line that is too wide is replaced by an ellipsis. True stands for "end"."""
    max_lines = Property(optional(at_least_one), None, RESHAPE)
    """The most lines that are shown, or None for all of them."""
    text_align = Property(converted(TextAlign), TextAlign.START, Dirty.PAINT)
    """Where each line stands within the actor's width."""
    text_direction = Property(
        optional(converted(TextDirection)), None, RESHAPE, on_change=Actor.text_direction.on_change
    )
    """The direction of the paragraphs. With None, each follows its first letter."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._keeps_properties = properties_of(Text).items() <= cls._properties.items()
        cls._paints_plainly = cls._keeps_properties and _inherits(cls, *_PLAIN_MEMBERS)
        cls._measures_plainly = cls._paints_plainly and _inherits(cls, "content_size", "minimum_content_size")
        cls._knows_both_sizes = cls._measures_plainly and not cls.__dictoffset__

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextKeywords]) -> None:
        keywords = with_defaults(properties, text=text)
        if "markup" in keywords:
            if text or "spans" in keywords:
                raise InvalidValueError("give markup, or text and spans, but not both")
            keywords["text"], keywords["spans"] = parse_markup(keywords.pop("markup"))
        if "font_name" in keywords:
            keywords = parse_font_name(keywords.pop("font_name")) | keywords
        _set(self, "_layouts", None)
        _set(self, "_last_wrapped", None)
        super().__init__(**keywords)

    def _set_markup(self, markup: str) -> None:
        self._node.check_usable()
        self._assign(*parse_markup(markup))

    @ends_if_destroyed
    def _set_font_name(self, name: str) -> None:
        for key, value in ({"font_weight": 400, "italic": False} | parse_font_name(name)).items():
            setattr(self, key, value)

    markup: Accessor[Never, str] = property(
        fset=_set_markup, doc="Assign text with tags, such as '<b>bold</b>', to set `text` and `spans` together."
    )
    font_name: Accessor[Never, str] = property(
        fset=_set_font_name, doc="Assign a name such as 'Sans Bold 12px' to set the font properties."
    )

    @property
    def line_count(self) -> int:
        """How many lines the text takes at the actor's present size."""
        return self._placed()[0].line_count

    @property
    def is_truncated(self) -> bool:
        """Whether `ellipsize` or `max_lines` leaves some of the text out."""
        return self._placed()[0].truncated

    @property
    def baseline(self) -> float:
        """The y of the line on which the first line's letters stand, in the actor's own space."""
        layout, _, y = self._placed()
        return y + layout.line_at(0.0).baseline

    def offset_at(self, x: float, y: float) -> int:
        """Return the offset in `text` that is nearest to a point of the actor. It never splits a visible character."""
        return self._caret_at(checks.number(x, "x"), checks.number(y, "y")).offset

    def range_rectangles(self, start: int, end: int) -> list[Rectangle]:
        """Return the x, y, width and height of the boxes that cover `text[start:end]`.

        There is one for each line and direction of writing.
        """
        layout, x, y = self._placed()
        start, end = (min(styles.check_offset(each, "an offset"), len(self.text)) for each in (start, end))
        found = layout.rectangles(self._to_shown(start), self._to_shown(end))
        return [(x + left, y + top, width, height) for left, top, width, height in found]

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return self._text_size(self._text_format(), width, height)

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """Text that wraps or has an ellipsis can be as narrow as one character."""
        form = self._text_format()
        natural = self._text_size(form, width, height) if self._measures_plainly else self.content_size(width, height)
        return form.least(0, natural[0]), form.least(1, natural[1])

    def _content_request(self, axis: int, width: float | None, height: float | None) -> tuple[float, float]:
        natural = self._text_size(form := self._text_format(), width, height)[axis]
        return form.least(axis, natural), natural

    def paint(self, painter: Painter) -> None:
        if not self.text:
            return
        # A label that was only measured asks for its scale first, so that out of view it needs no layout.
        scale, form = None, self._text_format()
        if self._layouts is None and (plain := self._plain_size(form)) is not None:
            (width, height), box = plain, self.content_box
            spill = max(width - box.width, 0.0)
            wraps = spill and form.wraps
            if not wraps and not (scale := self._scale(painter, box.x1 - spill, box.y1, box.width + 2 * spill, height)):
                return
        self._paint_layout(painter, *self._placed(), scale)

    def _is_mere_label(self) -> bool:
        return self._paints_plainly or (self._keeps_properties and type(self)._shown is Text._shown)

    def _label_box(self) -> tuple[float, float, float, float] | None:
        return self.content_box if self._is_mere_label() else None

    def _scale(self, painter: Painter, x: float, y: float, width: float, height: float) -> float | None:
        overhang = self.font_size / 2  # accents, swashes and slants reach out of the line boxes
        if "text_outline_width" in self._node.values:
            overhang += self.text_outline_width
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
        if (part := self._part_to_paint(painter, layout, x, y, scale, window)) is None:
            return None
        scale, top, bottom, across = part
        highlights = self._highlights(layout, x, y, top, bottom)
        values = self._node.values
        if ("text_gradient" in values or "text_outline_width" in values) and self._is_lettered():
            from .lettering import Look, lines_box, paint_lettering

            gradient, width = self.text_gradient, self.text_outline_width
            look = Look(gradient or self.color, lines_box(layout, x, y), self.text_outline_color, width)
            lines = layout.lines(top - width, bottom + width)
            paint_lettering(painter, lines, (x, y), scale, look, across, highlights)
        else:
            paint_lines(painter, layout.lines(top, bottom), (x, y), scale, self.color, across, highlights)
        return scale

    def _is_lettered(self) -> bool:
        """Whether its glyphs are drawn as paths."""
        return bool(self.text_gradient or self.text_outline_width)

    def _part_to_paint(
        self, painter: Painter, layout: Layout, x: float, y: float, scale: float | None, window: Rectangle | None
    ) -> tuple[float, float, float, Range | None] | None:
        """The scale; the top and bottom in the layout; and the range of x, unless that is all. None if out of view."""
        spill = max(layout.width - layout.box_width, 0.0)
        whole = x - spill, y, x + layout.box_width + spill, y + layout.height
        x0, y0, x1, y1 = window or whole
        if (scale := scale or self._scale(painter, x0, y0, x1 - x0, y1 - y0)) is None:
            return None
        if len(self.text) > LONG_TEXT:
            expect_small_edit(painter)
            if (window := painter.visible_part(x0, y0, x1 - x0, y1 - y0)) is None:
                return None
            x0, y0, x1, y1 = window
        overhang = self.font_size / 2
        across = (x0 - overhang, x1 + overhang) if x0 > whole[0] or x1 < whole[2] else None
        return scale, y0 - y - overhang, y1 - y + overhang, across

    def _highlights(self, layout: Layout, x: float, y: float, top: float, bottom: float) -> Iterable[Fill]:
        return ()

    def _assign(self, text: str, spans: tuple[Span, ...]) -> None:
        node = self._node
        values, host = node.values, node.host
        old, is_styled = values.get("text", ""), bool(spans or values.get("spans"))
        if host is None or not host.options.fixed_sizes:
            keeps_size = False
        elif is_styled:
            keeps_size = is_fixed(values) and not node.is_watched("notify spans")
        else:
            keeps_size = self._keeps_size(values, old, text)
        if host is None or not keeps_size:
            if is_styled:
                Text.spans.store(node, spans)
            Text.text.store(node, text)
        elif old != text or (is_styled and spans != values.get("spans")):
            values["text"] = text
            if is_styled:
                values["spans"] = spans
            memo = node.memo
            node.invalidate(_PAINT)
            node.memo = memo
            host.counts["relayouts_skipped"] += 1
            if node.signals and old != text:
                node.emit("notify text", text)
        for span in spans:
            if span.link is not None:
                return self._find_links()

    def _find_links(self) -> None:
        """Called when the spans may have gained a link."""

    def _text_format(self) -> Format:
        node = self._node
        if node.memo is not None and node.motion is None:
            known: Format = node.memo.form
            return known
        values = node.values if node.motion is None else node.current()
        if self._paints_plainly:
            return format_of(node.layout is not None and node.layout.rtl, *map(values.get, _FORMAT_NAMES))
        if not self._keeps_properties:
            values = {name: getattr(self, name) for name in DEFAULTS} | {"text_direction": values.get("text_direction")}
        return format_of(self.is_right_to_left, *map(values.get, _FORMAT_NAMES))

    def _line_height(self) -> int:
        return self._text_format().line_height

    def _shown(self) -> tuple[str, tuple[Span, ...]]:
        values = self._node.values
        if SHOWN_SPANS in values:
            return self.text, values[SHOWN_SPANS]
        return self.text, self.spans

    def _to_shown(self, offset: int) -> int:
        return offset

    def _from_shown(self, offset: int) -> int:
        return offset

    def _placed(self) -> tuple[Layout, float, float]:
        """The lines as they are allocated, and where their box begins."""
        x1, y1, x2, y2 = self.content_box
        return self._text_layout_in(self._text_format(), x2 - x1, y2 - y1), x1, y1

    def _caret_at(self, x: float, y: float) -> Caret:
        layout, left, top = self._placed()
        offset, upstream = layout.caret_at(x - left, y - top)
        return Caret(self._from_shown(offset), upstream)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._layouts = self._last_wrapped = self._node.memo = None

    def _fonts_changed(self) -> None:
        self._layouts = self._last_wrapped = None
        if not self._node.dead:
            self._geometry_changed("text")
            self._node.invalidate(RESHAPE)

    def __repr__(self) -> str:
        is_stock = self._keeps_properties and _inherits(type(self), "_shown")
        if not hasattr(self, "_node") or self.id is not None or not is_stock:
            return super().__repr__()
        return f"<{type(self).__name__} {self.text if len(self.text) <= 24 else self.text[:23] + ELLIPSIS!r}>"


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from renderlist.base.color import ColorLike

    from ..actor import ActorKeywords

    class TextKeywords(ActorKeywords, total=False):
        spans: Bindable[Iterable[Span]]
        color: Bindable[ColorLike]
        text_gradient: Bindable[Gradient | None]
        text_outline_color: Bindable[ColorLike]
        text_outline_width: Bindable[float]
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
else:
    TextKeywords = dict
