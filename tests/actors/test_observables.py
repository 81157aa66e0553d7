"""Any object with properties can be bound, and a computed value follows all that its function reads."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from tests.pictures import assert_color


def test_a_plain_actor_is_bound_by_keyword_by_assignment_and_by_bind(stage):
    x, color, width = cp.Observable(5), cp.Observable("red"), cp.Observable(10)
    stage.add_child(actor := cp.Actor(height=10, x=x))
    actor.background_color = color
    actor.bind("width", width)
    stage.snapshot()
    x.value, color.value, width.value = 30, "blue", 20
    assert_color(stage.snapshot()[:10, 30:50], "blue")
    actor.x = 7
    assert x.value == 7
    actor.unbind("x")
    x.value = 0
    assert actor.x == 7


def test_texts_stages_effects_and_layouts_are_bound_too():
    words, amount = cp.Observable("a"), cp.Observable(2)
    bound = cp.Text(words), cp.Stage(title=words), cp.BlurEffect(amount), cp.BoxLayout(spacing=amount)
    words.value, amount.value = "b", 3
    assert (bound[0].text, bound[1].title, bound[2].radius, bound[3].spacing) == ("b", "b", 3, 3)


def test_another_threads_value_is_posted_to_the_stage_of_an_effects_actor(stage):
    radius = cp.Observable(1)
    stage.add_child(cp.Actor(effects=[blur := cp.BlurEffect(cp.computed(lambda: radius.value * 2))]))
    with ThreadPoolExecutor(1) as other:
        other.submit(setattr, radius, "value", 4).result()
    assert blur.radius == 2
    stage.advance(0)
    assert blur.radius == 8


def test_a_computed_value_follows_what_its_function_last_read():
    use_first, first, second, runs = cp.Observable(True), cp.Observable("a"), cp.Observable("b"), []
    label = w.Label(cp.computed(lambda: runs.append(1) or (first if use_first.value else second).value))
    gc.collect()
    second.value = "B"
    assert (label.text, len(runs)) == ("a", 1)
    use_first.value = False
    first.value = "A"
    assert (label.text, len(runs)) == ("B", 2)


def test_a_function_never_sees_one_source_new_and_another_old():
    number, seen, told = cp.Observable(1), [], []
    far = number.map(lambda each: each + 1).map(lambda each: each - 1)
    pair = cp.computed(lambda: seen.append((number.value, far.value)) or seen[-1])
    pair.changed.connect(told.append)
    number.changed.connect(lambda value: told.append(pair.value))
    number.value = 2
    assert seen == [(1, 1), (2, 2)] and told == [(2, 2), (2, 2)]


def test_nothing_is_run_again_behind_a_value_that_stays_the_same():
    number, runs = cp.Observable(1), []
    odd = number.map(lambda each: each % 2 == 1)
    word = cp.computed(lambda: runs.append(1) or str(odd.value))
    number.value = 3
    assert (word.value, len(runs)) == ("True", 1)


def test_a_function_that_fails_keeps_its_value_and_is_tried_again():
    divisor = cp.Observable(2)
    share = cp.computed(lambda: 8 / divisor.value)
    with cp.collect_errors() as errors:
        divisor.value = 0
    assert share.value == 4 and [type(each) for each in errors] == [ZeroDivisionError]
    divisor.value = 4
    assert share.value == 2


def test_derived_values_and_their_bindings_are_up_to_date_when_changed_is_emitted():
    number, seen = cp.Observable(1), []
    number.changed.connect(lambda value: seen.append(label.text))
    label = w.Label(number.map(str))
    number.value = 2
    assert seen == ["2"]


def test_a_users_property_that_accepts_an_observable_holds_it():
    class Chart(cp.Actor):
        model = cp.Property(lambda value, name: value, None)
        level = cp.Property(lambda value, name: float(value), 0.0)

    source = cp.Observable(3)
    chart = Chart(model=source, level=source)
    source.value = 4
    assert chart.model is source and chart.level == 4


def test_a_computed_value_is_read_only_and_can_read_its_last_result():
    number = cp.Observable(0)
    most = cp.computed(lambda: number.value and max(number.value, most.value))
    with pytest.raises(cp.UsageError, match="cannot be set"):
        most.value = 2
    number.value = 5
    number.value = 3
    assert most.value == 5
    with pytest.raises(cp.InvalidValueError, match="needs a function"):
        cp.computed(3)


def test_a_source_keeps_no_computed_value_alive():
    source = cp.Observable(1)
    reference = weakref.ref(cp.computed(lambda: source.value))
    gc.collect()
    assert reference() is None
