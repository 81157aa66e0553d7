"""Runs the manual's examples. `python -m tests.manual [PAGE ...]` makes their pictures.

A page's `python` blocks run in order, in one namespace. A block whose first line is a comment with a file's name is
also saved as that file. A picture in one of `FOLDERS` shows `stage` as the blocks above it left it, a second later.
A comment `<!-- pose: code -->` sets the scene for it with a `driver`, or assigns the `picture` itself.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, chdir, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from PIL import Image

import clutterpy as cp
from clutterpy.testing import Driver, compare, reproducible
from tests.conftest import ROOT, xvfb

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
FOLDERS = DOCS / "images" / "catalogue", DOCS / "images" / "tasks"
#: These open a window of pyglet's own, so they need a display and a process to themselves.
IN_A_WINDOW = {DOCS / "tasks" / "game-overlay.md"}
#: The parts of pictures that matplotlib, pyglet and an encoder make, which change with their versions and fonts.
NOT_OURS = {"figure-view": [(12, 12, 348, 168)], "game-overlay": [(280, 0, 560, 300)], "video": [(128, 30, 232, 100)]}

STEP = re.compile(
    r"^```(?P<language>\w+)\n(?P<block>(?s:.*?))^```|^<!-- pose: (?P<pose>.*) -->|^!\[.*\]\((?P<picture>\S+)\)$",
    re.MULTILINE,
)
FILE_NAME = re.compile(r"(?:#|/\*) ([\w./]+\.(?:py|css|toml))(?: \*/)?\n")


def steps_of(page):
    return list(STEP.finditer(page.read_text("utf-8")))


def has_examples(page):
    return any(step["language"] == "python" for step in steps_of(page))


def picture_at(page, step):
    """The file that a step shows, if it is one that is made from an example."""
    path = step["picture"] and (page.parent / step["picture"]).resolve()
    return path if path and path.parent in FOLDERS else None


def pictures_of(page):
    return [path for step in steps_of(page) if (path := picture_at(page, step))]


@contextmanager
def examples(page, on_picture=None, draws=True):
    """Runs a page in the current folder, and gives its namespace. A main loop `draws` one frame, and ends.

    With `on_picture`, the poses are struck, and it is called with each picture's path and its pixels.
    """
    namespace, here = {"__name__": "__main__"}, Path.cwd()

    def run(*stages):
        for stage in stages if draws else ():
            stage.snapshot()

    async def run_async(*stages):
        run(*stages)

    def execute(step, part):
        # Leading newlines make a traceback give the page's own line numbers.
        lines = step.string.count("\n", 0, step.start(part))
        exec(compile("\n" * lines + step[part], str(page), "exec"), namespace)

    with ExitStack() as stack:
        stack.enter_context(patch.multiple(cp, run=run, run_async=run_async))
        stack.enter_context(patch.object(sys, "path", [str(here), *sys.path]))
        stack.enter_context(patch("pyglet.app.run") if page in IN_A_WINDOW else nullcontext())
        stack.enter_context(reproducible() if pictures_of(page) else nullcontext())
        for step in steps_of(page):
            if step["block"] and (name := FILE_NAME.match(step["block"])):
                (here / name[1]).parent.mkdir(exist_ok=True)
                (here / name[1]).write_text(step["block"], "utf-8")
                stack.callback(sys.modules.pop, Path(name[1]).parts[0].removesuffix(".py"), None)
            if step["language"] == "python":
                execute(step, "block")
            elif on_picture and step["pose"]:
                namespace |= {"np": np, "Driver": Driver, "driver": "stage" in namespace and Driver(namespace["stage"])}
                execute(step, "pose")
            elif on_picture and (path := picture_at(page, step)):
                on_picture(path, namespace.pop("picture") if "picture" in namespace else shoot(namespace["stage"]))
        yield namespace


def shoot(stage):
    cp.wait_for_images(stage)
    len(stage.render_list)  # Layout can start transitions.
    stage.advance(1)
    return stage.snapshot()


def save(path, pixels):
    """A palette makes the file about a third as large, but it would put bands into wide gradients."""
    path.parent.mkdir(exist_ok=True)
    picture = Image.fromarray(pixels).convert("RGB")
    if len(picture.getcolors(2**24)) < 1500:
        picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    picture.save(path, optimize=True)
    print(path.relative_to(ROOT))


def check(path, pixels):
    """The limits allow for the palette and for another renderer."""
    stored, drawn = Image.open(path).convert("RGB"), Image.fromarray(pixels).convert("RGB")
    result = compare(stored, drawn, tolerance=32, max_pixels=20, mask=NOT_OURS.get(path.stem, ()))
    assert result, f"{path.name} is outdated; `python -m tests.manual` makes it again"


def main(names):
    if len(names) == 1:
        page = Path(names[0]).resolve()
        with xvfb() if page in IN_A_WINDOW and sys.platform == "linux" else nullcontext("") as display:
            os.environ["DISPLAY"] = display
            with TemporaryDirectory() as folder, chdir(folder), examples(page, save) as namespace:
                if page in IN_A_WINDOW:
                    namespace["window"].close()
    else:
        for page in names or filter(pictures_of, PAGES):
            subprocess.run([sys.executable, "-m", "tests.manual", Path(page).resolve()], cwd=ROOT, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
