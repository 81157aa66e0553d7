"""How a mistake in a style sheet is told."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from renderlist import Error, InvalidValueError
from renderlist.base.help import describe_attributes

_LONGEST = 600


@describe_attributes
class StyleError(Error):
    """A style sheet has a mistake. `line` counts from 1, and is None if the whole file is at fault."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        if len(cause) > _LONGEST:  # it quotes the sheet, in which a name may have any length
            cause = f"{cause[: _LONGEST // 2]}…{cause[-_LONGEST // 3 :]}"
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.cause}"


@contextmanager
def located(file: str, line: int, subject: str = "") -> Iterator[None]:
    """Give the bad values of the block a place."""
    try:
        yield
    except InvalidValueError as error:
        raise StyleError(file, line, f"{subject}: {error}" if subject else str(error)) from None
