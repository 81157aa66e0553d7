"""Reads the queries of `@media` rules, and tells whether they hold for a stage."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from renderlist import InvalidValueError
from renderlist.base.color import TRANSPARENT

from .basics import length
from .relative import Basis, worked_out
from .tokens import Token, Tokens, expected, is_word, shown, split, words

# As in a browser, an em in a query does not depend on any sheet.
_BASIS = Basis(16.0, 16.0, TRANSPARENT, False)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SIGNS = "<", ">", "="


class Medium(NamedTuple):
    width: float
    height: float
    theme: str


Query: TypeAlias = Callable[[Medium], bool]


def parse_query(tokens: Tokens) -> Query:
    choices = [_condition(words(group)) for group in split(tokens)]
    return lambda medium: any(each(medium) for each in choices)


def _condition(tokens: list[Token]) -> Query:
    if is_word(tokens[:1], "not") and not is_word(tokens[1:2], "not"):
        denied = _condition(tokens[1:])
        return lambda medium: not denied(medium)
    tokens = tokens[is_word(tokens[:1], "only") :]
    joint = "or" if is_word(tokens[1:2], "or") else "and"
    if len(tokens) % 2 == 0 or not all(is_word([each], joint) for each in tokens[1::2]):
        raise InvalidValueError("expected a query such as (min-width: 600px) and (prefers-color-scheme: dark)")
    parts = [_part(each) for each in tokens[::2]]
    return lambda medium: (any if joint == "or" else all)(each(medium) for each in parts)


def _part(token: Token) -> Query:
    if is_word([token], "all", "screen", "print"):
        return lambda medium: token.lower_value != "print"
    if token.type != "() block" or not (found := words(token.content)):
        raise expected("screen, or a feature in brackets", [token])
    if found[0].type == "() block" or is_word(found[:1], "not"):
        return _condition(found)
    if any(each in _SIGNS for each in found):
        return _range(found)
    name, value = found[0].serialize().lower(), found[2:] if found[1:2] == [":"] else []
    if name == "prefers-color-scheme":
        if not is_word(value, "light", "dark"):
            raise expected("(prefers-color-scheme: light) or dark", [token])
        return lambda medium: bool(medium.theme == value[0].lower_value)
    if name == "orientation":
        if not is_word(value, "portrait", "landscape"):
            raise expected("(orientation: portrait) or landscape", [token])
        return lambda medium: (medium.width > medium.height) == is_word(value, "landscape")
    bound, _, side = name.rpartition("-")
    if side not in ("width", "height") or bound not in ("", "min", "max"):
        known = "width, height, orientation and prefers-color-scheme"
        raise InvalidValueError(f"{shown([token])} is not supported; the features are {known}")
    compare, size = _COMPARISONS[{"min": ">=", "max": "<=", "": "="}[bound]], _length(value)
    return lambda medium: compare(getattr(medium, side), size)


def _range(tokens: list[Token]) -> Query:
    """As in (400px <= width < 800px)."""
    terms: list[str | float] = []
    signs = [""]
    for token in tokens:
        if token in _SIGNS:
            signs[-1] += token.value
        else:
            terms.append(token.lower_value if is_word([token], "width", "height") else _length([token]))
            signs.append("")
    if signs.pop(0) or signs.pop() or not all(sign in _COMPARISONS for sign in signs) or str not in map(type, terms):
        raise expected("a range such as 400px <= width < 800px", tokens)

    def holds(medium: Medium) -> bool:
        sizes = [getattr(medium, each) if isinstance(each, str) else each for each in terms]
        return all(_COMPARISONS[sign](*sizes[index : index + 2]) for index, sign in enumerate(signs))

    return holds


def _length(tokens: Tokens) -> float:
    return length(worked_out("width", tokens, _BASIS))
