"""Selectors: how they are read, and what one step of them matches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from .tokens import Token
from .values import shown, split

MAX_STEPS = 32

#: The states that follow from the tree, the pointer and the focus.
AUTOMATIC_STATES = frozenset(
    ("hover", "focus", "focus-visible", "focus-within", "disabled", "rtl", "root", "light", "dark")
)
#: The states that a widget turns on itself.
OWN_STATES = frozenset(
    ("pressed", "checked", "indeterminate", "selected", "current", "expanded", "invalid", "read-only", "vertical")
)
_STATES = AUTOMATIC_STATES | OWN_STATES


class Step(NamedTuple):
    """What one actor must be. Each fact is a type name, or starts with ".", "#" or ":"."""

    facts: frozenset[str]
    #: It must not have all the facts of any of these.
    unless: tuple[frozenset[str], ...]
    #: Whether it must be a child of the previous step's actor, and not only a descendant.
    is_child: bool

    def matches(self, facts: frozenset[str]) -> bool:
        return self.facts <= facts and not any(each <= facts for each in self.unless)


class Selector(NamedTuple):
    steps: tuple[Step, ...]
    line: int

    def facts(self) -> list[str]:
        return [fact for step in self.steps for group in (step.facts, *step.unless) for fact in group]

    @property
    def specificity(self) -> tuple[int, int, int]:
        marks = [fact[0] for fact in self.facts()]
        ids, classes = marks.count("#"), marks.count(".") + marks.count(":")
        return ids, classes, len(marks) - ids - classes


def type_name(name: str) -> str:
    """`TextField`, `textfield` and `text-field` are one type."""
    return name.lower().replace("-", "")


@cache
def type_names(kind: type) -> frozenset[str]:
    return frozenset(type_name(base.__name__) for base in kind.__mro__)


def parse_selector(tokens: Sequence[Token]) -> Selector:
    steps: list[Step] = []
    run: list[Token] = []
    is_child = False
    for token in (*tokens, None):
        if token is not None and token.type != "whitespace" and token != ">":
            run.append(token)
            continue
        if run:
            steps.append(Step(*_compound(run), is_child))
            run, is_child = [], False
        if token == ">":
            if is_child or not steps:
                raise InvalidValueError("'>' needs a selector before it")
            is_child = True
    if is_child or not steps:
        raise InvalidValueError("a selector is missing")
    if len(steps) > MAX_STEPS:
        raise InvalidValueError(f"a selector has at most {MAX_STEPS} steps")
    return Selector(tuple(steps), next(each.source_line for each in tokens if each.type != "whitespace"))


def _compound(tokens: Sequence[Token]) -> tuple[frozenset[str], tuple[frozenset[str], ...]]:
    facts, unless, rest = set(), [], iter(tokens)
    for token in rest:
        after: Any = next(rest, None) if token in (".", ":") else None
        kind = after and after.type
        if token is tokens[0] and token == "*":
            continue
        if token is tokens[0] and token.type == "ident" and token.value.replace("-", "_").isidentifier():
            facts.add(type_name(token.value) or "-")
        elif token.type == "hash":
            facts.add("#" + token.value)
        elif token == "." and kind == "ident":
            facts.add("." + after.value)
        elif token == ":" and kind == "ident":
            state = "pressed" if after.lower_value == "active" else after.lower_value
            if state not in _STATES:
                raise InvalidValueError(f"there is no state :{state}{suggestion(state, sorted(_STATES))}")
            facts.add(":" + state)
        elif token == ":" and kind == "function" and after.lower_name == "not":
            for group in split(after.arguments):
                first, *others = parse_selector(group).steps
                if others or first.unless:
                    raise InvalidValueError(":not() takes only types, classes, ids and states")
                unless.append(first.facts)
        else:
            raise InvalidValueError(
                f"{shown(tokens)} is not a selector; use types, .classes, #ids, :states, spaces and '>'"
            )
    return frozenset(facts), tuple(unless)
