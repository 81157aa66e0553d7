"""The properties that a sheet may set, and how their CSS values become the values of actors' properties."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from renderlist import InvalidValueError
from renderlist.base.checks import within
from renderlist.base.color import TRANSPARENT

from ...actors.text import Text
from ...animation.easing import Curve, curve
from ...core.properties import properties_of
from ...input import Cursor
from .basics import FONT_SIZES, MAX_LENGTH, Share, color, factor, keyword, length, offset, portion
from .tokens import Token, Tokens, Word, expected, is_numeric, is_word, only, shown, split, words

Values: TypeAlias = dict[str, Any]
Reader: TypeAlias = Callable[[Tokens], Any]

SIDES = "top", "right", "bottom", "left"
#: What a widget takes from its ancestors unless a rule says otherwise.
INHERITED = "color", "font_family", "font_size", "font_weight", "italic"
#: Those, and two that become `line_spacing` and part of `font_family` once the font is known.
PASSED_ON = (*INHERITED, "line-height", "tabular-nums")
#: As the value of an inherited property, it stands for the parent's.
INHERIT = object()


class Ease(NamedTuple):
    seconds: float
    mode: Curve
    delay: float


class Relative(NamedTuple):
    """Stands for a value that depends on the widget's font, its colour or the theme: `key` of this declaration."""

    name: str
    tokens: Tokens
    key: str


class Corners(tuple[Any, ...]):
    """Four radii, of which some are a `Share`."""

    __slots__ = ()


_CURRENT_COLOR = Relative("color", [Word("ident", "currentcolor", "currentcolor")], "color")
_LINE_WIDTHS = {"thin": 1.0, "medium": 3.0, "thick": 5.0}
_LINE_STYLES = "dotted", "dashed", "double", "groove", "ridge", "inset", "outset"
_SLANTS = {"normal": False, "italic": True, "oblique": True}


def _size(tokens: Tokens) -> float | None:
    return None if is_word(tokens, "auto") else length(tokens)


def _extent(name: str) -> tuple[tuple[str, ...], Reader]:
    return (name,), lambda tokens: {name: None if is_word(tokens, "auto") else portion(tokens)}


def _line_height(tokens: Tokens) -> Values:
    """A factor of the font's size, and pixels."""
    token, height = only(tokens, "a height"), None
    if is_word(tokens, "inherit"):
        return {"line-height": INHERIT, "line_spacing": None}
    if token.type == "number":
        height = within(token.value, "a number", 0, 100), 0.0
    elif not is_word(tokens, "normal"):
        height = 0.0, length(tokens)
    return {"line-height": height, "line_spacing": None}


def _font(tokens: Tokens) -> Values:
    if is_word(tokens, "inherit"):
        return dict.fromkeys(set(PASSED_ON) - {"color"}, INHERIT)
    rest, values = words(tokens), {"italic": False, "font_weight": 400.0, "line-height": None, "line_spacing": None}
    # A bare number is the weight, unless no size comes after it.
    while rest[1:] and (is_word(rest[:1], "bold", *_SLANTS) or (rest[0].type == "number" and is_numeric(rest[1]))):
        word = [rest.pop(0)]
        if not is_word(word, "normal"):
            values |= read("font-style" if is_word(word, *_SLANTS) else "font-weight", word)
    size, height, family = rest[:1], rest[2:3] * (rest[1:2] == ["/"]), rest[3 if rest[1:2] == ["/"] else 1 :]
    if not family or not (is_numeric(size[0]) or size[0].type == "function" or is_word(size, *FONT_SIZES)):
        raise expected("a size and a family, as in italic bold 14px/1.5 Inter", tokens)
    values |= read("font-size", size) | read("font-family", family)
    return values | read("line-height", height) if height else values


def _numerals(tokens: Tokens) -> Values:
    if not is_word(tokens, "tabular-nums", "proportional-nums", "normal", "inherit"):
        raise InvalidValueError(f"{shown(tokens)} is not supported; use tabular-nums or normal")
    return {"tabular-nums": INHERIT if is_word(tokens, "inherit") else is_word(tokens, "tabular-nums")}


def _decoration(tokens: Tokens) -> Values:
    found = [] if is_word(tokens, "none") else [keyword([each]) for each in words(tokens)]
    if not {"underline", "line-through", "solid"}.issuperset(found):
        raise InvalidValueError(f"{shown(tokens)} is not supported; use none, underline or line-through")
    return {"underline": "underline" in found, "strikethrough": "line-through" in found}


def _background(tokens: Tokens) -> Values:
    found = words(tokens)
    if not any(each.type == "function" and each.lower_name.endswith("gradient") for each in found):
        return {
            "background_color": TRANSPARENT if is_word(found, "none") else color(tokens),
            "background_gradient": None,
        }
    image, *under = split(found)
    if len(under) > 1:
        raise InvalidValueError("more than one gradient and one colour are not supported")
    return {"background_color": color(under[0]) if under else TRANSPARENT, "background_gradient": _image(image)}


def _image(tokens: Tokens) -> Any:
    if is_word(tokens, "none"):
        return None
    from .gradients import gradient

    return gradient(only(tokens, "one gradient"))


def _family(tokens: Tokens) -> str:
    groups = [words(group) for group in split(tokens)]
    if not all(group and all(each.type in ("ident", "string") for each in group) for group in groups):
        raise expected("names of fonts", tokens)
    return ", ".join(" ".join(each.value for each in group) for group in groups)


def _weight(tokens: Tokens) -> float | str:
    return factor(tokens) if is_numeric(only(tokens, "a weight")) else keyword(tokens)


def _one_of(**choices: Any) -> Reader:
    def read(tokens: Tokens) -> Any:
        if not is_word(tokens, *choices):
            raise expected(" or ".join(choices), tokens)
        return choices[keyword(tokens)]

    return read


_CSS_CURSORS = {
    "pointer": "hand",
    **dict.fromkeys(("grab", "grabbing", "all-scroll"), "move"),
    **dict.fromkeys(("col-resize", "ew-resize", "e-resize", "w-resize"), "resize-horizontal"),
    **dict.fromkeys(("row-resize", "ns-resize", "n-resize", "s-resize"), "resize-vertical"),
    **dict.fromkeys(("nwse-resize", "se-resize"), "resize-bottom-right"),
    **dict.fromkeys(("nesw-resize", "sw-resize"), "resize-bottom-left"),
    **{"nw-resize": "resize-top-left", "ne-resize": "resize-top-right", "progress": "wait", "no-drop": "not-allowed"},
}


def _cursor(tokens: Tokens) -> str | None:
    word = keyword(tokens)
    return None if word == "auto" else Cursor(_CSS_CURSORS.get(word, word))


def _four(tokens: Tokens) -> tuple[Any, ...]:
    if not 1 <= len(found := words(tokens)) <= 4:
        raise expected("one to four lengths", tokens)
    given = [portion([each]) for each in found]
    return (*given, given[1]) if len(given) == 3 else (*given * 4,)[:4]


def _sides(name: str) -> Reader:
    return lambda tokens: dict(zip((f"{name}-{side}" for side in SIDES), _four(tokens), strict=True))


def _radius(tokens: Tokens) -> Values:
    radii: Any = _four(tokens)
    if len(set(radii)) == 1:
        radii = radii[0]
        if type(radii) is Share and radii.fraction >= 0.5 and radii.pixels >= 0:  # round at any size
            radii = float(MAX_LENGTH)
    elif Share in map(type, radii):
        radii = Corners(radii)
    return {"corner_radius": radii}


def _thickness(tokens: Tokens) -> float:
    token = only(tokens, "a length")
    return (
        _LINE_WIDTHS[token.lower_value] if token.type == "ident" and is_word(tokens, *_LINE_WIDTHS) else length(tokens)
    )


def _line(name: str) -> Reader:
    def read(tokens: Tokens) -> Values:
        widths, colors, style = [], [], ""
        for each in words(tokens):
            word = each.lower_value if each.type == "ident" else ""
            if word in _LINE_STYLES:
                raise InvalidValueError(f"{word} lines are not supported; expected a width and a colour, and solid")
            if word in ("solid", "none", "hidden"):
                style = word
            elif word in _LINE_WIDTHS or is_numeric(each):
                widths.append(_thickness([each]))
            else:
                colors.append(color([each]))
        if len(widths) > 1 or len(colors) > 1 or not (widths or style):
            raise expected("a width and a colour, as in 1px solid grey", tokens)
        if style in ("none", "hidden") or (
            widths == [0] and not colors and "length" not in [each.type for each in tokens]
        ):
            return {f"{name}_width": 0.0}
        return {f"{name}_width": (*widths, 3.0)[0], f"{name}_color": (*colors, _CURRENT_COLOR)[0]}

    return read


def _text_outline(tokens: Tokens) -> Values:
    values: Values = _line("text_outline")(tokens)
    Text.text_outline_width.check(values["text_outline_width"], "the width")
    return values


def _blend(tokens: Tokens) -> str:
    return "add" if is_word(tokens, "plus-lighter") else keyword(tokens)


def _line_style(name: str) -> Reader:
    def read(tokens: Tokens) -> Values:
        if not is_word(tokens, "solid", "none", "hidden"):
            raise InvalidValueError(f"{shown(tokens)} is not supported; use solid or none")
        return {} if is_word(tokens, "solid") else {f"{name}_width": 0.0}

    return read


def _shadow(tokens: Tokens) -> Values:
    if is_word(tokens, "none"):
        return {"shadow_color": TRANSPARENT}
    lengths = [each for each in words(tokens) if is_numeric(each)]
    others = [each for each in words(tokens) if not is_numeric(each)]
    if not 2 <= len(lengths) <= 4 or len(others) > 1:
        raise expected("one shadow: x, y, blur, spread and a colour", tokens)
    x, y, blur, spread = (*(offset([each]) for each in lengths), 0.0, 0.0)[:4]
    deviation, shade = within(blur, "the blur") / 2, color(others) if others else _CURRENT_COLOR
    return {"shadow_color": shade, "shadow_offset": (x, y), "shadow_blur": deviation, "shadow_spread": spread}


def _shift(tokens: Tokens) -> Any:
    return portion(tokens, -MAX_LENGTH)


def _pair(x: str, y: str, read: Reader, second: float | None) -> Reader:
    def pair(tokens: Tokens) -> Values:
        if not 1 <= len(found := words(tokens)) <= 2:
            raise expected("one or two values", tokens)
        return {x: read(found[:1]), y: read(found[-1:]) if found[1:] or second is None else second}

    return pair


def _seconds(token: Token) -> float:
    if token.type != "dimension" or token.lower_unit not in ("s", "ms"):
        raise expected("a time such as 150ms", [token])
    return within(token.value / (1000 if token.lower_unit == "ms" else 1), "a time", 0, 3600)


def _transition(tokens: Tokens) -> Values:
    eases: dict[str, Ease] = {}
    for group in () if is_word(tokens, "none") else map(words, split(tokens)):
        name = keyword(group[:1]) if group and group[0].type == "ident" else None
        times = [_seconds(each) for each in group if is_numeric(each)]
        modes = [each for each in group[name is not None :] if not is_numeric(each)]
        if not 1 <= len(times) <= 2 or len(modes) > 1:
            raise expected("a property, a time, an easing mode and a delay", group)
        ease = Ease(times[0], curve(modes[0].serialize() if modes else "ease"), sum(times[1:]))
        eases |= dict.fromkeys(["all"] if name in (None, "all") else _PROPERTIES[known(name or "")][0], ease)
    return {"transition": eases}


def _plain(name: str, read: Reader) -> tuple[tuple[str, ...], Reader]:
    prop = properties_of(Text).get(name)

    def checked(tokens: Tokens) -> Values:
        if name in INHERITED and is_word(tokens, "inherit"):
            return {name: INHERIT}
        return {name: read(tokens) if prop is None else prop.check(read(tokens), "the value")}

    return (name.partition("-")[0],), checked


_SAME_NAME: dict[str, Reader] = {
    **dict.fromkeys(("color", "background-color", "border-color", "outline-color", "accent-color"), color),
    **dict.fromkeys(("caret-color", "placeholder-color", "selection-color", "text-outline-color"), color),
    **dict.fromkeys(("min-width", "min-height"), _size),
    **dict.fromkeys(("border-width", "outline-width", "text-outline-width"), _thickness),
    **dict.fromkeys(("font-size", "backdrop-blur"), length),
    "outline-offset": offset,
    "letter-spacing": lambda tokens: 0.0 if is_word(tokens, "normal") else offset(tokens),
    **dict.fromkeys(("opacity", "line-spacing"), factor),
    **dict.fromkeys(("text-align", "x-align", "y-align"), keyword),
    "font-family": _family,
    "font-weight": _weight,
    "cursor": _cursor,
    "text-gradient": _image,
}
#: For each property of CSS, the actor's properties that it sets, and what reads their values.
_PROPERTIES: dict[str, tuple[tuple[str, ...], Reader]] = {
    **{name: _plain(name.replace("-", "_"), read) for name, read in _SAME_NAME.items()},
    **{f"{name}-{side}": _plain(f"{name}-{side}", portion) for name in ("margin", "padding") for side in SIDES},
    **{name: ((name,), _sides(name)) for name in ("margin", "padding")},
    **{name: ((f"{name}_width", f"{name}_color"), _line(name)) for name in ("border", "outline")},
    **{f"{name}-style": ((f"{name}_width",), _line_style(name)) for name in ("border", "outline")},
    **{name: _extent(name.replace("-", "_")) for name in ("width", "height", "natural-width", "natural-height")},
    "background": (("background_color", "background_gradient"), _background),
    "background-image": _plain("background_gradient", _image),
    "border-radius": (("corner_radius",), _radius),
    "gap": _plain("spacing", portion),
    "font": (("font_family", "font_size", "font_weight", "italic"), _font),
    "font-style": _plain("italic", _one_of(**_SLANTS)),
    "font-variant-numeric": (("font_family",), _numerals),
    "line-height": (("line_spacing",), _line_height),
    **dict.fromkeys(("text-decoration", "text-decoration-line"), (("underline", "strikethrough"), _decoration)),
    "text-outline": (("text_outline_width", "text_outline_color"), _text_outline),
    "mix-blend-mode": _plain("blend", _blend),
    "box-shadow": (("shadow_color", "shadow_offset", "shadow_blur", "shadow_spread"), _shadow),
    "scale": (("scale_x", "scale_y"), _pair("scale_x", "scale_y", factor, None)),
    "translate": (("translation_x", "translation_y"), _pair("translation_x", "translation_y", _shift, 0.0)),
    "transition": ((), _transition),
}
#: The actors' properties that a sheet can reach.
STYLED = frozenset(name for names, _ in _PROPERTIES.values() for name in names)


def known(name: str) -> str:
    if name not in _PROPERTIES:
        from .lacking import unknown_property

        raise unknown_property(name, _PROPERTIES)
    return name


def read(name: str, tokens: Tokens) -> Values:
    """The actor's values for one declaration, which holds no `var()`. Some may be `Relative`, or a `Share`."""
    reader = _PROPERTIES[name][1]
    # Most values are plain, and pay nothing for the others.
    with suppress(InvalidValueError):
        values: Values = reader(tokens)
        return values
    from . import lacking, relative

    sample = relative.Basis(relative.FONT_SIZE, relative.FONT_SIZE, TRANSPARENT, False)
    try:
        values = reader(tokens if name == "font" else relative.worked_out(name, tokens, sample))
    except InvalidValueError as error:
        raise lacking.in_value(name, tokens, error) from None
    return {key: value if value is None else Relative(name, tokens, key) for key, value in values.items()}


def read_plain(name: str, tokens: Tokens) -> Values:
    """The same of tokens that have been worked out."""
    values: Values = _PROPERTIES[name][1](tokens)
    return values
