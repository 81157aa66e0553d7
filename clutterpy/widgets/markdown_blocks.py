"""Reads Markdown into blocks of plain text and spans. They are values, so equal parts of two texts can be told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from renderlist import Color, InvalidValueError

from ..text.style import Span

MAX_CHARACTERS = 500_000
MAX_BLOCKS = 20_000
MAX_PICTURES = 200
MAX_NESTING = 16
# Each square bracket that is never closed costs the parser this many searches for its end.
_NESTED_BRACKETS = 8
_STYLES: dict[str, dict[str, Any]] = {
    "strong": {"font_weight": 700},
    "em": {"italic": True},
    "s": {"strikethrough": True},
}
# This grey suits both themes.
_CODE: dict[str, Any] = {"font_family": "monospace", "font_scale": 0.9, "background_color": Color(128, 136, 150, 44)}
_TASKS = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
_BULLETS = "•", "◦", "▪"


class Block(NamedTuple):
    #: "p", "h1" to "h6", "code", "th" or "td", with text; "img" or "hr"; or "blockquote", "list", "li" or "table".
    kind: str
    #: Of a picture, its description; of an item, its marker.
    text: str = ""
    spans: tuple[Span, ...] = ()
    blocks: tuple[Block, ...] = ()
    source: str = ""
    link: str | None = None
    align: str = "start"
    #: Of a table.
    columns: int = 0


@cache
def _parser(nesting: int) -> Any:
    from markdown_it import MarkdownIt

    parser: Any = MarkdownIt("commonmark", {"html": False, "maxNesting": nesting})
    parser.normalizeLink = str  # a handler gets the target as it was written
    parser.core.ruler.at("block", _read_blocks)
    parser.core.ruler.at("inline", _read_passages)
    return parser.enable(["table", "strikethrough"])


class _Tokens(list[Any]):
    """Stops the parser at the limit. A table's short rows are filled up, so a little text can make very many cells."""

    blocks = 0

    def append(self, token: Any) -> None:
        super().append(token)
        self.add_blocks(token.nesting >= 0 and token.type != "inline")

    def add_blocks(self, count: int) -> None:
        self.blocks += count
        if self.blocks > MAX_BLOCKS:
            raise InvalidValueError(f"Markdown has at most {MAX_BLOCKS:,} paragraphs, items, cells and links")


def _read_blocks(state: Any) -> None:
    state.tokens = _Tokens()
    state.md.block.parse(state.src, state.md, state.env, state.tokens)


def _read_passages(state: Any) -> None:
    parser, pictures = _parser(_NESTED_BRACKETS), 0
    for token in state.tokens:
        if token.type == "inline":
            token.children = parser.inline.parse(token.content, parser, state.env, [])
            kinds = [each.type for each in token.children]
            state.tokens.add_blocks(kinds.count("link_open"))
            if (pictures := pictures + kinds.count("image")) > MAX_PICTURES:
                raise InvalidValueError(f"Markdown has at most {MAX_PICTURES} images")


@lru_cache(maxsize=2)
def parse(text: str) -> tuple[Block, ...]:
    if len(text) > MAX_CHARACTERS:
        raise InvalidValueError(f"the Markdown has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    # The parser drops what is nested deeper than it may go, so it may go further than is accepted here.
    tokens = _parser(2 * MAX_NESTING + 8).parse(text.removeprefix("\ufeff"))
    return tuple(_blocks(iter(tokens), 0, 0))


def _too_deep(token: Any) -> InvalidValueError:
    return InvalidValueError(f"Markdown at line {token.map[0] + 1}: it nests more than {MAX_NESTING} deep")


def _blocks(tokens: Iterator[Any], depth: int, lists: int) -> Iterator[Block]:
    """Those up to the token that closes the enclosing block. `lists` counts the bulleted lists round them."""
    for token in tokens:
        tag = token.tag
        if token.nesting < 0:
            return
        if tag in ("blockquote", "ul", "ol") and depth == MAX_NESTING:
            raise _too_deep(token)
        if tag == "code":
            yield Block(tag, token.content.removesuffix("\n"))
        elif tag == "hr":
            yield Block(tag)
        elif tag in ("blockquote", "li"):
            yield Block(tag, blocks=tuple(_blocks(tokens, depth + (tag != "li"), lists)))
        elif tag in ("ul", "ol"):
            items = enumerate(_blocks(tokens, depth + 1, lists + (tag == "ul")), int(token.attrs.get("start", 1)))
            bullet = _BULLETS[lists % len(_BULLETS)]
            marked = (_marked(item, f"{number}{token.markup}" if tag == "ol" else bullet) for number, item in items)
            yield Block("list", blocks=tuple(marked))
        elif tag == "table":
            cells = tuple(_blocks(tokens, depth, lists))
            yield Block(tag, blocks=cells, columns=sum(cell.kind == "th" for cell in cells))
        elif tag in ("thead", "tbody", "tr"):
            yield from _blocks(tokens, depth, lists)
        else:
            content, _ = next(tokens), next(tokens)
            if tag in ("th", "td"):
                align = token.attrs.get("style", "start").removeprefix("text-align:")
                yield Block(tag, blocks=tuple(_inline(content, "p")), align=align)
            else:
                yield from _inline(content, tag)


def _marked(item: Block, marker: str) -> Block:
    first, *others = item.blocks or (Block("p"),)
    if first.kind == "p" and first.text[:4] in _TASKS and all(span.start >= 4 for span in first.spans):
        spans = tuple(replace(span, start=span.start - 4, end=span.end - 4) for span in first.spans)
        marker, first = _TASKS[first.text[:4]], first._replace(text=first.text[4:], spans=spans)
    return item._replace(text=marker, blocks=(first, *others))


def _inline(content: Any, kind: str) -> Iterator[Block]:
    """A picture parts the text before it from that after it."""
    parts: list[str] = []
    #: The start, the end and the style of each span, outermost first; and those of them that are open.
    spans: list[list[Any]] = []
    opened: list[list[Any]] = []
    length = 0
    for token in content.children:
        if token.nesting > 0:
            if len(opened) == MAX_NESTING:
                raise _too_deep(content)
            opened.append([length, None, _STYLES.get(token.tag) or {"link": token.attrs["href"]}])
            spans.append(opened[-1])
        elif token.nesting < 0:
            opened.pop()[1] = length
        elif token.type == "image":
            yield from _passage(kind, "".join(parts), spans)
            link = next((style["link"] for _, _, style in opened if "link" in style), None)
            yield Block("img", _description(token), source=token.attrs["src"], link=link)
            opened = [[0, None, style] for _, _, style in opened]
            parts, spans, length = [], opened.copy(), 0
        else:
            text = {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
            if token.type == "code_inline":
                spans.append([length, length + len(text), _CODE])
            parts.append(text if length or token.type == "code_inline" else text.lstrip())
            length += len(parts[-1])
    yield from _passage(kind, "".join(parts), spans)


def _passage(kind: str, text: str, spans: Sequence[list[Any]]) -> Iterator[Block]:
    if text:
        ended = ((start, len(text) if end is None else end, style) for start, end, style in spans)
        yield Block(kind, text, tuple(Span(start, end, **style) for start, end, style in ended if start < end))


def _description(image: Any) -> str:
    return "".join(" " if each.type.endswith("break") else each.content for each in image.children or ())
