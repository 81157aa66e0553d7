"""A call from another thread is refused even when it would change nothing, so that the mistake shows at once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.inspector import Inspector


def setting(owner, name):
    return partial(setattr, owner, name, getattr(owner, name))


def refused(calls):
    with ThreadPoolExecutor(1) as other:
        errors = [other.submit(call).exception() for call in calls]
    return [isinstance(error, cp.UsageError) and "another thread" in str(error) for error in errors]


def test_shortcuts_actions_and_grabs(stage):
    stage.add_child(actor := cp.Actor(actions=[pan := cp.PanAction()]))
    (grab := stage.grab(actor)).release()
    calls = [partial(actor.shortcut, "ctrl+s"), setting(pan, "enabled"), partial(pan.pan_by, 1, 1)]
    assert refused([*calls, pan.claim, pan.cancel, grab.release]) == [True] * 6


def test_views(stage):
    table, scroll = w.Table([(1,)], [column := w.TableColumn("A", 0)]), w.ScrollView(w.Label("A"))
    stage.add_child(w.Column(table, scroll, dropdown := w.Dropdown()))
    calls = [partial(table.scroll_by, 0, 0), partial(table.scroll_to_item, 0), partial(setattr, column, "title", "B")]
    calls += [setting(scroll, "content"), partial(scroll.scroll_into_view, scroll.content)]
    assert refused([*calls, dropdown.open, dropdown.close, w.Tooltip(table, "A").close]) == [True] * 8
    assert column.title == "A"


@pytest.mark.parametrize("kind", [w.Menu, w.Dialog, partial(w.Toast, "Saved")])
def test_a_popup_is_not_half_opened(stage, kind):
    popup = kind()
    assert refused([partial(popup.open, stage)]) == [True] and not popup.is_open
    popup.open(stage)
    assert popup.stage is stage


def test_the_inspector(stage):
    inspector = Inspector(stage)
    inspector.open()
    assert refused([setting(inspector, "picking"), inspector.open, inspector.close]) == [True] * 3
    assert inspector.panel is not None


def test_edits_bindings_and_hiding(stage):
    stage.add_child(field := w.TextField(w.Observable("")))
    calls = [field.undo, field.redo, field.copy, field.cut, field.paste, partial(field.unbind, "text"), stage.hide]
    field.read_only = True
    assert refused([*calls, partial(field.insert, "a")]) == [True] * 8


def test_markers_and_states(stage):
    stage.add_child(actor := cp.Actor())
    timeline = cp.Timeline(1, markers={"a": 0.5}).start(actor)
    states = cp.StateMachine({"near": {actor: {"x": 0}}, "far": {actor: {"x": 9}}}, state="near")
    calls = [partial(timeline.add_marker, "b", 0.7), partial(timeline.remove_marker, "a"), partial(states.go, "far")]
    assert refused(calls) == [True] * 3 and (timeline.markers, states.state) == ({"a": 0.5}, "near")
