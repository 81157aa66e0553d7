"""How text looks: the style of a run of characters, and the spans that vary it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import compress, count
from operator import itemgetter, ne
from typing import Any, NamedTuple, Self, TypeAlias

from renderlist import Color, InvalidValueError
from renderlist.base.checks import suggestion, within
from renderlist.base.choice import Choice
from renderlist.base.color import ColorLike
from renderlist.base.fields import HashedByFields
from renderlist.base.help import describe_attributes

from ..core.errors import UnknownPropertyError

MAX_FONT_SIZE = 10_000.0
MAX_TEXT_LENGTH = 10_000_000

WEIGHTS = {
    "thin": 100, "ultralight": 200, "extralight": 200, "light": 300, "book": 380, "normal": 400, "regular": 400,
    "medium": 500, "semibold": 600, "demibold": 600, "bold": 700, "ultrabold": 800, "extrabold": 800,
    "heavy": 900, "black": 900,
}  # fmt: skip


class Wrap(Choice):
    """Where a paragraph that is too wide may break into lines."""

    NONE = "none"
    """Lines break only at newline characters."""
    WORD = "word"
    """Lines break between words, and inside a word that fits on no line."""
    CHAR = "char"
    """Lines break between any two characters."""


class Ellipsize(Choice):
    """Which part of a line that is too wide gives way to an ellipsis."""

    NONE = "none"
    """Nothing is left out, and the line may reach past the actor."""
    START = "start"
    """The start of the line is left out."""
    MIDDLE = "middle"
    """The middle of the line is left out."""
    END = "end"
    """The end of the line is left out."""


class TextAlign(Choice):
    """Where the lines of a text stand within its width."""

    START = "start"
    """At the left in a left-to-right paragraph, and at the right in a right-to-left one."""
    END = "end"
    """At the right in a left-to-right paragraph, and at the left in a right-to-left one."""
    LEFT = "left"
    """At the left, whatever the direction of the text."""
    CENTER = "center"
    """In the middle."""
    RIGHT = "right"
    """At the right, whatever the direction of the text."""
    JUSTIFY = "justify"
    """Wrapped lines are stretched to both edges, except the last of a paragraph."""


class Style(NamedTuple):
    """A `color` of None stands for the actor's, so that changing that shapes nothing."""

    font_family: str = "sans-serif"
    font_size: float = 14.0
    font_weight: float = 400.0
    italic: bool = False
    letter_spacing: float = 0.0
    underline: bool = False
    strikethrough: bool = False
    color: Color | None = None
    background_color: Color | None = None
    rise: float = 0.0


#: The styles of a text in order, each with the offset at which it ends.
StyleRuns: TypeAlias = tuple[tuple[int, Style], ...]
_end, _style = itemgetter(0), itemgetter(1)


def check_text(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise InvalidValueError(f"{name} must be a string, not {value!r}")
    if len(value) > MAX_TEXT_LENGTH:
        raise InvalidValueError(f"{name} has {len(value):,} characters; the limit is {MAX_TEXT_LENGTH:,}")
    return value


def check_size(value: float, name: str) -> float:
    return within(value, name, 0.0, MAX_FONT_SIZE)


def check_shift(value: float, name: str) -> float:
    return within(value, name, -MAX_FONT_SIZE, MAX_FONT_SIZE)


def check_weight(value: float | str, name: str) -> float:
    if not isinstance(value, str):
        return within(value, name, 1.0, 1000.0)
    if (weight := WEIGHTS.get(value.lower().replace("-", ""))) is None:
        hint = suggestion(value, WEIGHTS)
        raise InvalidValueError(f"{name} must be from 1 to 1000 or a name such as 'bold', not {value!r}{hint}")
    return float(weight)


def check_offset(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 0:
        raise InvalidValueError(f"{name} must be a whole number that is not negative, not {value!r}")
    return int(value)


def check_selection(ends: tuple[int, int]) -> tuple[int, int]:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise InvalidValueError(f"selection must be two offsets, not {ends!r}")
    return check_offset(ends[0], "each end of selection"), check_offset(ends[1], "each end of selection")


def _check_flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise InvalidValueError(f"{name} must be True or False, not {value!r}")
    return value


_SPAN_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "font_family": check_text,
    "font_size": check_size,
    "font_scale": lambda value, name: within(value, name, 0.0, 100.0),
    "font_weight": check_weight,
    "italic": _check_flag,
    "letter_spacing": check_shift,
    "underline": _check_flag,
    "strikethrough": _check_flag,
    "color": lambda value, name: Color.parse(value),
    "background_color": lambda value, name: Color.parse(value),
    "rise": check_shift,
    "link": check_text,
}


@describe_attributes
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Span(HashedByFields):
    """A style for the part `text[start:end]` of a `Text`.

    What is left as None stays as it is in the surrounding text, and later spans override earlier ones.
    """

    start: int
    """The offset of the first character that it styles."""
    end: int
    """The offset just after the last character that it styles."""
    _: KW_ONLY
    font_family: str | None = None
    """The name of the font family, or several names with commas between."""
    font_size: float | None = None
    """The size of the font, in logical pixels to the em."""
    font_scale: float | None = None
    """A factor that multiplies the size of the font."""
    font_weight: float | str | None = None
    """How heavy the font is: a number from 1 to 1000, or a name such as "bold"."""
    italic: bool | None = None
    """Whether the part is set in italics."""
    letter_spacing: float | None = None
    """The extra room between letters, in pixels."""
    underline: bool | None = None
    """Whether a line is drawn under the part."""
    strikethrough: bool | None = None
    """Whether a line is drawn through the part."""
    color: ColorLike | None = None
    """The colour of the letters."""
    background_color: ColorLike | None = None
    """The colour that is painted behind the letters."""
    rise: float | None = None
    """How far the part is lifted, as a fraction of the surrounding font size. A negative number lowers it."""
    link: str | None = None
    """The target of a link, such as a URL. The part is underlined, and in a `Label` it can be clicked."""

    def __new__(cls, *offsets: Any, **style: Any) -> Self:
        for name in style:
            if name not in cls.__dataclass_fields__:
                raise UnknownPropertyError(f"Span has no property {name!r}{suggestion(name, _SPAN_CHECKS)}")
        return object.__new__(cls)

    def __post_init__(self) -> None:
        if check_offset(self.start, "a span's start") > check_offset(self.end, "a span's end"):
            raise InvalidValueError(f"a span cannot start at {self.start} and end at {self.end}")
        for name, value in self._given().items():
            object.__setattr__(self, name, _SPAN_CHECKS[name](value, name))

    def _given(self) -> dict[str, Any]:
        return {name: value for name in _SPAN_CHECKS if (value := getattr(self, name)) is not None}

    def _over(self, style: Style) -> Style:
        given = self._given()
        given["font_size"] = min(given.get("font_size", style.font_size) * given.pop("font_scale", 1), MAX_FONT_SIZE)
        given["rise"] = style.rise + given.get("rise", 0.0) * style.font_size
        if self.link is not None:
            given.setdefault("underline", True)
            del given["link"]
        return style._replace(**given)

    def __repr__(self) -> str:
        return f"Span({self.start}, {self.end}{''.join(f', {k}={v!r}' for k, v in self._given().items())})"


def resolve(length: int, base: Style, spans: Sequence[Span]) -> StyleRuns:
    """Flatten overlapping spans. The last run reaches `length`."""
    toggles: dict[int, list[int]] = {length: []}
    for index, span in enumerate(spans):
        if span.start < min(span.end, length):
            toggles.setdefault(span.start, []).append(index)
            toggles.setdefault(min(span.end, length), []).append(index)
    runs: list[tuple[int, Style]] = []
    active: set[int] = set()
    applied, styles = list[int](), [base]
    for offset in sorted(toggles):
        # Outer spans usually stay open, and the style that they give is known from the last run.
        order = sorted(active)
        del applied[next(compress(count(), map(ne, applied, order)), len(order)) :]
        del styles[len(applied) + 1 :]
        for index in order[len(applied) :]:
            applied.append(index)
            styles.append(spans[index]._over(styles[-1]))
        style = styles[-1]
        if runs and runs[-1][1] == style:
            runs.pop()
        if offset or not length:
            runs.append((offset, style))
        active.symmetric_difference_update(toggles[offset])
    return tuple(runs)


def cut(runs: StyleRuns, start: int, end: int) -> StyleRuns:
    """The runs of `text[start:end]`. An empty part still has a style."""
    first = bisect_right(runs, start, hi=len(runs) - 1, key=_end)
    last = bisect_left(runs, end, first, len(runs) - 1, key=_end)
    inner = shifted(runs[first:last], -start) if start and first < last else runs[first:last]
    return (*inner, (min(runs[last][0], end) - start, runs[last][1]))


def shifted(runs: StyleRuns, distance: int) -> StyleRuns:
    return tuple(zip(map(distance.__add__, map(_end, runs)), map(_style, runs), strict=True))
