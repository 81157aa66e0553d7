"""Measures an SVG as it will be once each reference is replaced by what it names, and refuses one that is too large."""

from __future__ import annotations

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from ..images.svg_limits import MAX_BYTES
from ..images.svg_style import URL, href, name_of

MAX_ELEMENTS = 200_000
MAX_DEPTH = 100
_DRAWN_AGAIN = frozenset(("clipPath", "mask", "pattern", "marker"))


class LimitError(Exception):
    """The file is past a limit. Unlike a `ValueError` from one element, this ends the conversion."""


def check_expansion(root: Element, ids: Mapping[str, Element]) -> None:
    _measure(root, ids, {}, set())


def _measure(
    element: Element, ids: Mapping[str, Element], known: dict[Element, tuple[int, int, int]], above: set[Element]
) -> tuple[int, int, int]:
    """Its count of elements, the characters of its paths and text, and its depth."""
    if element not in known and len(above) < MAX_DEPTH:
        above.add(element)
        count, depth = 1, 0
        size = len(element.get("d", "")) + len(element.get("points", "")) + len(element.text or "")
        for part in _parts(element, ids, above):
            more, longer, deeper = _measure(part, ids, known, above)
            count, size, depth = count + more, size + longer, max(depth, deeper)
            if count > MAX_ELEMENTS:
                raise LimitError(f"it has more than {MAX_ELEMENTS:,} elements, with each use counted")
            if size > MAX_BYTES:
                raise LimitError(f"it has more than {MAX_BYTES:,} bytes of paths and text, with each use counted")
        known[element] = count, size, depth + 1
        above.remove(element)
    if element not in known or len(above) + known[element][2] > MAX_DEPTH:
        raise LimitError(f"its elements are nested more than {MAX_DEPTH} deep")
    return known[element]


def _parts(element: Element, ids: Mapping[str, Element], above: set[Element]) -> list[Element]:
    parts = list(element)
    if name_of(element) == "use" and (target := ids.get(href(element)[1:])) is not None:
        if target in above:
            raise LimitError(f"{href(element)!r} is used inside itself")
        parts.append(target)
    for name in URL.findall(" ".join(value for key, value in element.items() if key != "d")):
        if (target := ids.get(name)) is not None and target not in above and name_of(target) in _DRAWN_AGAIN:
            parts.append(target)
    return parts
