"""Choosing items of a virtual view, with the pointer and the keys."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError
from renderlist.base.choice import Choice

from ...backends.accessibility import Item
from ...core.checks import converted
from ...core.events import KeyPressEvent, PressEvent, ReleaseEvent, parse_shortcut
from ...core.observable import Bindable
from ...core.properties import DerivedProperty, Property, State, with_defaults
from ...core.signals import SignalSlot
from ..generic import Items, ItemT
from ..widget import Widget
from .common import give_focus, index_in, key_for
from .item_view import ItemView, ListRow
from .model import Model, check_count

(_PRIMARY,) = parse_shortcut("primary+a")[1]


class SelectionMode(Choice):
    NONE = "none"
    SINGLE = "single"
    MULTIPLE = "multiple"


def _indices(value: Collection[int], name: str) -> list[int]:
    if not isinstance(value, Collection):
        raise InvalidValueError(f"{name} must be a list of indices, not {value!r}")
    check_count(len(value), "select")
    return list(value)


class _Selection(DerivedProperty[list[int], Collection[int]]):
    """It is kept by the view, with the keys."""

    def read(self, instance: Any) -> list[int]:
        instance._catch_up()
        return sorted(instance._selected)

    def store(self, state: State, value: list[int]) -> None:
        state.owner._choose(value)


def _mode_changed(view: Selecting) -> None:
    if view.selection_mode != "multiple":
        view.selection = view.selection[: view.selection_mode == "single"]


class Selecting(ItemView[ItemT]):
    """Selected indices are kept with their keys, as the sequence may have changed by the time that it is told of."""

    __slots__ = ("_current", "_origin", "_selected", "_untold")

    selection = _Selection(_indices, [], doc="The indices of the selected items, in rising order.")
    selection_mode = Property(converted(SelectionMode), SelectionMode.SINGLE, on_change=_mode_changed)

    #: `selection` has changed, whoever changed it.
    selection_changed = SignalSlot[[]]()
    #: With the item, on a double click or Enter.
    activated: SignalSlot[[ItemT]] = SignalSlot()

    def __init__(
        self,
        items: Bindable[Items[ItemT]] = (),
        *,
        on_activate: Callable[[ItemT], object] | None = None,
        **properties: Unpack[SelectingKeywords[ItemT]],
    ) -> None:
        self._selected: dict[int, Hashable] = {}
        #: Each holds at most one entry: the item that keys move from, and the one that Shift extends from.
        self._current: dict[int, Hashable] = {}
        self._origin: dict[int, Hashable] = {}
        self._untold = False
        keywords = with_defaults(properties)
        later = {name: keywords.pop(name) for name in ("selection", "current") if name in keywords}
        super().__init__(items, **keywords)
        for name, value in later.items():
            setattr(self, name, value)
        self.focus_gained.connect(self._focused)
        if on_activate is not None:
            self.activated.connect(on_activate)

    def _choose(self, indices: Sequence[int]) -> None:
        self._catch_up()
        chosen = dict.fromkeys(index_in(index, "an index of selection", self._model.count) for index in indices)
        if len(chosen) > {"none": 0, "single": 1}.get(self.selection_mode, len(chosen)):
            raise InvalidValueError(f"cannot select {len(chosen)} items: selection_mode is '{self.selection_mode}'")
        if chosen:
            self._origin = self._current = self._model.keys_of([next(iter(chosen))])
        self._select(self._model.keys_of(chosen))

    @property
    def selected_items(self) -> list[ItemT]:
        return [self.items[index] for index in self.selection]

    @property
    def current(self) -> int | None:
        """The index of the item that the keys move from."""
        self._catch_up()
        return next(iter(self._current), None)

    @current.setter
    def current(self, index: int | None) -> None:
        self._node.check_usable()
        self._catch_up()
        self._current = self._model.keys_of(() if index is None else [index_in(index, "current", self._model.count)])
        self._select(self._selected)

    def _catch_up(self) -> None:
        if len(self.items) != self._model.count and not self._updating:
            self.refresh()

    def _select(self, selected: dict[int, Hashable]) -> None:
        self._untold |= selected is not self._selected and selected.keys() != self._selected.keys()
        self._selected = selected
        for row in self._rows.values():
            self._mark(row)
        self._adopted()

    def _mark(self, row: ListRow) -> None:
        row.toggle_state("selected", row.index in self._selected)
        row.toggle_state("current", row.index in self._current)

    def _follow(self, model: Model, grown: int) -> None:
        def moved(keys: dict[int, Hashable]) -> dict[int, Hashable]:
            found = model.find(keys, grown)
            return {found[old]: key for old, key in keys.items() if old in found}

        selected, current = moved(self._selected), moved(self._current)
        if self._current and not current and model.count:  # the keys go on from where the item was
            current = model.keys_of([min(*self._current, model.count - 1)])
        self._untold |= list(selected) != list(self._selected)
        self._selected, self._current, self._origin = selected, current, moved(self._origin)

    def _adopted(self) -> None:
        if self._untold and not self.is_destroyed:
            self._untold = False
            if self.notify("selection"):
                self.notify("selection").emit(self.selection)
            self._node.emit("selection_changed")

    def _go(self, position: int, modifiers: Collection[str] = (), toggles: bool = False) -> None:
        """Make an item the current one, and select as the modifiers say."""
        model, selected, multiple = self._model, self._selected, self.selection_mode == "multiple"
        index = model.index_at(position)
        here = model.keys_of([index])
        if multiple and "shift" in modifiers and self._origin:
            start, end = sorted((model.position_of(*self._origin), position))
            check_count(end - start + 1, "select")
            run = model.keys_of(map(model.index_at, range(start, end + 1)))
            selected = selected | run if _PRIMARY in modifiers else run
        elif _PRIMARY in modifiers and toggles and self.selection_mode != "none":
            others = {each: key for each, key in selected.items() if each != index} if multiple else {}
            selected, self._origin = others if index in selected else others | here, here
        elif _PRIMARY not in modifiers and self.selection_mode != "none":
            selected = self._origin = here
        self._current = here
        self._select(selected)

    # The pointer

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        self._catch_up()
        if (index := row.index) >= 0:
            item = row.item
            self._go(self._model.position_of(index), event.modifiers, toggles=True)
            if event.click_count == 2 and not event.modifiers:
                self._node.emit("activated", item)

    def _row_pressed(self, row: ListRow, event: PressEvent) -> None:
        self._catch_up()
        if event.button == "right" and row.index >= 0 and row.index not in self._selected:
            self._go(self._model.position_of(row.index))

    def _row_activated(self, row: ListRow) -> None:
        # Screen readers select and deselect by asking for a click.
        self._catch_up()
        if row.index >= 0:
            self._go(self._model.position_of(row.index), [_PRIMARY] * (self.selection_mode == "multiple"), True)

    # The keys

    def _describe(self, item: Item) -> Item:
        states = item.states | {"multiple"} if self.selection_mode == "multiple" else item.states
        return item._replace(states=states, length=self._model.count)

    def _describe_row(self, row: ListRow, item: Item) -> Item:
        states = item.states | {"selectable"} if self.selection_mode != "none" else item.states
        actions = item.actions and item.actions | {"focus"}
        return item._replace(states=states, actions=actions, place=self._model.position_of(row.index))

    def _focus_row(self, row: ListRow) -> None:
        if row.index >= 0:
            self.current = row.index
            give_focus(self)

    def _focused_part(self) -> Widget:
        """The view keeps the key focus itself, but a screen reader must follow its current item."""
        return next((row for row in self._rows.values() if row.index in self._current), self)

    def _focused(self) -> None:
        if self.current is None and not self._by_pointer and (shown := self.visible_indices):
            self.current = shown[0]

    def _key(self, event: KeyPressEvent) -> None:
        if event.target is not self or not set(event.modifiers) <= {"shift", _PRIMARY}:
            return super()._key(event)
        index, model = self.current, self._model
        if event.matches("primary+a") and self.selection_mode == "multiple":
            check_count(model.count, "select")
            self._select(model.keys_of(range(model.count)))
        elif event.matches("enter") and index is not None and self.activated:
            self._node.emit("activated", self.items[index])
        elif event.key == "space" and index is not None:
            self._go(
                model.position_of(index), event.modifiers or [_PRIMARY] * (self.selection_mode == "multiple"), True
            )
        elif (position := self._destination(key_for(self, event), index)) is not None:
            self.scroll_to_item(model.index_at(position))
            if self.is_destroyed:
                return event.stop()
            # At an edge, a plain arrow is left to move the focus.
            settled = self.selection_mode == "none" or model.index_at(position) in self._selected
            if model.index_at(position) == index and settled and event.matches("up", "down", "left", "right"):
                return None
            self._go(position, event.modifiers)
        else:
            return super()._key(event) if event.key in ("left", "right") else None
        event.stop()

    def _destination(self, key: str, index: int | None) -> int | None:
        count, across = self._model.count, self._per_line
        page = max(len(self._rows) // across - 1, 1) * across
        steps = {"up": -across, "down": across, "page-up": -page, "page-down": page, "home": -count, "end": count}
        if across > 1:
            steps |= {"left": -1, "right": 1}
        if key not in steps or not count:
            return None
        if index is None and key not in ("home", "end"):
            return next(iter(self._rows), 0)
        here = 0 if index is None else self._model.position_of(index)
        # An item that only has the focus is selected before the selection moves on.
        if key in ("down", "right") and not self._selected and self.selection_mode != "none" and not self._origin:
            return here
        if key in ("up", "down") and not 0 <= (here + steps[key]) // across <= (count - 1) // across:
            return here
        return min(max(here + steps[key], 0), count - 1)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .item_view import ItemViewKeywords

    class SelectingKeywords(ItemViewKeywords[ItemT], total=False):
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        current: int | None
