import gc
import threading
import weakref

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.widgets import Button, Checkbox, Label, NumberField, Observable, RadioGroup, Slider, TextField


def test_widgets_that_share_a_value_follow_each_other(show, cp_driver):
    volume, seen = Observable(3), []
    volume.changed.connect(seen.append)
    slider, field, label = Slider(volume, maximum=10, step=1), NumberField(volume), Label(volume.map("{} dB".format))
    show(slider, field, label)
    gc.collect()
    cp_driver.press("tab", "right", "tab", "up")
    assert (volume.value, slider.value, field.value, label.text) == (5, 5, 5, "5 dB")
    volume.value = 99
    assert (volume.value, field.value, seen) == (10, 10, [4, 5, 10])


def test_any_property_can_be_bound(show, cp_driver):
    agreed, size = Observable(False), Observable("S")
    box, button, group = Checkbox("I agree", checked=agreed), Button("Go"), RadioGroup(["S", "M"], size)
    button.enabled = agreed
    show(box, button, group)
    assert "disabled" in button.state
    cp_driver.click(box)
    cp_driver.click(group.children[1])
    assert button.enabled and size.value == "M"
    button.unbind("enabled")
    agreed.value = False
    assert button.enabled and not box.checked


def test_typing_into_a_bound_field_keeps_the_caret_and_the_history(show, cp_driver):
    name = Observable("ac")
    field = show(TextField(name))
    cp_driver.press("tab", "home", "right", "b")
    assert (name.value, field.caret) == ("abc", 2)
    cp_driver.press("ctrl+z")
    assert name.value == "ac"


def test_a_listener_may_correct_the_value(show, cp_driver):
    code = Observable("")
    code.changed.connect(lambda text: setattr(code, "value", text.upper()))
    cp_driver.type("ab", into=(field := show(TextField(code))))
    assert field.text == code.value == "AB"


def test_widgets_that_cannot_agree_come_to_rest():
    value = Observable(0)
    low, high = Slider(value, maximum=10), Slider(value, minimum=20, maximum=30)
    value.value = 15
    assert (low.value, high.value) == (10, 20)


def test_an_eased_property_leads_its_value(show, cp_stage):
    value = Observable(0.0)
    slider = show(Slider(value))
    with slider.easing(1, "linear"):
        slider.value = 1
    for expected in (0.5, 1):
        cp_stage.advance(0.5)
        assert value.value == expected


def test_mistakes_change_nothing():
    first = Observable("a")
    label = Label(first)
    with pytest.raises(cp.InvalidValueError):
        label.bind("text", Observable(3))
    with pytest.raises(cp.InvalidValueError):
        label.bind("text", "b")
    with pytest.raises(cp.UnknownPropertyError, match="did you mean 'text'"):
        label.bind("txet", first)
    with pytest.raises(cp.UsageError):
        first.map(len).value = 2
    with cp.collect_errors() as errors:
        first.value = None
    assert len(errors) == 1 and label.text == "a"
    first.value = "b"
    assert label.text == "b"


def test_another_thread_may_set_the_value(show, cp_stage):
    count, shown = Observable(0), []
    field = show(NumberField(count))
    field.notify("value").connect(shown.append)

    def set_from_thread(*values):
        worker = threading.Thread(target=lambda: [setattr(count, "value", each) for each in values])
        worker.start()
        worker.join()

    set_from_thread(*range(100))
    assert not shown
    field.notify("value").connect(lambda value: set_from_thread(100))
    cp_stage.update()
    cp_stage.update()
    assert shown == [99, 100] and count.value == 100


def test_a_value_does_not_keep_its_widgets_alive():
    value = Observable(np.zeros(3))
    label = Label(value.map(lambda array: str(array.sum())))
    value.value = np.ones(3)
    assert label.text == "3.0"
    reference = weakref.ref(label)
    del label
    gc.collect()
    assert reference() is None and not value._followers
