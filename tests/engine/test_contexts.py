"""OpenGL ES, and contexts that are lost. Each test has a thread of its own, and so a context of its own."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from importlib import import_module

import numpy as np
import pytest

import clutterpy as cp
import renderlist as rl
from renderlist.gl import Context, Renderer, headless_context
from renderlist.gl.api import GL
from renderlist.gl.context import release_current
from tests.conftest import ROOT
from tests.engine.loss import lose_context
from tests.pictures import assert_same

needs_egl = pytest.mark.skipif(sys.platform != "linux", reason="needs EGL")


def on_a_new_thread(test):
    @wraps(test)
    def run(**arguments):
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(test, **arguments).result()
            finally:
                pool.submit(release_current).result()

    return run


def scene():
    stream = cp.Texture(np.full((8, 8, 3), 200, np.uint8), streaming=True)
    faded = cp.Actor(x=40, y=20, opacity=0.5, children=[cp.Text("ab"), cp.Text("cd", x=4)])
    blurred = cp.Actor(y=25, width=20, height=10, background_color="teal", effects=[cp.BlurEffect(1)])
    return cp.Stage(80, 50, children=[cp.Text("Lost"), cp.Image(stream, x=60), faded, blurred])


@on_a_new_thread
def test_a_frame_survives_a_loss_at_any_point():
    with scene() as stage, scene() as bystander:
        expected = bystander.snapshot()
        for share in (0, 0.2, 0.45, 0.7):
            for _ in range(2):  # the first fills the caches
                with scene() as fresh, lose_context(after=10**9) as counted:
                    fresh.snapshot()
            with scene() as fresh, lose_context(counted.calls * share) as loss:
                assert_same(fresh.snapshot(), expected)
            assert loss.replacements == 1
        for after in (2, 30):  # while a new context is set up, and while its first program is compiled
            headless_context()._replace()
            with scene() as fresh, lose_context(after) as loss:
                assert_same(fresh.snapshot(), expected)
            assert loss.replacements == 1
        assert_same(stage.snapshot(), expected)
        # Nothing has changed on these, so the loss only shows when the frame is read.
        with lose_context() as loss:
            assert_same(stage.snapshot(), expected)
        assert loss.replacements == 1
        assert_same(bystander.snapshot(), expected)
        stage.children[0].x = 3
        stage.snapshot()
        assert 0 < stage.stats.pixels_redrawn < 80 * 50


@needs_egl
@on_a_new_thread
def test_a_context_that_was_destroyed_is_replaced():
    with scene() as stage:
        expected, egl = stage.snapshot(), import_module("OpenGL.EGL")
        egl.eglDestroyContext(egl.eglGetCurrentDisplay(), egl.eglGetCurrentContext())
        release_current()
        assert_same(stage.snapshot(), expected)


@needs_egl
@on_a_new_thread
def test_the_headless_context_asks_to_be_told_of_a_reset():
    headless_context()
    assert GL.glGetIntegerv(0x8256) == 0x8252  # GL_RESET_NOTIFICATION_STRATEGY is GL_LOSE_CONTEXT_ON_RESET


@on_a_new_thread
def test_a_loss_is_an_error_only_while_there_is_no_other_context():
    own, failures = headless_context(), [OSError("the GPU is resetting")]

    def renew():
        if failures:
            raise failures.pop()
        own._renew()

    renderer = Renderer(rl.RenderList(4, 4), Context(own._bind), background="red")
    with lose_context(), pytest.raises(rl.ContextError, match="no `renew`"):
        renderer.render()
    renderer = Renderer(rl.RenderList(4, 4), Context(own._bind, renew), background="red")
    with lose_context(), pytest.raises(rl.ContextError, match="the GPU is resetting"):
        renderer.render()
    assert (renderer.snapshot() == (255, 0, 0, 255)).all()


@needs_egl
def test_oracles_and_goldens_pass_on_es_3_0(python, monkeypatch):
    """A sample. All of them run with `RENDERLIST_GL=es pytest tests/oracles tests/demos`."""
    monkeypatch.setenv("MESA_GLES_VERSION_OVERRIDE", "3.0")
    # As on a Raspberry Pi, whose desktop OpenGL is too old.
    code = "from renderlist.gl import headless_context; print(headless_context().version)"
    assert python(code, MESA_GL_VERSION_OVERRIDE="3.1").startswith("OpenGL ES 3.0")
    monkeypatch.setenv("RENDERLIST_GL", "es")
    oracles = "tests/oracles/test_oracles.py::test_"
    tests = [
        f"{oracles}the_picture_is_that_of_an_independent_painter[100]",
        "tests/demos/test_demos.py::test_demo[effects]",
    ]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", *tests], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
