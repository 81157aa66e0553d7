"""Works out `em`, `rem`, `calc()`, `currentColor` and their kin, by rewriting them as tokens that stand alone."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from renderlist import Color, InvalidValueError

from .basics import FONT_SIZES, Share
from .tokens import Function, Token, Tokens, Word, expected, inside, is_word, shown, split, words

#: What the stage's own font size is relative to.
FONT_SIZE = 13.0
_PIXELS = {"px": 1.0, "pt": 96 / 72, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4}
_MATH = "calc", "min", "max", "clamp"
#: The properties in which a percentage is one of the font's size.
_OF_THE_FONT = "font-size", "line-height", "letter-spacing"
_SECONDS = {"s": 1.0, "ms": 0.001}

#: How much there is of each unit: "" for a plain number, "px", "%" or "s".
_Amount = dict[str, float]


class Basis(NamedTuple):
    em: float
    rem: float
    color: Color
    is_dark: bool


def worked_out(name: str, tokens: Tokens, basis: Basis) -> list[Token]:
    """The tokens of a value for the property `name`. Each relative length becomes a token of the type "length"."""
    units = {unit: ("px", size) for unit, size in (_PIXELS | {"em": basis.em, "rem": basis.rem}).items()}
    units["%"] = ("px", basis.em / 100) if name in _OF_THE_FONT else ("%", 1.0)
    if name == "font-size" and is_word(tokens, *FONT_SIZES):
        word = words(tokens)[0].lower_value
        return [_token({"px": FONT_SIZES[word] * (basis.em if word.endswith("er") else basis.rem)}, tokens[0])]
    return _Rewriter(units, basis).rewrite(tokens)


class _Rewriter(NamedTuple):
    #: For each unit, the one that it is counted in, and how many of those it is.
    units: dict[str, tuple[str, float]]
    basis: Basis

    def rewrite(self, tokens: Tokens) -> list[Token]:
        result = []
        for token in tokens:
            name = token.lower_name if token.type == "function" else ""
            unit = "%" if token.type == "percentage" else token.lower_unit if token.type == "dimension" else "px"
            if name in _MATH or (unit != "px" and unit in self.units):
                result.append(_token(self._operand(token), token))
            elif name == "light-dark":
                if len(choices := split(token.arguments)) != 2:
                    raise expected("light-dark(a colour, a colour)", [token])
                result += self.rewrite(choices[self.basis.is_dark])
            elif name:
                result.append(Function(token.name, self.rewrite(token.arguments)))
            elif is_word([token], "currentcolor"):
                result.append(Word("hash", str(self.basis.color), str(self.basis.color)[1:]))
            else:
                result.append(token)
        return result

    def _sum(self, tokens: Tokens) -> _Amount:
        rest = deque(words(tokens))
        total = self._product(rest)
        while rest:
            if (sign := rest.popleft()) not in ("+", "-"):
                raise InvalidValueError(f"expected + or - with spaces round it, or * or /, in {shown(tokens)}")
            term = self._product(rest)
            if term.keys() != total.keys() and not {"px", "%"} >= term.keys() | total.keys():
                raise InvalidValueError(f"the terms of {shown(tokens)} are not of one kind")
            for unit, value in term.items():
                total[unit] = total.get(unit, 0.0) + (value if sign == "+" else -value)
        return total

    def _product(self, rest: deque[Token]) -> _Amount:
        result = self._operand(rest.popleft() if rest else None)
        while rest and rest[0] in ("*", "/"):
            divides, other = rest.popleft() == "/", self._operand(rest.popleft() if rest else None)
            if not divides and "" not in other:
                result, other = other, result
            if "" not in other:
                raise InvalidValueError("a calculation multiplies and divides only by numbers with no unit")
            if divides and not other[""]:
                raise InvalidValueError("a calculation divides by zero")
            result = {unit: value / other[""] if divides else value * other[""] for unit, value in result.items()}
        return result

    def _operand(self, token: Token | None) -> _Amount:
        if token is None:
            raise InvalidValueError("a calculation lacks a value")
        if token.type == "() block" or (token.type == "function" and token.lower_name in ("calc", "")):
            return self._sum(inside(token))
        if token.type == "function" and token.lower_name in _MATH:
            return self._extreme(token)
        unit = {"number": "", "percentage": "%"}.get(token.type, getattr(token, "lower_unit", None) or "?")
        if unit in _SECONDS:
            return {"s": token.value * _SECONDS[unit]}
        if unit and unit not in self.units:
            raise expected("a number, a length or a time", [token])
        unit, size = self.units.get(unit, ("", 1.0))
        return {unit: token.value * size}

    def _extreme(self, token: Token) -> _Amount:
        amounts = [self._sum(group) for group in split(token.arguments)]
        if len(units := {unit for each in amounts for unit in each}) > 1:
            raise InvalidValueError(
                f"{token.lower_name}() of a percentage and a length, or of other unlike values, is not supported"
            )
        values = [each[unit] for each in amounts for unit in units]
        if token.lower_name != "clamp":
            return {units.pop(): min(values) if token.lower_name == "min" else max(values)}
        if len(values) != 3:
            raise expected("clamp(the least, a value, the most)", [token])
        return {units.pop(): max(values[0], min(values[1:]))}


def _token(amount: _Amount, source: Token) -> Token:
    if not all(map(math.isfinite, amount.values())):
        raise InvalidValueError(f"{shown([source])} is too large")
    if "px" in amount:
        return Word("length", source.serialize(), Share(amount.get("%", 0.0) / 100, amount["px"]))
    ((unit, value),) = amount.items()
    return Word({"": "number", "%": "percentage"}.get(unit, "dimension"), f"{value:.10g}{unit}", value, unit)
