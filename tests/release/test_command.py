"""The whole command, on a toy project with one release."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release.history import git

needs_git = pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed")

RELEASE = {
    "clutterpy/__init__.py": "def answer(): return 42",
    "clutterpy/hidden.py": "secret = 1",
    "renderlist/__init__.py": "",
    "pytest_clutterpy.py": "def pytest_addoption(parser): parser.addoption('--cp-report')",
    "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-p pytest_clutterpy'",
    "tests/__init__.py": "",
    "tests/api.py": "MODULES = ['clutterpy']",
    "tests/api.txt": "clutterpy.answer()",
    "tests/conftest.py": "from clutterpy.hidden import secret",
    "tests/test_public.py": "import clutterpy\ndef test_answer(): assert clutterpy.answer() == 42",
    "tests/test_private_module.py": "from clutterpy.hidden import secret\ndef test_it(): assert False",
    "tests/test_private_member.py": "import clutterpy\ndef test_it(): assert clutterpy._secret",
    # Like the real tests, it gives a new interpreter its own root as the path.
    "tests/test_process.py": (
        "import os, subprocess, sys\n"
        "def test_it(tmp_path):\n"
        "    command = [sys.executable, '-c', 'from clutterpy import answer']\n"
        "    subprocess.run(command, cwd=tmp_path, env={**os.environ, 'PYTHONPATH': os.getcwd()}, check=True)"
    ),
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")


def commit(root):
    git(root, "add", "--all")
    git(root, "-c", "user.name=Toy", "-c", "user.email=toy@example.org", "commit", "--message=Toy")
    return git(root, "rev-parse", "HEAD").decode().strip()


def add_command(root, released):
    ignored = shutil.ignore_patterns("test_*", "__pycache__")
    shutil.copytree(Path(__file__).parent, root / "tests/release", ignore=ignored)
    write(root, {"tests/release/commits.txt": released, "tests/release/waivers.toml": ""})


def waive(root, test):
    release = (root / "tests/release/commits.txt").read_text()[:7]
    waiver = f'[[{release}]]\ntest = "{test}"\nkind = "corrected-result"\nreason = "It was wrong."'
    write(root, {"tests/release/waivers.toml": waiver})


def check(root, *arguments, **variables):
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    command = [sys.executable, "-m", "tests.release", *arguments]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A clone in which a private module has gone since the release."""
    # In a git hook, these variables would point the toy's commits at the real repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    write(root := tmp_path / "project", RELEASE)
    git(root, "init")
    add_command(root, commit(root))
    (root / "clutterpy/hidden.py").unlink()
    commit(root)
    return root


@needs_git
def test_only_public_tests_run_and_they_import_this_checkout(project):
    status, output = check(project)
    assert status == 0, output
    assert "1 of 1 released names hold" in output and "2 passed" in output


@needs_git
def test_a_name_that_is_gone_fails(project):
    write(project, {"clutterpy/__init__.py": "", "tests/api.txt": ""})
    status, output = check(project, "--names")
    assert status == 1 and "clutterpy.answer is gone" in output


@needs_git
def test_a_changed_result_fails_until_it_is_waived(project):
    write(project, {"clutterpy/__init__.py": "def answer(): return 43", "tests/test_public.py": ""})
    status, output = check(project)
    assert status == 1 and "FAILED tests/test_public.py::test_answer" in output
    waive(project, "tests/test_public.py::test_answer")
    status, output = check(project)
    assert status == 0 and "1 passed, 1 xfailed" in output


@needs_git
def test_a_waiver_that_is_not_needed_fails(project):
    waive(project, "tests/test_public.py::test_answer")
    status, output = check(project)
    assert status == 1 and "XPASS(strict)" in output


@needs_git
@pytest.mark.parametrize("test", ["tests/test_public.py::test_other", "tests/test_private_member.py::test_it"])
def test_a_waiver_of_no_released_test_is_an_error(project, test):
    waive(project, test)
    status, output = check(project)
    assert status == 2 and "names no released test" in output


def test_a_source_archive_skips(tmp_path):
    write(tmp_path, RELEASE)
    add_command(tmp_path, "a" * 40)
    assert check(tmp_path) == (0, "Skipped release aaaaaaa: this is a source archive, with no .git\n")


@needs_git
def test_a_machine_without_git_skips(project, tmp_path):
    status, output = check(project, PATH=str(tmp_path))
    assert status == 0 and "git is not installed" in output


@needs_git
@pytest.mark.parametrize(("depth", "said"), [(1, "shallow clone lacks the commit"), (2, "released names hold")])
def test_a_shallow_clone_skips_only_if_it_lacks_the_commit(project, tmp_path, depth, said):
    git(tmp_path, "clone", f"--depth={depth}", project.as_uri(), "shallow")
    status, output = check(tmp_path / "shallow", "--names")
    assert status == 0 and said in output


@needs_git
@pytest.mark.parametrize(("commits", "said"), [("a" * 40, "but no commit"), ("# none", "lists no release")])
def test_a_wrong_list_of_releases_is_an_error(project, commits, said):
    write(project, {"tests/release/commits.txt": commits})
    status, output = check(project)
    assert status == 2 and said in output
