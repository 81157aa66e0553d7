import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from clutterpy import ContextError, backends
from clutterpy.backends.sdl import library
from tests.conftest import ROOT, xvfb

# Where .ci/run puts it.
if (installed := ROOT / ".venv/sdl3/lib/libSDL3.so.0").exists():
    os.environ.setdefault(library.VARIABLE, str(installed))


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"needs {program}")


@contextmanager
def running(command, is_ready, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env={**os.environ, **environment}, **quiet) as process:
        try:
            deadline = time.monotonic() + 60
            while not is_ready():
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="session")
def sdl3():
    """Skips without the library. It is loaded in another process, since it may bring libraries of its own."""
    code = "from clutterpy.backends.sdl.library import load; load()"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        assert ContextError.__name__ in done.stderr, done.stderr
        pytest.skip(done.stderr.splitlines()[-1].partition(": ")[2])


@pytest.fixture(params=backends.NAMES)
def backend(request):
    if request.param == "sdl3":
        request.getfixturevalue("sdl3")
    return request.param


@pytest.fixture(scope="package")
def desktop():
    """An X display for these tests alone, since they move its pointer and change its keyboard and resolution."""
    need("Xvfb", "xdotool")
    with xvfb("900x700") as name:
        yield name


@pytest.fixture(scope="package")
def managed_desktop(tmp_path_factory):
    """The same with a window manager."""
    need("Xvfb", "xdotool", "openbox")
    home = tmp_path_factory.mktemp("home")
    command, variables = ["openbox", "--startup", f"touch {home}/ready"], {"HOME": str(home), "XDG_CONFIG_HOME": ""}
    with xvfb("900x700") as name, running(command, (home / "ready").exists, DISPLAY=name, **variables):
        yield name


@contextmanager
def compositor(folder, backend, display=""):
    """Gives the variables that lead to a Wayland compositor, whose screen is 400 by 300 at a scale of 2."""
    need("weston", "weston-screenshooter")
    settings = "[shell]\npanel-position=none\nbackground-color=0xff000000\nstartup-animation=none\n"
    (folder / "weston.ini").write_text(f"{settings}[input-method]\npath=\n")
    variables = {"XDG_RUNTIME_DIR": str(folder), "WAYLAND_DISPLAY": "test", "DISPLAY": display}
    command = ["weston", f"--backend={backend}-backend.so", "--use-pixman", "--scale=2", "--width=400", "--height=300"]
    command += "--debug", "--idle-time=0", "--socket=test", f"--config={folder}/weston.ini"
    with running(command, (folder / "test").exists, **variables):
        yield variables


@pytest.fixture
def weston(sdl3, tmp_path_factory):
    with compositor(tmp_path_factory.mktemp("wl"), "headless") as variables:
        yield variables


@pytest.fixture
def weston_with_a_seat(sdl3, desktop, tmp_path_factory):
    """Headless, it has no keyboard or mouse. This one is a window on X, and passes on what xdotool does."""
    with compositor(tmp_path_factory.mktemp("wl"), "x11", display=desktop) as variables:
        yield variables
