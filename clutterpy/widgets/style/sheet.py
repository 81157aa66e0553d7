"""Style sheets, and their attaching to stages."""

from __future__ import annotations

import os
from typing import Self

from renderlist import InvalidValueError
from renderlist.base.help import describe_attributes

from ...core.checks import string
from ...stage import Stage
from .rules import parse_rules, read_rules
from .styler import Styler


@describe_attributes
class StyleSheet:
    """Rules in a subset of CSS, which style the widgets of a stage. A mistake in them raises `StyleError`."""

    __slots__ = ("_rules", "name")

    def __init__(self, text: str, *, name: str = "<style>") -> None:
        self.name = string(name, "name")
        """The name that error messages give as the sheet's file."""
        self._rules = parse_rules(string(text, "text").removeprefix("\ufeff"), name)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """Read a style sheet from a file."""
        if not isinstance(path, str | os.PathLike):
            raise InvalidValueError(f"expected the path of a style sheet, not {path!r}")
        sheet = cls("", name=os.fspath(path))
        sheet._rules = read_rules(sheet.name)
        return sheet

    def attach(self, stage: Stage, *, replacing: StyleSheet | None = None) -> Self:
        """Style the widgets of `stage`, and return this sheet.

        It goes over the sheets that the stage has, or takes the place of `replacing`.
        """
        styler, own = Styler.of(stage), self._rules
        old = replacing._rules if isinstance(replacing, StyleSheet) else None
        if replacing is not None and old not in styler.sheets:
            raise InvalidValueError(f"{replacing!r} is not attached to {stage!r}")
        sheets = [own if each is old else each for each in styler.sheets if each is not own]
        styler.use(sheets if own in sheets else [*sheets, own])
        return self

    def detach(self, stage: Stage) -> None:
        """Stop styling the widgets of `stage`."""
        styler = Styler.of(stage)
        if self._rules not in styler.sheets:
            raise InvalidValueError(f"{self!r} is not attached to {stage!r}")
        styler.use([each for each in styler.sheets if each is not self._rules], check=False)

    def __repr__(self) -> str:
        return f"<StyleSheet {self.name}>"
