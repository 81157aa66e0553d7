"""ClutterText and ClutterTexture."""

from __future__ import annotations

import os
from typing import Any

from renderlist import InvalidValueError

from ..actors import EditableText, Text
from ..images import Image
from . import values
from .members import notes, sets
from .model import BuildContext, Definition, Kind, Member, Sets, Step
from .values import boolean, choice, color, integer, string


def _text(context: BuildContext, definition: Definition, value: Any) -> None:
    context.later(Step.TREE, _show_text, definition, string(value))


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


def _finish_text(context: BuildContext, definition: Definition) -> None:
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


def _filename(context: BuildContext, definition: Definition, value: Any) -> None:
    path = context.folder / string(value)
    if not os.path.isfile(path):
        raise InvalidValueError(f"there is no image file {str(path)!r}")
    definition.object.source = path


def _finish_texture(context: BuildContext, definition: Definition) -> None:
    """Without `keep-aspect-ratio`, an unset width or height is the picture's own, and does not follow the other."""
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
    # Editable text had this name before Clutter 1.0. An `editable` ClutterText is built as this kind too.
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
