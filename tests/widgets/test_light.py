"""Controls share what they have in common, make parts when they are wanted, and are freed without the collector."""

import dataclasses
import gc
import weakref

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from tests.counting import python_calls
from tests.pictures import assert_same

CONTROLS = {
    "actor": lambda: cp.Actor(layout=cp.GridLayout(), actions=[cp.ClickAction()], children=[cp.Text("a")]),
    "label": lambda: w.Label("Some words that wrap", wrap=True, width=60),
    "link": lambda: w.Label(markup='<a href="a">A link</a>', selectable=True),
    "markdown": lambda: w.Markdown("- [a](b)"),
    "button": lambda: w.Button("Go", icon="plus"),
    "toggle": lambda: w.Toggle("Go", checked=True),
    "checkbox": lambda: w.Checkbox("On", checked=True),
    "switch": lambda: w.Switch("On"),
    "radio group": lambda: w.RadioGroup(["a", "b"], "a"),
    "slider": lambda: w.Slider(0.5),
    "progress": lambda: w.ProgressBar(0.5),
    "endless progress": lambda: w.ProgressBar(None),
    "spinner": w.Spinner,
    "field": lambda: w.TextField("Name"),
    "area": lambda: w.TextArea("a\nb"),
    "number": lambda: w.NumberField(3),
    "dropdown": lambda: w.Dropdown(["Never", "Always"], "Never"),
    "card": lambda: w.Card(w.Row(w.Icon("info"), w.Separator(vertical=True))),
}


def page():
    return cp.Actor(layout=cp.GridLayout(columns=3, spacing=4), children=[make() for make in CONTROLS.values()])


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


#: A caret that has blinked leaves its field to the collector.
USED = [name for name in CONTROLS if name not in ("field", "area", "number")]


@pytest.mark.parametrize(("name", "is_used"), [*((name, False) for name in CONTROLS), *((name, True) for name in USED)])
@pytest.mark.slow
def test_a_destroyed_control_is_freed_without_the_collector(name, is_used, show, cp_stage, cp_driver, no_collector):
    control = show(CONTROLS[name]())
    cp_stage.update()
    if is_used:
        cp_driver.click(control)
        cp_driver.press("escape")
        cp_driver.wait(1, draw=True)
    parts = [*control.walk(), *control.actions, *(each.layout for each in control.walk() if each.layout)]
    references = [weakref.ref(each) for each in parts]
    control.destroy()
    cp_driver.wait(1, draw=True)
    del control, parts
    assert [each() for each in references if each() is not None] == []


def test_a_destroyed_actor_can_still_be_read_and_named(cp_stage):
    cp_stage.add_child(label := w.Label("a", id="name"))
    size = label.width, label.height
    label.destroy()
    assert (label.text, label.width, label.height, label.parent, label.children) == ("a", *size, None, [])
    with pytest.raises(cp.StaleHandleError, match="<Label 'name'> was destroyed"):
        label.text = "b"


def test_a_transition_keeps_the_effect_that_it_animates():
    transition = cp.PropertyTransition(cp.BlurEffect(1), "radius", 0.5)
    assert isinstance(transition.target, cp.BlurEffect)


def test_shared_styles_and_sizes_are_counted_and_change_nothing(cp_environment):
    results = []
    for shared in (True, False):
        with cp.Stage(640, 480) as stage:
            stage.options = dataclasses.replace(stage.options, shared_styles=shared, shared_sizes=shared)
            stage.add_child(w.Row(page(), w.Dropdown(["Never", "Always"])))
            picture, widgets = stage.snapshot(), [each for each in stage.walk() if isinstance(each, w.Widget)]
            assert stage.stats.styles_shared >= len(widgets) - 2 if shared else stage.stats.styles_shared == 0
            assert stage.stats.sizes_shared >= 3 if shared else stage.stats.sizes_shared == 0
            results.append((picture, [(each.allocation, each.color, each.padding, each.spacing) for each in widgets]))
    assert_same(results[0][0], results[1][0])
    assert results[0][1] == results[1][1]


def test_a_first_style_is_announced_to_whoever_listens(cp_stage):
    told, button = [], w.Button("a")
    button.notify("min_height").connect(told.append)
    button.restyled.connect(lambda: told.append("restyled"))
    cp_stage.add_child(button)
    assert told == [32, "restyled"]


def test_a_first_style_reaches_a_property_that_a_subclass_declares_again(cp_stage):
    told = []

    class Noisy(w.Button):
        border_width = cp.Property(lambda value, name: 2 * value, 0.0, on_change=told.append)

    cp_stage.add_child(button := Noisy("a"))
    assert (told, button.border_width, button.min_height) == ([button], 2, 32)


def test_restyling_one_of_two_equal_widgets_leaves_the_other(show):
    first, second = w.Button("a"), w.Button("b")
    show(first, second)
    first.toggle_class("flat", True)
    second.toggle_class("flat", True)
    first.toggle_class("flat", False)
    assert (first.border_width, second.border_width, show(w.Button("c")).border_width) == (1, 0, 1)


def test_a_control_handles_a_key_before_the_program_does(show, cp_stage, cp_driver):
    told, button = [], w.Button("a")
    button.key_pressed.connect(lambda event: told.append(event.is_stopped))
    cp_stage.key_focus = show(button)
    cp_driver.press("enter")
    assert told == [True]


def test_a_control_has_its_own_action_between_those_given_and_those_added():
    given, added = cp.DragAction(), cp.PanAction()
    button = w.Button("a", actions=[given])
    button.add_action(added)
    assert [type(each) for each in button.actions] == [cp.DragAction, cp.ClickAction, cp.PanAction]
    assert all(each.actor is button for each in button.actions)


def test_a_page_of_controls_costs_few_calls_for_each_actor(cp_stage):
    def open_page():
        cp_stage.add_child(page())
        assert cp_stage.children[-1].height
        cp_stage.children[-1].destroy()

    open_page()
    assert python_calls(open_page) < 170 * len([*page().walk()])
