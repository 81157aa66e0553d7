"""How a mistake in a style sheet is told."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from renderlist import Error, InvalidValueError
from renderlist.base.help import describe_attributes

_LONGEST = 600


@describe_attributes
class StyleError(Error):
    """Raised when a style sheet has a mistake."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        if len(cause) > _LONGEST:  # it quotes the sheet, in which a name may have any length
            cause = f"{cause[: _LONGEST // 2]}…{cause[-_LONGEST // 3 :]}"
        super().__init__(file, line, cause)
        self.file = file
        """The name of the sheet's file."""
        self.line = line
        """The number of the line with the mistake, counted from 1, or None if the whole file is at fault."""
        self.cause = cause
        """The message that says what is wrong, without the place."""

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.cause}"


@contextmanager
def located(file: str, line: int, subject: str = "") -> Iterator[None]:
    """Give the bad values of the block a place."""
    try:
        yield
    except InvalidValueError as error:
        raise StyleError(file, line, f"{subject}: {error}" if subject else str(error)) from None
