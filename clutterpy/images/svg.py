"""SVG documents, which resvg renders at whatever size they are seen."""

from __future__ import annotations

import io
import math
import os
import re
from base64 import b64decode, b64encode
from contextlib import ExitStack, suppress
from copy import deepcopy
from tempfile import TemporaryDirectory
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from renderlist import Texture
from renderlist.base.geometry import Array

from ..text import fonts
from .svg_fonts import choose_fonts
from .svg_style import HREFS, LENGTH, NAMESPACE, UNITS, extra, href, name_of

MAX_BYTES = 32 * 2**20
MAX_NATURAL_SIDE = 16384
#: A drawing that is seen larger than this, in device pixels, is stretched.
MAX_RENDERED_SIDE = 4096
_KEPT_SIZES = 4
_MAX_INNER_FILES = 100
_ENTITY = re.compile(r"&([^&;]+);")
_GENERIC_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


class Document:
    """A parsed file. Its root always has a `viewBox`, and `size` is reduced to at most `limit` a side."""

    def __init__(self, file: IO[bytes], folder: str | None, limit: int | None = None) -> None:
        self.root = root = _parse(file.read(MAX_BYTES + 1))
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
        shrink = 1.0 if limit is None else min(limit / max(width, height), 1.0)
        self.size, self.folder = (width * shrink, height * shrink), folder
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

    with extra():
        import resvg_py
    options: dict[str, Any] = {}
    with ExitStack() as stack:
        if has_text(root):
            root = deepcopy(root)
            side = max(float(root.attrib["width"]), float(root.attrib["height"]))
            for image in [*filter(_holds_svg, root.iter())][:_MAX_INNER_FILES]:
                with suppress(OSError, ValueError):  # resvg, too, draws the rest of the document
                    _draw_inner(image, folder, side)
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
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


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


def _parse(data: bytes) -> ElementTree.Element:
    try:
        _check_entities(data)
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, expat.ExpatError, LookupError, ValueError) as error:
        if b"<svg" not in data[:4096]:
            raise ValueError("it is in no known image format") from None
        cause = f"it has more than {MAX_BYTES:,} bytes" if len(data) > MAX_BYTES else error
        raise ValueError(f"the SVG cannot be read: {cause}") from None
    if root.tag == "svg":
        root.set("xmlns", NAMESPACE)
    elif root.tag != f"{{{NAMESPACE}}}svg":
        raise ValueError("it is in no known image format")
    return root


def _check_entities(data: bytes) -> None:
    """Refuse entities that would grow past the size limit, before any is expanded."""
    values: dict[str, str] = {}

    def stop(*_: object) -> None:
        raise StopIteration

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = lambda name, _, value, *rest: values.setdefault(name, value or "") and None
    parser.EndDoctypeDeclHandler = parser.StartElementHandler = stop
    with suppress(StopIteration):
        parser.Parse(data, True)
    sizes: dict[str, int] = {}
    for name, value in values.items():
        inner = [each for each in _ENTITY.findall(value) if each in values]
        sizes[name] = min(len(value) + sum(sizes.get(each, MAX_BYTES) for each in inner), MAX_BYTES + 1)
    # In any encoding of XML, a name's ASCII is left when the zero bytes are taken out.
    uses = _ENTITY.findall(data.replace(b"\0", b"").decode("latin-1")) if sizes else []
    longest = max(sizes.values(), default=0)
    if sum(sizes.get(name, 0) if name.isascii() else longest for name in uses) > MAX_BYTES:
        raise ValueError(f"its entities expand to more than {MAX_BYTES:,} bytes")
