"""Chooses the fonts of an SVG's text as `Text` would, and writes the choice into the document.

resvg is given those fonts and no others. So it finds every family that the document names, and never falls back.
"""

from __future__ import annotations

from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, SubElement

from ..text import fonts, segments
from .svg_style import Style, declared, font_families, font_weight, inherit, inline_sheets, is_italic, name_of

_SLANT = -11.3
# If one fallback font has all of a line, resvg takes it for the whole line. A character that no font has prevents that.
_IN_NO_FONT, _UNSEEN = "\ufdd0", "font-size:0.001px;letter-spacing:0;visibility:hidden"


def choose_fonts(root: Element) -> list[fonts.Face]:
    """Name a font that is at hand for every character. Returns the faces, starting with the default one."""
    inline_sheets(root)
    faces = {_stack({}).primary.face: None}
    families, looks = {"sans-serif"}, set[tuple[int, bool]]()
    # With each element go its parent's style and, inside a text, whether that places its letters one by one.
    pending: list[tuple[Element, Style, bool | None]] = [(root, {}, None)]
    seen = set()
    while pending:
        element, style, has_lists = pending.pop()
        if element in seen:
            continue
        seen.add(element)
        own, name = declared(element), name_of(element)
        style = inherit(style, own)
        if name not in ("tspan", "textPath", "a"):
            has_lists = _has_lists(element) if name == "text" else None
        pending += [(child, style, has_lists) for child in element]
        looks.add((font_weight(style), is_italic(style)))
        if own.get("font-family", "inherit") != "inherit":
            families.add(font_families(style))
            element.set("style", f"{element.get('style', '')};{_naming(_stack(style).primary.face)}".lstrip(";"))
        if has_lists is not None:
            faces |= dict.fromkeys(_fall_back(element, _stack(style), has_lists))
        if name == "text" and is_italic(style) and not _stack(style).primary.face.italic:
            _slant(element)
    # Through `use`, text may inherit any family and any weight.
    faces |= {
        fonts.font_stack(family, *look).primary.face: None for family in sorted(families) for look in sorted(looks)
    }
    return list(faces)


def _stack(style: Style) -> fonts.FontStack:
    return fonts.font_stack(font_families(style), font_weight(style), is_italic(style))


def _has_lists(text: Element) -> bool:
    lists = (part.get(name, "") for part in text.iter() for name in ("x", "y", "dx", "dy", "rotate"))
    return any(len(each.replace(",", " ").split()) > 1 for each in lists)


def _naming(face: fonts.Face) -> str:
    return f'font-family:"{face.families[0]}"'


def _fall_back(element: Element, stack: fonts.FontStack, has_lists: bool) -> list[fonts.Face]:
    """Put each run of characters that needs another font in a `tspan`. Returns the faces of all runs."""
    children, used = list(element), []
    del element[:]
    for before in (None, *children):
        if before is None:
            text, element.text = element.text, None
        else:
            text, before.tail = before.tail, None
            element.append(before)
        for face, run in _runs(text or "", stack):
            used.append(face)
            if face is not stack.primary.face:
                element.append(Element(element.tag.replace(name_of(element), "tspan"), style=_naming(face)))
                element[-1].text = run
                if not has_lists:
                    SubElement(element[-1], element[-1].tag, style=_UNSEEN).text = _IN_NO_FONT
            elif len(element):
                element[-1].tail = run
            else:
                element.text = run
    return used


def _runs(text: str, stack: fonts.FontStack) -> list[tuple[fonts.Face, str]]:
    face = stack.primary.face
    if text.isascii() and stack.covers_ascii:
        return [(face, text)]
    clusters = []
    for start, end in pairwise(segments.graphemes(text)):
        if not (cluster := text[start:end]).isspace():
            face = stack.for_cluster(cluster).face
        clusters.append((face, cluster))
    return [(face, "".join(each[1] for each in run)) for face, run in groupby(clusters, lambda each: each[0])]


def _slant(text: Element) -> None:
    """resvg makes up no italics, so a text on one baseline is sheared about it."""
    places = {part.get("y") for part in text.iter()} - {None} or {"0"}
    if len(places) == 1 and not any("dy" in part.attrib or name_of(part) == "textPath" for part in text.iter()):
        try:
            y = float(str(places.pop()).removesuffix("px"))
        except ValueError:
            return
        text.set("transform", f"{text.get('transform', '')} translate(0 {y}) skewX({_SLANT}) translate(0 {-y})")
