"""Markers, entries and their handles."""

import gc
import random
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

import renderlist as rl
from renderlist.base import siblings
from tests.pictures import assert_color, assert_same

TRIANGLE = [(0, 0), (90, 0), (0, 90)]
PRIMITIVES = {
    "rectangle": lambda p: p.rectangle(0, 0, 50, 50),
    "polygon": lambda p: p.polygon(TRIANGLE),
    "path": lambda p: p.fill(rl.Path().ellipse(20, 20, 30)),
    "vertex-buffer": lambda p: p.vertex_buffer(rl.VertexBuffer(TRIANGLE)),
}


def colors(render_list):
    return [str(entry.color) for entry in render_list]


def test_nested_markers_replace_their_own_entries_in_place(board, p):
    with p.marker() as outer:
        p.rectangle(0, 0, 9, 9, "#000001")
        with p.marker() as inner:
            p.rectangle(0, 0, 9, 9, "#000002")
        p.rectangle(0, 0, 9, 9, "#000003")
    with p.marker():
        p.rectangle(0, 0, 9, 9, "#000004")
    assert colors(board.list) == ["#000001", "#000002", "#000003", "#000004"]
    with p.marker(inner):
        p.rectangle(0, 0, 9, 9, "#000005")
        p.rectangle(0, 0, 9, 9, "#000006")
    assert colors(board.list) == ["#000001", "#000005", "#000006", "#000003", "#000004"]
    with p.marker(outer):
        p.paint_children()
        p.rectangle(0, 0, 9, 9, "#000007")
    assert colors(board.list) == ["#000005", "#000006", "#000007", "#000004"]
    assert [entry.z_index for entry in board.list] == [0, 1, 2, 3]


def test_an_exception_leaves_the_old_entries(board, p):
    with p.marker() as marker:
        p.rectangle(0, 0, 50, 50, "red")
    before = board.draw()
    with pytest.raises(ZeroDivisionError), p.marker(marker):
        p.push_clip(rl.Clip.rectangle(0, 0, 5, 5))
        p.rectangle(0, 0, 99, 99, "blue")
        p.push_framebuffer(9, 9)
        _ = 1 / 0
    assert_same(board.draw(), before)
    assert colors(board.list) == ["#ff0000"]


def test_an_entry_holds_what_it_was_recorded_with(p):
    clip = rl.Clip.rectangle(1, 2, 30, 40, 5)
    with p.marker() as marker:
        p.push_clip(clip)
        stack = p.clip_stack
        p.translate(3, 4)
        p.rectangle(1, 2, 10, 20, rl.Material("teal", blend="add"))
    (entry,) = marker.entries
    assert (entry.kind, entry.geometry, entry.modelview) == ("rectangle", (1, 2, 11, 22), rl.Matrix.translation(3, 4))
    assert (entry.material.color, entry.material.blend) == (rl.Color.parse("teal"), "add")
    assert entry.clip_stack is stack and stack.clip == clip and stack.parent is None


def test_installed_properties(board, p):
    board.list.install_property("tag", int, -1)
    with p.marker() as marker:
        p.rectangle(0, 0, 1, 1)
        p.properties(tag=7)
        p.rectangles([(0, 0, 1, 1)] * 2)
    board.list.install_property("weight", float)
    marker.entries[2]["weight"] = 0.5
    assert [(entry["tag"], entry["weight"]) for entry in marker.entries] == [(-1, 0), (7, 0), (7, 0.5)]
    with pytest.raises(rl.InvalidValueError, match="takes int"):
        marker.entries[0]["tag"] = 1.5
    with pytest.raises(rl.InvalidValueError, match="did you mean 'tag'"):
        marker.entries[0]["tags"]


@pytest.mark.parametrize("kind", PRIMITIVES)
def test_each_kind_of_call_is_updated_hidden_restored_and_removed_alone(board, p, kind):
    with p.marker() as marker:
        p.rectangles([(95, 95, 2, 2)] * 500, "black")
        p.source = "red"
        PRIMITIVES[kind](p)
    entry = marker.entries[-1]
    assert entry.kind == kind
    assert_color(board.draw()[10, 10], "red")
    steps = [
        (lambda: setattr(entry, "color", "blue"), "blue"),
        (lambda: setattr(entry, "visible", False), "white"),
        (lambda: setattr(entry, "visible", True), "blue"),
        (entry.remove, "white"),
    ]
    for step, color in steps:
        step()
        assert_color(board.draw()[10, 10], color)
        assert (board.stats.entries_updated, board.stats.actors_recorded) == (1, 0)
    assert len(board.list) == 500
    with pytest.raises(rl.StaleHandleError):
        entry.visible = True


def test_handles_survive_compaction_and_go_stale_when_replaced(board, p):
    markers = []
    for index in range(200):
        with p.marker() as marker:
            p.rotate(index)
            p.rectangle(0, 0, 1, 1, (index, 0, 0))
        markers.append(marker)
    entry = markers[-1].entries[0]
    for marker in markers[:-1]:
        marker.remove()
    board.draw()
    assert board.stats.marker_capacity <= 16 and entry.color.red == 199 and entry.modelview == rl.Matrix.rotation(199)
    with p.marker(markers[-1]):
        p.rectangle(0, 0, 1, 1)
    with pytest.raises(rl.StaleHandleError):
        entry.remove()
    with pytest.raises(rl.StaleHandleError):
        markers[0].opacity = 0.5


def test_removal_frees_textures_on_both_sides(board, p):
    board.draw()
    gc.collect()
    board.draw()
    baseline = board.stats.gl_objects
    texture = rl.Texture(np.zeros((300, 300, 3), np.uint8))
    with p.marker() as marker:
        p.rectangle(0, 0, 300, 300, texture)
        p.vertex_buffer(rl.VertexBuffer(TRIANGLE))
    board.draw()
    assert board.stats.gl_objects == baseline + 4
    pixels = weakref.ref(texture._pixels)
    del texture
    marker.remove()
    board.draw()
    assert pixels() is None and board.stats.gl_objects <= baseline


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda p: p.rectangle(0, 0, -1, 1), "width must be at least 0"),
        (lambda p: p.rectangle(float("nan"), 0, 1, 1), "x must be a finite number"),
        (lambda p: p.rectangle(0, 0, 1, 1, "rde"), "did you mean 'red'"),
        (lambda p: p.rectangles([(0, 0, 1)]), r"shape \(n, 4\)"),
        (lambda p: p.polygon([(0, 0), (1, 1)]), "at least 3 points"),
        (lambda p: rl.VertexBuffer(TRIANGLE, indices=[0, 1, 3]), "from 0 to 2"),
        (lambda p: rl.Texture(np.zeros((2, 2))), "uint8"),
        (lambda p: rl.Material(blend="ovr"), "did you mean 'over'"),
        (lambda p: p.pop_clip(), "no matching push_clip"),
        (lambda p: p.pop_matrix(), "no matching push_matrix"),
        (lambda p: p.pop_framebuffer(), "no matching push_framebuffer"),
    ],
)
def test_misuse_is_named_and_records_nothing(board, p, misuse, message):
    with p.marker(), pytest.raises(rl.Error, match=message):
        misuse(p)
    assert len(board.list) == 0


def test_painting_needs_a_marker_and_a_marker_cannot_hold_itself(board, p):
    with pytest.raises(rl.UsageError, match="open marker"):
        p.rectangle(0, 0, 1, 1)
    outer = board.list.root.add_child()
    with pytest.raises(rl.InvalidValueError, match="below itself"):
        outer.move(outer.add_child())


@pytest.mark.parametrize(
    "place", [lambda dice, n: dice.randint(0, n), lambda dice, n: min(n, 3), lambda dice, n: n // 2]
)
def test_siblings_find_their_index_however_they_were_inserted(place):
    dice, children = random.Random(1), []
    for count in range(3000):
        siblings.insert(children, place(dice, count), SimpleNamespace())
    assert [siblings.index_of(children, child) for child in children] == list(range(3000))


def test_renderlist_imports_without_clutterpy_or_gl(python):
    code = "import sys, renderlist; print(*(name for name in ('clutterpy', 'pyglet', 'OpenGL') if name in sys.modules))"
    assert python(code).strip() == ""


def test_a_new_marker_is_a_child_of_the_current_one_even_before_that_has_painted(p):
    with p.marker() as group, p.marker() as child:
        p.rectangle(0, 0, 10, 10)
    assert child.parent is group
