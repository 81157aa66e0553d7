"""The completions of a text field, in a pop-up that leaves the focus where it is."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, islice

from ....core.checks import string
from ....core.events import Event, KeyPressEvent, PressEvent
from ....core.node import host_of
from ....core.signals import Signal
from ....input.state import InputState
from ....layout import BoxLayout
from ...fields import TextField, set_suggestions, suggestions_of
from ..common import lineage, stage_of
from ..placement import Side, box_in
from .options import Options
from .popup import Popup

MAX_COMPLETIONS = 200


def _plain(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


@lru_cache(4)
def _plain_texts(texts: tuple[str, ...]) -> list[str]:
    return [*map(_plain, texts)]


def _matches(source: tuple[str, ...] | Callable[[str], Iterable[str]], text: str) -> list[str]:
    """Of a list, those that start with the text and then those that hold it."""
    if callable(source):
        return [string(each, "each completion") for each in islice(source(text), MAX_COMPLETIONS)]
    wanted, plain = _plain(text), _plain_texts(source)
    starting = (each for each, key in zip(source, plain, strict=True) if key.startswith(wanted))
    holding = (each for each, key in zip(source, plain, strict=True) if key.find(wanted) > 0)
    return [*islice(chain(starting, holding), MAX_COMPLETIONS)]


def complete(field: TextField) -> None:
    """Show what completes the field's text, if anything does."""
    found = _matches(field.completions or (), field.text)
    if found and found != [field.text] and field.has_focus:
        Completions(field, found)


def _close_for(field: TextField) -> None:
    if (options := suggestions_of(field)) is not None and isinstance(options.parent, Popup):
        options.parent.close()


class Completions(Popup):
    """It lasts until the text changes."""

    __slots__ = ("_field", "_links", "_options", "_texts")

    def __init__(self, field: TextField, texts: list[str]) -> None:
        _close_for(field)
        stage = stage_of(field, "field")
        self._field, self._texts = field, texts
        self._options = Options(field.accessible_name, len(texts), texts.__getitem__)
        set_suggestions(field, self._options)
        self._options.focusable = False
        super().__init__(role="none", classes="options", layout=BoxLayout(), children=[self._options])
        self.natural_width = max(box_in(field, stage)[2], 160)
        self._links: list[tuple[Signal[...], Callable[..., object]]] = [
            (stage.captured, self._watch),
            (field.notify("text"), self._end),
            (field.focus_lost, self._end),
        ]
        for signal, handler in self._links:
            signal.connect(handler)
        self._options.activated.connect(self._choose)
        self.closed.connect(self.destroy)
        # In a dialog, it must lie within the grab to take the pointer.
        top = host_of(stage).service(InputState).top.owner
        self._open(field, lambda: box_in(field, stage), Side.BELOW, parent=top, whole_font=True, fade=0, gap=4)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        while self._links:
            signal, handler = self._links.pop()
            signal.disconnect(handler)
        set_suggestions(self._field, None)

    def _end(self, *_: object) -> None:
        self.close()

    def _choose(self, index: int) -> None:
        field = self._field
        self.close()
        if not field.is_destroyed:
            field._replace(0, len(field.text), self._texts[index][: field.max_length], None)
            _close_for(field)  # the edit has offered them again

    def _watch(self, event: Event) -> None:
        if isinstance(event, PressEvent) and self not in lineage(event.target):
            self.close()
        if not isinstance(event, KeyPressEvent) or event.target is not self._field or self._field.preedit:
            return
        options, count = self._options, len(self._texts)
        here = next(iter(options.selection), None)
        if event.matches("up", "down"):
            event.stop()
            step = 1 if event.key == "down" else -1
            index = (min(step, 0) if here is None else here + step) % count
            options.selection = [index]
            options.scroll_to_item(index)
        elif event.matches("enter", "tab") and here is not None:
            event.stop()
            self._choose(here)
        elif event.matches("escape", "enter"):
            if event.key == "escape":
                event.stop()
            self.close()
