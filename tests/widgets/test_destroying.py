"""A handler may destroy its own widget, whichever signal it handles.

Each widget is worked with the pointer, the keyboard and its properties, to learn what it emits and from where. The
same is then done again for each of those emissions, with a handler that destroys the widget there.
"""

import os
import sys
import traceback
from datetime import date
from functools import partial
from itertools import count

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.core.properties import properties_of

#: Emissions count as the same while they share this many of the innermost calls in widgets' code.
DEPTH = 99 if os.environ.get("CLUTTERPY_FULL") else 3
KEYS = ["down", "right", "space", "end", "up", "left", "home", "page-down", "shift+down", "ctrl+a", "backspace"]
KEYS += ["ctrl+z", "down", "enter", "tab", "shift+right", "enter", "escape"]


def pages():
    return {"A": w.Button("one"), "B": w.TextField("two")}


def rows():
    return [(index, str(index)) for index in range(40)]


def assign(**values):
    return [partial(lambda name, value, widget: setattr(widget, name, value), *each) for each in values.items()]


def plot(anchor):
    made = w.Plot(**SIZE)
    made.line([1, 3, 2], name="a")
    return made


def menu_items():
    return w.MenuItem("a", checked=False), w.MenuItem("b", submenu=w.Menu(w.MenuItem("c")))


def commands():
    return w.Command("&a", checked=False), None, w.Command("b", icon="plus", shortcut="ctrl+z")


SIZE = {"width": 160, "height": 110}
LISTS = [*assign(selection=[2], scroll_y=300, current=5, items=rows()[3:]), lambda view: view.scroll_to_item(30)]
LISTS += [lambda view: view.scroll_by(5, 5), lambda view: view.refresh(), *assign(selection_mode="none", items=[])]
TYPING = [*assign(text="other", read_only=True), *assign(read_only=False), lambda field: field.insert("x")]
LINKED = [*assign(markup='<a href="a">b</a>', selectable=True), *assign(markup="c", selectable=False)]
#: For each class: what makes one, given an actor on the stage, and what a program may do to it.
WIDGETS = {
    w.Widget: (lambda on: w.Widget(reactive=True, focusable=True, **SIZE), []),
    w.Pressable: (lambda on: w.Pressable(**SIZE), [w.Pressable.activate]),
    w.Label: (lambda on: w.Label("a"), assign(text="b", markup="<b>c</b>", font_name="Sans Bold 20") + LINKED),
    w.Markdown: (
        lambda on: w.Markdown("[a link and more words](to)\n\n- b", **SIZE),
        [*assign(text="# [c](d)"), w.Markdown.select_all, *assign(selectable=False)],
    ),
    w.Icon: (lambda on: w.Icon("plus"), assign(icon="minus")),
    w.Button: (lambda on: w.Button("a"), assign(text="", icon="plus")),
    w.Toggle: (lambda on: w.Toggle("a"), assign(checked=True)),
    w.Checkbox: (lambda on: w.Checkbox("a", indeterminate=True), assign(indeterminate=True, text="b")),
    w.Switch: (lambda on: w.Switch("a"), assign(checked=True)),
    w.RadioGroup: (lambda on: w.RadioGroup(["a", "b", "c"], "b"), assign(value="a", options=["x"], vertical=False)),
    w.Slider: (lambda on: w.Slider(0.5, width=160), assign(value=1, maximum=0.5, vertical=True, step=0.1)),
    w.NumberField: (lambda on: w.NumberField(3, width=160), assign(value=9, maximum=5, decimals=2)),
    w.ProgressBar: (lambda on: w.ProgressBar(0.5, width=160), [*assign(value=None), *assign(value=1)]),
    w.Spinner: (lambda on: w.Spinner(), assign(spinning=False)),
    w.TextField: (
        lambda on: w.TextField("some words", width=160, validator=str.isalpha, completions=["2a", "2b"]),
        TYPING,
    ),
    w.TextArea: (lambda on: w.TextArea("line\n" * 30, **SIZE), [*TYPING, lambda area: area.append("y")]),
    w.Row: (lambda on: w.Row(w.Button("a")), assign(spacing=3, align="end")),
    w.Column: (lambda on: w.Column(w.Button("a")), [lambda box: box.add_child(w.Label("b"))]),
    w.Card: (lambda on: w.Card(w.Button("a")), [lambda box: box.children[0].destroy()]),
    w.Separator: (lambda on: w.Separator(), assign(vertical=True)),
    w.Dropdown: (lambda on: w.Dropdown([1, 2, 3], 2), [*assign(value=1), w.Dropdown.open, *assign(options=[7])]),
    w.ScrollView: (
        lambda on: w.ScrollView(w.Column(*[w.Button("a", width=300) for _ in range(8)]), axis="both", **SIZE),
        [*assign(scroll_y=50), lambda view: view.scroll_by(9, 9), lambda view: setattr(view, "content", w.Label("b"))],
    ),
    w.ListView: (lambda on: w.ListView(rows(), selection_mode="multiple", **SIZE), LISTS),
    w.GridView: (lambda on: w.GridView(rows(), cell_width=40, cell_height=30, **SIZE), LISTS),
    w.Table: (
        lambda on: w.Table(rows(), [w.TableColumn("A", 0), w.TableColumn("B", 1)], **SIZE),
        [lambda table: table.sort("B", descending=True), *LISTS, *assign(columns=[])],
    ),
    w.Tabs: (
        lambda on: w.Tabs(pages(), closable=True, reorderable=True, **SIZE),
        [*assign(index=1), lambda tabs: tabs.add("C", w.Label("c"))],
    ),
    w.Splitter: (lambda on: w.Splitter(*pages().values(), **SIZE), assign(keep="first", position=0.2, vertical=True)),
    w.PageStack: (
        lambda on: w.PageStack(w.Button("a"), **SIZE),
        [lambda stack: stack.push(w.Button("b")), lambda stack: stack.push(w.Label("c")), w.PageStack.pop],
    ),
    w.MenuBar: (lambda on: w.MenuBar({"&A": commands(), "B": menu_items()}, width=160), [lambda bar: bar.add("C", [])]),
    w.Toolbar: (lambda on: w.Toolbar(*commands(), *commands(), width=160), assign(labels=True, width=60)),
    w.StatusBar: (lambda on: w.StatusBar("a"), [lambda bar: bar.show_message("b", 0.1), *assign(text="c")]),
    w.Calendar: (lambda on: w.Calendar(date(2024, 5, 6)), assign(value=None, minimum=date(2025, 1, 1))),
    w.DateField: (
        lambda on: w.DateField(date(2024, 5, 6)),
        [w.DateField.open, *assign(maximum=date(2020, 1, 1), value=None)],
    ),
    w.ColorField: (lambda on: w.ColorField("red"), [w.ColorField.open, *assign(value="blue")]),
    w.Form: (
        lambda on: w.Form({"A": w.TextField(validator=str.isalpha)}),
        [w.Form.validate, lambda form: form.add("B", w.Switch())],
    ),
    w.FileDialog: (lambda on: w.FileDialog(folder=os.path.dirname(w.__file__) + "/files/data"), [w.Dialog.close]),
    w.TreeView: (
        lambda on: w.TreeView([1, 2], children_of=lambda n: [n * 3, n * 3 + 1], checkable=True, **SIZE),
        [lambda tree: tree.reveal(1, 3, 9), lambda tree: tree.set_checked(1), w.TreeView.collapse_all],
    ),
    w.LogView: (lambda on: w.LogView("line\n" * 30, **SIZE), [lambda log: log.append("a"), *assign(max_lines=3)]),
    w.Plot: (plot, [lambda plot: plot.zoom(2), w.Plot.clear]),
    w.FigureView: (lambda on: w.FigureView(**SIZE), [w.FigureView.reset_view]),
    w.Dialog: (lambda on: w.Dialog("a", "b", buttons=["No", "Yes"]), [w.Dialog.close]),
    w.Toast: (lambda on: w.Toast("a", action="Undo", duration=2), [w.Toast.close]),
    w.Menu: (lambda on: w.Menu(*menu_items()), [w.Menu.close]),
    w.MenuItem: (lambda on: w.MenuItem("a", checked=False), assign(text="b", checked=True)),
    w.ContextMenu: (lambda on: w.ContextMenu(on, *menu_items()), [w.Menu.close]),
    w.Tooltip: (lambda on: w.Tooltip(on, "a"), [*assign(text="b"), w.Tooltip.close]),
}
ANY_WIDGET = [*assign(classes="primary", font_size=17, text_direction="rtl", x=4, enabled=False), *assign(enabled=True)]
ANY_WIDGET += [*assign(visible=False), *assign(visible=True)]


def signals_of(widget):
    slots = [name for name in dir(type(widget)) if isinstance(getattr(type(widget), name), cp.SignalSlot)]
    signals = {name: getattr(widget, name) for name in slots}
    return signals | {f"notify {name}": widget.notify(name) for name in properties_of(widget)}


def show(widget, anchor):
    """Put a widget on the stage in its own way, unless it is there."""
    if widget.stage is not None:
        return
    if isinstance(widget, w.MenuItem):
        w.Menu(widget).open(anchor)
    elif isinstance(widget, w.Tooltip):
        widget.open()
    elif isinstance(widget, w.Dialog | w.Toast | w.Menu):
        widget.open(anchor)
    else:
        anchor.stage.add_child(widget)


def work(kind, listen):
    make, edits = WIDGETS[kind]
    with cp.Stage(300, 200, children=[anchor := w.Button("anchor", x=200, y=150)]) as stage:
        untouched, widget = list(stage.walk()), make(anchor)
        for name, signal in signals_of(widget).items():
            signal.connect(partial(listen, widget, name))

        def point(u, v):
            return widget.to_stage(u * widget.width, v * widget.height)

        def click(u, v, widget):
            at = point(u, v)
            for event in (cp.MotionEvent, cp.PressEvent, cp.ReleaseEvent, cp.PressEvent, cp.ReleaseEvent):
                stage.dispatch(event(*at))

        def drag(u, v, widget):
            x, y = point(u, v)
            stage.dispatch(cp.PressEvent(x, y))
            for step in (10, 20, 30):
                stage.advance(0.02)
                stage.dispatch(cp.MotionEvent(x - step, y - step))
            stage.dispatch(cp.ReleaseEvent(x - 30, y - 30))
            stage.dispatch(cp.ScrollEvent(x, y, dx=9, dy=40))

        def press(keys, widget):
            *modifiers, key = keys.split("+")
            stage.dispatch(cp.KeyPressEvent(key, modifiers=modifiers))
            stage.dispatch(cp.KeyReleaseEvent(key, modifiers=modifiers))

        spots = (0.9, 0.85), (0.5, 0.15), (0.97, 0.5), (0.5, 0.5)
        steps = [partial(gesture, *spot) for gesture in (drag, click) for spot in spots]
        steps += [lambda widget: stage.dispatch(cp.TextEvent("2")), *(partial(press, keys) for keys in KEYS)]
        steps += [lambda widget: setattr(stage, "theme", "dark"), *edits, *ANY_WIDGET]
        for step in steps:
            if not widget.is_destroyed and widget.enabled and widget.visible:
                show(widget, anchor)
            stage.advance(0.3)
            assert stage.render_list is not None
            if widget.is_destroyed:
                break
            step(widget)
        stage.advance(3)
        assert stage.render_list is not None and not stage._stage_host.errors
        if widget.is_destroyed and kind is not w.MenuItem:
            assert list(stage.walk()) == untouched, "it has left something on the stage"
        return widget.is_destroyed


def test_every_widget_is_tried():
    exported = (getattr(w, name) for name in w.__all__)
    assert {kind for kind in exported if isinstance(kind, type) and issubclass(kind, w.Widget)} == set(WIDGETS)


def places(frames):
    """The lines of widgets' code among some frames, innermost first."""
    ours = "clutterpy.widgets", "clutterpy.actors"
    return tuple(
        f"{each.f_code.co_qualname}:{line}" for each, line in frames if each.f_globals["__name__"].startswith(ours)
    )


@pytest.mark.parametrize("kind", WIDGETS, ids=lambda kind: kind.__name__)
@pytest.mark.slow
def test_a_handler_of_any_signal_may_destroy_its_widget(kind, cp_environment):
    first, faults, numbers = {}, {}, count()

    def note(widget, name, *_):
        # All the properties that a style sets are announced from one place.
        is_shared = name.startswith("notify") and name.split()[1] in properties_of(w.Widget)
        where = places(traceback.walk_stack(sys._getframe()))[:DEPTH]
        number = next(numbers)
        if name != "destroyed":
            first.setdefault((None if is_shared else name, where), (number, name))

    work(kind, note)
    for number, name in first.values():

        def destroy(widget, *_, left=count(number, -1)):  # noqa: B008
            if next(left) == 0:
                widget.destroy()

        with cp.collect_errors() as errors:
            try:
                assert work(kind, destroy)
            except Exception as error:
                errors.append(error)
        for error in errors:
            where = places(traceback.walk_tb(error.__traceback__))[::-1]
            faults[f"{type(error).__name__} {'' if where else error} at {' < '.join(where)}"] = name
    assert not faults, "\n".join(f"{name}: {fault}" for fault, name in faults.items())


def test_a_scroll_handler_may_destroy_its_list(stage):
    stage.add_child(view := w.ListView(list(range(50)), height=100))
    stage.key_focus = view
    view.notify("scroll_y").connect(lambda y: view.destroy())
    stage.dispatch(cp.KeyPressEvent("end"))
    assert view.is_destroyed
    with pytest.raises(cp.StaleHandleError):
        view.scroll_to_item(0)
