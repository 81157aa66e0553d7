"""Fills and strokes against coverage recorded from Cairo 1.16.0 through CairoSVG 2.9.1."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp

from .cases import CASES, SIZE


@pytest.fixture(scope="module")
def sheets():
    with cp.Stage(SIZE, SIZE * len(CASES), background_color="black") as stage:
        for index, (data, style) in enumerate(CASES.values()):
            style = dict(style)
            path = cp.Path.from_svg(data, fill_rule=style.pop("fill_rule", "non-zero"))
            stage.add_child(cp.Shape(path, y=index * SIZE, **{"stroke" if style else "fill": "white"}, **style))
        ours = stage.snapshot()[..., 0]
    theirs = np.asarray(Image.open(Path(__file__).with_name("cairo.png")))
    return [dict(zip(CASES, np.split(sheet.astype(int), len(CASES)), strict=True)) for sheet in (ours, theirs)]


@pytest.mark.parametrize("name", CASES)
def test_coverage_agrees_with_cairo(sheets, name):
    ours, theirs = (sheet[name] for sheet in sheets)
    difference = np.abs(ours - theirs)
    # 16 is a sixteenth of a pixel. The two measure the length of a curve a little differently, which moves dashes.
    assert difference.max() <= (32 if "dashes" in CASES[name][1] else 16)
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.01)
