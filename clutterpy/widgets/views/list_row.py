"""The rows of a virtual view, which are used again for other items."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from ...actor import Actor
from ...backends.accessibility import Item
from ...core.events import PressEvent
from ...core.properties import with_defaults
from ...core.signals import handles
from ...input import ClickAction
from ...layout import BoxLayout
from ..label import Label
from ..widget import Widget
from .common import an_actor, give_focus, holds_focus

#: The item of a row that has none.
NOTHING: Any = object()


class ItemLabel(Label):
    """One line of text in a row. While the row decides its width, another text of the same height needs no layout."""

    __slots__ = ()

    def __init__(self, **properties: Unpack[ItemLabelKeywords]) -> None:
        super().__init__(**with_defaults(properties, ellipsize=True, max_lines=1))

    def show_text(self, text: str) -> None:
        """Assign a text that is known to be a string within the limit."""
        self._node.check_usable()
        self._assign(text, ())

    def _keeps_size(self, values: dict[str, Any], old: str, new: str, has_width: bool = False) -> bool:
        node = self._node
        row = node.parent.owner if node.parent and not node.clones else None
        if (
            node.box
            and node.layout
            and not values.get("x_align")
            and isinstance(row, ListRow)
            and (row.has_cells or self._fills(row))
        ):
            node.layout.sizes.clear()  # its natural width does change, but only a user would ask
            has_width = True
        return super()._keeps_size(values, old, new, has_width)

    def _fills(self, row: ListRow) -> bool:
        """Whether it has the row's width, whatever its text. With too little room it would overflow."""
        node, (_, right, _, left) = self._node, self.padding
        is_roomy = node.box is not None and node.box[2] > left + self._text_format().narrowest + right
        return is_roomy and row._node.children == [node] and bool(self.x_expand)


class ListRow(Widget):
    """Holds what shows one item. It is used again for other items; what the user made for it is not."""

    __slots__ = ("_span", "_y", "index", "item", "key", "releases", "view")
    #: Whether columns give its labels their widths.
    has_cells = False

    def __init__(self, view: Any, **properties: Unpack[ListRowKeywords]) -> None:
        self.view, self.index = view, -1
        #: How often it has let go of an item. For a screen reader, it is another row each time.
        self.releases = 0
        self.item: Any = NOTHING
        self.key: Hashable = None
        #: What it was last given, since even an assignment that changes nothing has a cost.
        self._span: tuple[float, float, float | None] | None = None
        self._y: float | None = None
        keywords = with_defaults(properties, role="list-item", reactive=True)
        super().__init__(layout=keywords.pop("layout", None) or BoxLayout(), **keywords)
        self._add_own_action_later()

    def span(self, x: float, width: float, height: float | None) -> None:
        """With no height, the view is told whenever the row takes another."""
        if self._span != (x, width, height):
            self.x, self.width, self.height = self._span = x, width, height
            if height is None and self._resized not in self.allocation_changed:
                self.allocation_changed.connect(self._resized)

    def stand_at(self, y: float) -> None:
        if self._y != y:
            self.y = self._y = y

    def activate(self) -> None:
        if self.is_enabled and self.index >= 0:
            self.view._row_activated(self)

    def show(self, item: Any, rebuild: bool) -> None:
        view, content = self.view, next(iter(self.children), None)
        if view.create is None:
            if content is None:
                self.add_child(content := ItemLabel(role="none", x_expand=True, y_align="center"))
            assert isinstance(content, Label)
            content.text = view._text_of(item)
        elif content is None or rebuild or (view.update is None and not _same(item, self.item)):
            self.clear()
            self.add_child(self._fitted(an_actor(view.create(item), "what create returns")))
        elif view.update is not None:
            view.update(content, item)

    def clear(self) -> None:
        """Let go of all that belongs to the item."""
        if self.view.create is not None:
            self.blank()

    def blank(self) -> None:
        self._give_up_focus()
        for child in self.children:
            child.destroy()

    @property
    def place_in_list(self) -> tuple[int, int]:
        """For `:nth-child` and its kin: its position, and the number of items shown."""
        model = self.view._model
        return model.position_of(self.index) if 0 <= self.index < model.count else -1, model.length

    @property
    def _incarnation(self) -> int:
        return self.releases

    def _describe(self, item: Item) -> Item:
        described: Item = self.view._describe_row(self, item)
        return described

    def _perform(self, action: str, value: object) -> None:
        if action == "focus":
            self.view._focus_row(self)
        else:
            super()._perform(action, value)

    def _make_own_action(self) -> ClickAction:
        click = ClickAction()
        click.notify("is_held").connect(lambda held: None if self.is_destroyed else self.toggle_state("pressed", held))
        click.clicked.connect(partial(self.view._clicked, self))
        return click

    @handles("pressed")
    def _pressed(self, event: PressEvent) -> None:
        self.view._row_pressed(self, event)

    def _resized(self, _: object) -> None:
        self.view._row_resized(self)

    def _fitted(self, content: Actor) -> Actor:
        if content.x_expand is None:
            content.x_expand = True
        content.y_align = content.y_align or "center"
        return content

    def _give_up_focus(self) -> None:
        if holds_focus(self):
            give_focus(self.view)


def _same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) and (one == other) is True)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..label import LabelKeywords
    from ..widget import WidgetKeywords

    class ListRowKeywords(WidgetKeywords, total=False):
        pass

    class ItemLabelKeywords(LabelKeywords, total=False):
        text: Bindable[str]
else:
    ListRowKeywords = dict
    ItemLabelKeywords = dict
