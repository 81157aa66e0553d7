"""Copies to a fresh actor what input or an action has changed in the subject's, without `put`."""

import copy

import numpy as np

from clutterpy import widgets as w

from . import contents

_ROWS = ("selection", "current", "scroll_x", "scroll_y")
#: The properties that are simply assigned, after the class's function in `_COPIERS` has run.
STATE = {
    **dict.fromkeys(("TextField", "TextArea"), ("text", "error")),
    **dict.fromkeys(("Checkbox", "Switch"), ("checked",)),
    **dict.fromkeys(("Slider", "NumberField", "RadioGroup", "Dropdown"), ("value",)),
    **dict.fromkeys(("ListView", "GridView"), ("items", *_ROWS)),
    **dict.fromkeys(("Table", "TreeView", "LogView"), _ROWS),
    **dict.fromkeys(("Label", "Markdown"), ("selection",)),
    "EditableText": ("text",),
    "Tabs": ("index",),
    "Splitter": ("position", "kept_size"),
    "ScrollView": ("scroll_x", "scroll_y"),
    "Calendar": ("value", "current"),
    "Particles": ("emitting",),
    "Plot": ("x_range", "y_range"),
}
_COPIERS = {}


def copy_state(ours, fresh):
    kind = type(ours).__name__
    if kind in _COPIERS:
        _COPIERS[kind](ours, fresh)
    _assign(ours, fresh, *STATE.get(kind, ()))


def _assign(ours, fresh, *keys):
    for key in keys:
        if getattr(fresh, key) != getattr(ours, key):
            setattr(fresh, key, getattr(ours, key))


def _copies(*kinds):
    def register(function):
        _COPIERS.update(dict.fromkeys(kinds, function))
        return function

    return register


@_copies("ColorField", "DateField")
def _picker_field(ours, fresh):
    # What was typed stays, with an error, if it means nothing.
    _assign(ours, fresh, "value")
    fresh._entry.text, fresh.error = ours.text, ours.error


def _columns(ours, fresh):
    for index, column in enumerate(ours.columns):
        _assign(column, fresh.column(column.title), "width", "visible")
        fresh.move_column(column.title, index)
    fresh.sort([column.title for column, _ in ours.sort_order], descending=[way for _, way in ours.sort_order])


@_copies("Table")
def _table(ours, fresh):
    fresh.items = copy.deepcopy(ours.items)
    _columns(ours, fresh)
    # An edited row is not filtered again, so it is the filter's result that is copied.
    fresh.filter(np.isin(np.arange(len(ours.items)), ours.shown_indices))
    _assign(ours, fresh, "selection", "current")
    fresh._across = ours._across
    fresh.refresh()


@_copies("TreeView")
def _tree(ours, fresh):
    fresh.items = copy.deepcopy(ours.items)
    _columns(ours, fresh)
    fresh.expand_all()
    for item in ours.checked_items:
        fresh.set_checked(item)
    fresh.collapse_all()
    for item in ours.shown_items:
        if ours.is_expanded(item):
            fresh.expand(item)


@_copies("LogView")
def _log(ours, fresh):
    if fresh.lines != ours.lines:
        fresh.clear()
        for line in ours.lines:
            fresh.append(line)
        assert fresh.lines == ours.lines


@_copies("Splitter")
def _splitter(ours, fresh):
    for pane, other in zip(ours.children[:3:2], fresh.children[:3:2], strict=True):
        _assign(pane.children[0], other.children[0], "visible")


@_copies("Tabs")
def _tabs(ours, fresh):
    if ids := [page.id for page in fresh.pages if page.id]:
        pages = dict(zip(ids, fresh.pages, strict=True))
        for index, page in enumerate(ours.pages):
            fresh.move(pages.pop(page.id), index)
        for page in pages.values():
            fresh.remove(page)


@_copies("PageStack")
def _page_stack(ours, fresh):
    if [page.id for page in fresh.pages] != [page.id for page in ours.pages]:
        while fresh.pages:
            fresh.pop()
        for page in ours.pages:
            fresh.push(contents.page(page.id.split()[1]))


@_copies("Plot")
def _plot(ours, fresh):
    for series, other in zip(ours.series, fresh.series, strict=True):
        other.set_data(series.x, series.y)
        _assign(series, other, "visible")


@_copies("Form")
def _form(ours, fresh):
    for line, other in zip(ours._lines, fresh._lines, strict=True):
        if isinstance(line.field, w.TextField | w.Checkbox):
            _assign(line.field, other.field, line.holder)
    if ours.errors:
        fresh.validate()


@_copies("Video", "Lottie")
def _playable(ours, fresh):
    fresh.pause()
    fresh.seek(ours.position)


@_copies("Viewer")
def _viewer(ours, fresh):
    poses = "x", "y", "translation_x", "translation_y", "scale_x", "scale_y", "rotation_z", "pivot"
    _assign(ours.picture, fresh.picture, *poses)
