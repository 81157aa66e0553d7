"""Refuses SVG files that would take resvg, or the parser before it, out of memory or stack."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers import expat

from .svg_style import LENGTH, NUMBER, UNITS, URL, href, name_of

MAX_BYTES = 32 * 2**20
MAX_CHARACTERS = 200_000
MAX_RULES = 50_000
# Each octave of noise is half as strong as the last, so further ones only take time.
_MAX_OCTAVES = 16
_ENTITY = re.compile(r"&([^&;]+);")
_SCALING = re.compile(r"(scale|matrix)\s*\(([^()]*)\)")


class Limits(NamedTuple):
    #: resvg's own limit, which it finds only once the whole file is parsed.
    elements: int = 1_000_000
    #: With references followed. resvg overflows its stack at a little over 200.
    depth: int = 180


def check_bytes(data: bytes, limits: Limits) -> None:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it has more than {MAX_BYTES:,} bytes")
    if data.count(b"</") + data.count(b"/>") > limits.elements:
        raise ValueError(f"it has more than {limits.elements:,} elements")
    _check_entities(data)


def check_tree(root: Element, limits: Limits) -> None:
    """Also lowers counts of octaves that make no difference."""
    if _depth(root, _ids(root), {}, limits.depth) > limits.depth:
        raise ValueError(f"its elements are nested more than {limits.depth} deep")
    characters = rules = 0
    for element in root.iter():
        if (name := name_of(element)) == "text":
            characters += sum(len(each.strip()) for each in element.itertext())
        elif name == "style":
            rules += (element.text or "").count("{")
        elif name == "feTurbulence" and _number(element.get("numOctaves", "")) > _MAX_OCTAVES:
            element.set("numOctaves", str(_MAX_OCTAVES))
    if characters > MAX_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CHARACTERS:,} characters of text")
    if rules > MAX_RULES:
        raise ValueError(f"it has more than {MAX_RULES:,} CSS rules")


def largest_tile(root: Element) -> float:
    """About how many pixels the largest tile of a pattern has, when the document is drawn at its own size."""
    if not (patterns := {name: each for name, each in _ids(root).items() if name_of(each) == "pattern"}):
        return 0.0
    page = _number(root.attrib["width"]), _number(root.attrib["height"])
    return max(_tiles(root, patterns, None, 1.0, page), default=0.0)


def _tiles(
    element: Element, patterns: Mapping[str, Element], used: Element | None, gain: float, view: tuple[float, float]
) -> Iterator[float]:
    """`used` is the pattern that it inherits, `gain` the pixels in a square unit, and `view` the viewport's size."""
    gain *= _area_gain(element.get("transform", ""))
    size = _number(element.get("width", "")) or view[0], _number(element.get("height", "")) or view[1]
    if name_of(element) == "svg":
        box = [*map(float, NUMBER.findall(element.get("viewBox", "")))][2:]
        view = (box[0], box[1]) if len(box) == 2 and box[0] * box[1] > 0 else size
        gain *= size[0] * size[1] / (view[0] * view[1] or 1.0)
    named = [patterns[each] for each in _urls(element) if each in patterns]
    for pattern in named or ([] if used is None else [used]):
        if not len(element):
            source = patterns.get(href(pattern)[1:], pattern)
            own = source.attrib | pattern.attrib
            whole = view if (is_absolute := own.get("patternUnits") == "userSpaceOnUse") else (1.0, 1.0)
            area = _number(own.get("width", ""), whole[0]) * _number(own.get("height", ""), whole[1])
            area *= 1.0 if is_absolute else size[0] * size[1]
            yield area * gain * _area_gain(own.get("patternTransform", ""))
    for child in element:
        yield from _tiles(child, patterns, named[0] if named else used, gain, view)


def _area_gain(transform: str) -> float:
    gain = 1.0
    for kind, arguments in _SCALING.findall(transform):
        values = [*map(float, NUMBER.findall(arguments))]
        if kind == "scale" and values:
            gain *= values[0] * values[-1]
        elif len(values) == 6:
            gain *= values[0] * values[3] - values[1] * values[2]
    return abs(gain)


def _number(length: str, whole: float = 0.0) -> float:
    """A length in user units, with a percentage taken of `whole`; 0 if it cannot be read."""
    if (match := LENGTH.fullmatch(length)) and NUMBER.fullmatch(match[1]) and math.isfinite(float(match[1])):
        return float(match[1]) * (whole / 100 if match[2] == "%" else UNITS.get(match[2], 1.0))
    return 0.0


def _ids(root: Element) -> dict[str, Element]:
    return {each.attrib["id"]: each for each in reversed(root.findall(".//*[@id]"))}


def _urls(element: Element) -> list[str]:
    """The ids that its attributes name in `url()`; or for a style sheet, that its rules name."""
    values = (element.text or "", *(value for name, value in element.items() if name != "d"))
    return [name for value in values if "url(" in value for name in URL.findall(value)]


def _depth(element: Element, ids: Mapping[str, Element], known: dict[Element, float], room: int) -> float:
    """How deep it goes; infinite if that is more than `room`."""
    if element not in known and room:
        known[element] = 0  # resvg leaves out a reference that leads back here
        names = [*_urls(element), href(element)[1:] if name_of(element) != "a" else ""] if ids else ()
        parts = [*element, *(ids[name] for name in names if name and name in ids)]
        known[element] = 1 + max((_depth(part, ids, known, room - 1) for part in parts), default=0)
    return known.get(element, math.inf)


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
