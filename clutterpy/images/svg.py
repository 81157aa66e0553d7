"""SVG drawings, which resvg renders at whatever size they are seen."""

from __future__ import annotations

import io
import math
import re
from typing import IO
from xml.etree import ElementTree

import numpy as np

from renderlist import Texture

MAX_BYTES = 32 * 2**20
MAX_NATURAL_SIDE = 16384
#: A drawing that is seen larger than this, in device pixels, is stretched.
MAX_RENDERED_SIDE = 4096
_KEPT_SIZES = 4
_NAMESPACE = "http://www.w3.org/2000/svg"
_UNITS = {"": 1.0, "px": 1.0, "pt": 96 / 72, "pc": 16.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96.0, "em": 16.0}
_LENGTH = re.compile(r"\s*([-+.\d]+(?:[eE][-+]?\d+)?)\s*([a-z]*)\s*")


def _length(text: str) -> float | None:
    match = _LENGTH.fullmatch(text)
    return float(match[1]) * _UNITS[match[2]] if match and match[2] in _UNITS else None


class Drawing:
    def __init__(self, file: IO[bytes], folder: str | None, limit: int | None) -> None:
        data = file.read(MAX_BYTES + 1)
        try:
            root = ElementTree.fromstring(data)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            if b"<svg" not in data[:4096]:
                raise ValueError("it is in no known image format") from None
            cause = f"it has more than {MAX_BYTES:,} bytes" if len(data) > MAX_BYTES else error
            raise ValueError(f"the SVG cannot be read: {cause}") from None
        if root.tag == "svg":
            root.set("xmlns", _NAMESPACE)
        elif root.tag != f"{{{_NAMESPACE}}}svg":
            raise ValueError("it is in no known image format")

        view = [float(each) for each in root.get("viewBox", "").replace(",", " ").split()]
        across, down = view[2:] if len(view) == 4 and min(view[2:]) > 0 else (300.0, 150.0)
        width, height = _length(root.get("width", "")), _length(root.get("height", ""))
        if view:
            width = height * across / down if width is None and height is not None else width
            height = width * down / across if height is None and width is not None else height
        width, height = across if width is None else width, down if height is None else height
        if not 0 < min(width, height) <= max(width, height) <= MAX_NATURAL_SIDE:
            raise ValueError(f"it is {width:g}x{height:g}, and an SVG's sides must be from 1 to {MAX_NATURAL_SIDE}")
        if not view:
            root.set("viewBox", f"0 0 {width} {height}")
        shrink = 1.0 if limit is None else min(limit / max(width, height), 1.0)
        self.size = width * shrink, height * shrink
        self._root, self._folder = root, folder
        self._has_text = any(element.tag.endswith("text") for element in root.iter())
        self._rendered: dict[tuple[int, int], Texture] = {}

    def texture(self, scale: float) -> Texture:
        """The drawing with `scale` pixels to each of its own."""
        scale = min(scale, MAX_RENDERED_SIDE / max(self.size))
        width, height = (max(math.floor(side * scale + 0.5), 1) for side in self.size)
        texture = self._rendered.pop((width, height), None) or self._render(width, height)
        self._rendered = dict([*list(self._rendered.items())[1 - _KEPT_SIZES :], ((width, height), texture)])
        return texture

    def _render(self, width: int, height: int) -> Texture:
        from PIL import Image

        try:
            import resvg_py
        except ImportError:
            raise ValueError("SVG needs an extra: pip install 'clutterpy[svg]'") from None
        root = ElementTree.Element(self._root.tag, self._root.attrib, width=str(width), height=str(height))
        root.extend(self._root)
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, "unicode"),
            dpi=96,
            resources_dir=self._folder,
            skip_system_fonts=not self._has_text,
        )
        return Texture(np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")))
