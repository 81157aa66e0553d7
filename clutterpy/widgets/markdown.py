"""A view of a Markdown text, made of labels."""

from __future__ import annotations

import base64
import codecs
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack
from urllib.parse import unquote

from renderlist import InvalidValueError

from ..actor import Actor
from ..actors.text import Text
from ..core.checks import flag, optional
from ..core.events import KeyPressEvent
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import handles
from ..layout import BinLayout, BoxLayout, GridLayout
from ..text.style import Span, check_text
from .containers import Column, Row, Separator
from .label import Label
from .links import Link
from .markdown_blocks import MAX_CHARACTERS, Block, parse
from .readable import Readable
from .views.scroll_view import Scrolling
from .widget import Widget

#: Pictures are reduced to this many pixels a side.
_PICTURE_SIZE = 2048
# A scheme, or the two slashes with which Windows would go to another machine. One letter is a drive.
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)
_SCROLLING_KEYS = "up", "down", "home", "end", "space", "shift+space"
_STEP = 40.0


def _markdown(value: str, name: str) -> str:
    parse(check_text(value, name))
    return value


def _folder(value: str | os.PathLike[str], name: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InvalidValueError(f"{name} must be a path, not {value!r}")
    return Path(value)


def _show(view: Markdown) -> None:
    view._show()


class Markdown(Readable):
    """Shows CommonMark, with tables, struck-out text and task lists. Put it in a `ScrollView` to scroll it.

    Raw HTML stays text, a link only emits `link_activated`, and nothing is fetched from the network.
    """

    __slots__ = ("_parts", "_shown_folder")
    _default_sheet = "data/markdown.css"

    text = Property(_markdown, "", on_change=_show)
    """The Markdown source. Blocks at its start that have not changed keep their actors, so appending is cheap."""
    folder = Property(optional(_folder), None, on_change=_show)
    """The folder in which images are looked for. With None, that is the current folder."""
    selectable = Property(flag, True, on_change=Readable.selectable.on_change)
    """Whether the user can select and copy the text."""

    def __init__(
        self,
        text: Bindable[str] = "",
        *,
        on_link: Callable[[str], object] | None = None,
        **properties: Unpack[MarkdownProperties],
    ) -> None:
        for name in ("children", "layout"):
            if name in properties:
                raise InvalidValueError(f"a Markdown makes its own {name}")
        self._parts: list[_Part] = []
        self._shown_folder: Path | None = None
        defaults = {"role": "document", "selectable": True, "x_expand": True, "text": text}
        super().__init__(layout=BoxLayout("vertical", align="fill"), **with_defaults(properties, **defaults))
        if on_link is not None:
            self.link_activated.connect(on_link)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **properties: Unpack[MarkdownKeywords]) -> Self:
        """Make a view of a file, in UTF-8 or in UTF-16 with a byte order mark. Images are looked for beside it."""
        file = _folder(path, "path")
        try:
            with file.open("rb") as stream:
                data = stream.read(4 * MAX_CHARACTERS + 4)
                if stream.read(1):
                    raise ValueError(f"the limit is {MAX_CHARACTERS:,} characters")
            text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
            parse(text)
        except (OSError, ValueError) as error:
            raise InvalidValueError(f"cannot load {file}: {getattr(error, 'strerror', None) or error}") from None
        return cls(text, **with_defaults(properties, folder=file.absolute().parent))

    @property
    def plain_text(self) -> str:
        """All the text that it shows, as it would be copied. `selection` holds offsets in this."""
        return self._selector.editor.text

    def _passages(self) -> Sequence[tuple[str, Text]]:
        return [passage for part in self._parts for passage in part.passages]

    def _show(self) -> None:
        blocks, kept = parse(self.text), 0
        if self.folder == self._shown_folder:
            while kept < min(len(blocks), len(self._parts)) and blocks[kept] == self._parts[kept].block:
                kept += 1
        fresh = [_Part(block, self.folder) for block in blocks[kept:]]
        self._parts, self._shown_folder = self._parts[:kept] + fresh, self.folder
        self._arrange_parts()

    def _arrange_parts(self) -> None:
        """It goes by `_parts` as they are at each step, since a handler may assign another text on the way."""
        self._selector.refresh()
        parts = self._parts
        wanted = {part.actor for part in parts}
        for child in reversed(self.children):
            if child not in wanted and parts is self._parts:
                child.destroy()
        for part in parts:
            if part.actor.parent is None and parts is self._parts:
                part.actor.toggle_class("opening", part is parts[0])
                self.add_child(part.actor)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._node.defer(self._show)

    @handles("key_pressed")
    def _scroll(self, event: KeyPressEvent) -> None:
        """A view scrolls by these keys only while it has the focus itself."""
        view: Any = next((node.owner for node in self._node.lineage() if isinstance(node.owner, Scrolling)), None)
        if view is not None and event.matches(*_SCROLLING_KEYS):
            far = {"space": view.height * 0.9, "home": view.scroll_y, "end": view.max_scroll[1]}.get(event.key, _STEP)
            if view.scroll_by(0, -far if event.matches("up", "home", "shift+space") else far):
                event.stop()


class _Part:
    """The widgets for a block at the top level, and the labels among them in reading order."""

    __slots__ = ("_folder", "actor", "block", "passages")

    def __init__(self, block: Block, folder: Path | None) -> None:
        self.block, self._folder = block, folder
        self.passages: list[tuple[str, Text]] = []
        self.actor = self._widget(block, "\n\n")

    def _widget(self, block: Block, glue: str) -> Widget:
        """`glue` goes before its text when that is copied."""
        kind = block.kind
        if kind == "hr":
            return Separator()
        if kind == "img":
            return self._picture(block, glue)
        if kind == "blockquote":
            return Row(Widget(role="none", classes="bar", y_align="fill"), self._column(block, glue), classes="quote")
        if kind == "list":
            parts: list[Actor] = []
            for item in block.blocks:
                parts.append(self._label(item.text, "\n" if parts else glue, classes="marker", y_align="start"))
                parts.append(self._column(item, " "))
            return Widget(layout=GridLayout(columns=2), classes="list", children=parts)
        if kind == "table":
            glues = ("\t" if index % block.columns else "\n" if index else glue for index in range(len(block.blocks)))
            cells = [*map(self._cell, block.blocks, glues)]
            return Widget(layout=GridLayout(columns=block.columns), role="table", classes="table", children=cells)
        if kind == "code":
            return self._label(block.text, glue, classes="code", wrap=True, text_direction="ltr")
        role, classes = ("label", "paragraph") if kind == "p" else ("heading", ("section", kind))
        return self._label(block.text, glue, spans=block.spans, role=role, classes=classes, wrap=True)

    def _label(self, text: str, glue: str, **properties: Any) -> Label:
        self.passages.append((glue, label := Label(text, **properties)))
        return label

    def _column(self, holder: Block, glue: str, **properties: Any) -> Column:
        within = "\n\n" if holder.kind == "blockquote" else "\n" if holder.kind == "li" else " "
        blocks = holder.blocks or (Block("p"),)
        parts = [self._widget(each, within if index else glue) for index, each in enumerate(blocks)]
        parts[0].toggle_class("opening", True)
        return Column(*parts, **(properties or {"x_expand": True}))

    def _cell(self, cell: Block, glue: str) -> Column:
        role, classes = ("column-header", "cell header") if cell.kind == "th" else ("cell", "cell")
        column = self._column(cell, glue, role=role, classes=classes)
        for child in column.children:
            if isinstance(child, Label) and cell.align != "start":
                child.text_align = cell.align
        return column

    def _picture(self, block: Block, glue: str) -> Widget:
        """One that cannot be shown leaves its description."""
        from ..images import Image

        try:
            image = Image(self._source(block.source), decode_size=_PICTURE_SIZE, fit="scale-down", gravity="top-left")
        except (OSError, ValueError):
            text = block.text or block.source[:80]
            spans = [Span(0, len(text), link=block.link)] if block.link is not None else []
            return self._label(text, glue, spans=spans, classes="missing", wrap=True)
        frame: dict[str, Any] = {"layout": BinLayout(), "children": [image], "classes": "picture"}
        frame["accessible_name"] = block.text
        return Widget(role="image", **frame) if block.link is None else Link(block.link, **frame)

    def _source(self, address: str) -> Path | bytes:
        kind, _, data = address.partition(",")
        if kind.startswith("data:") and kind.endswith(";base64"):
            return base64.b64decode(data)
        name = unquote(address)
        if _REMOTE.match(name) or not (path := Path(self._folder or "", name)).is_file():
            raise FileNotFoundError(address)
        return path


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from os import PathLike

    from .widget import WidgetCommonKeywords

    class MarkdownProperties(WidgetCommonKeywords, total=False):
        selectable: Bindable[bool]
        folder: Bindable[str | PathLike[str] | None]
        selection: tuple[int, int]

    class MarkdownKeywords(MarkdownProperties, total=False):
        on_link: Callable[[str], object] | None
else:
    MarkdownProperties = dict
    MarkdownKeywords = dict
