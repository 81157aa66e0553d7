"""A small markup in the manner of Pango's, and font names such as "Sans Bold 12px"."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any, NoReturn

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from .style import WEIGHTS, Span, check_size, check_text

MAX_DEPTH = 100
_PIXELS_PER_POINT = 96 / 72
_STEP = 1.2
_TAGS: dict[str, dict[str, Any]] = {
    "b": {"font_weight": 700},
    "i": {"italic": True},
    "u": {"underline": True},
    "s": {"strikethrough": True},
    "tt": {"font_family": "monospace"},
    "big": {"font_scale": _STEP},
    "small": {"font_scale": 1 / _STEP},
    "sub": {"font_scale": 1 / _STEP, "rise": -0.2},
    "sup": {"font_scale": 1 / _STEP, "rise": 0.35},
    "span": {},
    "a": {},
    "markup": {},
}
_SIZES = {"xx-small": -3, "x-small": -2, "small": -1, "smaller": -1, "medium": 0, "larger": 1, "large": 1}
_SIZES |= {"x-large": 2, "xx-large": 3}
_SLANTS = {"normal": False, "italic": True, "oblique": True}
_SWITCHES = {"true": True, "single": True, "false": False, "none": False}
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'", "nbsp": "\xa0"}
# They are compiled on first use, since most programs have no markup.
_ATTRIBUTE = r"""\s+([\w-]+)\s*=\s*("[^"<]*"|'[^'<]*')"""
_TOKEN = rf"(?P<text>[^<]+)|</(?P<close>\w+)\s*>|<(?P<open>\w+)(?P<attributes>(?:{_ATTRIBUTE})*)\s*>"
_ENTITY = r"&(?:(\w{1,8}|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)?"
_LENGTH = r"(-?(?:\d+\.?\d*|\.\d+))(px|pt|%)?"
_compiled = cache(re.compile)


class MarkupError(InvalidValueError):
    """Raised when markup cannot be read. The message says where the mistake is."""


def escape_markup(text: str) -> str:
    """Return `text` in a form that markup shows as it is, between tags or in an attribute."""
    import html

    return html.escape(check_text(text, "text"))


def parse_markup(markup: str) -> tuple[str, tuple[Span, ...]]:
    """The plain text, and its spans with the outer ones first."""
    check_text(markup, "markup")
    parts: list[str] = []
    spans: list[Span] = []
    opened: list[tuple[str, int, int, str]] = []  # tag, place in the markup, index in spans, attributes
    position = length = 0
    try:
        while position < len(markup):
            if (token := _compiled(_TOKEN).match(markup, position)) is None:
                _refuse("this is not a tag; write &lt; for '<'")
            if token["text"]:
                parts.append(_compiled(_ENTITY).sub(_entity, token["text"]) if "&" in token["text"] else token["text"])
                length += len(parts[-1])
            elif token["open"]:
                if len(opened) == MAX_DEPTH:
                    _refuse(f"tags are nested more than {MAX_DEPTH} deep")
                opened.append((token["open"], position, len(spans), token["attributes"]))
                spans.append(_span(token["open"], token["attributes"], length, length))
            elif not opened or opened[-1][0] != token["close"]:
                _refuse(f"expected </{opened[-1][0]}>" if opened else f"<{token['close']}> is not open")
            else:
                tag, _, index, attributes = opened.pop()
                spans[index] = _span(tag, attributes, spans[index].start, length)
            position = token.end()
        if opened:
            position = opened[-1][1]
            _refuse(f"<{opened[-1][0]}> is never closed")
    except InvalidValueError as error:
        raise MarkupError(f"markup at character {position}, {markup[position : position + 24]!r}: {error}") from None
    return "".join(parts), tuple(span for span in spans if span.start < span.end)


def parse_font_name(name: str) -> dict[str, Any]:
    """The text properties that a name such as "DejaVu Sans Bold Italic 12" gives. Without "px", a size is points."""
    words, found = check_text(name, "a font name").split(), dict[str, Any]()
    if words and (size := _compiled(_LENGTH).fullmatch(words[-1])) and size[2] != "%":
        found["font_size"] = check_size(float(size[1]) * (1 if size[2] == "px" else _PIXELS_PER_POINT), "a font's size")
        words.pop()
    while words:
        word = words[-1].lower().replace("-", "")
        if word in WEIGHTS:
            found.setdefault("font_weight", WEIGHTS[word])
        elif word in _SLANTS:
            found["italic"] = _SLANTS[word]
        else:
            break
        words.pop()
    if family := " ".join(words).rstrip(","):
        found["font_family"] = family
    return found


def _refuse(why: str) -> NoReturn:
    raise InvalidValueError(why)


def _entity(match: re.Match[str]) -> str:
    name = match[1] or ""
    if name.startswith("#"):
        number = int(name[2:], 16) if name[1] == "x" else int(name[1:])
        return chr(number) if number <= 0x10FFFF else _refuse(f"&{name}; is not a character")
    return _ENTITIES.get(name) or _refuse(f"&{name}; is not known" if name else "write &amp; for '&'")


def _choice(value: str, choices: dict[str, Any], what: str) -> Any:
    if value not in choices:
        _refuse(f"{what} {value!r} is not known{suggestion(value, choices) or '; choose from ' + ', '.join(choices)}")
    return choices[value]


def _pixels(value: str) -> float:
    """As in Pango, a bare number counts 1024ths of a point."""
    if (length := _compiled(_LENGTH).fullmatch(value)) is None or length[2] == "%":
        _refuse(f"{value!r} is not a length such as '12px' or '9pt'")
    return float(length[1]) * {"px": 1, "pt": _PIXELS_PER_POINT}.get(length[2], _PIXELS_PER_POINT / 1024)


def _size(value: str) -> dict[str, Any]:
    if value in _SIZES:
        return {"font_scale": _STEP ** _SIZES[value]}
    if (length := _compiled(_LENGTH).fullmatch(value)) and length[2] == "%":
        return {"font_scale": float(length[1]) / 100}
    if 0 < (pixels := _pixels(value)) < 1 and not value.endswith(("px", "pt")):
        _refuse(f"the size {value!r} needs a unit, as in '{value}px'")
    return {"font_size": pixels}


_ATTRIBUTES = {
    name: read
    for names, read in {
        "font font_desc": parse_font_name,
        "font_family face": lambda value: {"font_family": value},
        "size font_size": _size,
        "weight font_weight": lambda value: {"font_weight": float(value) if value.isdecimal() else value},
        "style font_style": lambda value: {"italic": _choice(value, _SLANTS, "the style")},
        "color foreground fgcolor": lambda value: {"color": value},
        "background bgcolor background_color": lambda value: {"background_color": value},
        "underline": lambda value: {"underline": _choice(value, _SWITCHES, "the underline")},
        "strikethrough": lambda value: {"strikethrough": _choice(value, _SWITCHES, "the strikethrough")},
        "href": lambda value: {"link": value},
        "letter_spacing": lambda value: {"letter_spacing": _pixels(value)},
    }.items()
    for name in names.split()
}


def _span(tag: str, attributes: str, start: int, end: int) -> Span:
    """Labels repeat their markup, and checking a span costs more than all the rest of reading it."""
    return (_known_span if len(attributes) < 200 else _new_span)(tag, attributes, start, end)


def _new_span(tag: str, attributes: str, start: int, end: int) -> Span:
    return Span(start, end, **_style_of(tag, attributes))


_known_span = lru_cache(maxsize=2048)(_new_span)


def _style_of(tag: str, attributes: str) -> dict[str, Any]:
    style = dict(_choice(tag, _TAGS, "the tag"))
    if attributes and tag not in ("span", "a"):
        _refuse(f"<{tag}> takes no attributes")
    for name, quoted in _compiled(_ATTRIBUTE).findall(attributes):
        style |= _choice(name.replace("-", "_"), _ATTRIBUTES, "the attribute")(
            _compiled(_ENTITY).sub(_entity, quoted[1:-1])
        )
    if (tag == "a") != ("link" in style):
        _refuse('a link is written <a href="target">')
    return style
