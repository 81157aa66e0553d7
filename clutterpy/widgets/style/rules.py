"""Reads the text of a style sheet into rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from renderlist import InvalidValueError

from . import values
from .errors import StyleError, located
from .selectors import Selector, parse_selector
from .tokens import MAX_NESTING, Token, Tokens, flattened, shown, split, substituted, variable_of, words
from .values import Values

if TYPE_CHECKING:
    from .media import Query

MAX_SIZE = 1_000_000
_OPTIONS = {"skip_comments": True, "skip_whitespace": True}


class Declaration:
    __slots__ = ("file", "is_important", "is_variable", "line", "name", "tokens", "uses", "values")

    def __init__(self, name: str, tokens: Tokens, file: str, line: int, is_important: bool = False) -> None:
        self.name, self.tokens, self.file, self.line, self.is_important = name, tokens, file, line, is_important
        self.is_variable = name.startswith("--")
        found = [variable_of(token) for token, _ in flattened(tokens)]
        #: The variables that it names, each with whether it has a fallback.
        self.uses = tuple((each[0], each[1] is not None) for each in found if each is not None)
        #: What it sets; None for a variable, or if that depends on one.
        self.values: Values | None = None
        if not (self.uses or self.is_variable):
            self.values = values.read(name, substituted(tokens, {}))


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

    __slots__ = ("file", "queries", "rules")

    def __init__(self, file: str, rules: tuple[Rule, ...], queries: dict[Query, range] | None = None) -> None:
        self.file, self.rules = file, rules
        #: Those of its `@media` rules, each with the indices of the rules in it.
        self.queries = queries or {}

    def without(self, unmet: frozenset[Query]) -> Iterable[Rule]:
        """The rules that hold while these queries do not."""
        left_out = set[int]().union(*map(self.queries.__getitem__, unmet.intersection(self.queries)))
        return [rule for index, rule in enumerate(self.rules) if index not in left_out] if left_out else self.rules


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
    try:
        if isinstance(source, bytes):
            nodes = tinycss2.parse_stylesheet_bytes(source, **_OPTIONS)[0]
        else:
            nodes = tinycss2.parse_stylesheet(source, **_OPTIONS)
    except ValueError:  # Python refuses to read an integer of thousands of digits
        raise StyleError(file, None, "a number has too many digits") from None
    rules: list[Rule] = []
    queries: dict[Query, range] = {}
    _gather(nodes, file, rules, queries)
    return RuleSet(file, tuple(rules), queries)


def _gather(nodes: Iterable[Any], file: str, rules: list[Rule], queries: dict[Query, range]) -> None:
    import tinycss2

    for node in nodes:
        if node.type == "error":
            raise StyleError(file, node.source_line, "expected a selector, and declarations between { and }")
        if node.type == "at-rule":
            if node.lower_at_keyword == "charset":
                continue
            if node.lower_at_keyword != "media":
                advice = _AT_RULES.get(node.lower_at_keyword, "")
                raise StyleError(file, node.source_line, f"@{node.at_keyword} is not supported{advice}")
            if node.content is None:
                raise StyleError(file, node.source_line, "@media needs rules between { and }")
        for token, depth in flattened([*node.prelude, *node.content]):
            if token.type == "error":
                raise StyleError(file, token.source_line, _FAULTS.get(token.kind, token.message))
            if depth > MAX_NESTING:
                raise StyleError(file, token.source_line, f"brackets nest at most {MAX_NESTING} deep")
        if node.type == "at-rule":
            from .media import parse_query

            with located(file, node.source_line, "@media"):
                query, first = parse_query(node.prelude), len(rules)
            _gather(tinycss2.parse_rule_list(node.content, **_OPTIONS), file, rules, queries)
            queries[query] = range(first, len(rules))
            continue
        selectors = list(_selectors(node, file))
        declarations = [_declaration(each, file) for each in tinycss2.parse_blocks_contents(node.content, **_OPTIONS)]
        block = Block(declarations.copy)
        rules += (Rule(selector, block) for selector in selectors)


_AT_RULES = {"import": "; attach each sheet", "font-face": "; call load_font"}
_FAULTS = {
    **{bracket: f"this {bracket} closes nothing" for bracket in ")]}"},
    **dict.fromkeys(("bad-string", "eof-in-string"), "a quotation is not closed"),
}


def _selectors(rule: Any, file: str) -> Iterator[Selector]:
    for group in split(rule.prelude):
        with located(file, (words(group) or [rule])[0].source_line):
            yield parse_selector(group)


def _declaration(node: Token, file: str) -> Declaration:
    line = node.source_line
    if node.type != "declaration":
        nested = node.type in ("qualified-rule", "at-rule")
        raise StyleError(file, line, "rules do not nest; is a } missing?" if nested else "expected 'name: value;'")
    with located(file, line):
        name = node.name if node.name.startswith("--") else values.known(node.lower_name)
    with located(file, line, name):
        if not words(node.value):
            raise InvalidValueError("the value is missing")
        if ":" in node.value:
            raise InvalidValueError(f"a ';' is missing in {shown(node.value)}")
        return Declaration(name, node.value, file, line, node.important)
