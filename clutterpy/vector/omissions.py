"""Finds what an SVG has that neither actors nor resvg show."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from ..images.svg_style import URL, declared, href, name_of

_ELEMENTS = {
    **dict.fromkeys(("animate", "animateColor", "animateMotion", "animateTransform", "set"), "an animation"),
    **dict.fromkeys(("meshgradient", "hatch", "solidcolor", "font"), "a kind of paint or font that browsers lack too"),
    "script": "a script",
    "flowRoot": "flowed text",
    "foreignObject": "content that is not SVG",
}
_PROPERTIES = frozenset(
    ("vector-effect", "transform-box", "text-shadow", "text-transform", "inline-size", "shape-inside", "pathLength")
)
_ASK_FOR_NOTHING = "none", "view-box", "auto", "0", "inherit"
_AT_RULE = re.compile(r"@(media|import|font-face|keyframes|supports|layer|container)\b")


def skipped_rules(root: Element) -> Iterator[str]:
    for sheet in root.iter():
        if name_of(sheet) == "style":
            yield from (note(sheet, f"its @{name} rules") for name in dict.fromkeys(_AT_RULE.findall(sheet.text or "")))


def omissions(root: Element, ids: Mapping[str, Element], folder: str | None) -> Iterator[str]:
    # A `switch` has something to show in the place of foreign content.
    replaced = {child for each in root.iter() if name_of(each) == "switch" for child in each[:-1]}
    for element in root.iter():
        name, own, target = name_of(element), declared(element), href(element)
        if name in _ELEMENTS and element not in replaced:
            yield note(element, _ELEMENTS[name])
        elif name == "use" and not (target.startswith("#") and target[1:] in ids):
            yield note(element, f"{target[:60]!r} is not in the file")
        elif name == "image" and not (target.startswith("data:") or os.path.isfile(os.path.join(folder or "", target))):
            yield note(element, f"the picture {target[:60]!r} is not a local file")
        for key in sorted(own.keys() & _PROPERTIES) if name else ():
            if own[key] not in _ASK_FOR_NOTHING:
                yield note(element, f"its {key}")
        for key in ("clip-path", "mask"):
            if own.get(key, "none") != "none" and not URL.match(own[key]):
                yield note(element, f"a {key} that is not an element of the file")


def note(element: Element, cause: str) -> str:
    name = f" id={element.attrib['id']!r}" if "id" in element.attrib else ""
    return f"<{name_of(element)}{name}>: {cause}"
