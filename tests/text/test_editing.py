"""EditableText, driven by events."""

import random

import pytest

import clutterpy as cp
from clutterpy.core.events import parse_shortcut
from clutterpy.text import segments, shaping

from ..pictures import assert_color, assert_same
from .conftest import CODER, ink_box, picture


class User:
    def __init__(self, stage):
        self.stage = stage

    def edit(self, text="", **properties):
        self.stage.add_child(field := cp.EditableText(text, **properties))
        self.stage.key_focus = field
        return field

    def type(self, text):
        for character in text:
            self.stage.dispatch(cp.TextEvent(character))

    def keys(self, *combinations):
        for key, modifiers in map(parse_shortcut, combinations):
            self.stage.dispatch(event := cp.KeyPressEvent(key, modifiers=modifiers))
        return event

    def click(self, x, y, times=1, to=None, modifiers=()):
        self.stage.advance(1)
        for index in range(times):
            self.stage.dispatch(cp.PressEvent(x, y, modifiers=modifiers))
            if to and index == times - 1:
                self.stage.dispatch(cp.MotionEvent(*to))
                x, y = to
            self.stage.dispatch(cp.ReleaseEvent(x, y))


@pytest.fixture
def user(stage):
    return User(stage)


def at(field, offset):
    x, y, _, height = field.range_rectangles(offset, offset + 1)[0]
    return x + 1, y + height / 2


@pytest.mark.parametrize("direction", [None, "ltr", "rtl"])
def test_a_click_past_the_left_of_arabic_is_its_logical_end(user, direction):
    field = user.edit(width=200, text_direction=direction, text_align="right")
    user.type("سلام")
    user.keys("home")
    user.click(20, 8)
    user.type(" ")
    assert (field.text, field.caret) == ("سلام ", 5)


def test_backspace_takes_a_whole_emoji_but_one_sign_of_a_syllable(user):
    field = user.edit()
    user.type(f"aकिe\u0301🇫🇷{CODER}")
    left = []
    for _ in range(5):
        user.keys("backspace")
        left.append(field.text)
    assert left == ["aकिe\u0301🇫🇷", "aकिe\u0301", "aकि", "aक", "a"]


def test_the_caret_never_rests_inside_a_grapheme(user):
    field = user.edit(f"a{CODER}e\u0301")
    field.caret = 3
    assert field.caret == 1
    user.keys("shift+right")
    assert field.selected_text == CODER
    user.keys("right", "delete")
    assert field.text == f"a{CODER}"


@pytest.mark.parametrize("text", ["office", "abc אבג 12 דה def", "אבג abc דה", "سلام abc"])
def test_arrows_move_the_caret_the_way_they_point(user, text):
    field = user.edit(text, padding=5)
    user.keys(*["left"] * 20)
    for key, sign in (("right", 1), ("left", -1)):
        for _ in text:
            x = field.caret_rectangle[0]
            user.keys(key)
            assert 1 < sign * (field.caret_rectangle[0] - x) < 15


def test_a_selection_across_directions_is_in_pieces():
    field = cp.EditableText("abc אבג def")
    first, second = field.range_rectangles(2, 5)
    assert first[0] + first[2] < second[0]
    assert second == field.range_rectangles(4, 5)[0]


def test_words(user):
    field = user.edit("don't stop, 3.14  naïve", caret=0)
    stops = []
    for key in ["ctrl+right"] * 4 + ["ctrl+left"] * 4:
        user.keys(key)
        stops.append(field.caret)
    assert stops == [5, 10, 16, 23, 18, 12, 6, 0]
    user.keys("ctrl+delete", "end", "ctrl+backspace")
    assert field.text == " stop, 3.14  "


def test_lines_and_the_column_that_up_and_down_keep(user):
    field = user.edit("0123456\n01\n0123456 0123456", multiline=True, width=80, caret=5)
    stops = []
    for key in ["down", "down", "end", "right", "home", "up", "left", "page-down", "page-up", "ctrl+end"]:
        user.keys(key)
        stops.append(field.caret)
    assert stops == [10, 16, 19, 20, 19, 11, 10, 21, 2, 26]
    user.keys("enter")
    assert field.line_count == 5 and field.caret_rectangle == (0, 68, 1, 17)


def test_the_mouse_selects_characters_words_and_paragraphs(user):
    field = user.edit("one two three\nfour", multiline=True)
    user.click(*at(field, 5), to=at(field, 1))
    assert (field.selected_text, field.caret) == ("ne t", 1)
    user.click(*at(field, 16), modifiers={"shift"})
    assert field.selected_text == "wo three\nfo"
    user.click(*at(field, 5), times=2)
    assert field.selected_text == "two"
    user.click(*at(field, 5), times=2, to=at(field, 9))
    assert field.selected_text == "two three"
    user.click(*at(field, 5), times=3)
    assert field.selected_text == "one two three\n"


def test_the_clipboard(user, stage):
    field = user.edit("one two", selection=(0, 4))
    user.keys("ctrl+x", "end", "ctrl+v", "ctrl+a", "ctrl+c")
    assert field.text == stage.clipboard == "twoone "
    stage.clipboard = "\ufeffa\r\nb\0\r\n"
    user.keys("ctrl+v")
    assert field.text == "a b"
    area = user.edit(multiline=True)
    user.keys("ctrl+v")
    assert area.text == "a\nb\n"


def test_undo_goes_by_words_and_restores_the_selection(user):
    field = user.edit()
    user.type("one two")
    user.keys("backspace", "backspace", "ctrl+a")
    user.type("x")
    seen = []
    while field.can_undo:
        user.keys("ctrl+z")
        seen.append((field.text, field.selection))
    assert seen == [("one t", (0, 5)), ("one two", (7, 7)), ("one ", (4, 4)), ("", (0, 0))]
    user.keys("ctrl+shift+z", "ctrl+y")
    assert field.text == "one two"
    user.type("!")
    assert not field.can_redo
    field.text = "new"
    assert not field.can_undo and field.caret == 3


def test_a_password_shows_a_dot_for_each_grapheme_and_gives_nothing_away(user, stage):
    field = user.edit(password=True)
    user.type(f"a {CODER}ש")
    user.keys("left", "shift+left")
    assert field.selected_text == CODER
    stage.clipboard = "before"
    user.keys("ctrl+c", "ctrl+x", "ctrl+z", "end", "ctrl+left")
    assert (stage.clipboard, field.text, field.caret) == ("before", f"a {CODER}ש", 0)
    assert "ש" not in repr(field)
    stage.key_focus = None
    assert_same(stage.snapshot(), picture(cp.Text("••••")))


def test_read_only_and_max_length(user, stage):
    field = user.edit("fixed", read_only=True)
    user.type("x")
    user.keys("ctrl+a", "ctrl+x", "backspace", "ctrl+v")
    assert field.text == stage.clipboard == "fixed"
    short = user.edit(max_length=4)
    short.insert(f"ab{CODER}")
    user.type("cde")
    assert short.text == "abcd"


def test_signals_and_the_keys_that_are_left_to_others(user):
    field, heard = user.edit(), []
    assert not any(user.keys(key).is_stopped for key in ("enter", "escape", "up"))
    field.changed.connect(heard.append)
    field.submitted.connect(lambda text: heard.append(f"submit {text}"))
    field.changed.connect(lambda text: setattr(field, "text", text))
    user.type("b")
    user.keys("home")
    user.type("a")
    assert user.keys("enter").is_stopped and field.caret == 1
    field.text = "assigned"
    assert heard == ["b", "ab", "submit ab"]


def test_a_handler_may_destroy_the_field(user, stage, caplog):
    field = user.edit()
    field.changed.connect(lambda text: field.destroy())
    user.type("ab")
    stage.advance(1)
    assert_color(stage.snapshot(), "white")
    assert not caplog.records


def test_spans_follow_edits(user):
    field = user.edit(markup="a <b>bold</b> z", caret=0)
    user.type("xx")
    field.caret = 8
    user.type("er")
    assert field.text[field.spans[0].start : field.spans[0].end] == "bolder"


def test_a_narrow_field_clips_and_keeps_its_caret_in_view(user, stage):
    field = user.edit(x=50, width=60, padding=4)
    user.type("a long line of text")
    assert 54 <= field.caret_rectangle[0] + 1 <= 56
    left, _, right, _ = ink_box(stage.snapshot())
    assert left >= 54 and right <= 106
    user.keys("home")
    assert field.caret_rectangle[0] == 4


def test_the_wheel_scrolls_an_area_until_its_end(user, stage):
    area = user.edit("\n".join("abcdefgh"), multiline=True, width=50, height=34, caret=0)
    stage.dispatch(event := cp.ScrollEvent(5, 5, dy=1000))
    assert event.is_stopped and area.offset_at(0, 30) == 14
    stage.dispatch(event := cp.ScrollEvent(5, 5, dy=10))
    assert not event.is_stopped
    user.type("x")
    assert area.offset_at(0, 0) == 0


def test_the_placeholder_and_the_selection_are_drawn(user, stage):
    hint = cp.EditableText(placeholder="Name", placeholder_color="red")
    assert_same(picture(hint), picture(cp.Text("Name", color="red")))
    user.edit("   x", selection_color="lime", selection=(0, 3))
    assert_color(stage.snapshot()[:17, :12], "lime")


def test_the_caret_blinks_without_recording_and_then_rests(user, stage, monkeypatch):
    user.edit("abc")
    lit = stage.snapshot()
    stage.advance(0.6)
    assert_same(stage.snapshot(), picture(cp.Text("abc")))
    assert stage.stats.actors_recorded == 0
    stage.advance(0.5)
    assert_same(stage.snapshot(), lit)
    stage.advance(0.5)
    stage.snapshot()
    user.keys("end")
    assert_same(stage.snapshot(), lit)
    stage.advance(11)
    assert_same(stage.snapshot(), lit)
    assert not stage._clock.timers
    monkeypatch.setattr(cp.EditableText, "caret_blinks", False)
    user.keys("end")
    assert not stage._clock.timers


def test_typing_in_5000_lines_shapes_one_paragraph_and_records_what_is_in_view(user, stage, monkeypatch):
    text = "\n".join(f"line number {i}" for i in range(5000))
    area = user.edit(text, multiline=True, width=200, caret=text.index("number 2500"), y=-2498 * 17)
    stage.snapshot()
    shaped, shape = [], shaping._shape
    monkeypatch.setattr(shaping, "_shape", lambda text, *rest: shaped.append(text) or shape(text, *rest))
    user.type("x")
    stage.snapshot()
    assert set(shaped) == {"line xnumber 2500"} and area.height == 5000 * 17
    assert stage.stats.entries < 1000


@pytest.mark.parametrize("seed", range(3))
def test_random_editing_equals_a_fresh_text_and_undoes_to_the_start(user, stage, seed):
    choose, start = random.Random(seed), "one שתיים three\r\nسلام"
    area = user.edit(start, multiline=True, width=90, selection_color="transparent", caret_color="transparent")
    keys = ["left", "right", "up", "down", "home", "end", "ctrl+left", "ctrl+right"]
    keys += [f"shift+{key}" for key in keys] + ["backspace", "delete", "ctrl+backspace", "enter", "ctrl+z", "ctrl+y"]
    for _ in range(200):
        if choose.random() < 0.3:
            user.type(choose.choice(["a", " ", "word ", "אב", "سل", CODER, "\u0301", "12"]))
        else:
            user.keys(choose.choice(keys))
        assert {*area.selection} <= {*segments.graphemes(area.text)}
    size = {"width": 90, "height": area.height, "wrap": True, "clip_to_allocation": True}
    area.clip_to_allocation = True
    assert_same(stage.snapshot(), picture(cp.Text(area.text, **size)))
    while area.can_undo:
        area.undo()
    assert area.text == start


def test_the_caret_on_the_first_line_brings_the_very_top_back_into_view():
    area = cp.EditableText("a\n" * 9, multiline=True, line_spacing=1.5, width=50, height=60)
    area.caret = 0
    top = area.caret_rectangle[1]
    area.caret = len(area.text)
    assert area.caret_rectangle[1] > top > 0
    area.caret = 0
    assert area.caret_rectangle[1] == top
