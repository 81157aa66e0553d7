import gc
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import clutterpy as cp
from tests.platforms import missing_for

ROOT = Path(__file__).parent.parent

# A shown stage with widgets offers itself to screen readers. No test may reach those of a real desktop.
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=no-such-bus"
os.environ.pop("AT_SPI_BUS_ADDRESS", None)

# Each worker has one core. Threads of llvmpipe's and of BLAS would only take turns on it.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("LP_NUM_THREADS", "0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Module(pytest.Module):
    def collect(self):
        """A file that is skipped is not imported, since it may import what is missing."""
        if need := missing_for(self.nodeid):
            pytest.skip(f"needs {need}", allow_module_level=True)
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return Module.from_parent(parent, path=module_path)


def pytest_collection_finish():
    # Many tests collect garbage, and would each walk through all the libraries that the others have imported.
    gc.collect()
    gc.freeze()


def pytest_runtest_setup(item):
    if need := missing_for(item.nodeid):
        pytest.skip(f"needs {need}")


@pytest.fixture(autouse=True)
def no_unexpected_errors():
    """Exceptions in handlers and timers are reported, not raised. A test that expects one collects it itself."""
    with cp.collect_errors() as errors:
        yield
    if errors:
        raise errors[0]


@pytest.fixture
def stage():
    with cp.Stage(200, 150) as stage:
        yield stage


@pytest.fixture
def wall_clock(monkeypatch):
    """Stands in for the real time that drafts go by. Add to its `now`."""
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("renderlist.scene.drafts.monotonic", lambda: clock.now)
    return clock


@contextmanager
def xvfb(size="1280x960"):
    """Runs a private X server, and gives its display's name."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        pytest.skip("needs Linux and Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()


@pytest.fixture(scope="session")
def display():
    """An X display that tests share."""
    with xvfb() as name:
        yield name


@pytest.fixture
def python():
    """Runs code in a new interpreter with further environment variables, and returns what it printed."""

    def run(code, **environment):
        environment = {**os.environ, "PYTHONPATH": str(ROOT), **environment}
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
