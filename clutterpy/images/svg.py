"""SVG documents, which resvg renders at whatever size they are seen."""

from __future__ import annotations

import gzip
import io
import math
import os
import zlib
from base64 import b64decode, b64encode
from contextlib import ExitStack
from copy import deepcopy
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from renderlist import Texture
from renderlist.base.geometry import Array

from ..text import fonts
from .svg_fonts import choose_fonts
from .svg_limits import MAX_BYTES, Limits, check_bytes, check_tree, largest_tile
from .svg_style import HREFS, LENGTH, NAMESPACE, UNITS, extra, href, name_of

if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage

MAX_NATURAL_SIDE = 16384
#: A drawing that is seen larger than this, in device pixels, is stretched.
MAX_RENDERED_SIDE = 4096
#: resvg draws a pattern's whole tile, however little of it shows, and aborts if that does not fit in memory.
_MAX_TILE_PIXELS = 2**26
_LIMITS = Limits()
_KEPT_SIZES = 4
_MAX_INNER_FILES = 100
_GENERIC_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


class Document:
    """A parsed file. Its root always has a `viewBox`, and `size` is reduced to at most `max_side` a side."""

    def __init__(
        self, file: IO[bytes], folder: str | None, max_side: int | None = None, limits: Limits = _LIMITS
    ) -> None:
        self.root = root = _parse(_unpacked(file), limits)
        check_tree(root, limits)
        try:
            view = [float(each) for each in root.get("viewBox", "").replace(",", " ").split()]
        except ValueError:
            raise ValueError(f"its viewBox must be numbers, not {root.attrib['viewBox'][:40]!r}") from None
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
        shrink = 1.0 if max_side is None else min(max_side / max(width, height), 1.0)
        self.size, self.folder = (width * shrink, height * shrink), folder
        if largest_tile(self.sized(1.0)) > 16 * _MAX_TILE_PIXELS:
            raise ValueError(f"a pattern's tile has more than {16 * _MAX_TILE_PIXELS:,} pixels")
        self.has_text = has_text(root)
        self._rendered: dict[tuple[str, str], Texture] = {}
        if self.has_text:
            fonts.watchers.add(self)

    def texture(self, scale: float) -> Texture:
        """The drawing with `scale` pixels to each of its own."""
        root = self.sized(min(scale, MAX_RENDERED_SIDE / max(self.size)))
        size = root.attrib["width"], root.attrib["height"]
        texture = self._rendered.pop(size, None) or Texture(render(root, self.folder))
        self._rendered = dict([*list(self._rendered.items())[1 - _KEPT_SIZES :], (size, texture)])
        return texture

    def sized(self, scale: float) -> ElementTree.Element:
        """A root whose size is whole pixels, at that scale."""
        width, height = (str(max(math.floor(side * scale + 0.5), 1)) for side in self.size)
        root = ElementTree.Element(self.root.tag, self.root.attrib, width=width, height=height)
        root.extend(self.root)
        return root

    def _fonts_changed(self) -> None:
        self._rendered = {}


def has_text(root: ElementTree.Element) -> bool:
    """An `image` may hold another SVG, with text of its own."""
    return any(name_of(each) == "text" or _holds_svg(each) for each in root.iter())


def render(root: ElementTree.Element, folder: str | None) -> Array:
    """The RGBA pixels of a document, with straight alpha. Pictures that it names are looked for in `folder`."""
    from PIL import Image

    if (tile := largest_tile(root)) <= _MAX_TILE_PIXELS:
        return np.asarray(_draw(root, folder))
    size, shrink = (int(root.attrib["width"]), int(root.attrib["height"])), math.sqrt(_MAX_TILE_PIXELS / tile)
    across, down = (max(int(side * shrink), 1) for side in size)
    small = ElementTree.Element(root.tag, {"viewBox": "0 0 {} {}".format(*size), **root.attrib})
    small.attrib |= {"width": str(across), "height": str(down)}
    small.extend(root)
    return np.asarray(_draw(small, folder).resize(size, Image.Resampling.BILINEAR))


def _draw(root: ElementTree.Element, folder: str | None) -> PillowImage:
    from PIL import Image

    with extra():
        import resvg_py
    options: dict[str, Any] = {}
    with ExitStack() as stack:
        if has_text(root):
            root = deepcopy(root)
            side = max(float(root.attrib["width"]), float(root.attrib["height"]))
            for image in [*filter(_holds_svg, root.iter())][:_MAX_INNER_FILES]:
                try:
                    _draw_inner(image, folder, side)
                except (OSError, ValueError):  # it may be past a limit, so resvg draws the document without it
                    image.attrib.clear()
            faces = choose_fonts(root)
            # resvg takes fonts only as files, and a loaded font may have been packed, or be gone from its folder.
            scratch = stack.enter_context(TemporaryDirectory())
            options = {f"{name}_family": faces[0].families[0] for name in _GENERIC_FAMILIES} | {"font_files": []}
            for index, data in enumerate(dict.fromkeys(face.hb.blob.data for face in faces)):
                options["font_files"].append(path := os.path.join(scratch, f"{index}.ttf"))
                with open(path, "wb") as file:
                    file.write(data)
        text = ElementTree.tostring(root, "unicode")
        try:
            png = resvg_py.svg_to_bytes(text, dpi=96, resources_dir=folder, skip_system_fonts=True, **options)
        except BaseException as error:
            # A failure inside resvg comes as a class that cannot be imported, and is no `Exception`.
            if type(error).__name__ != "PanicException":
                raise
            raise ValueError(f"resvg cannot draw it: {error}") from None
    return Image.open(io.BytesIO(png)).convert("RGBA")


def _holds_svg(element: ElementTree.Element) -> bool:
    name = href(element).lower() if name_of(element) == "image" else ""
    return name.startswith("data:image/svg") or name.endswith(".svg")


def _draw_inner(image: ElementTree.Element, folder: str | None, side: float) -> None:
    """resvg leaves out the text of an SVG inside another, so such a one is handed to it as a picture."""
    from PIL import Image

    name = href(image)
    if name.startswith("data:"):
        kind, _, data = name.partition(",")
        inner = Document(io.BytesIO(b64decode(data) if "base64" in kind else unquote_to_bytes(data)), None)
    elif os.path.isfile(path := os.path.join(folder or "", name)):
        with open(path, "rb") as file:
            inner = Document(file, None)
    else:
        return
    if any(name_of(each) == "text" for each in inner.root.iter()):
        for each in inner.root.iter():
            if name_of(each) in ("image", "feImage") and (_holds_svg(each) or not href(each).startswith("data:")):
                each.attrib.clear()  # as in resvg, an inner file opens no others
        pixels = render(inner.sized(min(side, MAX_RENDERED_SIDE) / max(inner.size)), None)
        Image.fromarray(pixels).save(png := io.BytesIO(), "PNG", compress_level=1)
        if not {"width", "height"} & image.attrib.keys():
            image.attrib |= {"width": str(inner.size[0]), "height": str(inner.size[1])}
        image.attrib |= dict.fromkeys(HREFS, f"data:image/png;base64,{b64encode(png.getvalue()).decode()}")


def _length(text: str) -> float | None:
    match = LENGTH.fullmatch(text)
    return float(match[1]) * UNITS[match[2]] if match and match[2] in UNITS else None


def _unpacked(file: IO[bytes]) -> bytes:
    """A file's bytes, up to one more than the limit. It may be compressed, as `.svgz` is."""
    if not (data := file.read(MAX_BYTES + 1)).startswith(b"\x1f\x8b"):
        return data
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"it cannot be unpacked: {error}") from None


def _parse(data: bytes, limits: Limits) -> ElementTree.Element:
    try:
        check_bytes(data, limits)
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, expat.ExpatError, LookupError, ValueError) as error:
        if b"<svg" not in data[:4096].replace(b"\0", b""):
            raise ValueError("it is in no known image format") from None
        raise ValueError(f"the SVG cannot be read: {error}") from None
    if root.tag == "svg":
        root.set("xmlns", NAMESPACE)
    elif root.tag != f"{{{NAMESPACE}}}svg":
        raise ValueError("it is in no known image format")
    return root
