"""Cells as the text that spreadsheets put on the clipboard: a line for each row, with tabs between."""

from __future__ import annotations

import re
from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .cell_values import exact_text

# A spreadsheet runs such text as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[\t\r\n]|^"')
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
    rows: list[list[str]] = [[]]
    for match in _CELL.finditer(text):
        quoted, bare, end = match.groups()
        if not match[0] and not rows[-1]:
            break
        cell = bare if quoted is None else quoted.replace('""', '"').replace("\r\n", "\n")
        rows[-1].append(cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)
        if end != "\t":
            rows.append([])
    return rows[:-1]
