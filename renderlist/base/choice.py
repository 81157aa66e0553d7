"""The base of every enum in both packages."""

from __future__ import annotations

from enum import StrEnum
from typing import Self

from .checks import suggestion
from .errors import InvalidValueError
from .help import describe_attributes


class Choice(StrEnum):
    """An enum whose members equal their lower-case names, and are made from them."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        describe_attributes(cls)

    @classmethod
    def _missing_(cls, value: object) -> Self:
        spelling = str(value).lower().replace("_", "-")
        for member in cls:
            if member.value == spelling:
                return member
        names = [member.value for member in cls]
        hint = suggestion(spelling, names) or f"; choose from {', '.join(names)}"
        raise InvalidValueError(f"{value!r} is not a valid {cls.__name__}{hint}")
