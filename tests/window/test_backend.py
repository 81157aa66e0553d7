"""A stage runs on any backend that follows `core.platform`. This one keeps its windows in memory, through EGL."""

import sys
from collections import deque
from ctypes import pointer
from itertools import repeat

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import app, backends
from clutterpy import widgets as w
from clutterpy.backends.pump import pump
from clutterpy.core.platform import WindowState
from renderlist.gl import headless_context
from renderlist.gl.api import GL
from tests.pictures import assert_same

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs EGL")

SIDE = 256


class MemoryWindow:
    native, position, screen_scale, swap_part, state = None, (0, 0), 2.0, None, WindowState()
    has_input_method = True
    screen = cp.Screen("memory", 0, 0, SIDE, SIDE, 2.0, 144.0, True)

    def __init__(self, request):
        from OpenGL import EGL

        self.size, self.title, self.cursor, self.clipboard = request.size, request.title, None, ""
        self.events, self.exposed, self.shown, self.is_open = deque(), True, None, False
        self.reshaped = self.minimized = self.is_active = False
        headless_context().activate()
        display, config, count = EGL.eglGetCurrentDisplay(), EGL.EGLConfig(), EGL.EGLint()
        wanted = EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT
        EGL.eglChooseConfig(display, [*wanted, EGL.EGL_ALPHA_SIZE, 8, EGL.EGL_NONE], pointer(config), 1, pointer(count))
        surface = EGL.eglCreatePbufferSurface(
            display, config, [EGL.EGL_WIDTH, SIDE, EGL.EGL_HEIGHT, SIDE, EGL.EGL_NONE]
        )
        version = EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3, EGL.EGL_NONE
        context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, version)
        self.make_current = lambda: EGL.eglMakeCurrent(display, surface, surface, context)

    def show(self):
        self.is_open = True

    def close(self):
        self.is_open = False

    def poll(self):
        pass

    def wake(self):
        pass

    def set_size(self, width, height):
        self.size = width, height

    def set_title(self, title):
        self.title = title

    def set_cursor(self, cursor):
        self.cursor = cursor

    def set_text_input(self, caret, is_password):
        self.caret = caret

    def discard_composition(self):
        pass

    def swap(self):
        before, pixels = GL.glGetIntegerv(GL.GL_READ_FRAMEBUFFER_BINDING), np.empty((*self.size[::-1], 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, 0)
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, before)
        self.shown = pixels[::-1]


class MemoryBackend:
    """Each wait runs the next step of a script."""

    def __init__(self, script):
        self.script = script(self)

    def prepare(self):
        pass

    def open_window(self, request):
        self.window = MemoryWindow(request)
        return self.window

    def wait(self, timeout):
        next(self.script)


def test_the_main_loop_needs_nothing_of_a_backend_but_the_interface(monkeypatch):
    field = w.TextField(x_expand=True, y_align="start")
    stage, steps = cp.Stage(100, 40, layout=cp.BinLayout(), children=[field]), []

    def script(backend):
        window = backend.window
        assert window.is_open and window.size == (200, 80)
        window.clipboard, stage.title = "pasted", "Renamed"
        window.events += cp.PressEvent(9, 9), cp.ReleaseEvent(9, 9), cp.KeyPressEvent("v", modifiers="primary")
        yield
        assert (field.text, window.title, window.cursor) == ("pasted", "Renamed", "text")
        assert window.caret[:2] == tuple(round(2 * each) for each in stage.text_input.caret[:2])
        window.size, window.reshaped = (240, 100), True
        yield
        assert (stage.width, stage.height, field.width) == (120, 50, 120)
        assert_same(window.shown, stage.snapshot())
        steps.append("done")
        window.events.append(cp.CloseEvent())
        yield

    monkeypatch.setattr(backends, "current", MemoryBackend(script))
    with stage:
        cp.run(stage)
    assert steps == ["done"] and not backends.current.window.is_open


@pytest.mark.parametrize(("rate", "frames"), [(144.0, 144), (30.0, 30), (None, 60)])
def test_the_loop_keeps_the_screens_rate_though_each_sleep_ends_late(monkeypatch, rate, frames):
    now, times = [1000.0], []
    monkeypatch.setattr(app, "perf_counter", lambda: now[0])
    monkeypatch.setattr(app, "sleep", lambda seconds: now.__setitem__(0, now[0] + seconds + 0.001))
    monkeypatch.setattr(MemoryWindow, "screen", MemoryWindow.screen._replace(refresh_rate=rate))
    monkeypatch.setattr(backends, "current", MemoryBackend(lambda backend: repeat(None)))
    with cp.Stage(8, 8) as stage:
        stage.call_each_frame(lambda seconds: stage.queue_redraw())
        stage.frame_drawn.connect(lambda: times.append(stage.time))
        stage.call_later(0.5, stage.hide)
        cp.run(stage)
    assert len(times) == pytest.approx(frames / 2, abs=1)


def test_frames_and_timers_go_on_while_the_system_has_the_thread(monkeypatch):
    """As on Windows and macOS during a move, where that happens inside a poll."""
    stage, log = cp.Stage(8, 8), []

    def moving():
        stage.call_later(0, lambda: log.append("timer"))
        stage.background_color = "red"
        pump.blocked()
        log.append(tuple(backends.current.window.shown[0, 0]))
        stage.post(interrupt)
        pump.blocked()
        log.append("the system's loop ends first")

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(MemoryWindow, "poll", lambda window: window.shown is None or pump.run(moving))
    monkeypatch.setattr(backends, "current", MemoryBackend(lambda backend: repeat(None)))
    with stage, pytest.raises(KeyboardInterrupt):
        cp.run(stage)
    assert log == ["timer", (255, 0, 0, 255), "the system's loop ends first"]


def test_the_window_leaves_a_subclasss_own_attributes_alone(monkeypatch):
    class Game(cp.Stage):
        position = "the first level"

        def fullscreen(self):
            pass

    def script(backend):
        backend.window.position, backend.window.reshaped = (30, 40), True
        yield
        assert (stage.position, cp.Stage.position.__get__(stage, Game)) == ("the first level", (30, 40))
        backend.window.events.append(cp.CloseEvent())
        yield

    monkeypatch.setattr(backends, "current", MemoryBackend(script))
    with Game(20, 20) as stage:
        cp.run(stage)
