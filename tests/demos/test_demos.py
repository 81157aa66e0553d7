"""Every demo against its golden, and the checks.

After changing one, run `pytest tests/demos --cp-update` and look at the picture.
"""

import runpy

import pytest

import clutterpy as cp
from clutterpy.testing import assert_accessible, assert_fits
from tests.conftest import ROOT

FOLDER = ROOT / "demos"


@pytest.mark.parametrize("name", sorted({path.stem for path in FOLDER.glob("[!_]*.py")} - {"screenshots"}))
def test_demo(name, cp_golden, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    with runpy.run_path(str(FOLDER / f"{name}.py"))["build"]() as stage:
        cp.wait_for_images(stage)
        stage.advance(1)
        # Each offscreen pass rounds again: llvmpipe without AVX is up to 5 levels away after a chain of effects.
        filtered = any(actor.effects or actor.backdrop_blur for actor in stage.walk())
        cp_golden(stage, tolerance=6 if filtered else None)
        assert_accessible(stage)
        assert_fits(stage)
