"""The styles of an SVG's elements: what each declares, in attributes and in CSS, and what it inherits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

import tinycss2

NAMESPACE = "http://www.w3.org/2000/svg"
#: The most times that selectors without a class or an id may be tried on elements.
MAX_SELECTOR_TESTS = 2_000_000
UNITS = {"": 1.0, "px": 1.0, "pt": 96 / 72, "pc": 16.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96.0, "em": 16.0}
LENGTH = re.compile(r"\s*([-+.\d]+(?:[eE][-+]?\d+)?)\s*([a-z%]*)\s*")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
URL = re.compile(r"""url\(\s*['"]?#([^'")]*)['"]?\s*\)""")

Style: TypeAlias = Mapping[str, str]

HREFS = "href", "{http://www.w3.org/1999/xlink}href"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
INHERITED = frozenset(
    """clip-rule color color-interpolation-filters direction dominant-baseline fill fill-opacity fill-rule font-family
    font-kerning font-size font-stretch font-style font-variant font-weight image-rendering letter-spacing marker-end
    marker-mid marker-start paint-order pointer-events shape-rendering stroke stroke-dasharray stroke-dashoffset
    stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor text-decoration
    text-rendering visibility word-spacing writing-mode""".split()  # noqa: SIM905
) | {XML_SPACE}
_SIZE_STEPS = ("xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large")
_FONT = re.compile(r"((?:[\w-]+\s+){0,4}?)([\d.]+(?:[a-z]+|%))(?:\s*/\s*\S+)?\s+(.+)")


@contextmanager
def extra() -> Iterator[None]:
    """Goes round the import of a library that SVG needs."""
    try:
        yield
    except ImportError:
        raise ValueError("SVG needs an extra: pip install 'clutterpy[svg]'") from None


def name_of(element: Element) -> str:
    """Its tag; empty for the elements that editors add in their own namespaces."""
    space, _, name = element.tag.rpartition("}")
    return name if space[1:] in ("", NAMESPACE) else ""


def href(element: Element) -> str:
    return next((element.attrib[name].strip() for name in HREFS if name in element.attrib), "")


def declared(element: Element) -> Style:
    """Its attributes, and over them its `style`."""
    style = element.get("style")
    return element.attrib | _parsed(style) if style else element.attrib


def inherit(parent: Style, own: Style) -> Style:
    """What an element passes on to its children. The font's size and weight become plain numbers."""
    changes = {name: value.strip() for name, value in own.items() if name in INHERITED and value.strip() != "inherit"}
    if not changes:
        return parent
    if "font-size" in changes:
        changes["font-size"] = str(_font_size(changes["font-size"], font_size(parent)))
    if "font-weight" in changes:
        changes["font-weight"] = str(_font_weight(changes["font-weight"], font_weight(parent)))
    if changes.get("color", "").lower() == "currentcolor":
        del changes["color"]
    return {**parent, **changes}


def font_size(style: Style) -> float:
    return float(style.get("font-size", 16))


def font_weight(style: Style) -> int:
    return int(style.get("font-weight", 400))


def is_italic(style: Style) -> bool:
    return style.get("font-style", "").startswith(("italic", "oblique"))


def font_families(style: Style) -> str:
    """As in a browser, a list of which none is installed ends in the default font, with no warning."""
    return f"{style.get('font-family', 'sans-serif')}, sans-serif"


def as_css(style: Style) -> str:
    return ";".join(f"{name}:{value}" for name, value in style.items() if name != XML_SPACE)


def inline_sheets(root: Element) -> bool:
    """Move what any style sheets say into each element's `style`, so that a part can be drawn on its own."""
    sheets = [
        each for each in root.iter() if name_of(each) == "style" and each.get("type", "text/css") in ("", "text/css")
    ]
    if not any(each.text for each in sheets):
        return False
    with extra():
        import cssselect2
    matcher, broad = cssselect2.Matcher(), 0
    for sheet in sheets:
        for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                declarations = _declarations(rule.content)
                with suppress(cssselect2.SelectorError):  # CSS skips a rule that it cannot read
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        matcher.add_selector(selector, declarations)
                        broad += selector.id is None and selector.class_name is None
        sheet.text = None
    if broad * sum(1 for _ in root.iter()) > MAX_SELECTOR_TESTS:
        raise ValueError(f"its selectors without a class or an id take more than {MAX_SELECTOR_TESTS:,} tests")
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        if found := [
            each for *_, pseudo, declarations in matcher.match(wrapper) if not pseudo for each in declarations
        ]:
            element = wrapper.etree_element
            element.set("style", as_css(_merged([*found, *_declarations(element.get("style", ""))])))
    return True


@lru_cache(maxsize=1024)
def _parsed(css: str) -> dict[str, str]:
    return _merged(_declarations(css))


def _declarations(css: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    return [
        (each.important, name, value)
        for each in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True)
        if each.type == "declaration"
        for name, value in _longhands(each.lower_name, tinycss2.serialize(each.value).strip())
    ]


def _merged(declarations: Iterable[tuple[bool, str, str]]) -> dict[str, str]:
    return {name: value for _, name, value in sorted(declarations, key=lambda each: each[0])}


def _longhands(name: str, value: str) -> Iterable[tuple[str, str]]:
    if name == "marker":
        return [(f"marker-{place}", value) for place in ("start", "mid", "end")]
    if name == "font" and (match := _FONT.fullmatch(value)):
        words = match[1].split()
        weight = next((each for each in words if each.isdigit() or each.startswith(("bold", "light"))), "normal")
        slant = next((each for each in words if each in ("italic", "oblique")), "normal")
        return {"font-style": slant, "font-weight": weight, "font-size": match[2], "font-family": match[3]}.items()
    return [(name, value)]


def _font_size(text: str, parent: float) -> float:
    if text in _SIZE_STEPS:
        return parent * 1.2 ** (_SIZE_STEPS.index(text) - 3)
    units = UNITS | {"em": parent, "ex": parent / 2, "%": parent / 100}
    if (match := LENGTH.fullmatch(text)) and match[2] in units:
        with suppress(ValueError):
            return float(match[1]) * units[match[2]]
    return parent * {"larger": 1.2, "smaller": 1 / 1.2}.get(text, 1.0)


def _font_weight(text: str, parent: int) -> int:
    named = {"normal": 400, "bold": 700, "bolder": parent + 300, "lighter": parent - 200}
    return min(max(int(text) if text.isdecimal() and len(text) < 5 else named.get(text, parent), 100), 900)
