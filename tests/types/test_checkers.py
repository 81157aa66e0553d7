"""mypy and pyright accept the demos, and find exactly the mistakes in `mistakes.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT

MISTAKES = Path(__file__).with_name("mistakes.py")
FILES = [MISTAKES, *sorted((ROOT / "demos").glob("*.py"))]


def run(*command, **environment):
    done = subprocess.run(
        [sys.executable, "-m", *command, *FILES], env=os.environ | environment, cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout


def mypy():
    # The demos annotate only what helps a reader.
    lenient = "--allow-untyped-defs", "--allow-incomplete-defs", "--allow-untyped-calls"
    flags = "--config-file=", "--strict", *lenient, "--follow-imports=silent", "--cache-dir=.mypy_cache/programs"
    output = run("mypy", *flags, "--output=json", MYPYPATH=str(ROOT))
    found = [json.loads(line) for line in output.splitlines() if line]
    return {(Path(each["file"]).name, each["line"]): each["message"] for each in found if each["severity"] == "error"}


def pyright():
    # The variable keeps it from asking the network for a newer version.
    output = run("pyright", "--outputjson", "--pythonpath", sys.executable, PYRIGHT_PYTHON_IGNORE_WARNINGS="1")
    found = [each for each in json.loads(output)["generalDiagnostics"] if each["severity"] == "error"]
    return {(Path(each["file"]).name, each["range"]["start"]["line"] + 1): each["message"] for each in found}


@pytest.mark.parametrize("checker", [mypy, pyright])
@pytest.mark.slow
def test_a_checker_finds_the_mistakes_and_nothing_else(checker):
    lines = MISTAKES.read_text("utf-8").splitlines()
    expected = {(MISTAKES.name, number): line for number, line in enumerate(lines, 1) if line.endswith("# wrong")}
    found = checker()
    assert {place: message for place, message in found.items() if place not in expected} == {}
    assert [line for place, line in expected.items() if place not in found] == []
