"""Writes the README's pictures of the demo applications: `python demos/screenshots.py [NAME ...]`."""

import importlib
import sys
from pathlib import Path

from PIL import Image

import clutterpy as cp
from clutterpy.testing import reproducible

NAMES = "gallery", "photos", "dashboard", "node_editor"
FOLDER = Path(__file__).parent.parent / "docs" / "images"


def write(name: str, folder: Path = FOLDER) -> Path:
    with reproducible(), importlib.import_module(name).build() as stage:
        stage.scale_factor = 1.5
        stage.snapshot()
        cp.wait_for_images(stage)
        stage.advance(1)
        picture = Image.fromarray(stage.snapshot()).convert("RGB")
    folder.mkdir(exist_ok=True)
    picture.save(path := folder / f"{name}.png", optimize=True)
    return path


if __name__ == "__main__":
    for each in sys.argv[1:] or NAMES:
        if each not in NAMES:
            sys.exit(f"there is no demo application {each!r}; choose from {', '.join(NAMES)}")
        print(write(each))
