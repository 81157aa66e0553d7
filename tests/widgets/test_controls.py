import math

import pytest

import clutterpy as cp
from clutterpy.testing import assert_cost, assert_idle
from clutterpy.widgets import (
    Button,
    Checkbox,
    Icon,
    Label,
    NumberField,
    ProgressBar,
    RadioGroup,
    Row,
    Slider,
    Spinner,
    Switch,
    TextArea,
    TextField,
    Toggle,
    Widget,
)


def test_a_button_goes_through_its_states_under_the_pointer(show, cp_driver, variable):
    clicks = []
    button = show(Button("Save", on_click=lambda: clicks.append(1)))
    assert (button.role, button.accessible_name, button.state, button.height) == ("button", "Save", set(), 32)
    cp_driver.hover(button)
    cp_driver.settle()
    assert button.state == {"hover"} and button.background_color == variable("--control-hover")
    cp_driver.pointer_down(button)
    cp_driver.settle()
    assert button.state == {"hover", "pressed", "focus", "focus-within"} and not clicks
    assert button.background_color == variable("--control-pressed") and not button.outline_width
    cp_driver.pointer_up()
    assert clicks == [1] and "pressed" not in button.state


def test_letting_go_elsewhere_or_another_mouse_button_does_not_click(show, cp_driver):
    button = show(Button("Save", on_click=pytest.fail))
    cp_driver.pointer_down(button)
    cp_driver.hover((500, 400))
    assert "pressed" not in button.state
    cp_driver.pointer_up()
    cp_driver.click(button, button="right")


def test_space_clicks_on_release_and_escape_takes_it_back(show, cp_stage, cp_driver):
    clicks = []
    button = show(Button("Save", on_click=lambda: clicks.append(1)))
    cp_driver.press("tab", "enter", "space")
    cp_stage.dispatch(cp.KeyPressEvent("enter", repeat=True))
    assert len(clicks) == 2
    cp_stage.dispatch(cp.KeyPressEvent("space"))
    assert "pressed" in button.state
    cp_driver.press("escape")
    cp_stage.dispatch(cp.KeyPressEvent("space", repeat=True))
    cp_stage.dispatch(cp.KeyReleaseEvent("space"))
    assert len(clicks) == 2 and "pressed" not in button.state


def test_a_button_changes_its_text_and_icon_and_keeps_its_shape_under_new_classes(show):
    button = show(Button(icon="search"))
    button.classes = "primary"
    assert (button.width, button.height, button.accessible_name) == (32, 32, "search")
    button.text, button.icon = "<b>Find</b>", None
    assert button.accessible_name == "<b>Find</b>" and button.width > 80
    with pytest.raises(cp.InvalidValueError, match="did you mean 'search'"):
        Icon("serch")


def test_a_label_ignores_input(show, cp_stage, cp_driver):
    label = show(Label("Name"))
    cp_driver.click(label)
    cp_driver.press("tab")
    assert (label.role, label.accessible_name, label.state, cp_stage.key_focus) == ("label", "Name", set(), None)


@pytest.mark.parametrize("kind", [Toggle, Checkbox, Switch])
def test_two_state_controls(kind, show, cp_driver):
    changes = []
    control = show(kind("Wi-Fi", on_change=changes.append))
    cp_driver.click(control, at=(control.width - 3, 10))
    assert control.checked and "checked" in control.state and control.accessible_name == "Wi-Fi"
    cp_driver.press("space")
    control.checked = True
    assert changes == [True, False]


def test_an_indeterminate_checkbox_becomes_checked(show, cp_driver):
    box = show(Checkbox("All", checked=True, indeterminate=True))
    cp_driver.click(box)
    assert box.checked and not box.indeterminate and "indeterminate" not in box.state


EACH = [
    (lambda: Toggle("A"), "checked"),
    (lambda: Checkbox("A"), "checked"),
    (lambda: Switch("A"), "checked"),
    (lambda: RadioGroup(["A"]), "value"),
    (lambda: Slider(), "value"),
    (lambda: TextField(), "text"),
    (lambda: TextArea(), "text"),
    (lambda: NumberField(), "value"),
]


def work(stage, driver, control):
    for x in (15, 10 + control.width - 12):
        if not control.is_destroyed:
            stage.dispatch(cp.PressEvent(x, 24))
            stage.dispatch(cp.MotionEvent(x + 1, 24))
            stage.dispatch(cp.ReleaseEvent(x + 1, 24))
    driver.press("tab", "space", "up", "right")


@pytest.mark.parametrize(("make", "name"), EACH)
def test_a_control_under_a_disabled_actor_takes_no_input(make, name, cp_stage, cp_driver):
    control = make()
    cp_stage.add_child(holder := cp.Actor(x=10, y=10, children=[control]))
    changes = []
    control.notify(name).connect(changes.append)
    holder.enabled = False
    work(cp_stage, cp_driver, control)
    control.activate()
    assert not changes and "disabled" in control.state and control.opacity == 0.45
    holder.enabled = True
    work(cp_stage, cp_driver, control)
    assert changes and control.opacity == 1


@pytest.mark.parametrize(("make", "name"), EACH)
@pytest.mark.parametrize("by_keys", [False, True])
def test_a_handler_may_destroy_the_control(make, name, by_keys, show, cp_stage, cp_driver):
    control = show(make())
    control.notify(name).connect(lambda value: control.destroy())
    if by_keys:
        cp_driver.press("tab", "up", "right", "space")
    else:
        work(cp_stage, cp_driver, control)
    assert control.is_destroyed
    cp_stage.snapshot()


def test_a_radio_group_is_one_tab_stop_and_its_arrows_choose(show, cp_stage, cp_driver):
    changes, after = [], Button("After")
    group = show(RadioGroup({1: "One", 2: "Two", 3: "Three"}, 2, on_change=changes.append), after)
    cp_driver.press("tab")
    assert cp_stage.key_focus.text == "Two"
    cp_driver.press("tab")
    assert after.has_focus
    cp_driver.press("shift+tab", "down", "down")
    assert group.value == 3 and after.has_focus
    cp_driver.click(group.children[0])
    cp_driver.click(group.children[0])
    assert changes == [3, 1] and [each.checked for each in group.children] == [True, False, False]
    assert group.children[0].has_focus


def test_a_radio_group_keeps_its_value_among_its_options(show):
    group = show(RadioGroup(["a", "b"], "b"))
    for name, bad in [("value", "c"), ("value", []), ("options", "ab"), ("options", [1, 1]), ("options", [[]])]:
        with pytest.raises(cp.InvalidValueError):
            setattr(group, name, bad)
    group.options = ["b", "a"]
    assert group.value == "b" and [each.text for each in group.children] == ["b", "a"]
    group.options = ["x"]
    assert group.value is None and group.children[0].focusable


def test_a_slider_follows_a_drag_without_a_jump(show, cp_driver):
    changes = []
    slider = show(Slider(50, maximum=100, step=1, width=218, on_change=changes.append))
    cp_driver.click(slider, at=(115, 12))
    assert not changes
    cp_driver.drag(slider, at=(115, 12), by=(40, 60))
    assert slider.value == 70 and type(slider.value) is int
    cp_driver.click(slider, at=(29, 12))
    assert slider.value == 10
    cp_driver.drag(slider, at=(29, 12), by=(400, 0))
    assert slider.value == changes[-1] == 100 and "pressed" not in slider.state


def test_a_slider_keeps_its_drag_from_a_panning_ancestor(cp_stage, cp_driver):
    slider, pan = Slider(width=218), cp.PanAction(confined=False)
    cp_stage.add_child(cp.Actor(children=[slider], actions=[pan]))
    pan.began.connect(pytest.fail)
    cp_driver.drag(slider, at=(9, 12), by=(100, 30))
    assert slider.value == 0.5


def test_a_slider_steps_exactly_by_keys(show, cp_driver):
    slider = show(Slider(step=0.1))
    for keys, value in [("right right right", 0.3), ("left", 0.2), ("end right", 1), ("page-down", 0.9), ("home", 0)]:
        cp_driver.press("tab", *keys.split())
        assert slider.value == value


def test_a_step_that_does_not_divide_the_range_reaches_both_ends(show, cp_driver):
    slider, seen = show(Slider(maximum=10, step=3)), []
    slider.changed.connect(seen.append)
    cp_driver.press("tab", *["right"] * 4, *["left"] * 4)
    assert seen == [3, 6, 9, 10, 9, 6, 3, 0]


@pytest.mark.parametrize(
    ("properties", "at", "key"),
    [({"vertical": True, "height": 118}, (12, 89), "up"), ({"text_direction": "rtl", "width": 118}, (89, 12), "left")],
)
def test_a_slider_that_runs_another_way(properties, at, key, show, cp_driver):
    slider = show(Slider(maximum=100, step=1, **properties))
    cp_driver.click(slider, at=at)
    cp_driver.press(key)
    assert slider.value == 21


@pytest.mark.parametrize("kind", [Slider, NumberField])
def test_a_value_stays_in_its_range(kind, show):
    control = show(kind(500, minimum=10, maximum=20))
    assert control.value == 20
    control.maximum = 15
    for name, bad in [("value", math.nan), ("value", "3"), ("minimum", 16), ("maximum", 9), ("step", 0)]:
        with pytest.raises(cp.InvalidValueError):
            setattr(control, name, bad)
    assert (control.minimum, control.value, control.maximum) == (10, 15, 15)
    control.minimum = 15
    with pytest.raises(cp.InvalidValueError, match="must not be above"):
        kind(minimum=2, maximum=1)


def test_values_can_be_eased(show, cp_stage):
    slider, bar = Slider(0, maximum=10), ProgressBar(width=100)
    show(slider, bar)
    with slider.easing(1, "linear"), bar.easing(1, "linear"):
        slider.value, bar.value = 5, 1
    cp_stage.advance(0.5)
    assert slider.value == 2.5 and bar.children[0].width == 50


def test_a_progress_bar_moves_only_while_its_end_is_unknown(show, cp_stage, cp_driver):
    bar = show(ProgressBar(None, width=200))
    cp_driver.wait(0.7)
    assert "indeterminate" in bar.state and bar.children[0].allocation[::2] == pytest.approx((65, 135))
    bar.value = 0.25
    cp_driver.click(bar)
    cp_driver.press("tab", "right")
    assert bar.children[0].allocation[::2] == (0, 50) and cp_stage.key_focus is None
    assert_idle(cp_stage)
    bar.value = 1.0000001
    assert bar.accessible_value == 1


def test_a_spinner_turns_without_being_recorded(show, cp_stage, cp_driver):
    spinner = show(Spinner())
    before = cp_stage.snapshot()
    with assert_cost(cp_stage, actors_recorded=0):
        cp_driver.wait(0.2, draw=True)
    assert (cp_stage.snapshot() != before).any()
    spinner.spinning = False
    assert_idle(cp_stage)
    assert spinner.width == 20


@pytest.mark.parametrize("make", [Spinner, lambda: ProgressBar(None)])
@pytest.mark.parametrize("hidden", ["itself", "widget", "actor"])
def test_what_is_hidden_does_not_keep_the_stage_awake(make, hidden, cp_stage):
    busy = make()
    holder = {"itself": busy, "widget": Row(), "actor": cp.Actor()}[hidden]
    if holder is not busy:
        holder.add_child(busy)
    cp_stage.add_child(holder)
    holder.visible = False
    assert not cp_stage.animations
    assert_idle(cp_stage)
    holder.visible = True
    assert len(cp_stage.animations) == 1
    cp_stage.remove_child(holder)
    assert not cp_stage.animations


def test_a_text_field(show, cp_driver):
    edits, sent, other = [], [], TextField("old")
    field = show(TextField(placeholder="Name", on_change=edits.append, on_submit=sent.append), other)
    cp_driver.type("Al\n", into=field)
    assert (edits, sent, field.accessible_name, field.accessible_value) == (["A", "Al"], ["Al"], "Name", "Al")
    assert (field.width, field.height, field.outline_width) == (200, 32, 2)
    cp_driver.type("\tnew")
    assert other.text == "new"
    cp_driver.click(field, at=(4, 16))
    assert field.selection == (0, 0)
    field.password = field.read_only = field.invalid = True
    assert field.accessible_value == "••" and {"read-only", "invalid"} <= field.state


def test_a_tall_text_field_centres_its_line(show):
    _, top, _, height = show(TextField("A", height=60)).caret_rectangle
    assert top + height / 2 == pytest.approx(30, abs=0.5)


def test_a_text_area_keeps_its_size_and_scrolls(show, cp_driver):
    after = Button("After")
    area = show(TextArea(), after)
    cp_driver.type("line\n" * 12, into=area)
    _, top, _, height = area.caret_rectangle
    assert area.line_count == 13 and area.height == 96 and top + height <= 96
    cp_driver.press("tab")
    assert after.has_focus


def test_a_number_field_steps_by_keys_and_buttons(show, cp_driver):
    changes = []
    field = show(NumberField(0.1, step=0.1, maximum=0.4, on_change=changes.append))
    _, less, more = field.children
    cp_driver.click(more)
    cp_driver.press("up", "up", "up")
    assert changes == [0.2, 0.3, 0.4] and field.text == "0.4" and not more.enabled
    cp_driver.click(less)
    cp_driver.press("page-down")
    assert field.value == -0.7


@pytest.mark.parametrize(
    ("typed", "value"),
    [(" 12 ", 12), ("−3", -3), ("2.5", 3), ("-0.2", 0), ("1e2", 100), ("1e300", 999), ("٤٢", 42)]
    + [(bad, 7) for bad in ("", "abc", "nan", "inf", "1,5", "1e999")],
)
def test_what_is_typed_in_a_number_field(typed, value, show, cp_driver):
    field = show(NumberField(7, maximum=999), Button("After"))
    cp_driver.press("tab", "delete")
    cp_driver.type(typed)
    assert field.value == 7 and ("invalid" in field.state) == (value == 7 and typed != "")
    cp_driver.press("tab")
    assert (field.value, type(field.value), field.text) == (value, int, str(value)) and "invalid" not in field.state


def test_a_number_field_leaves_an_untouched_value_alone(show, cp_stage, cp_driver):
    field = show(NumberField(math.pi, decimals=2))
    cp_stage.key_focus = field
    cp_driver.type("9")
    cp_driver.press("escape", "enter")
    assert (field.value, field.text) == (math.pi, "3.14")


def test_a_widget_checks_what_it_is_given():
    with pytest.raises(cp.UnknownPropertyError, match="did you mean 'checked'"):
        Checkbox(cheked=True)
    with pytest.raises(cp.UnknownPropertyError):
        Button().colour = "red"
    with pytest.raises(cp.InvalidValueError, match="did you mean 'selected'"):
        Widget().toggle_state("selcted", True)
    with pytest.raises(cp.InvalidValueError):
        Widget(classes=[1])


def test_an_unknown_icon_gets_the_list_of_names():
    with pytest.raises(cp.InvalidValueError, match="not 'trash'; the names are check, close"):
        Icon("trash")


def test_a_password_is_no_part_of_the_name_of_what_holds_it():
    button = Button("Unlock")
    button.add_child(TextField("secret", password=True))
    assert button._default_name() == "Unlock"


def test_the_button_of_a_number_field_can_be_given_words(show):
    field = NumberField(3)
    show(field)
    more = field.children[2]
    assert (more.icon, more.accessible_name) == ("plus", "plus")
    assert [(type(part), part.visible) for part in more.children] == [(Icon, True), (Label, False)]
    narrow, more.text = more.width, "More"
    assert more.children[1].text == "More" and more.width > narrow + 20
