"""Reads the sheets of the default look, which every program with a widget waits for.

They are known to be right and use little of CSS's syntax, so a few patterns do, and a block of declarations is read
only when its rule first matches. A test holds the result to that of `parse_rules`.

The common sheets hold everywhere. A class of widget may name one more in `_default_sheet`, as a path in this package.
It is read when such a widget is first styled, and holds for the widget and all in it. Of the ancestors outside,
its selectors know only the theme, as in `:dark Plot`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache, partial

from .rules import Block, Declaration, Rule, RuleSet
from .selectors import Selector, Step, type_name
from .tokens import Function, Token, Word

#: The folder of the widgets, under which these sheets lie.
PACKAGE = os.path.dirname(os.path.dirname(__file__))
_COMMON = "data/themes.css", "data/widgets.css", "views/data/views.css"
_FACT = re.compile(r":not\(([^)]*)\)|([.:#]?[\w-]+)")
_TOKEN = re.compile(r"(\s+)|(-?[\d.]+)(%|[a-z]*)|(#?[\w-]+)(\(?)|(.)")


@cache
def default_sheets() -> tuple[RuleSet, ...]:
    return tuple(map(package_sheet, _COMMON))


@cache
def sheets_of(kind: type) -> tuple[str, ...]:
    """The sheets that a class and its bases name."""
    return tuple(vars(base)["_default_sheet"] for base in kind.__mro__ if "_default_sheet" in vars(base))


@cache
def package_sheet(name: str) -> RuleSet:
    path = os.path.join(PACKAGE, *name.split("/"))
    with open(path, encoding="utf-8") as file:
        text, *commented = file.read().split("/*")
    for piece in commented:
        comment, _, rest = piece.partition("*/")
        text += "\n" * comment.count("\n") + rest
    rules, line = [], 1
    for source in text.split("}")[:-1]:
        prelude, _, body = source.partition("{")
        block = Block(partial(_declarations, body, path, line + prelude.count("\n")))
        rules += [Rule(Selector(_steps(each), start), block) for each, start in _pieces(prelude, ",", line)]
        line += source.count("\n")
    return RuleSet(path, tuple(rules))


def _pieces(text: str, separator: str, line: int) -> Iterator[tuple[str, int]]:
    """What stands between the separators, with the line on which it starts."""
    for piece in text.split(separator):
        line += piece.count("\n")
        if stripped := piece.lstrip():
            yield stripped, line - stripped.count("\n")


def _steps(selector: str) -> tuple[Step, ...]:
    steps, is_child = [], False
    for compound in selector.split():
        if compound != ">":
            facts, unless = [], []
            for negated, fact in _FACT.findall(compound):
                if negated:
                    unless.append(_steps(negated)[0].facts)
                else:
                    facts.append(fact if fact[0] in ".:#" else type_name(fact))
            steps.append(Step(frozenset(facts), tuple(unless), is_child))
        is_child = compound == ">"
    return tuple(steps)


def _declarations(body: str, file: str, first_line: int) -> Iterator[Declaration]:
    for text, line in _pieces(body, ";", first_line):
        name, _, value = text.partition(":")
        yield Declaration(name, _tokens(value), file, line)


def _tokens(text: str) -> list[Token]:
    #: Those of the value, and of each function that is open.
    levels: list[list[Token]] = [[]]
    for space, number, unit, word, bracket, sign in _TOKEN.findall(text):
        if bracket:
            levels.append([])
            levels[-2].append(Function(word, levels[-1]))
        elif sign == ")":
            levels.pop()
        elif number:
            kind = "percentage" if unit == "%" else "dimension" if unit else "number"
            levels[-1].append(Word(kind, number + unit, float(number), unit))
        elif word:
            levels[-1].append(Word("hash" if word[0] == "#" else "ident", word, word.removeprefix("#")))
        else:
            levels[-1].append(Word("whitespace" if space else "literal", space or sign, space or sign))
    return levels[0]
