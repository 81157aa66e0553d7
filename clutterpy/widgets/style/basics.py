"""Reads the values that many properties share: lengths, numbers, words and colours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from renderlist import Color
from renderlist.base.checks import within
from renderlist.base.color import TRANSPARENT
from renderlist.base.fields import HashedByFields

from .tokens import Token, Tokens, expected, only, split, words

MAX_LENGTH = 100_000
#: In ems of the stage's font, and the last two of the parent's.
FONT_SIZES = {
    **{"xx-small": 0.6, "x-small": 0.75, "small": 8 / 9, "medium": 1.0, "large": 1.2, "x-large": 1.5, "xx-large": 2.0},
    **{"smaller": 1 / 1.2, "larger": 1.2},
}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Share(HashedByFields):
    """A length that only layout can tell: a fraction of some side, and so many pixels more."""

    fraction: float
    pixels: float = 0.0

    def __neg__(self) -> Share:
        return Share(-self.fraction, -self.pixels)


def offset(tokens: Tokens, least: float = -MAX_LENGTH) -> float:
    token = only(tokens, "a length")
    if token.type == "length" and not token.value.fraction:  # what was worked out is clamped, as in CSS
        return float(min(max(token.value.pixels, least), MAX_LENGTH))
    if token.type != "number" and not (token.type == "dimension" and token.lower_unit == "px"):
        raise expected("a length such as 8px", tokens)
    return within(token.value, "a length", least, MAX_LENGTH)


def length(tokens: Tokens) -> float:
    return offset(tokens, 0)


def portion(tokens: Tokens, least: float = 0) -> Any:
    """A length, or a `Share` if it has a percentage in it."""
    for token in tokens:
        if token.type == "percentage" and only(tokens, "a length"):
            return Share(within(token.value, "a percentage", least, MAX_LENGTH) / 100) if token.value else 0.0
        if token.type == "length" and token.value.fraction and only(tokens, "a length"):
            return token.value
    return offset(tokens, least)


def factor(tokens: Tokens) -> float:
    token = only(tokens, "a number")
    if token.type not in ("number", "percentage"):
        raise expected("a number", tokens)
    return within(token.value / (100 if token.type == "percentage" else 1), "a number", -MAX_LENGTH, MAX_LENGTH)


def keyword(tokens: Tokens) -> str:
    token = only(tokens, "one word")
    if token.type != "ident":
        raise expected("a word", tokens)
    return str(token.lower_value)


def color(tokens: Tokens) -> Color:
    token = only(tokens, "a colour")
    if token.type == "function" and token.lower_name == "color-mix":
        return _mixed(token)
    text = "#" + token.value if token.type == "hash" else token.serialize().lower()
    if token.type == "function" and token.lower_name in ("rgb", "rgba", "hsl", "hsla") and "," in text:
        # In CSS, either name takes three channels or four.
        text = text[:3] + ("a" if text.count(",") == 3 else "") + text[len(token.name) :]
    return Color.parse(text)


def _mixed(token: Token) -> Color:
    space, *parts = map(words, split(token.arguments))
    if [each.serialize().lower() for each in space] != ["in", "srgb"] or len(parts) != 2:
        raise expected("color-mix(in srgb, a colour and a percentage, a colour)", [token])
    shares = [within(factor(part[1:]), "a share", 0, 1) if part[1:] else None for part in parts]
    first = shares[0] if shares[0] is not None else 0.5 if shares[1] is None else 1 - shares[1]
    second = 1 - first if shares[1] is None else shares[1]
    one, other = (color(part[:1]) for part in parts)
    weights = first * one.alpha, second * other.alpha
    if not sum(weights):
        return TRANSPARENT
    mixed = one.with_alpha(255).mix(other.with_alpha(255), weights[1] / sum(weights))
    return mixed.with_alpha(round(sum(weights) / max(first + second, 1)))
