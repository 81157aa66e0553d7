"""The properties that a sheet may set, and how their CSS values become the values of actors' properties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from renderlist import Color, InvalidValueError
from renderlist.base.checks import suggestion, within
from renderlist.base.color import TRANSPARENT

from ...actors.text import Text
from ...animation.easing import Curve, curve
from ...core.properties import properties_of
from ...input import Cursor
from ...layout.placeable import edges
from .tokens import Function, Token, Tokens

Values: TypeAlias = dict[str, Any]
Reader: TypeAlias = Callable[[Tokens], Any]

MAX_NESTING = 16
MAX_TOKENS = 1000
MAX_LENGTH = 100_000
SIDES = "top", "right", "bottom", "left"
#: What a widget takes from its ancestors unless a rule says otherwise.
INHERITED = "color", "font_family", "font_size", "font_weight", "italic"
#: As the value of an inherited property, it stands for the parent's.
INHERIT = object()


class Ease(NamedTuple):
    seconds: float
    mode: Curve
    delay: float


def inside(token: Token) -> Tokens:
    return token.arguments if token.type == "function" else getattr(token, "content", None) or ()


def flattened(tokens: Tokens) -> Iterator[tuple[Token, int]]:
    """Every token, with the number of brackets round it."""
    stack = [(token, 0) for token in reversed(tokens)]
    while stack:
        token, depth = stack.pop()
        yield token, depth
        if within_it := inside(token):
            stack += [(each, depth + 1) for each in reversed(within_it)]


def words(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.type != "whitespace"]


def split(tokens: Tokens) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def shown(tokens: Tokens) -> str:
    text = " ".join("".join(token.serialize() for token in tokens).split())
    return repr(text if len(text) <= 60 else text[:59] + "…")


def variable_of(token: Token) -> tuple[str, Tokens | None] | None:
    """The name and the fallback of a `var()`."""
    if token.type != "function" or token.lower_name != "var":
        return None
    found = words(token.arguments)
    if not found or found[0].type != "ident" or not found[0].value.startswith("--") or found[1:2] not in ([], [","]):
        raise InvalidValueError(f"expected var(--name) or var(--name, fallback), not {shown([token])}")
    return found[0].value, token.arguments[token.arguments.index(",") + 1 :] if found[1:] else None


def substituted(tokens: Tokens, variables: Mapping[str, Tokens]) -> list[Token]:
    """`tokens` with each `var()` replaced."""
    result: list[Token] = []
    for token in tokens:
        if (variable := variable_of(token)) is not None:
            name, fallback = variable
            if name in variables:
                result += variables[name]
            elif fallback is not None:
                result += substituted(fallback, variables)
            else:
                raise InvalidValueError(f"the variable {name} is not defined{suggestion(name, variables)}")
        elif token.type == "function":
            result.append(Function(token.name, substituted(token.arguments, variables)))
        else:
            result.append(token)
        if len(result) > MAX_TOKENS:
            break
    for count, (_, depth) in enumerate(flattened(result)):
        if count >= MAX_TOKENS or depth > MAX_NESTING:
            raise InvalidValueError(f"a value has at most {MAX_TOKENS} tokens, in brackets {MAX_NESTING} deep")
    return result


def _expected(what: str, tokens: Tokens) -> InvalidValueError:
    return InvalidValueError(f"expected {what}, not {shown(tokens)}")


def _only(tokens: Tokens, what: str) -> Token:
    if len(found := words(tokens)) != 1:
        raise _expected(what, tokens)
    return found[0]


def _is(tokens: Tokens, *keywords: str) -> bool:
    found = words(tokens)
    return len(found) == 1 and found[0].type == "ident" and found[0].lower_value in keywords


def _is_numeric(token: Token) -> bool:
    return token.type in ("number", "dimension", "percentage")


def offset(tokens: Tokens, least: float = -MAX_LENGTH) -> float:
    token = _only(tokens, "a length")
    if token.type != "number" and not (token.type == "dimension" and token.lower_unit == "px"):
        raise _expected("a length such as 8px", tokens)
    return within(token.value, "a length", least, MAX_LENGTH)


def _length(tokens: Tokens) -> float:
    return offset(tokens, 0)


def _size(tokens: Tokens) -> float | None:
    return None if _is(tokens, "auto") else _length(tokens)


def _factor(tokens: Tokens) -> float:
    token = _only(tokens, "a number")
    if token.type not in ("number", "percentage"):
        raise _expected("a number", tokens)
    return within(token.value / (100 if token.type == "percentage" else 1), "a number", -MAX_LENGTH, MAX_LENGTH)


def _keyword(tokens: Tokens) -> str:
    token = _only(tokens, "one word")
    if token.type != "ident":
        raise _expected("a word", tokens)
    return str(token.lower_value)


def color(tokens: Tokens) -> Color:
    token = _only(tokens, "a colour")
    if token.type == "function" and token.lower_name == "color-mix":
        return _mixed(token)
    return Color.parse("#" + token.value if token.type == "hash" else token.serialize().lower())


def _mixed(token: Token) -> Color:
    space, *parts = map(words, split(token.arguments))
    if [each.serialize().lower() for each in space] != ["in", "srgb"] or len(parts) != 2:
        raise _expected("color-mix(in srgb, a colour and a percentage, a colour)", [token])
    shares = [within(_factor(part[1:]), "a share", 0, 1) if part[1:] else None for part in parts]
    first = shares[0] if shares[0] is not None else 0.5 if shares[1] is None else 1 - shares[1]
    second = 1 - first if shares[1] is None else shares[1]
    one, other = (color(part[:1]) for part in parts)
    weights = first * one.alpha, second * other.alpha
    if not sum(weights):
        return TRANSPARENT
    mixed = one.with_alpha(255).mix(other.with_alpha(255), weights[1] / sum(weights))
    return mixed.with_alpha(round(sum(weights) / max(first + second, 1)))


def _family(tokens: Tokens) -> str:
    groups = [words(group) for group in split(tokens)]
    if not all(group and all(each.type in ("ident", "string") for each in group) for group in groups):
        raise _expected("names of fonts", tokens)
    return ", ".join(" ".join(each.value for each in group) for group in groups)


def _weight(tokens: Tokens) -> float | str:
    return _factor(tokens) if _is_numeric(_only(tokens, "a weight")) else _keyword(tokens)


def _one_of(**choices: Any) -> Reader:
    def read(tokens: Tokens) -> Any:
        if not _is(tokens, *choices):
            raise _expected(" or ".join(choices), tokens)
        return choices[_keyword(tokens)]

    return read


_CSS_CURSORS = {
    "pointer": "hand",
    **dict.fromkeys(("grab", "grabbing"), "move"),
    **dict.fromkeys(("col-resize", "ew-resize"), "resize-horizontal"),
    **dict.fromkeys(("row-resize", "ns-resize"), "resize-vertical"),
}


def _cursor(tokens: Tokens) -> str:
    word = _keyword(tokens)
    return Cursor(_CSS_CURSORS.get(word, word))


def _four(tokens: Tokens) -> tuple[float, ...]:
    if not 1 <= len(found := words(tokens)) <= 4:
        raise _expected("one to four lengths", tokens)
    return edges([_length([each]) for each in found], "lengths")


def _sides(name: str) -> Reader:
    return lambda tokens: dict(zip((f"{name}-{side}" for side in SIDES), _four(tokens), strict=True))


def _radius(tokens: Tokens) -> float | tuple[float, ...]:
    radii = _four(tokens)
    return radii[0] if len(set(radii)) == 1 else radii


def _line(name: str) -> Reader:
    def read(tokens: Tokens) -> Values:
        found = [each for each in words(tokens) if not _is([each], "solid")]
        if _is(tokens, "none") or (len(found) == 1 and _is_numeric(found[0]) and not found[0].value):
            return {f"{name}_width": 0.0}
        found.sort(key=_is_numeric)
        if len(found) != 2:
            raise _expected("a width and a colour, as in 1px solid grey", tokens)
        return {f"{name}_width": _length(found[1:]), f"{name}_color": color(found[:1])}

    return read


def _shadow(tokens: Tokens) -> Values:
    if _is(tokens, "none"):
        return {"shadow_color": TRANSPARENT}
    lengths = [each for each in words(tokens) if _is_numeric(each)]
    others = [each for each in words(tokens) if not _is_numeric(each)]
    if not 2 <= len(lengths) <= 4 or len(others) != 1:
        raise _expected("one shadow: x, y, blur, spread and a colour", tokens)
    x, y, blur, spread = (*(offset([each]) for each in lengths), 0.0, 0.0)[:4]
    deviation = within(blur, "the blur") / 2
    return {"shadow_color": color(others), "shadow_offset": (x, y), "shadow_blur": deviation, "shadow_spread": spread}


def _pair(x: str, y: str, read: Reader, second: float | None) -> Reader:
    def pair(tokens: Tokens) -> Values:
        if not 1 <= len(found := words(tokens)) <= 2:
            raise _expected("one or two values", tokens)
        return {x: read(found[:1]), y: read(found[-1:]) if found[1:] or second is None else second}

    return pair


def _seconds(token: Token) -> float:
    if token.type != "dimension" or token.lower_unit not in ("s", "ms"):
        raise _expected("a time such as 150ms", [token])
    return within(token.value / (1000 if token.lower_unit == "ms" else 1), "a time", 0, 3600)


def _transition(tokens: Tokens) -> Values:
    eases: dict[str, Ease] = {}
    for group in () if _is(tokens, "none") else map(words, split(tokens)):
        name = _keyword(group[:1]) if group and group[0].type == "ident" else None
        times = [_seconds(each) for each in group if _is_numeric(each)]
        modes = [each for each in group[name is not None :] if not _is_numeric(each)]
        if not 1 <= len(times) <= 2 or len(modes) > 1:
            raise _expected("a property, a time, an easing mode and a delay", group)
        ease = Ease(times[0], curve(modes[0].serialize() if modes else "ease"), sum(times[1:]))
        eases |= dict.fromkeys(["all"] if name in (None, "all") else _PROPERTIES[known(name or "")][0], ease)
    return {"transition": eases}


def _plain(name: str, read: Reader) -> tuple[tuple[str, ...], Reader]:
    prop = properties_of(Text).get(name)

    def checked(tokens: Tokens) -> Values:
        if name in INHERITED and _is(tokens, "inherit"):
            return {name: INHERIT}
        return {name: read(tokens) if prop is None else prop.check(read(tokens), "the value")}

    return (name.partition("-")[0],), checked


_SAME_NAME: dict[str, Reader] = {
    **dict.fromkeys(("color", "background-color", "border-color", "outline-color", "accent-color"), color),
    **dict.fromkeys(("caret-color", "placeholder-color", "selection-color"), color),
    **dict.fromkeys(("width", "height", "min-width", "min-height", "natural-width", "natural-height"), _size),
    **dict.fromkeys(("border-width", "outline-width", "font-size", "backdrop-blur"), _length),
    **dict.fromkeys(("outline-offset", "letter-spacing"), offset),
    **dict.fromkeys(("opacity", "line-spacing"), _factor),
    **dict.fromkeys(("text-align", "x-align", "y-align"), _keyword),
    "font-family": _family,
    "font-weight": _weight,
    "cursor": _cursor,
}
#: For each property of CSS, the actor's properties that it sets, and what reads their values.
_PROPERTIES: dict[str, tuple[tuple[str, ...], Reader]] = {
    **{name: _plain(name.replace("-", "_"), read) for name, read in _SAME_NAME.items()},
    **{f"{name}-{side}": _plain(f"{name}-{side}", _length) for name in ("margin", "padding") for side in SIDES},
    **{name: ((name,), _sides(name)) for name in ("margin", "padding")},
    **{name: ((f"{name}_width", f"{name}_color"), _line(name)) for name in ("border", "outline")},
    "background": _plain("background_color", lambda tokens: TRANSPARENT if _is(tokens, "none") else color(tokens)),
    "border-radius": _plain("corner_radius", _radius),
    "gap": _plain("spacing", _length),
    "font-style": _plain("italic", _one_of(normal=False, italic=True)),
    "text-decoration": _plain("underline", _one_of(none=False, underline=True)),
    "box-shadow": (("shadow_color", "shadow_offset", "shadow_blur", "shadow_spread"), _shadow),
    "scale": (("scale_x", "scale_y"), _pair("scale_x", "scale_y", _factor, None)),
    "translate": (("translation_x", "translation_y"), _pair("translation_x", "translation_y", offset, 0.0)),
    "transition": ((), _transition),
}
#: The actors' properties that a sheet can reach.
STYLED = frozenset(name for names, _ in _PROPERTIES.values() for name in names)


def known(name: str) -> str:
    if name not in _PROPERTIES:
        raise InvalidValueError(f"there is no property {name!r}{suggestion(name, _PROPERTIES)}")
    return name


def read(name: str, tokens: Tokens) -> Values:
    """The actor's values for one declaration, which holds no `var()`."""
    values: Values = _PROPERTIES[name][1](tokens)
    return values
