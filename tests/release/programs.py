"""Chooses and runs a release's tests that use only public names.

They include those that run its demos and the examples of its manual, and that read its goldens and saved files.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .history import ReleaseError

# These check the repository, or their fixtures reach past the public names.
LEFT_OUT = ("tests/test_api.py", "tests/release/", "tests/animation/", "tests/text/", "tests/plugin/test_report.py")
# A file that names one of these fixtures reads private state through it.
PRIVATE_FIXTURES = ("restyles",)


def public_test_files(release, api):
    chosen, public = [], api.public
    for path in sorted(release.glob("tests/**/test_*.py")):
        name, text = path.relative_to(release).as_posix(), path.read_text("utf-8")
        if name.startswith(LEFT_OUT) or any(fixture in text for fixture in PRIVATE_FIXTURES):
            continue
        nodes = ast.walk(ast.parse(text))
        if not any(_is_private_import(node, api.packages, public) or _is_private_attribute(node) for node in nodes):
            chosen.append(name)
    if not chosen:
        raise ReleaseError("the release has no test that uses only public names")
    return chosen


def drop_private_imports(release, api):
    """A conftest.py must still load after a private module has moved. Only tests that are left out need those names."""
    public = api.public
    for path in release.glob("tests/**/conftest.py"):
        tree = ast.parse(path.read_text("utf-8"))
        tree.body = [node for node in tree.body if not _is_private_import(node, api.packages, public)]
        path.write_text(ast.unparse(tree), "utf-8")


def collect(release, files):
    """The ids of the tests in these files."""
    done = _pytest(release, "--collect-only", *files, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ReleaseError(f"pytest cannot collect the waived tests:\n{done.stdout}{done.stderr}")
    return [line for line in done.stdout.splitlines() if "::" in line]


def run(release, files, waived, arguments):
    """Whether the tests pass. `waived` gives the reason for each test id that must fail."""
    shutil.copy(Path(__file__).with_name("expect_waived.py"), release)
    (release / "waived.json").write_text(json.dumps(waived), "utf-8")
    return _pytest(release, "-p", "expect_waived", "--tb=short", *arguments, *files).returncode == 0


def _pytest(release, *arguments, **options):
    environment = {**os.environ, "PYTHONPATH": str(release)}
    return subprocess.run([sys.executable, "-m", "pytest", "-q", *arguments], cwd=release, env=environment, **options)


def _is_private_import(node, packages, public):
    if isinstance(node, ast.ImportFrom):
        names = [f"{node.module}.{each.name}" for each in node.names]
    elif isinstance(node, ast.Import):
        names = [each.name for each in node.names]
    else:
        return False
    return any(name.startswith(packages) and name not in public for name in names)


def _is_private_attribute(node):
    return isinstance(node, ast.Attribute) and re.match(r"_[^_]", node.attr) and ast.unparse(node.value) != "self"
