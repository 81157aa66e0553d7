"""A button that chooses one of several values."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, Unpack, cast

from renderlist import InvalidValueError

from ....actors.text import Text
from ....backends.accessibility import Item
from ....core.checks import anything, string
from ....core.events import KeyPressEvent, TextEvent
from ....core.lifetime import ends_if_destroyed
from ....core.observable import Bindable
from ....core.properties import Property, State, with_defaults
from ....core.signals import SignalSlot, handles
from ....layout import BoxLayout
from ....text import fonts
from ...button import Pressable
from ...generic import ItemT
from ...label import Icon, Label
from ..common import Contents, TypeAhead, function, give_focus, stage_of
from ..models.limits import MAX_VISITED, check_count, sequence
from ..placement import Side, box_in
from .opener import PopupOpener

if TYPE_CHECKING:
    from .options import Options

# How many options are looked at to find the widest, and how many of the longest among them are measured.
_SAMPLE, _MEASURED = 1000, 8


def _width(text: str, family: str, size: float, weight: float, italic: bool) -> float:
    sample = Text(text, font_family=family, font_size=size, font_weight=weight, italic=italic)
    width = sample.content_size(None, None)[0]
    sample.destroy()
    return width


_shared_width = lru_cache(512)(_width)
fonts.dependent_caches.append(_shared_width.cache_clear)


class _Value(Property[Any]):
    def store(self, state: State, value: Any) -> None:
        state.owner._check(value)
        super().store(state, value)


class _Titled(tuple[Any, ...]):
    """Options that came with their texts."""

    texts: tuple[str, ...]


def _options(value: Any, name: str) -> Sequence[Any]:
    if isinstance(value, Mapping):
        titled = _Titled(value)
        titled.texts = tuple(string(text, f"each text of {name}") for text in value.values())
        return titled
    if isinstance(value, Iterable) and not hasattr(value, "__getitem__"):
        value = tuple(islice(value, MAX_VISITED + 1))  # it may be endless
    check_count(len(sequence(value, name)), "offer")
    return value if isinstance(value, range | _Titled) else tuple(value)


def _show(dropdown: Dropdown) -> None:
    if not dropdown._is_made:
        return
    index = dropdown.index
    dropdown._label.text = dropdown.placeholder if index is None else dropdown._text_at(index)
    if (index is None) != ("muted" in dropdown._label.classes):
        dropdown._label.toggle_class("muted", index is None)


def _options_changed(dropdown: Dropdown) -> None:
    if not dropdown._is_made:
        return
    dropdown.close()
    if dropdown.index is None:
        dropdown.value = None
    dropdown.queue_relayout()
    _show(dropdown)


class Dropdown(PopupOpener, Pressable, Generic[ItemT]):
    """A button that opens a list of options to choose from. It is as wide as its widest option."""

    __slots__ = ("_is_made", "_label", "_popup", "_typing")

    options: Property[Sequence[ItemT], Iterable[ItemT]] = Contents(_options, (), on_change=_options_changed)
    """The values to choose from. They are copied, so assign them again after a change."""
    value: Property[ItemT | None, ItemT | None] = _Value(anything, None, on_change=_show)
    """The option that is chosen, or None."""
    format: Property[Callable[[ItemT], object], Callable[[ItemT], object]] = Property(
        function, str, on_change=_options_changed
    )
    """The function that makes the text to show for an option."""
    placeholder = Property(string, "", on_change=_options_changed)
    """A hint that is shown while there is no value."""

    changed: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with the new value when the user has chosen another option."""

    def __init__(
        self,
        options: Bindable[Iterable[ItemT]] = (),
        value: Bindable[ItemT | None] = None,
        *,
        on_change: Callable[[ItemT], object] | None = None,
        **properties: Unpack[DropdownProperties[ItemT]],
    ) -> None:
        self._is_made, self._typing = False, TypeAhead()
        self._popup = None
        self._label = Label(role="none", ellipsize=True, max_lines=1, x_expand=True, y_align="center")
        parts = [self._label, Icon("chevron-down", classes="muted")]
        defaults: dict[str, Any] = {"role": "dropdown", "options": options, "value": value, "x_expand": False}
        super().__init__(**with_defaults(properties, **defaults), layout=BoxLayout(), children=parts)
        self._check(self.value)
        self._is_made = True
        _show(self)
        if on_change is not None:
            self.changed.connect(on_change)

    @property
    def index(self) -> int | None:
        """The index of `value` in `options`, or None if there is no value."""
        return self._index_of(self.value)

    @property
    def accessible_value(self) -> str:
        return "" if self.index is None else self._label.text

    @ends_if_destroyed
    def open(self) -> None:
        """Show the list of options."""
        self._node.check_usable()
        stage = stage_of(self, "a dropdown that opens")
        if self._popup is not None or not self.options:
            return
        index = self.index
        from .options import Options  # the item views are many modules, which a form's first frame does not need
        from .popup import Popup

        options = Options(self.accessible_name, len(self.options), self._text_at, index)
        popup = self._popup = Popup(role="none", classes="options", layout=BoxLayout(), children=[options])
        popup.natural_width = max(box_in(self, stage)[2], self.content_size(None, None)[0] + 26)
        popup.closed.connect(self._closed)
        popup.text_entered.connect(self._typed)
        popup.captured.connect(self._space)
        options.activated.connect(self._choose)
        popup._open(self, lambda: box_in(self, stage), Side.BELOW, gap=4, whole_font=True)
        popup._take_input()
        self.toggle_state("expanded", True)
        options.selection = [index or 0]
        options.scroll_to_item(index or 0, "center")
        give_focus(options)

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        texts = [self.placeholder, *map(self._text_at, range(min(len(self.options), _SAMPLE)))]
        if len(texts) > _MEASURED:
            texts = heapq.nlargest(_MEASURED, texts, key=len)
        font, host = (self.font_family, self.font_size, self.font_weight, self.italic), self._node.host
        if host is None or not host.options.shared_sizes:
            widest = max([_width(text, *font) for text in texts])
        else:
            hits = _shared_width.cache_info().hits
            widest = max([_shared_width(text, *font) for text in texts])
            host.counts["sizes_shared"] += _shared_width.cache_info().hits - hits
        return widest + self.spacing + 16, 0.0

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0

    def _describe(self, item: Item) -> Item:
        # AT-SPI is given no value that is text, unless it is a field's.
        return item if self.accessible_value == item.name else item._replace(description=self.accessible_value)

    def _default_name(self) -> str:
        return self.placeholder or self._label.text

    def _index_of(self, value: Any) -> int | None:
        try:
            return self.options.index(value)
        except ValueError:
            return None

    def _check(self, value: Any) -> None:
        if value is not None and self._index_of(value) is None:
            raise InvalidValueError(f"value must be one of the options, or None, not {value!r}")

    def _text_at(self, index: int) -> str:
        options = self.options
        return options.texts[index] if isinstance(options, _Titled) else str(self.format(options[index]))

    def _respond(self) -> None:
        if self._popup is None and self.stage is not None:
            self.open()
        else:
            self.close()

    def _choose(self, index: int) -> None:
        from ..list_row import _same

        self.close()
        if not self.is_destroyed and not _same(value := self.options[index], self.value):
            self.value = value
            self._node.emit("changed", value)

    def _list(self) -> Options | None:
        return None if self._popup is None else cast("Options", self._popup.children[0])

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("alt+down", "f4"):
            event.stop()
            self.open()

    def _space(self, event: object) -> None:
        if isinstance(event, KeyPressEvent) and event.key in ("space", "enter") and (options := self._list()):
            event.stop()
            typing = event.key == "space" and self._typing.is_typing(event.time)
            if not (typing or event.repeat) and (index := options.current) is not None:
                self._choose(index)

    @handles("text_entered")
    def _typed(self, event: TextEvent) -> None:
        event.stop()
        options = self._list()
        here = self.index if options is None else options.current
        if (found := self._typing.find(event.text, event.time, here, len(self.options), self._text_at)) is None:
            return
        if options is None:
            self._choose(found)
        else:
            options.selection = [found]
            options.scroll_to_item(found)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...widget import WidgetCommonKeywords

    class DropdownProperties(WidgetCommonKeywords, Generic[ItemT], total=False):
        format: Bindable[Callable[[ItemT], object]]
        placeholder: Bindable[str]
        on_click: Callable[[], object] | None

    class DropdownKeywords(DropdownProperties[ItemT], total=False):
        on_change: Callable[[ItemT], object] | None
else:
    DropdownProperties = dict
