"""Every demo against its golden, and the checks.

After changing one, run `pytest tests/demos --cp-update` and look at the picture.
"""

import runpy

import pytest

import clutterpy as cp
from clutterpy.testing import Driver, assert_accessible, assert_fits
from tests.conftest import ROOT

FOLDER = ROOT / "demos"


@pytest.mark.parametrize("name", sorted({path.stem for path in FOLDER.glob("[!_]*.py")} - {"screenshots"}))
def test_demo(name, cp_golden, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    with runpy.run_path(str(FOLDER / f"{name}.py"))["build"]() as stage:
        cp.wait_for_images(stage)
        stage.advance(1)
        cp_golden(stage)
        assert_accessible(stage)
        assert_fits(stage)


def test_the_keyboard_works_the_input_demo(cp_environment, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    with runpy.run_path(str(FOLDER / "input.py"))["build"]() as stage:
        driver = Driver(stage)
        driver.press("shift+tab", "left", "down")
        tile = driver.find(text="Tile 6")
        assert tile.has_focus and (tile.x, tile.y) == (244, 156)
        driver.press(*["shift+tab"] * 6, "space")
        driver.settle()
        row = driver.find(text="Row 60")
        assert stage.actor_at(*row.to_stage(100, 40)) is row and row.children[0].opacity == 0.2
