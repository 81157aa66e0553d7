"""A program imports only what its first frame needs, and the names that wait are like any others."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from renderlist.gl import headless_context
from renderlist.gl.api import GL
from tests.api import MODULES

FORM = """
import sys
import clutterpy as cp
from clutterpy import widgets as w

def refuse(event, arguments):
    assert event != "subprocess.Popen", arguments

sys.addaudithook(refuse)
stage = cp.Stage(300, 300)
controls = [w.Label("Name"), w.TextField("Ada"), w.Checkbox("On", checked=True), w.Slider(0.5), w.Dropdown(["a"], "a")]
stage.add_child(w.ScrollView(w.Column(children=controls), width=300, height=100))
stage.show()
assert stage.update()
print(*sys.modules)
"""
#: Each stands for the modules below it too.
UNNEEDED = [
    *(
        "OpenGL.GL",
        "OpenGL.GLX",
        "OpenGL.EGL",
        "OpenGL.raw",
        "PIL",
        "asyncio",
        "importlib.resources",
        "json",
        "numpy.ma",
    ),
    *("clutterpy.layout.constraints", "clutterpy.layout.flow"),
    *("difflib", "numpy.typing", "renderlist.explain", "renderlist.graph.files", "renderlist.plan.gpu_table"),
    *("clutterpy.animation.timeline", "clutterpy.images.loading", "clutterpy.widgets.views.popups.popup"),
    *("clutterpy.inspector", "clutterpy.testing", "clutterpy.script.loader", "clutterpy.shapes.sprites"),
    *("clutterpy.actors.clone", "clutterpy.animation.states", "clutterpy.effects.deform", "clutterpy.images.image"),
    *(
        f"clutterpy.widgets.views.{name}"
        for name in ("popups.dialog", "lists", "popups.menu", "page_stack", "splitter", "table", "tabs")
    ),
]


def output_of(code, **variables):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent.parent), **variables}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_first_frame_of_a_form_imports_no_more_than_it_needs(display):
    imported = output_of(FORM, DISPLAY=display)
    assert "renderlist.gl.renderer" in imported
    assert [name for name in UNNEEDED if name in imported] == []


def test_only_the_first_window_gets_its_context_from_a_thread_even_if_layout_uses_the_display(display):
    code = """
import threading
import clutterpy as cp
from clutterpy.backends.pyglet import driver

def make(*arguments, make=driver.make):
    print(threading.current_thread().name)
    return make(*arguments)

class Asking(cp.Actor):
    def content_size(self, width, height):
        return cp.Stage.screens()[0].width, 9

driver.make = make
stages = [cp.Stage(9, 9, children=[Asking(background_color=color)]) for color in ("red", "blue")]
print(threading.active_count())
for stage in stages:
    stage.show()
    print(cp.Color(*stage.snapshot()[4, 4].tolist()), threading.active_count())
"""
    assert output_of(code, DISPLAY=display) == ["1", "clutterpy-driver", "#ff0000", "1", "MainThread", "#0000ff", "1"]


def test_after_ctrl_c_while_the_driver_loads_the_next_show_still_waits_for_it(display):
    code = """
import signal, sys, threading, time
import clutterpy as cp
from clutterpy.backends.pyglet import driver

def make(*arguments, make=driver.make):
    main = threading.main_thread()
    while threading.current_thread() is not main:
        time.sleep(0.02)
        frame = sys._current_frames()[main.ident]
        if frame.f_code.co_filename == threading.__file__:
            signal.pthread_kill(main.ident, signal.SIGINT)
            time.sleep(0.1)
            break
    print(threading.current_thread().name)
    return make(*arguments)

driver.make, is_interrupted, stage = make, False, cp.Stage(9, 9, background_color="red")
try:
    stage.show()
except KeyboardInterrupt:
    is_interrupted = True
stage.show()
print(is_interrupted, cp.Color(*stage.snapshot()[4, 4].tolist()), threading.active_count())
"""
    assert output_of(code, DISPLAY=display) == ["clutterpy-driver", "True", "#ff0000", "1"]


@pytest.mark.parametrize("module", MODULES)
def test_names_are_listed_before_they_are_used(module):
    code = f"import {module} as m; print(*set(m.__all__) - set(dir(m))); from {module} import *; print(*globals())"
    assert {name for name in output_of(code) if name[:2] != "__"} == {"m", *import_module(module).__all__}


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match=r"'clutterpy\.widgets' has no attribute 'Tabel'"):
        import_module("clutterpy.widgets").Tabel  # noqa: B018


def test_a_sheet_may_select_classes_that_nothing_has_used():
    code = """
import clutterpy as cp
from clutterpy.widgets import StyleSheet
print(StyleSheet("TableRow, Dialog, Sprites, Clone, Image, Spinner, Options { opacity: 0.5 }").attach(cp.Stage()).name)
"""
    assert output_of(code) == ["<style>"]


def test_gl_raises_its_errors_and_has_functions_that_the_renderer_does_not_use():
    headless_context().activate()
    with pytest.raises(GL.GLError, match="glViewport") as caught:
        GL.glViewport(0, 0, -1, -1)
    assert caught.value.err == GL.GL_INVALID_VALUE
    assert not GL.glIsBuffer(0)


def test_a_sheet_can_name_classes_that_nothing_has_imported_yet():
    names = "CellEditor, Completions, Options, Drawing, Video, Lottie"
    code = f"import clutterpy as cp, clutterpy.widgets as w; print(w.StyleSheet('{names} {{}}').attach(cp.Stage()))"
    assert output_of(code)[0] == "<StyleSheet"
