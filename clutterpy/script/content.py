"""ClutterText and ClutterTexture."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError

from ..actors import EditableText, Text
from ..images import Image
from . import values
from .document import Definition
from .kinds import Kind, Member, Sets, Step, notes, sets
from .values import boolean, choice, color, integer, string

if TYPE_CHECKING:
    from .builder import Builder


def _text(builder: Builder, definition: Definition, value: Any) -> None:
    builder.later(Step.TREE, _show_text, definition, string(value))


def _show_text(definition: Definition, text: str) -> None:
    actor, given = definition.object, definition.notes
    if given.get("max-length", 0) > 0:
        text = text[: given["max-length"]]
    if given.get("password-char") and not isinstance(actor, EditableText):
        actor.text = given["password-char"] * len(text)
    elif given.get("use-markup"):
        actor.markup = text
    else:
        actor.text = text.replace("\n", " ") if given.get("single-line-mode") else text


def _finish_text(builder: Builder, definition: Definition) -> None:
    actor, given = definition.object, definition.notes
    if isinstance(actor, EditableText):
        if given.get("password-char"):
            actor.password = True
        elif definition.type == "ClutterText" and not given.get("single-line-mode"):
            actor.multiline, actor.wrap = True, actor.wrap if "wrap" in definition.members else "none"
        if given.get("max-length", 0) > 0:
            actor.max_length = given["max-length"]
    if given.get("line-wrap") and not given.get("single-line-mode"):
        actor.wrap = given.get("line-wrap-mode", "word")
    if given.get("justify"):
        actor.text_align = "justify"


def _character(value: Any) -> str:
    if type(value) is int and 0 <= value < 0xD800:
        return chr(value) if value else ""
    if len(string(value)) > 1:
        raise values.expected("one character", value)
    return string(value)


def _filename(builder: Builder, definition: Definition, value: Any) -> None:
    path = builder.folder / string(value)
    if not os.path.isfile(path):
        raise InvalidValueError(f"there is no image file {str(path)!r}")
    definition.object.source = path


def _finish_texture(builder: Builder, definition: Definition) -> None:
    """Unless it keeps its proportions, a side that is not set is the picture's, whatever the other is."""
    actor, given = definition.object, definition.notes
    if given.get("repeat-x") or given.get("repeat-y"):
        actor.fit = "tile"
    if not given.get("keep-aspect-ratio"):
        natural = actor.content_size(None, None) if given.get("sync-size", True) else (0.0, 0.0)
        for name, size in zip(("natural_width", "natural_height"), natural, strict=True):
            if getattr(actor, name) is None and "filename" in definition.members:
                setattr(actor, name, size)


_TEXT: dict[str, Member] = {
    "text": _text,
    "font-name": Sets("font_name", string),
    "line-alignment": Sets("text_align", choice("left", "center", "right")),
    **sets(color=color, ellipsize=choice("none", "start", "middle", "end")),
    **notes(use_markup=boolean, justify=boolean, single_line_mode=boolean, password_char=_character),
    **notes(line_wrap=boolean, line_wrap_mode=choice("word", "char", word_char="word"), max_length=integer),
    # These matter only while text is edited.
    **notes(editable=boolean, selectable=boolean, activatable=boolean, cursor_visible=boolean),
    **notes(cursor_color=color, selection_color=color, selected_text_color=color),
    **notes(cursor_size=integer, cursor_position=integer, selection_bound=integer),
}

KINDS = {
    "ClutterText": Kind(Text, _TEXT, make=lambda: Text(font_size=16), finish=_finish_text),
    # Its name before Clutter 1.0. A ClutterText that is `editable` becomes one too.
    "ClutterEntry": Kind(
        EditableText,
        _TEXT | sets(selection_color=color) | {"cursor-color": Sets("caret_color", color)},
        {"activate": "submitted", "text-changed": "changed", "cursor-changed": "caret_moved"},
        lambda: EditableText(font_size=16),
        _finish_text,
    ),
    "ClutterTexture": Kind(
        Image,
        {
            "filename": _filename,
            "source": _filename,
            "filter-quality": Sets("filter", choice(low="nearest", medium="linear", high="mipmap")),
            **notes(keep_aspect_ratio=boolean, sync_size=boolean, repeat_x=boolean, repeat_y=boolean),
            **notes(load_async=boolean, load_data_async=boolean, disable_slicing=boolean, pick_with_alpha=boolean),
        },
        finish=_finish_texture,
    ),
}
