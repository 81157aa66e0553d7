"""Freezes `app.py` with PyInstaller, and compares its pictures with the source's: `python -m tests.frozen.check`.

It takes a minute or two, so it is not one of the tests. PyInstaller finds the hooks as it does for a user, through
the entry point of a copy of this package that is installed for the purpose.
"""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from tests.conftest import ROOT, xvfb

APP = Path(__file__).with_name("app.py")


def install(work):
    """From a copy of the sources, so that the build leaves nothing in the checkout."""
    for name in ("clutterpy", "renderlist"):
        shutil.copytree(ROOT / name, work / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "pytest_clutterpy.py"):
        shutil.copy(ROOT / name, work / "source")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", work / "site"]
    subprocess.run([*pip, work / "source"], check=True)
    return work / "site"


def pictures(command, folder, environment):
    folder.mkdir()
    subprocess.run([*command, folder], cwd=folder, env=environment, check=True, timeout=120)
    return {name: np.asarray(Image.open(folder / f"{name}.png")) for name in ("headless", "window")}


def main():
    with TemporaryDirectory() as name, xvfb() if sys.platform == "linux" else nullcontext("") as display:
        work = Path(name)
        plain = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | {"DISPLAY": display}
        installed = plain | {"PYTHONPATH": str(install(work))}
        app = shutil.copy(APP, work)
        expected = pictures([sys.executable, app], work / "expected", installed)
        freeze = [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", app]
        subprocess.run(freeze, cwd=work, env=installed, check=True)
        shutil.rmtree(work / "site")
        actual = pictures([work / "dist" / "app" / "app"], work / "actual", plain)
        size = sum(each.lstat().st_size for each in (work / "dist").rglob("*"))
        unwanted = [each for each in ("matplotlib", "pandas", "pyarrow") if any((work / "dist").rglob(each))]
    if unwanted:
        sys.exit(f"the frozen program holds {' and '.join(unwanted)}, which it does not use")
    for kind, picture in expected.items():
        if len(np.unique(picture[12:30], axis=1)[0]) < 50:
            sys.exit(f"the {kind} picture has no text even before freezing")
        if not np.array_equal(picture, actual[kind]):
            sys.exit(f"the frozen program's {kind} picture differs")
    print(f"The frozen program ({size / 1e6:.0f} MB) draws the same pictures, headless and in a window.")


if __name__ == "__main__":
    main()
