"""Raises KeyboardInterrupt at a chosen line of a frame, and checks all that outlives the frame's renderer.

`python -m tests.engine.interrupts PATTERN` tries every line of the files whose paths hold the pattern.
Each trial leaves some GL memory behind, so take a folder at a time.
"""

import ctypes
import gc
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from importlib import import_module

import numpy as np

import renderlist as rl
from clutterpy.effects.filters import Blur, Shadow
from renderlist import graph as g
from renderlist.gl import Context, Renderer, headless_context
from renderlist.gl.api import GL
from renderlist.gl.context import release_current
from tests.pictures import assert_same

SIDE = 100
TINTED = "uniform vec4 tint; vec4 fragment(vec4 color, vec2 uv) { return color * tint; }"


def noise(seed, side):
    return np.random.default_rng(seed).integers(0, 256, (side, side, 4), np.uint8)


@contextmanager
def offscreen_window():
    """A private context with a default framebuffer. Gives the function that binds it."""
    egl = import_module("OpenGL.EGL")

    def attributes(*values):
        return (egl.EGLint * (len(values) + 1))(*values, egl.EGL_NONE)

    headless_context().activate()
    display, config, count = egl.eglGetCurrentDisplay(), (egl.EGLConfig * 1)(), (egl.EGLint * 1)()
    wanted = attributes(
        egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT, egl.EGL_RENDERABLE_TYPE, egl.EGL_OPENGL_BIT, egl.EGL_ALPHA_SIZE, 8
    )
    egl.eglChooseConfig(display, wanted, config, 1, count)
    surface = egl.eglCreatePbufferSurface(display, config[0], attributes(egl.EGL_WIDTH, SIDE, egl.EGL_HEIGHT, SIDE))
    version = attributes(egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3)
    handle = egl.eglCreateContext(display, config[0], egl.EGL_NO_CONTEXT, version)

    def bind():
        egl.eglMakeCurrent(display, surface, surface, handle)

    try:
        yield bind
    finally:
        Context(bind).forget()
        release_current()
        egl.eglDestroyContext(display, handle)
        egl.eglDestroySurface(display, surface)


class Resources:
    """What a user keeps when a stage starts again. None of it has been drawn yet."""

    def __init__(self):
        self.small, self.large = rl.Texture(noise(1, 16)), rl.Texture(noise(2, 300))
        self.stream = rl.Texture(noise(3, 8), streaming=True)
        self.path = rl.Path().ellipse(30, 30, 25, 18).stroked(9)
        self.material = rl.Material("white", [self.stream], fragment_program=TINTED, uniforms={"tint": "orange"})
        self.mesh = rl.VertexBuffer([(0, 0), (40, 5), (10, 45)], colors=[(255, 0, 0), (0, 255, 0), (0, 0, 255)])
        # The target has the size of a clip mask, so that the pool would hand it out as one.
        self.graph = g.Node(g.RenderTargetSelector(g.RenderTarget("a", "b"), g.painter()), g.three_pass())
        painter = rl.Painter(rl.RenderList(1, 1))
        with painter.framebuffer(30, 30) as self.framebuffer, painter.marker():
            with painter.marker() as group:
                painter.rectangles([(index, index, 4, 2) for index in range(40)], "navy")
            group.place(1, 2)
            painter.rectangle(15, 0, 9, 9, self.stream)
        self.stream.write(noise(4, 8))

    def render_list(self):
        def record_late(marker):
            with painter.marker(marker):
                if painter.in_view(60, 70, 30, 30):
                    painter.fill(self.path.transformed(rl.Matrix.translation(40, 50)), "purple")

        render_list = rl.RenderList(SIDE, SIDE, on_scrap=record_late)
        painter = rl.Painter(render_list)
        with painter.marker():
            painter.rectangles([(index % 50 * 2, index // 50 * 2, 1, 1) for index in range(1200)], "teal")
            painter.rectangle(0, 50, 16, 16, self.small)
            painter.rectangle(20, 50, 40, 40, self.large)
            painter.rectangle(70, 0, 30, 30, self.framebuffer)
            painter.rectangle(70, 35, 3, 3, self.material)
            with painter.marker() as clipped:
                painter.rectangle(0, 0, 60, 60, "#f008", corner_radius=5)
            with painter.marker() as faded:
                painter.vertex_buffer(self.mesh)
            with painter.marker() as filtered:
                painter.rectangle(50, 50, 20, 20, "gold")
            with painter.marker():
                painter.rectangle(40, 20, 30, 40, rl.Material(backdrop=[Blur(1)]))
            record_late(filtered.parent.add_child())
        clipped.clip, filtered.filters = rl.Clip.path(self.path), [Shadow(1, (3, 3), rl.Color(0, 0, 0))]
        faded.opacity, faded.redirect = 0.6, "always"
        return render_list

    def pictures(self, render_list, context):
        """All that a stage asks of a new renderer."""
        renderer = Renderer(render_list, context, background="white", frame_graph=self.graph)
        renderer.render()
        picture = renderer.read()
        renderer.present()
        return picture, renderer


class Bystander:
    """Another renderer of the context. It has the same program with other uniforms."""

    def __init__(self, context, stream):
        render_list = rl.RenderList(SIDE, SIDE)
        painter = rl.Painter(render_list)
        with painter.marker() as self.marker:
            painter.rectangle(5, 5, 50, 50, "#00f8")
            painter.rectangle(
                30, 30, 40, 40, rl.Material("white", [stream], fragment_program=TINTED, uniforms={"tint": "lime"})
            )
        self.renderer = Renderer(render_list, context, background="gray")
        self.renderer.render()

    def pictures(self):
        last = self.renderer.read()
        self.marker.place(9, 4)
        return last, self.renderer.snapshot()


class Trials:
    """A place is (file, line, event, how many times that came before)."""

    def __init__(self, bind):
        self._bind, self._context = bind, None
        self._expected = self._trial(None)

    def places(self, pattern):
        """Each line that a frame runs in the matching files: the first time, the last, and one between."""
        seen = Counter()
        self._trial(lambda place: seen.update([place]))
        return [
            (*place, turn)
            for place, count in seen.items()
            if pattern in place[0] and place[0] != __file__
            for turn in sorted({0, count // 2, count - 1})
        ]

    def check(self, place):
        """Returns whether the place was reached."""
        passed = []

        def interrupt(now):
            if now == place[:3]:
                passed.append(now)
                if len(passed) > place[3]:
                    raise KeyboardInterrupt

        try:
            for actual, expected in zip(self._trial(interrupt, sum(place[1::2]) % 2), self._expected, strict=True):
                assert_same(actual, expected)
        except Exception as error:
            error.add_note(f"after an interrupt at {place}")
            raise
        return len(passed) > place[3]

    def _trial(self, watch, bystander_first=False):
        context, resources = self._new_context(), Resources()
        bystander, render_list = Bystander(context, rl.Texture(noise(5, 8))), resources.render_list()
        headless_context().activate()

        def trace(frame, event, _):
            if event in ("call", "line"):
                watch((frame.f_code.co_filename, frame.f_lineno, event))
            return trace

        before = sys.gettrace()
        with suppress(KeyboardInterrupt, ctypes.ArgumentError):  # see `reraise_interrupt`
            try:
                sys.settrace(watch and trace)
                resources.pictures(render_list, context)
            finally:
                sys.settrace(before)
        del render_list
        gc.collect(1)  # so that the pool takes back what the renderer had
        others = bystander.pictures() if bystander_first else ()
        picture, _renderer = resources.pictures(resources.render_list(), context)
        context._device.state.framebuffer(GL.GL_READ_FRAMEBUFFER, 0)
        shown = np.empty_like(picture)
        GL.glReadPixels(0, 0, SIDE, SIDE, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, shown)
        return picture, shown, *(others or bystander.pictures())

    def _new_context(self):
        """A device that has made nothing yet. To save time, it takes over all programs but one."""
        old, self._context = self._context, Context(self._bind)
        if old is not None:
            for held in (*old._device._held.values(), *old._device._pool):
                held.delete()
            programs = self._context._device.programs._programs = old._device.programs._programs
            for key in [key for key in programs if "ivec4 limit" in str(key)]:
                programs.pop(key).delete()
        return self._context


if __name__ == "__main__":
    with offscreen_window() as window:
        trials = Trials(window)
        places = trials.places(sys.argv[1])
        print(f"{sum(map(trials.check, places))} of {len(places)} places were reached, and all is well")
