"""Tells what CSS has and these sheets lack from what is misspelt, so that no hint misleads."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches

from renderlist import InvalidValueError

from .tokens import Tokens, flattened, is_word

_LAYOUT = "a Row, a Column or a layout manager arranges children"
#: Patterns for the properties of CSS, with what to do instead.
_PROPERTIES = {
    "display|float|clear|order|columns?(-count|-width)?|flex.*|grid.*": _LAYOUT,
    "(align|justify|place)-.*|vertical-align": "use x-align and y-align",
    "(row|column)-gap": "use gap",
    "max-(width|height)": "natural-width and natural-height set the size that a widget asks for",
    "position|top|right|bottom|left|inset.*": "use margin or translate",
    "transform.*|rotate|perspective.*": "there are translate and scale",
    "border(-top|-bottom|-start|-end)(-left|-right|-start|-end)-radius": "border-radius takes four radii",
    "border-(top|right|bottom|left|inline|block).*": "a border goes all round; for one line, use a Separator",
    "(margin|padding)-(inline|block).*": "left and right are mirrored from right to left",
    "transition-.*": "use transition",
    "backdrop-filter": "use backdrop-blur",
    "(-webkit-)?text-stroke.*": "use text-outline",
    "blend": "use mix-blend-mode",
    "visibility": "set visible in Python",
    "overflow.*": "use a ScrollView, or set clip_to_allocation in Python",
    "white-space.*|word-(wrap|break)|text-(overflow|wrap)|line-clamp": "set wrap, ellipsize or max_lines in Python",
    "box-sizing": "sizes always include the padding",
    "color-scheme": "set the stage's theme",
    "direction": "set text_direction in Python",
    "background-(size|position.*|repeat|clip|origin|attachment|blend-mode)|border-(image.*|collapse|spacing)": "",
    "font-(variant.*|stretch|kerning|feature-settings|variation-settings|optical-sizing|size-adjust|synthesis)": "",
    "text-(transform|indent|shadow|rendering|justify|align-last|(decoration|underline|emphasis)-.*)|word-spacing": "",
    "(animation|list-style|object|mask|scroll|scrollbar|overscroll|counter|contain|container|stroke|fill)(-.*)?": "",
    "all|appearance|aspect-ratio|clip(-path)?|content|filter|hyphens|isolation|pointer-events": "",
    "resize|tab-size|touch-action|user-select|will-change|writing-mode|z-index|zoom|-(webkit|moz|ms|o|qt)-.*": "",
    "(min-|max-)?(inline|block)-size|caret|quotes|table-layout|image-rendering|line-break": "",
}
_STATES = re.compile(
    "(any-)?link|visited|target|empty|required|optional|(user-)?valid|user-invalid|read-write|placeholder(-shown)?"
    "|default|in-range|out-of-range|open|modal|fullscreen|autofill|scope|host|before|after|first-(line|letter)"
    "|is|where|has|lang|dir|unchecked"
)
_UNITS = re.compile("[sld]?v(w|h|min|max|i|b)|cq.*|r?(ex|ch|lh|cap|ic)|fr|q")
_FUNCTIONS = re.compile("(ok)?l(ab|ch)|hwb|color|attr|env|url|image-set|repeating-.*-gradient|fit-content")


def _hint(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, sorted(known), n=1, cutoff=0.75)
    return f"; did you mean {close[0]!r}?" if close else ""


def unknown_property(name: str, known: Iterable[str]) -> InvalidValueError:
    for pattern, advice in _PROPERTIES.items():
        if re.fullmatch(pattern, name):
            return InvalidValueError(f"the property {name!r} is not supported{'; ' if advice else ''}{advice}")
    return InvalidValueError(f"there is no property {name!r}{_hint(name, known)}")


def unknown_state(name: str, known: Iterable[str]) -> InvalidValueError:
    if _STATES.fullmatch(name):
        return InvalidValueError(f":{name} is not supported")
    return InvalidValueError(f"there is no state :{name}{_hint(name, known)}")


def in_value(name: str, tokens: Tokens, error: InvalidValueError) -> InvalidValueError:
    """What to say of a value that could not be read: what it has that is lacking, or else `error`."""
    if is_word(tokens, "initial", "unset", "revert", "revert-layer"):
        return InvalidValueError("initial, unset and revert are not supported; give the value itself")
    if is_word(tokens, "inherit"):
        return InvalidValueError("inherit is supported only for color, the font and line-height")
    for token, depth in flattened(tokens):
        if token.type == "url" or (token.type == "function" and _FUNCTIONS.fullmatch(token.lower_name)):
            return InvalidValueError(f"{getattr(token, 'lower_name', 'url')}() is not supported")
        if token.type == "dimension" and _UNITS.fullmatch(token.lower_unit):
            return InvalidValueError(f"the unit {token.lower_unit} is not supported; use px, em, rem or %")
        if token.type == "percentage" and name.startswith("min-"):
            return InvalidValueError(f"a percentage is not supported here; {name[4:]} takes one")
        if name.startswith("margin") and is_word([token], "auto"):
            return InvalidValueError("auto is not supported; use x-align and y-align")
        if name == "box-shadow" and not depth and (token == "," or is_word([token], "inset")):
            return InvalidValueError("inset shadows, and more than one shadow, are not supported")
        if name == "border-radius" and not depth and token == "/":
            return InvalidValueError("elliptical corners are not supported")
        if is_word([token], "bolder", "lighter", "fit-content", "min-content", "max-content", "small-caps"):
            return InvalidValueError(f"{token.lower_value} is not supported")
    return error
