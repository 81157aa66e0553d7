"""Frames that are cut short: what outlives them, and how `Renderer.finished` tells them from the others."""

import ctypes
import sys

import pytest

import renderlist as rl
from renderlist import graph as g
from renderlist.gl import executor
from renderlist.scene import bounds, scene
from tests.engine.conftest import Board
from tests.engine.interrupts import Trials, noise, offscreen_window
from tests.pictures import assert_color, assert_same


@pytest.fixture(scope="module")
def trials():
    if sys.platform != "linux":
        pytest.skip("needs EGL")
    with offscreen_window() as bind:
        yield Trials(bind)


# Python drops an interrupt that comes while it finalises a generator.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("pattern", "step"),
    [
        ("renderlist/gl/context", 1),
        ("renderlist/gl/device", 4),
        ("renderlist/gl/state", 4),
        ("renderlist/gl/targets", 4),
        ("renderlist/gl/programs", 12),
        ("renderlist/scene/scene", 20),
        ("renderlist/scene/bounds", 20),
        ("renderlist/", 200),
    ],
)
@pytest.mark.slow
def test_the_context_and_the_resources_are_right_after_an_interrupt(trials, pattern, step):
    places = trials.places(pattern)[::step]
    assert sum(map(trials.check, places)) > 0.9 * len(places)


def failing(error):
    def fail(*_):
        raise error

    return fail


def test_drawing_a_framebuffer_updates_nothing_in_it(board, p, monkeypatch):
    stream = rl.Texture(noise(0, 4), streaming=True)
    with p.marker():
        with p.framebuffer(50, 50) as texture, p.marker(), p.marker() as group:
            p.rectangles([(index, 0, 1, 50) for index in range(50)], stream)
            group.place(0, 1)
        p.rectangle(0, 0, 50, 50, texture)
    stream.write(noise(0, 4)[..., 0] * 0)
    len(board.list)
    monkeypatch.setattr(scene, "resolve_nodes", failing(AssertionError))
    board.renderer.options = rl.RenderOptions.reference()
    assert_color(board.draw()[1:50, :50], "black")


def test_a_framebuffer_that_is_cut_short_is_transparent(board, p, monkeypatch):
    with p.marker():
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), p.framebuffer(9, 9) as texture:
            p.rectangle(0, 0, 9, 9, "red")
            patch.setattr(bounds, "resolve_entries", failing(KeyboardInterrupt))
        p.rectangle(0, 0, 9, 9, texture)
    assert_color(board.draw(), "white")


@pytest.mark.parametrize("method", ["render", "explain"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, KeyError])
def test_a_frame_that_is_cut_short_is_not_finished(monkeypatch, method, error):
    def scene_with_atlas():
        board = Board()
        with board.painter.marker():
            board.painter.rectangle(0, 0, 16, 16, rl.Texture(noise(1, 16)))
        return board

    def lose_the_uploads(self, batches):
        self._residency.atlas.pending.clear()
        raise error

    board = scene_with_atlas()
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(executor.Executor, "_upload", lose_the_uploads)
        getattr(board.renderer, method)()
    assert not board.renderer.finished
    assert_same(board.draw(), scene_with_atlas().draw())
    assert board.renderer.finished


class Failing(rl.Filter):
    def apply(self, context, source):
        raise KeyError


def with_filter(board, each):
    with board.painter.marker() as marker:
        board.painter.rectangle(0, 0, 9, 9, "red")
    marker.filters = [each]


def with_broken_shader(board):
    with board.painter.marker():
        board.painter.rectangle(0, 0, 9, 9, rl.Material(fragment_program="nonsense"))


@pytest.mark.parametrize(
    ("break_it", "error"),
    [
        (with_broken_shader, rl.ShaderError),
        (lambda board: with_filter(board, Failing()), KeyError),
        (lambda board: setattr(board.renderer, "frame_graph", g.CameraSelector()), g.GraphError),
        (lambda board: setattr(board.renderer, "scale", 10_000), rl.InvalidValueError),
        (lambda board: board.painter.push_marker(), rl.UsageError),
    ],
)
def test_a_frame_that_reports_an_error_or_is_refused_is_finished(board, break_it, error):
    break_it(board)
    with pytest.raises(error):
        board.renderer.render()
    assert board.renderer.finished


def test_an_interrupt_that_ctypes_disguises_is_no_error_of_a_filter(board):
    class Argument:
        _as_parameter_ = property(failing(KeyboardInterrupt))

    class Interrupted(rl.Filter):
        def apply(self, context, source):
            ctypes.CFUNCTYPE(None, ctypes.c_int)(print)(Argument())

    with_filter(board, Interrupted())
    with pytest.raises(KeyboardInterrupt):
        board.renderer.render()
    assert not board.renderer.finished


def test_a_refusal_in_the_middle_of_an_update_is_not_finished(board):
    class Refusing(Failing):
        outset = property(failing(rl.InvalidValueError))

    with_filter(board, Refusing())
    with pytest.raises(rl.InvalidValueError):
        board.renderer.render()
    assert not board.renderer.finished


def test_a_frame_is_not_finished_while_it_runs():
    seen = []
    board = Board(on_scrap=lambda marker: seen.append(board.renderer.finished))
    with board.painter.marker():
        board.painter.in_view(0, 0, 9, 9)
    board.draw()
    assert seen == [False] and board.renderer.finished
