"""The tokens of a value. Those of a user's sheet are tinycss2's nodes, and these have as much of them as is read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

Token: TypeAlias = Any
Tokens: TypeAlias = Sequence[Token]

MAX_NESTING = 16
MAX_TOKENS = 1000


class Word:
    """Any token but a function. One of punctuation equals its text."""

    __slots__ = ("_text", "lower_unit", "type", "value")

    def __init__(self, kind: str, text: str, value: Any, unit: str = "") -> None:
        self.type, self._text, self.value, self.lower_unit = kind, text, value, unit

    @property
    def lower_value(self) -> str:
        return self._text.lower()

    def serialize(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return self is other or (self.type == "literal" and self._text == other)


class Function:
    __slots__ = ("arguments", "lower_name", "name")
    type = "function"

    def __init__(self, name: str, arguments: list[Token]) -> None:
        self.name, self.lower_name, self.arguments = name, name.lower(), arguments

    def serialize(self) -> str:
        return f"{self.name}({''.join(token.serialize() for token in self.arguments)})"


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
        elif token.type == "() block":  # in a calculation
            result.append(Function("", substituted(token.content, variables)))
        else:
            result.append(token)
        if len(result) > MAX_TOKENS:
            break
    for count, (_, depth) in enumerate(flattened(result)):
        if count >= MAX_TOKENS or depth > MAX_NESTING:
            raise InvalidValueError(f"a value has at most {MAX_TOKENS} tokens, in brackets {MAX_NESTING} deep")
    return result


def expected(what: str, tokens: Tokens) -> InvalidValueError:
    return InvalidValueError(f"expected {what}, not {shown(tokens)}")


def only(tokens: Tokens, what: str) -> Token:
    if len(found := words(tokens)) != 1:
        raise expected(what, tokens)
    return found[0]


def is_word(tokens: Tokens, *keywords: str) -> bool:
    found = words(tokens)
    return len(found) == 1 and found[0].type == "ident" and found[0].lower_value in keywords


def is_numeric(token: Token) -> bool:
    return token.type in ("number", "dimension", "percentage", "length")
