from pathlib import Path

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.text import fonts

FONTS = Path(__file__).parent / "fonts"
ARABIC = "يولد جميع الناس أحرارًا متساوين في الكرامة والحقوق"
CODER = "👩🏽\u200d💻"


@pytest.fixture(autouse=True)
def known_fonts(monkeypatch):
    """Only the bundled and test fonts, and none of them left for other tests."""
    monkeypatch.setattr(fonts, "_loaded", {})
    monkeypatch.setattr(fonts, "_warned", set())
    before = cp.use_system_fonts(False)
    for path in sorted(FONTS.glob("*.ttf")):
        cp.load_font(path)
    yield
    monkeypatch.undo()
    cp.use_system_fonts(before)
    fonts._changed()


def picture(*actors, size=(200, 150), **properties):
    with cp.Stage(*size, children=actors, **properties) as stage:
        return stage.snapshot()


def ink_box(pixels):
    """Left, top, right and bottom of what is not white."""
    ys, xs = np.nonzero(pixels[..., :3].min(2) < 250)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def lines_of(actor):
    text = actor.text
    return [text[each.origin + each.line.start : each.origin + each.line.end] for each in actor._placed()[0].lines()]
