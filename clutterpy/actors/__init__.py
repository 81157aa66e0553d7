"""Actors with content of their own."""

from ..text.fonts import FontWarning, font_families, load_font, use_system_fonts
from ..text.markup import MarkupError, escape_markup
from ..text.style import Ellipsize, Span, TextAlign, Wrap
from .clone import Clone
from .editable_text import EditableText
from .text import Text

__all__ = [
    "Clone",
    "EditableText",
    "Ellipsize",
    "FontWarning",
    "MarkupError",
    "Span",
    "Text",
    "TextAlign",
    "Wrap",
    "escape_markup",
    "font_families",
    "load_font",
    "use_system_fonts",
]
