"""Reads the text of a style sheet into rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from renderlist import InvalidValueError

from . import values
from .errors import StyleError, located
from .selectors import Selector, parse_selector
from .tokens import Token, Tokens
from .values import Values

MAX_SIZE = 1_000_000


class Declaration:
    __slots__ = ("file", "is_variable", "line", "name", "tokens", "uses", "values")

    def __init__(self, name: str, tokens: Tokens, file: str, line: int) -> None:
        self.name, self.tokens, self.file, self.line = name, tokens, file, line
        self.is_variable = name.startswith("--")
        found = [values.variable_of(token) for token, _ in values.flattened(tokens)]
        #: The variables that it names, each with whether it has a fallback.
        self.uses = tuple((each[0], each[1] is not None) for each in found if each is not None)
        #: What it sets; None for a variable, or if that depends on one.
        self.values: Values | None = None
        if not (self.uses or self.is_variable):
            self.values = values.read(name, values.substituted(tokens, {}))


class Block:
    """The declarations that the selectors of one rule share. They are read when they are first wanted."""

    __slots__ = ("_declarations", "_read")

    def __init__(self, read: Callable[[], Iterable[Declaration]]) -> None:
        self._read = read
        self._declarations: tuple[Declaration, ...] | None = None

    @property
    def declarations(self) -> tuple[Declaration, ...]:
        if self._declarations is None:
            self._declarations = tuple(self._read())
        return self._declarations


class Rule(NamedTuple):
    selector: Selector
    block: Block


class RuleSet:
    """The rules of one sheet. Sets are compared by identity."""

    __slots__ = ("file", "rules")

    def __init__(self, file: str, rules: tuple[Rule, ...]) -> None:
        self.file, self.rules = file, rules


def read_rules(path: str) -> RuleSet:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_SIZE + 1)
    except (OSError, ValueError) as error:
        raise StyleError(path, None, f"cannot be read: {getattr(error, 'strerror', error)}") from None
    return parse_rules(data, path)


def parse_rules(source: str | bytes, file: str) -> RuleSet:
    import tinycss2

    if len(source) > MAX_SIZE:
        raise StyleError(file, None, f"a style sheet has at most {MAX_SIZE:,} bytes")
    options = {"skip_comments": True, "skip_whitespace": True}
    try:
        if isinstance(source, bytes):
            nodes = tinycss2.parse_stylesheet_bytes(source, **options)[0]
        else:
            nodes = tinycss2.parse_stylesheet(source, **options)
    except ValueError:  # Python refuses to read an integer of thousands of digits
        raise StyleError(file, None, "a number has too many digits") from None
    rules: list[Rule] = []
    for node in nodes:
        if node.type == "error":
            raise StyleError(file, node.source_line, "expected a selector, and declarations between { and }")
        if node.type == "at-rule":
            if node.lower_at_keyword == "charset":
                continue
            raise StyleError(file, node.source_line, f"@{node.at_keyword} is not supported")
        for token, depth in values.flattened([*node.prelude, *node.content]):
            if token.type == "error":
                raise StyleError(file, token.source_line, _FAULTS.get(token.kind, token.message))
            if depth > values.MAX_NESTING:
                raise StyleError(file, token.source_line, f"brackets nest at most {values.MAX_NESTING} deep")
        selectors = list(_selectors(node, file))
        declarations = [_declaration(each, file) for each in tinycss2.parse_blocks_contents(node.content, **options)]
        block = Block(declarations.copy)
        rules += (Rule(selector, block) for selector in selectors)
    return RuleSet(file, tuple(rules))


_FAULTS = {
    **{bracket: f"this {bracket} closes nothing" for bracket in ")]}"},
    **dict.fromkeys(("bad-string", "eof-in-string"), "a quotation is not closed"),
}


def _selectors(rule: Any, file: str) -> Iterator[Selector]:
    for group in values.split(rule.prelude):
        with located(file, (values.words(group) or [rule])[0].source_line):
            yield parse_selector(group)


def _declaration(node: Token, file: str) -> Declaration:
    line = node.source_line
    if node.type != "declaration":
        nested = node.type == "qualified-rule"
        raise StyleError(file, line, "rules do not nest; is a } missing?" if nested else "expected 'name: value;'")
    with located(file, line):
        name = node.name if node.name.startswith("--") else values.known(node.lower_name)
    with located(file, line, name):
        if node.important:
            raise InvalidValueError("!important is not supported")
        if not values.words(node.value):
            raise InvalidValueError("the value is missing")
        if ":" in node.value:
            raise InvalidValueError(f"a ';' is missing in {values.shown(node.value)}")
        return Declaration(name, node.value, file, line)
