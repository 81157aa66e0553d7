import os
from pathlib import Path

import pytest

from tests.conftest import ROOT

CACHE = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")


@pytest.fixture
def project(pytester, monkeypatch):
    """A user's project. `project.test(...)` is pytest in a new process, with keywords as environment variables."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("XDG_CACHE_HOME", CACHE)  # pytester moves HOME, and Mesa would compile every shader again
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # compiling is half the time of a run
    pytester.makeini("[pytest]")

    def run(*arguments, **environment):
        with monkeypatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, str(value))
            return pytester.runpytest_subprocess("-p", "no:hypothesispytest", "--tb=line", *arguments, timeout=120)

    pytester.test = run
    return pytester
