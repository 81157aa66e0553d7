"""What the fields and `Form` share to judge a value."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeAlias

from renderlist import InvalidValueError

#: It finds fault by returning a message or False, or by raising `ValueError`.
Validator: TypeAlias = Callable[[Any], object]
InputFilter: TypeAlias = "str | re.Pattern[str] | Callable[[str], str]"

INVALID = "This is not valid."


def check_validator(value: Callable[[Any], object], name: str) -> Callable[[Any], object]:
    if not callable(value):
        raise InvalidValueError(f"{name} must be callable, not {value!r}")
    return value


def check_filter(value: str | re.Pattern[str] | Callable[[str], str], name: str) -> InputFilter:
    if not (callable(value) or isinstance(value, str | re.Pattern)):
        raise InvalidValueError(f"{name} must be a regular expression or a function, not {value!r}")
    try:
        if isinstance(value, str):
            re.compile(value)
    except re.error as error:
        raise InvalidValueError(f"{name} is not a regular expression: {error}") from None
    return value


def fault_in(value: object, validator: Validator | None) -> str:
    """The message for a value, which is empty if all is well."""
    try:
        verdict = None if validator is None else validator(value)
    except ValueError as error:
        return str(error) or INVALID
    return verdict if isinstance(verdict, str) else INVALID if verdict is False else ""


def filtered(text: str, input_filter: InputFilter) -> str:
    if callable(input_filter):
        return str(input_filter(text))
    return "".join(match[0] for match in re.finditer(input_filter, text))
