"""Recognises the filters that only put something, such as a shadow or a glow, under an element.

Then only that need be rasterised, and the element itself can stay an actor.
"""

from __future__ import annotations

from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from ..images.svg_style import name_of

_SOURCE = "SourceGraphic"


def underlay_of(effect: Element) -> Element | None:
    """A copy of a `filter` without its last step, if that lays the element over the rest."""
    copy = deepcopy(effect)
    steps = [each for each in copy if name_of(each).startswith("fe")]
    if not steps:
        return None
    last, prefix = steps[-1], effect.tag.removesuffix("filter")
    name, first = name_of(last), last.get("in", _SOURCE if len(steps) == 1 else None)
    if name == "feMerge" and len(last) > 1 and last[-1].get("in") == _SOURCE:
        del last[-1]
    elif first != _SOURCE:
        return None
    elif (name, last.get("mode", "normal"), last.get("operator", "over")) in (
        ("feBlend", "normal", "over"),
        ("feComposite", "normal", "over"),
    ):
        last.tag, last.attrib = f"{prefix}feOffset", {"in": last.attrib["in2"]} if "in2" in last.attrib else {}
    elif name == "feDropShadow":
        last.tag, own = f"{prefix}feFlood", last.attrib
        own["result"] = "color"
        SubElement(copy, f"{prefix}feGaussianBlur", {"in": "SourceAlpha"}, stdDeviation=own.get("stdDeviation", "2"))
        SubElement(copy, f"{prefix}feOffset", dx=own.get("dx", "2"), dy=own.get("dy", "2"), result="shape")
        SubElement(copy, f"{prefix}feComposite", {"in": "color"}, in2="shape", operator="in")
    else:
        return None
    return copy
