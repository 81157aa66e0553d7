import os
import shutil
import sys
import textwrap
from pathlib import Path

import pytest

from clutterpy import cli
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


class Site:
    """A user's project, in which pytest and the command run inside this process: many times quicker than `project`."""

    def __init__(self, path, monkeypatch, capsys):
        self.path, self.report, self._monkeypatch, self._capsys = path, path / "clutterpy-report", monkeypatch, capsys
        self.index = self.report / "index.html"
        self.write("pytest.ini", "[pytest]")
        monkeypatch.chdir(path)

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(textwrap.dedent(text), "utf-8")

    def test(self, *arguments, **environment):
        """pytest's exit status and output."""
        options = "-p pytest_clutterpy -p no:cacheprovider --import-mode=importlib --assert=plain --tb=short -q"
        with self._monkeypatch.context() as patch:
            for name, value in {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1, "COLUMNS": 200, **environment}.items():
                patch.setenv(name, str(value))
            patch.setattr(sys, "dont_write_bytecode", True)
            status = pytest.main([*options.split(), *arguments])
        for name, module in list(sys.modules.items()):
            if name.rpartition(".")[2].startswith("test_") and self.path in Path(module.__file__ or "").parents:
                del sys.modules[name]
        return status, self._capsys.readouterr().out

    def command(self, *arguments):
        """The command's exit status, and all that it printed."""
        return cli.main([*map(str, arguments)]), "".join(self._capsys.readouterr())

    def files(self, folder="goldens"):
        paths = (path for path in (self.path / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}

    def changed(self, before):
        """The names of the goldens whose pictures are not as in `before`."""
        files = self.files()
        return sorted(Path(name).stem for name in files if name.endswith(".png") and files[name] != before.get(name))


@pytest.fixture
def site(tmp_path, monkeypatch, capsys):
    return Site(tmp_path / "site", monkeypatch, capsys)


SHOP = """
import os, pytest, clutterpy as cp

NEW = int(os.environ.get("NEW", 0))
ACCENT = ["#ff0000", "#0000ff", "#00ff00"][NEW]

def box(**properties):
    return cp.Actor(**{"width": 30, "height": 20, **properties})

@pytest.mark.parametrize("width", [10, 20])
def test_fill(width, cp_golden):
    cp_golden(box(id=f"w{width}", width=width, background_color=ACCENT))

def test_border(cp_golden):
    cp_golden(box(border_width=1, border_color=ACCENT))

def test_fill_and_move(cp_golden):
    cp_golden(box(background_color=ACCENT, children=[box(x=NEW, width=4, background_color="black")]))

def test_filled(cp_golden):
    cp_golden(box(width=30 + NEW, background_color="gold"))
"""


@pytest.fixture
def shop(site, tmp_path_factory):
    """Five goldens have just failed, three of them only for one colour. `before` holds their files."""
    if (made := tmp_path_factory.getbasetemp() / "shop").exists():
        shutil.copytree(made, site.path, dirs_exist_ok=True)
    else:
        site.write("test_shop.py", SHOP)
        assert site.test("--cp-update")[0] == 0
        assert "5 failed" in site.test(NEW=1)[1]
        shutil.copytree(site.path, made)
    site.before = site.files()
    return site
