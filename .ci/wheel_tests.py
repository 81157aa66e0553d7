"""Run by `.ci/wheel` against an installed wheel, with no extras, away from the checkout."""

import os
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy.widgets import Button

SOURCE = Path(os.environ["CLUTTERPY_SOURCE"])
PACKAGES = ("clutterpy", "renderlist")


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else():
    assert Path(cp.__file__).is_relative_to(sys.prefix)
    files = {path.relative_to(SOURCE) for name in PACKAGES for path in (SOURCE / name).rglob("*") if path.is_file()}
    shipped = {Path(each) for each in metadata.files("clutterpy")}
    shipped = {each for each in shipped if each.parts[0] != ".." and not each.parts[0].endswith(".dist-info")}
    assert shipped == files | {Path("pytest_clutterpy.py")}
    assert {Path(name, "py.typed") for name in PACKAGES} <= shipped


@pytest.mark.parametrize("package", [*PACKAGES, "clutterpy.testing", "clutterpy.widgets"])
def test_public_names_need_no_extra(package):
    module = import_module(package)
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_the_command_draws_text(tmp_path):
    scene, picture = tmp_path / "scene.json", tmp_path / "scene.png"
    scene.write_text('{"type": "ClutterText", "text": "Hello", "color": "red", "font-name": "Sans 40px"}')
    subprocess.run([Path(sys.prefix, "bin", "clutterpy"), "render", scene, "-o", picture], check=True)
    with Image.open(picture) as image:
        assert 0.1 < (np.asarray(image) == (255, 0, 0, 255)).all(axis=2).mean() < 0.4


def test_a_golden_of_a_scene_that_uses_each_dependency(cp_stage, cp_driver, cp_golden):
    button, clicks = Button("Save", x=20, y=200), []
    button.clicked.connect(lambda *_: clicks.append(1))
    text = cp.Text("Text that wraps, שלום, مرحبا, and goes on", width=150, effects=[cp.BlurEffect(1)])
    shape = cp.Shape("M10 10 L90 20 A30 30 0 0 1 20 90 Z", x=200, fill="gold", stroke="teal", stroke_width=6)
    for actor in (button, text, shape):
        cp_stage.add_child(actor)
    cp_driver.click(button)
    cp_driver.settle()
    assert clicks == [1]
    assert tuple(cp_stage.snapshot()[40, 240]) == (255, 215, 0, 255)
    cp_golden(cp_stage, "scene")
