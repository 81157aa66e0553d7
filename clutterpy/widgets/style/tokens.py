"""The tokens of a value. Those of a user's sheet are tinycss2's nodes, and these have as much of them as is read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

Token: TypeAlias = Any
Tokens: TypeAlias = Sequence[Token]


class Word:
    """Any token but a function. One of punctuation equals its text."""

    __slots__ = ("_text", "lower_unit", "type", "value")

    def __init__(self, kind: str, text: str, value: str | float, unit: str = "") -> None:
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
