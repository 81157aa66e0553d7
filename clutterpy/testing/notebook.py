"""Pixels in the forms that notebooks show."""

from __future__ import annotations

import base64
import html
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .files import png

#: A PNG file, and the size to show it at.
Shown = tuple[bytes, dict[str, int]]
_GAP, _GAP_COLOR = 4, (128, 128, 128, 255)


class Picture(np.ndarray[Any, Any]):
    """An array of pixels that a notebook shows as a picture. What is computed from it is a plain array."""

    #: Its pixels to a logical one.
    scale = 1.0

    def __array_finalize__(self, source: object) -> None:
        self.scale = getattr(source, "scale", 1.0)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def _repr_png_(self) -> Shown | None:
        is_picture = self.dtype == np.uint8 and self.ndim == 3 and self.shape[2] == 4 and self.size
        return shown(np.asarray(self), self.scale) if is_picture else None


def as_picture(pixels: Array, scale: float = 1.0) -> Array:
    picture = pixels.view(Picture)
    picture.scale = scale
    return picture


def shown(pixels: Array, scale: float = 1.0) -> Shown:
    height, width = (max(round(side / scale), 1) for side in pixels.shape[:2])
    return png(np.ascontiguousarray(pixels)), {"width": width, "height": height}


def side_by_side(*pictures: Array) -> Shown:
    height = max(len(each) for each in pictures)
    sheet = np.full((height, sum(each.shape[1] + _GAP for each in pictures) - _GAP, 4), _GAP_COLOR, np.uint8)
    left = 0
    for each in pictures:
        sheet[: len(each), left : left + each.shape[1]] = each
        left += each.shape[1] + _GAP
    return shown(sheet)


def captioned(summary: str, **pictures: Array) -> str:
    """HTML for a sentence, and under it each picture with its name."""
    figures = (
        f'<figure style="margin:0"><figcaption>{name.capitalize()}</figcaption><img alt="{name}" '
        f'style="max-width:100%" src="data:image/png;base64,{base64.b64encode(png(pixels)).decode()}"></figure>'
        for name, pixels in pictures.items()
    )
    return f'<p>{html.escape(summary)}</p><div style="display:flex;gap:8px">{"".join(figures)}</div>'
