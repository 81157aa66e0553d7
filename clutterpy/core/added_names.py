"""Keeps a program's subclass working when a later release gives its base class an attribute of the same name.

Such a name then means two things. Where the toolkit's code spells it, it is the toolkit's attribute. Everywhere else it
is the program's. Nothing here runs for a class that has no such clash.
"""

from __future__ import annotations

import sys
import warnings
from types import FrameType
from typing import Any

from .signals import SignalSlot

#: By class, the attributes that it has gained since its first release. A test checks that none is missing.
ADDED = {
    "Actor": "backface_visible blend mask perspective pointer_cancelled preedit_changed",
    "EditableText": "preedit",
    "GridView": "follow selected_count",
    "Label": "link_activated selectable selected_text selection",
    "ListView": "follow selected_count sideways",
    "PanAction": "velocity",
    "Shape": "morphs trim_end trim_offset trim_start",
    "Splitter": "keep kept_size",
    "Sprites": "additive rotations",
    "Stage": "decorated fullscreen icon maximized maximum_size minimized minimum_size modal owner position resizable "
    "resolved_theme screen text_input",
    "Table": "cell_selection_changed current_cell editable edited filter_changed follow frozen_columns is_editing "
    "movable_columns rejected row_count selected_columns selected_count selects_cells shown_indices sort_order "
    "undo_stack",
    "TableColumn": "choices editable editor parse sort_key validator visible",
    "Tabs": "closable close_requested reorderable reordered",
    "Text": "text_gradient text_outline_color text_outline_width",
    "TextArea": "bars error follow input_filter validator",
    "TextField": "completions error input_filter validator",
}
_UNDECLARED = object()


def _is_ours(module: str) -> bool:
    return module.startswith("clutterpy.")


def _added_above(kind: type) -> set[str]:
    """The added names that a program's class inherits. A class of the toolkit has none."""
    if _is_ours(kind.__module__):
        return set()
    return {name for base in kind.__mro__ if _is_ours(base.__module__) for name in ADDED.get(base.__name__, "").split()}


def _caller(depth: int) -> FrameType:
    """The frame that asked for an attribute, past any overrides that only handed the request on."""
    frame = sys._getframe(depth + 1)
    while frame.f_code.co_name in ("__getattribute__", "__setattr__") and frame.f_back is not None:
        frame = frame.f_back
    return frame


class SharedName:
    """Stands in a program's class for both meanings. `theirs` is what that class declares, if anything."""

    def __init__(self, kind: type, name: str, theirs: Any = _UNDECLARED) -> None:
        self.name, self.theirs = name, theirs
        self.ours: Any = next(
            vars(base)[name] for base in kind.__mro__ if _is_ours(base.__module__) and name in vars(base)
        )
        #: Whether both are a `Property`. The object has one value for the name, and that is the program's.
        self._is_taken = hasattr(theirs, "signal_name") and hasattr(self.ours, "signal_name")
        self._is_managed = hasattr(type(theirs), "__set__")
        if isinstance(theirs, SignalSlot):  # an object keeps its signals by name
            theirs.name = f"own {name}"

    def __get__(self, instance: Any, owner: type) -> Any:
        if self._spells_it(_caller(1)):
            return self.ours.default if self._is_taken and instance is not None else self.ours.__get__(instance, owner)
        if not self._is_managed and self.name in (own := getattr(instance, "__dict__", {})):
            return own[self.name]
        member = self.ours if self.theirs is _UNDECLARED else self.theirs
        return member.__get__(instance, owner) if hasattr(type(member), "__get__") else member

    def __set__(self, instance: Any, value: Any) -> None:
        if self._spells_it(_caller(1)):
            self.set_ours(instance, value)
        elif self._is_managed:
            self.theirs.__set__(instance, value)
        elif self.is_plain_in(instance):
            vars(instance)[self.name] = value
        else:
            self.ours.__set__(instance, value)

    def __delete__(self, instance: Any) -> None:
        if self._is_managed:
            self.theirs.__delete__(instance)
        elif vars(instance).pop(self.name, _UNDECLARED) is _UNDECLARED:
            raise AttributeError(f"{type(instance).__name__!r} object has no attribute {self.name!r}")

    def set_ours(self, instance: Any, value: Any) -> None:
        if not self._is_taken:
            self.ours.__set__(instance, value)

    def is_plain_in(self, instance: Any) -> bool:
        """Whether the program's meaning for this object is an attribute that is no `Property`."""
        if self.theirs is _UNDECLARED:
            return self.name in vars(instance)
        return not hasattr(self.theirs, "signal_name")

    def _spells_it(self, frame: FrameType) -> bool:
        # Animations and bindings reach an attribute by a name that the program gave them.
        return self.name in frame.f_code.co_names and _is_ours(frame.f_globals.get("__name__", ""))


def shared_name(kind: type, name: str) -> SharedName | None:
    member = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
    return member if isinstance(member, SharedName) else None


def set_ours(instance: Any, name: str, value: Any) -> None:
    """`setattr` for toolkit code that has an added name in a variable, and so does not spell it."""
    if (shared := shared_name(type(instance), name)) is None:
        setattr(instance, name, value)
    else:
        shared.set_ours(instance, value)


def shared_names(kind: type) -> dict[str, SharedName]:
    """Share each added name that a new class, or a base of the program's, declares. Returns all that it shares."""
    shared = {}
    for name in _added_above(kind):
        for base in kind.__mro__:
            if name in vars(base) and not _is_ours(base.__module__):
                if not isinstance(member := vars(base)[name], SharedName):
                    setattr(kind, name, member := SharedName(kind, name, member))
                shared[name] = member
                break
    return shared


def adopt(instance: Any, name: str, value: Any, refusal: Exception) -> bool:
    """Make a value that the toolkit has refused the program's own attribute, if it would once have been that."""
    kind = type(instance)
    if not kind.__dictoffset__ or name not in _added_above(kind) or _is_ours(_caller(1).f_globals.get("__name__", "")):
        return False
    if (member := shared_name(kind, name)) is None:
        message = f"{refusal}. So {kind.__name__}.{name} is kept as a plain attribute, which clutterpy does not see"
        warnings.warn(message, stacklevel=3)
        setattr(kind, name, member := SharedName(kind, name))
    elif member.theirs is not _UNDECLARED:
        return False
    kind._property_setters[name] = member.__set__  # a subclass may be older than the sharing that it inherits
    vars(instance)[name] = value
    return True
