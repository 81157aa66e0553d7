"""Actors with content of their own."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from ..text.fonts import FontWarning, font_families, load_font, use_system_fonts
from ..text.markup import MarkupError, escape_markup
from ..text.style import Ellipsize, Span, TextAlign, Wrap
from .text import Text

if TYPE_CHECKING:
    from .clone import Clone
    from .editable_text import EditableText
else:
    __getattr__, __dir__ = lazy_names(__name__, clone=["Clone"], editable_text=["EditableText"])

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
