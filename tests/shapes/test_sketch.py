"""The lines that stand for strokes in drafts."""

import numpy as np
import pytest

from clutterpy import Path
from clutterpy.shapes import sketch
from renderlist.resources.path import outline_of


def line_of(data):
    return outline_of(Path.from_svg(data)).line()


def measured(line):
    return np.nansum(np.hypot(*np.diff(line, axis=0).T)), *np.nanmin(line, 0), *np.nanmax(line, 0)


@pytest.mark.parametrize("data", ["M0 0 C50 0 50 80 100 80", "M0 0 H40 H40 V40 Z M60 0 Q90 30 60 60", "M0 0H9 M0 5H9"])
@pytest.mark.parametrize("trim", [(0, 0.5, 0), (0.5, 1, 0), (0.1, 0.8, 0.6), (0.2, 0.3, -0.25), (0, 0.3, 0.7)])
def test_a_trimmed_line_follows_the_trimmed_path(data, trim):
    exact = Path.from_svg(data).trimmed(*trim)
    assert measured(sketch.trimmed(line_of(data), *trim)) == pytest.approx((exact.length, *exact.bounds), abs=0.2)


@pytest.mark.parametrize(
    ("data", "trim"), [("M0 0H9", (0.5, 0.5, 0)), ("M0 0H9", (0.7, 0.2, 0)), ("M1 1H1", (0, 0.5, 0))]
)
def test_nothing_may_be_left(data, trim):
    assert len(sketch.trimmed(line_of(data), *trim)) == 0


def test_a_corner_is_not_smooth_even_where_a_contour_closes():
    assert sketch.is_smooth(outline_of(Path().ellipse(0, 0, 30, 20)).line())
    assert sketch.is_smooth(line_of("M0 0 C50 0 50 80 100 80"))
    for data in "M0 0 H9 V9", "M0 0 C90 -90 90 90 0 0 Z", "M0 0 H9 M0 5 H9":
        assert not sketch.is_smooth(line_of(data))
