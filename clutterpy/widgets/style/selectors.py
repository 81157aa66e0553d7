"""Selectors: how they are read, and what one step of them matches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from renderlist import InvalidValueError

from .tokens import Token, shown, split

MAX_STEPS = 32

#: The states that follow from the tree, the pointer and the focus.
AUTOMATIC_STATES = frozenset(
    ("hover", "focus", "focus-visible", "focus-within", "disabled", "rtl", "root", "light", "dark")
)
#: The states that a widget turns on itself.
OWN_STATES = frozenset(
    ("pressed", "checked", "indeterminate", "selected", "current", "expanded", "invalid", "read-only", "vertical")
)
_STATES = AUTOMATIC_STATES | OWN_STATES | {"enabled"}
_ENDS = [f"{end}-{among}" for end in ("first", "last", "only") for among in ("child", "of-type")]
_COUNTS = [f"nth-{end}{among}" for end in ("", "last-") for among in ("child", "of-type")]


class Place(NamedTuple):
    """A place among siblings: `step` * n + `start`, counted from the "first" or the "last"; or the "only" one."""

    end: str
    of_type: bool
    step: int = 0
    start: int = 1

    @staticmethod
    def of(fact: str) -> Place | None:
        """The place that a fact such as ":last-child" or ":nth-child(2,1)" stands for."""
        name, _, numbers = fact.rstrip(")").partition("(")
        if name[0] != ":" or name[1:] not in (*_ENDS, *_COUNTS):
            return None
        end = "only" if "only" in name else "last" if "last" in name else "first"
        return Place(end, name.endswith("type"), *map(int, numbers.split(",") if numbers else ()))

    def matches(self, before: int, after: int) -> bool:
        if self.end == "only":
            return not (before or after)
        beyond = (after if self.end == "last" else before) + 1 - self.start
        return beyond % self.step == 0 and beyond // self.step >= 0 if self.step else not beyond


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
            if state not in _STATES and state not in _ENDS:
                raise _unknown(state)
            facts.add(":" + state)
        elif token == ":" and kind == "function" and after.lower_name == "not":
            for group in split(after.arguments):
                first, *others = parse_selector(group).steps
                if others or first.unless:
                    raise InvalidValueError(":not() takes only types, classes, ids and states")
                unless.append(first.facts)
        elif token == ":" and kind == "function":
            facts.add(_counted(after))
        else:
            lacking = (
                "pseudo-elements" if after == ":"
                else "sibling selectors" if token in ("+", "~")
                else "attribute selectors" if token.type == "[] block"
                else ""
            )  # fmt: skip
            advice = f"{lacking} are not supported" if lacking else "use types, .classes, #ids, :states, spaces and '>'"
            raise InvalidValueError(f"{shown(tokens)} is not a selector; {advice}")
    return frozenset(facts), tuple(unless)


def _counted(function: Token) -> str:
    from tinycss2.nth import parse_nth

    if (name := function.lower_name) not in _COUNTS:
        raise _unknown(name)
    try:
        numbers = parse_nth(function.arguments)
    except (StopIteration, AttributeError):  # it has run out of tokens
        numbers = None
    if numbers is None:
        raise InvalidValueError(
            f":{name}() takes odd, even, or a count such as 3 or 2n+1, not {shown(function.arguments)}"
        )
    return f":{name}({numbers[0]},{numbers[1]})"


def _unknown(state: str) -> InvalidValueError:
    from .lacking import unknown_state

    if state in _COUNTS:
        return InvalidValueError(f":{state} needs a count, as in :{state}(2)")
    return unknown_state(state, {*_STATES, *_ENDS, *_COUNTS, "not"} - {state})
