"""Turns the glyphs in a render list back into text.

Entries keep only pictures of glyphs. So the actors that show text paint once more, while we listen to their lines.
"""

from __future__ import annotations

import base64
import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple
from unicodedata import bidirectional

from renderlist import Color, Marker, Matrix, Painter, toolkit
from renderlist.base.geometry import Array
from renderlist.scene.clips import ClipStack
from renderlist.scene.reading import Primitive

from ..core.flags import Dirty
from ..core.node import Copy, Host, Node
from ..text import fonts, painting, raster
from ..text.labelled import Labelled
from ..text.painting import Ink, PlacedInk
from ..text.shaping import Run
from .markup import escaped, number, paint, tag, transform

_RIGHT_TO_LEFT_MARK = "\u200f"
_WORDS = re.compile(" *[^ ]+ *")
# The bits of a font's `fsType` by which its maker forbids embedding it, or a subset, or its outlines.
_NO_EMBEDDING = 0x302


class Lines(NamedTuple):
    """What one marker shows. `glyphs` are the pixels and outlines of the entries that the text stands for."""

    inks: list[PlacedInk]
    modelview: Matrix
    clip_stack: ClipStack | None
    glyphs: set[object]

    def stands_for(self, entry: Primitive) -> bool:
        layers = entry.material.layers
        return (layers[0].pixels if layers else entry.shape) in self.glyphs


def listen(host: Host, markers: Iterable[Marker], draw: Callable[[], Array]) -> dict[Marker, Lines]:
    """Have the texts that own these markers paint in a new frame."""
    heard: dict[Marker, Lines] = {}

    def listener(painter: Painter, inks: list[PlacedInk]) -> None:
        # A line that is too long to be shaped whole stays as it was drawn.
        inks, glyphs = [each for each in inks if each[0].line.pieces is not None], set[object]()
        for ink, _, _ in inks:
            if type(ink) is Ink:
                glyphs.update(map(toolkit.pixels_of, ink.textures))
                glyphs.update(toolkit.outline_of(raster.outline(each.font, each.glyph)) for each in ink.outlines)
        heard[toolkit.open_marker(painter)] = Lines(inks, painter.modelview, painter.clip_stack, glyphs)

    owners = (each.owner.node for each in markers if isinstance(each.owner, Node | Copy))
    nodes = {node for node in owners if isinstance(node.owner, Labelled)}
    if nodes:
        try:
            painting.listeners.append(listener)
            # These two record text without `paint_glyphs`, or only the lines that have changed.
            host.options = dataclasses.replace(host.options, batched_text=False, revisions=False)
            for node in nodes:
                node.invalidate(Dirty.PAINT)
            draw()
        finally:
            host.options = host.stage.options
            painting.listeners[:] = [each for each in painting.listeners if each is not listener]
    return heard


class Transcript:
    """Writes lines as `text` elements, and then the fonts that they need."""

    def __init__(self) -> None:
        self._characters: dict[fonts.Face, set[str]] = defaultdict(set)

    def markup(self, lines: Lines, matrix: Matrix) -> str:
        texts = []
        for ink, x, y in lines.inks:
            pieces = ink.line.pieces
            assert pieces is not None
            runs = sorted((run for run in ink.line.runs if run.item.blank is None), key=lambda run: run.item.start)
            spans = [span for run in runs for span in self._spans(run, pieces[0], ink, x / ink.scale, y / ink.scale)]
            # Text with a gradient or an outline is drawn by its paths, and is there to be found and selected.
            shared = {"transform": transform(matrix @ lines.modelview), "opacity": None if type(ink) is Ink else 0}
            if len(spans) == 1:
                texts.append(tag("text", spans[0][0], **spans[0][1], **shared))
            elif spans:
                texts.append(tag("text", "".join(tag("tspan", words, **look) for words, look in spans), **shared))
        return "\n".join(texts)

    def style(self) -> str:
        """A sheet that embeds the glyphs that were used."""
        rules = ["text{white-space:pre}"] * bool(self._characters)
        for face, characters in self._characters.items():
            if (data := _subset(face, characters)) is not None:
                weights = " ".join(map(number, face.weights or (face.weight,)))
                rules.append(
                    f"@font-face{{font-family:{_quoted(face)};font-weight:{weights};"
                    f"font-style:{'italic' if face.italic else 'normal'};"
                    f"src:url(data:font/ttf;base64,{base64.b64encode(data).decode()})}}"
                )
        return tag("style", "\n".join(rules)) if rules else ""

    def _spans(
        self, run: Run, text: str, ink: Ink, x: float, y: float
    ) -> list[tuple[str, dict[str, str | float | None]]]:
        """The markup and the attributes of a run; on a justified line, of each of its words."""
        start, end, font, style, level, script, _ = run.item
        color: Color = style.color or ink.color
        if not color.alpha:
            return []
        look = {
            "font_family": f"{_quoted(font.face)}, sans-serif",
            "font_size": style.font_size,
            "font_weight": None if style.font_weight == 400 else min(max(round(style.font_weight, -2), 100), 900),
            "font_style": "italic" if style.italic or font.face.italic else None,
            "letter_spacing": (script != "Arab" and style.letter_spacing) or None,
            "style": "font-variant-numeric:tabular-nums" if font.features else None,
            **paint("fill", color),
        }
        self._characters[font.face].update(text[start:end])
        parts = [each.span() for each in _WORDS.finditer(text, start, end)] if ink.line.stretched else [(start, end)]
        spans = []
        for first, last in parts:
            words, lead = text[first:last], 0.0
            for cluster, advance in zip(run.clusters, run.advances, strict=True) if len(parts) > 1 else ():
                if first <= cluster < last:
                    break
                lead += advance
            # On its own, punctuation at the end of a run would not know which way it goes.
            if level & 1 and not {bidirectional(words[0]), bidirectional(words[-1])} <= {"R", "AL"}:
                words = f"{_RIGHT_TO_LEFT_MARK}{words}{_RIGHT_TO_LEFT_MARK}"
            places = [x + run.x + lead]
            # Not every viewer has digits of equal width, so each is put in its place.
            if font.features and words.isascii() and run.clusters == list(range(first, last)):
                places = list(accumulate(run.advances[:-1], initial=places[0]))
            spans.append((escaped(words), {"x": " ".join(map(number, places)), "y": y - style.rise, **look}))
        return spans


def _quoted(face: fonts.Face) -> str:
    """A font file may give itself any name."""
    return "'" + re.sub(r"[^\w .+-]", " ", face.families[0]) + "'"


def _subset(face: fonts.Face, characters: set[str]) -> bytes | None:
    hb, permissions = fonts.harfbuzz(), face.hb.reference_table("OS/2").data[8:10]
    if int.from_bytes(permissions) & _NO_EMBEDDING:
        return None
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(set(map(ord, characters)))
    wanted.layout_feature_tag_set.add(int.from_bytes(b"tnum"))
    wanted.flags |= hb.SubsetFlags.NO_HINTING
    try:
        return bytes(hb.subset(face.hb, wanted).blob.data)
    except RuntimeError:  # the viewer's own fonts will do
        return None
