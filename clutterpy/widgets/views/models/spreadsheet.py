"""Cells as the text that spreadsheets put on the clipboard: a line for each row, with tabs between."""

from __future__ import annotations

import re
from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .cell_values import exact_text

MAX_PASTED_CELLS, MAX_PASTED_CHARACTERS = 1_000_000, 100_000_000
# A spreadsheet runs such text as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[\t\r\n]|^["\ufeff]')
_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\r\n]*))(\t|\r\n|\r|\n|\Z)')


def _cell_text(value: Any) -> str:
    text = exact_text(value)
    if not isinstance(value, Number) and _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def texts_of(values: Array | Iterable[Any]) -> list[str]:
    """Each value as it is written between the tabs."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf" and not hasattr(values, "mask"):
        texts = values.astype(str)
        texts[values != values] = ""
        return texts.tolist()  # type: ignore[no-any-return]
    return list(map(_cell_text, values))


def to_text(rows: Iterable[Iterable[str]]) -> str:
    lines = list(map("\t".join, rows))
    # A last line that is empty would be taken for no line.
    return "\n".join(lines) + "\n" * (lines[-1:] == [""])


def from_text(text: str) -> list[list[str]]:
    """Raises `ValueError` past a limit."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise ValueError(f"{len(text):,} characters are too many to paste; the limit is {MAX_PASTED_CHARACTERS:,}")
    rows: list[list[str]] = [[]]
    for count, match in enumerate(_CELL.finditer(text.removeprefix("\ufeff"))):
        quoted, bare, end = match.groups()
        if not match[0] and not rows[-1]:
            break
        if count == MAX_PASTED_CELLS:
            raise ValueError(f"There are too many cells to paste at once; the limit is {MAX_PASTED_CELLS:,}")
        cell = bare if quoted is None else quoted.replace('""', '"')
        cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
        rows[-1].append(cell.replace("\r\n", "\n"))
        if end != "\t":
            rows.append([])
    rows.pop()
    # Among rows of several cells, a blank line at the end is an editor's, and would empty a cell below them.
    if any(len(row) > 1 for row in rows):
        while len(rows[-1]) == 1 and not rows[-1][0].strip():
            rows.pop()
    return rows
