"""Choosing items of a virtual view, with the pointer and the keys."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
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
from .dragging import RowDrag
from .item_view import ItemView
from .list_row import ListRow
from .models import chosen
from .models.chosen import Chosen
from .models.limits import check_count
from .models.model import Model

(_PRIMARY,) = parse_shortcut("primary+a")[1]


class SelectionMode(Choice):
    """How many items of a list, a table or a tree can be selected."""

    NONE = "none"
    """No item can be selected."""
    SINGLE = "single"
    """One item at most can be selected."""
    MULTIPLE = "multiple"
    """Any number can be selected, with Shift for a range and Ctrl (Command) for single items."""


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


class _Sweep(RowDrag):
    """A mouse selects the rows that it is dragged over. A finger is left to scroll."""

    __slots__ = ("_before", "_modifiers")

    def _accepts(self, view: Any, event: PressEvent) -> bool:
        return bool(view.selection_mode == "multiple" and view._sweeps)

    def _start(self, view: Any, press: PressEvent) -> None:
        self._modifiers = {"shift", *press.modifiers}
        view._point_at(*press.position_in(view._sheet), press.modifiers, toggles=True)
        self._before = view._selected

    def _reach(self, view: Any, x: float, y: float) -> None:
        view._point_at(x, y, self._modifiers, onto=self._before)

    def _stop(self, view: Any, is_dropped: bool) -> None:
        self._before = {}


def _mode_changed(view: Selecting) -> None:
    if view.selection_mode != "multiple":
        view.selection = view.selection[: view.selection_mode == "single"]
    elif view._sweeps and not any(isinstance(action, _Sweep) for action in view._sheet.actions):
        view._sheet.add_action(_Sweep())


class Selecting(ItemView[ItemT]):
    """Selected indices are kept with their keys, as the sequence may have changed by the time that it is told of."""

    __slots__ = ("_current", "_origin", "_selected", "_untold")

    selection = _Selection(_indices, [])
    """The indices of the selected items, in rising order."""
    selection_mode = Property(converted(SelectionMode), SelectionMode.SINGLE, on_change=_mode_changed)
    """How many items the user can select at once."""

    selection_changed = SignalSlot[[]]()
    """Emitted when `selection` has changed, whether the user or the program changed it."""
    activated: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with an item when the user has double-clicked it or pressed Enter on it."""

    def __init__(
        self,
        items: Bindable[Items[ItemT]] = (),
        *,
        on_activate: Callable[[ItemT], object] | None = None,
        **properties: Unpack[SelectingKeywords[ItemT]],
    ) -> None:
        self._selected: Chosen = {}
        #: Each holds at most one entry: the item that keys move from, and the one that Shift extends from.
        self._current: Chosen = {}
        self._origin: Chosen = {}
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
        wanted = dict.fromkeys(index_in(index, "an index of selection", self._model.count) for index in indices)
        if len(wanted) > {"none": 0, "single": 1}.get(self.selection_mode, len(wanted)):
            raise InvalidValueError(f"cannot select {len(wanted)} items: selection_mode is '{self.selection_mode}'")
        if wanted:
            self._origin = self._current = self._model.keys_of([next(iter(wanted))])
        self._select(self._model.keys_of(wanted))

    @property
    def selected_items(self) -> list[ItemT]:
        """The items that are selected, in the order of `selection`."""
        indices = self.selection  # this may bring a new model
        items = self._model.items
        return [items[index] for index in indices]

    @property
    def selected_count(self) -> int:
        """How many items are selected. For a large selection this is quicker than `len(selection)`."""
        self._catch_up()
        return len(self._selected)

    def select_all(self) -> None:
        """Select all the items that are shown. `selection_mode` must be "multiple"."""
        self._node.check_usable()
        if self.selection_mode != "multiple":
            raise InvalidValueError(f"cannot select all: selection_mode is '{self.selection_mode}'")
        self._catch_up()
        self._select(chosen.between(self._model, 0, self._model.length))

    @property
    def current(self) -> int | None:
        """The index of the item that the arrow keys move from, or None."""
        self._catch_up()
        return next(iter(self._current), None)

    @current.setter
    def current(self, index: int | None) -> None:
        self._node.check_usable()
        self._catch_up()
        self._current = self._model.keys_of(() if index is None else [index_in(index, "current", self._model.count)])
        self._select(self._selected)

    def _catch_up(self) -> None:
        if self._count_items() != self._model.count and not self._updating:
            self.refresh()

    def _select(self, selected: Chosen) -> None:
        self._untold |= chosen.differ(selected, self._selected)
        self._selected = selected
        for row in self._rows.values():
            self._mark(row)
        self._adopted()

    def _mark(self, row: ListRow) -> None:
        row.toggle_state("selected", row.index in self._selected)
        row.toggle_state("current", row.index in self._current)

    def _follow(self, model: Model, grown: int) -> None:
        selected, current = chosen.followed(self._selected, model, grown), chosen.followed(self._current, model, grown)
        if self._current and not current and model.count:  # the keys go on from where the item was
            current = model.keys_of([min(*self._current, model.count - 1)])
        if isinstance(selected, dict) and isinstance(self._selected, dict):
            self._untold |= list(selected) != list(self._selected)
        else:
            self._untold |= chosen.differ(selected, self._selected)
        self._selected, self._current, self._origin = selected, current, chosen.followed(self._origin, model, grown)

    def _adopted(self) -> None:
        if self._untold and not self.is_destroyed:
            self._untold = False
            if self.notify("selection"):
                self.notify("selection").emit(self.selection)
            self._node.emit("selection_changed")

    def _go(
        self, position: int, modifiers: Collection[str] = (), toggles: bool = False, onto: Chosen | None = None
    ) -> None:
        """Make an item the current one, and select as the modifiers say. A run may be added `onto` other items."""
        model, selected, multiple = self._model, self._selected, self.selection_mode == "multiple"
        index = model.index_at(position)
        here = model.keys_of([index])
        if multiple and "shift" in modifiers and self._origin and model.position_of(*self._origin) >= 0:
            start, end = sorted((model.position_of(*self._origin), position))
            run = chosen.between(model, start, end + 1)
            selected = chosen.joined(selected if onto is None else onto, run) if _PRIMARY in modifiers else run
        elif _PRIMARY in modifiers and toggles and self.selection_mode != "none":
            if index in selected:
                selected = chosen.without(selected, index)
            else:
                selected = chosen.joined(selected, here) if multiple else here
            self._origin = here
        elif _PRIMARY not in modifiers and self.selection_mode != "none":
            selected = self._origin = here
        self._current = here
        self._select(selected)

    # The pointer

    @property
    def _sweeps(self) -> bool:
        """Whether a drag selects rows."""
        return True

    @property
    def _taps_toggle(self) -> bool:
        """A finger has no keys to hold."""
        return self.selection_mode == "multiple"

    def _point_at(
        self, x: float, y: float, modifiers: Collection[str], toggles: bool = False, onto: Chosen | None = None
    ) -> None:
        """Go to the row that is nearest to a point of the sheet."""
        self._catch_up()
        if self._model.length:
            self._go(self._heights.line_at(y - self._inset()), modifiers, toggles, onto)

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        self._catch_up()
        if (index := row.index) >= 0:
            item = row.item
            adds = event.pointer_kind == "touch" and self._taps_toggle and event.click_count == 1
            self._go(self._model.position_of(index), [_PRIMARY] if adds else event.modifiers, toggles=True)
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
        return item._replace(states=states, length=self._model.length)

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
        if index is not None and model.position_of(index) < 0:
            index = None
        if event.matches("primary+a") and self.selection_mode == "multiple":
            self.select_all()
        elif event.matches("enter") and index is not None and self.activated:
            self._node.emit("activated", model.items[index])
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
        count, across = self._model.length, self._per_line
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
else:
    SelectingKeywords = dict
