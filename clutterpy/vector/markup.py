"""The text of an SVG file, as it is being written: numbers, elements, and the definitions that they share."""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape

import numpy as np

from renderlist import Color, Matrix, Path, toolkit
from renderlist.resources.outline import CLOSE, CONTROL, LINE, MOVE, Outline
from renderlist.scene import reading

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
#: The start of the ids that the export makes up.
PREFIX = "cp-"


def number(value: float) -> str:
    return f"{round(value, 6) + 0.0:.7g}"


def escaped(text: str) -> str:
    """Any text, so that it stays text in an element or an attribute."""
    return escape(_NOT_XML.sub("\ufffd", text), {'"': "&quot;"})


def start_tag(name: str, /, **attributes: str | float | None) -> str:
    """`_` in a keyword stands for `-`, and None leaves it out."""
    pairs = (
        f' {key.replace("_", "-")}="{escaped(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{''.join(pairs)}>"


def tag(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """`content` is markup."""
    start = start_tag(name, **attributes)
    return f"{start}{content}</{name}>" if content else f"{start[:-1]}/>"


def transform(matrix: Matrix) -> str | None:
    if matrix[:4] != (1, 0, 0, 1):
        return f"matrix({' '.join(f'{each + 0.0:.9g}' for each in matrix[:6])})"
    return f"translate({number(matrix.tx)} {number(matrix.ty)})" if matrix.tx or matrix.ty else None


def paint(name: str, color: Color) -> dict[str, str | float | None]:
    """The attributes of a "fill" or a "stroke"."""
    return {
        name: str(color.with_alpha(255)),
        f"{name}_opacity": round(color.alpha / 255, 4) if color.alpha < 255 else None,
    }


def path_data(outline: Outline) -> str:
    points, kinds = reading.outline_arrays(outline)
    commands = {MOVE: "M", LINE: "L", CONTROL: " "}
    starts_curve = (kinds == CONTROL) & (np.roll(kinds, 1) != CONTROL)
    return "".join(
        "Z" if kind == CLOSE else f"{'C' if starts else commands.get(kind, ' ')}{number(x)} {number(y)}"
        for (x, y), kind, starts in zip(points.tolist(), kinds.tolist(), starts_curve.tolist(), strict=True)
    )


def box_data(box: Iterable[float], radii: Iterable[float]) -> str:
    x0, y0, x1, y1 = box
    return path_data(toolkit.outline_of(Path().rectangle(x0, y0, x1 - x0, y1 - y0, tuple(radii))))


class Definitions:
    """Equal definitions are written once."""

    def __init__(self) -> None:
        self._ids: dict[object, str] = {}
        self.markup: list[str] = []

    def add(self, name: str, content: str = "", /, **attributes: str | float | None) -> str:
        """Returns a reference to the element, such as "#cp-1"."""
        key = name, content, *attributes.items()
        if key not in self._ids:
            self._ids[key] = f"{PREFIX}{len(self._ids) + 1}"
            self.markup.append(tag(name, content, id=self._ids[key], **attributes))
        return f"#{self._ids[key]}"

    def url(self, name: str, content: str = "", /, **attributes: str | float | None) -> str:
        return f"url({self.add(name, content, **attributes)})"
