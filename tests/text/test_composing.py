"""Input methods, and text that comes in UTF-16 units."""

import pytest

import clutterpy as cp
from clutterpy import graph as g
from clutterpy import widgets as w
from clutterpy.testing import Driver
from tests.pictures import assert_same


@pytest.fixture
def field(stage):
    stage.add_child(field := cp.EditableText("ab", x=10, y=20, width=150))
    stage.key_focus, field.caret = field, 1
    return field


@pytest.fixture
def driver(stage):
    return Driver(stage)


def picture(text, *spans, caret, **properties):
    twin = cp.EditableText(text, spans=spans, x=10, y=20, width=150, **properties)
    with cp.Stage(200, 150, children=[twin]) as stage:
        stage.key_focus, twin.selection = twin, caret if isinstance(caret, tuple) else (caret, caret)
        return stage.snapshot()


def test_the_pre_edit_is_underlined_in_place_and_is_not_in_the_text_or_the_history(stage, field, driver):
    field.changed.connect((changes := []).append)
    before = stage.snapshot()
    for step in ("n", "ni", "nihao"):
        driver.compose(step)
        assert_same(
            stage.snapshot(), picture(f"a{step}b", cp.Span(1, 1 + len(step), underline=True), caret=1 + len(step))
        )
    assert (field.text, field.preedit, field.caret, field.can_undo, changes) == ("ab", "nihao", 1, False, [])
    driver.compose(commit="")
    assert_same(stage.snapshot(), before)
    driver.compose("nihao", commit="你好")
    assert (field.text, field.preedit, field.caret, changes) == ("a你好b", "", 3, ["a你好b"])
    field.undo()
    assert field.text == "ab" and not field.can_undo


def test_the_input_method_places_the_caret_and_marks_its_clause(stage, field):
    stage.dispatch(cp.PreeditEvent("kyouha", caret=4, clause=(0, 4)))
    assert_same(stage.snapshot(), picture("akyouhab", cp.Span(1, 7, underline=True), caret=(1, 5)))
    event = cp.PreeditEvent("ab", caret=6, clause=(9, 1))
    assert (event.caret, event.clause) == (2, (1, 2))


def test_it_stands_for_the_selection_which_only_a_commit_replaces(stage, field, driver):
    field.text, field.spans, field.selection = "one two six", [cp.Span(8, 11, color="red")], (4, 7)
    driver.compose("x")
    assert_same(
        stage.snapshot(), picture("one x six", cp.Span(6, 9, color="red"), cp.Span(4, 5, underline=True), caret=5)
    )
    assert field.offset_at(field.range_rectangles(9, 10)[0][0], 5) == 9
    driver.compose(commit="")
    assert field.selected_text == "two"
    driver.compose("ㅎ", "하", "한", commit="한")
    driver.compose("ㄱ", "그", "글", commit="글")
    assert field.text == "one 한글 six"
    field.undo()
    assert field.text == "one two six"


def test_it_hides_the_placeholder_wraps_and_takes_room(stage, field, driver):
    field.text, field.placeholder, field.multiline = "", "Name", True
    height, words = field.height, "many words that need more than one line"
    driver.compose(words)
    assert field.height > height
    expected = picture(words, cp.Span(0, len(words), underline=True), caret=len(words), multiline=True)
    assert_same(stage.snapshot(), expected)


@pytest.mark.parametrize("how", ["tab", "click", "caret", "paste", "select all", "remove"])
def test_moving_on_keeps_what_was_composed_and_resets_the_input_method(stage, field, driver, how):
    stage.add_child(other := cp.EditableText(y=80))
    driver.compose("한")
    serial = stage.text_input.serial
    stage.clipboard = "!"
    {
        "tab": lambda: driver.press("tab"),
        "click": lambda: driver.click(field),
        "caret": lambda: setattr(field, "caret", 0),
        "paste": lambda: driver.press("primary+v"),
        "select all": field.select_all,
        "remove": lambda: (stage.remove_child(field), setattr(stage, "key_focus", other)),
    }[how]()
    assert (field.text, field.preedit) == ("a한!b" if how == "paste" else "a한b", "")
    assert stage.text_input.serial != serial


@pytest.mark.parametrize("change", [{"text": "new"}, {"read_only": True}, {"password": True}])
def test_a_change_by_the_program_drops_it(field, driver, change):
    driver.compose("한")
    setattr(field, *next(iter(change.items())))
    assert (field.text, field.preedit) == (change.get("text", "ab"), "")


def test_keys_that_leak_from_the_input_method_do_nothing(stage, field, driver):
    stage.key_unhandled.connect((heard := []).append)
    driver.compose("ni")
    driver.press("backspace", "left", "enter", "escape")
    assert (field.text, field.preedit, field.caret, heard) == ("ab", "ni", 1, [])


def test_a_handler_may_destroy_the_field_when_the_pre_edit_is_kept(field, driver):
    field.changed.connect(lambda text: field.destroy())
    driver.compose("ni")
    driver.click(field)
    assert field.is_destroyed


def test_a_bound_field_composes(stage, driver):
    stage.add_child(field := w.TextField(name := cp.Observable(""), width=150))
    driver.compose("ㅎ", "한", commit="한", into=field)
    driver.compose("글")
    assert (name.value, field.preedit) == ("한", "글")


def test_the_stage_tells_where_the_caret_is_in_the_window(stage, field, driver):
    x, y, width, height = field.caret_rectangle
    assert stage.text_input.caret == pytest.approx((10 + x, 20 + y, width, height))
    driver.compose("wide")
    assert stage.text_input.caret[0] > 10 + x + 20 and not stage.text_input.is_password
    driver.compose(commit="")
    stage.frame_graph = g.Viewport((0.5, 0.5, 0.5, 0.5), g.adaptive())
    (lens,) = stage._input.state.picker.lenses()
    assert stage.text_input.caret[:2] == pytest.approx(lens.to_window(10 + x, 20 + y))
    field.password = True
    driver.compose("secret")
    assert stage.text_input.is_password and not field.preedit
    field.read_only = True
    assert stage.text_input is None
    stage.key_focus = None
    assert stage.text_input is None


def test_a_menu_s_type_ahead_asks_for_no_input_method(stage):
    stage.add_child(dropdown := w.Dropdown(["tea"]))
    stage.key_focus = dropdown
    assert stage.text_input is None


def test_surrogates_are_joined_or_replaced(stage, field):
    field.text = ""
    field.changed.connect((changes := []).append)
    for units in ("\ud83d", "\ude00", "\ude00", "\ud83d", "x"):
        stage.dispatch(cp.TextEvent(units))
    assert changes == ["😀", "😀\ufffd", "😀\ufffd\ufffdx"]
    field.text, stage.clipboard = "", "\ud83d\ude00\ud83d"
    field.paste()
    assert field.text == "😀\ufffd"
