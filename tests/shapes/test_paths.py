import math

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import clutterpy as cp


def points(data):
    return [(ring.round(6).tolist(), closed) for ring, closed in cp.Path.from_svg(data).flattened()]


@pytest.mark.parametrize(
    ("short", "plain"),
    [
        ("m1 2 3 4 h5v-6z", "M1 2 L4 6 L9 6 L9 0 Z"),
        ("M.5.5-1-1e1,+2E-1 3.", "M0.5 0.5 L-1 -10 L0.2 3"),
        ("\r\n M0 0\tL1 1 2 2\n", "M0 0 L1 1 L2 2"),
        ("M0 0c0 9 9 9 9 0s9-9 9 0", "M0 0 C0 9 9 9 9 0 C9 -9 18 -9 18 0"),
        ("M0 0q5 9 10 0t10 0 10 0", "M0 0 Q5 9 10 0 Q15 -9 20 0 Q25 9 30 0"),
        ("M0 0q5 9 10 0s5 5 9 0", "M0 0 Q5 9 10 0 C10 0 15 5 19 0"),
        ("M0 0a9 9 0 119 9", "M0 0 A9 9 0 1 1 9 9"),
        ("M0 0A0 5 0 0 0 9 9A5 5 0 0 0 9 9", "M0 0 L9 9"),
        ("M5 5h5v5zl1 1", "M5 5 H10 V10 Z M5 5 L6 6"),
        ("M5 5h5v5zm1 1h1", "M5 5 H10 V10 Z M6 6 H7"),
    ],
)
def test_svg_shorthand_means_the_same(short, plain):
    assert points(short) == points(plain) != []


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("L1 1", "'M' at character 1"),
        ("M0 0 X1", "a command at character 6, found 'X1'"),
        ("M0 0 L1", "a number at character 8, found the end"),
        ("M0 0 A1 1 0 2 0 1 1", "0 or 1"),
        ("M0 0 Z 1", "a command"),
        ("M0 1e999", "finite"),
        (b"M0 0", "must be a string"),
    ],
)
def test_bad_svg_data_says_where(data, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        cp.Path.from_svg(data)


_NUMBERS = st.sampled_from(["0", "1", "-7.5", ".5", "40", "1e-320", "1e-30", "1e30", "9e99", "1e308"])
_COMMANDS = st.one_of(
    st.tuples(st.sampled_from(letters), st.lists(_NUMBERS, min_size=count, max_size=count).map(" ".join)).map("".join)
    for letters, count in [("MmLlTt", 2), ("HhVv", 1), ("Cc", 6), ("SsQq", 4), ("Zz", 0)]
) | st.builds("a{} {} {} {} {} {}".format, *[_NUMBERS] * 3, st.sampled_from(["00", "01", "10", "11"]), *[_NUMBERS] * 2)


@seed(4)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.text(max_size=20)
    | st.lists(_COMMANDS | st.text("Aa.e-+ ,1", max_size=2), max_size=6).map(lambda parts: "M1 1" + "".join(parts))
)
def test_any_text_gives_a_path_or_our_error(data):
    try:
        path = cp.Path.from_svg(data)
        assert np.isfinite(path.bounds).all()
        path.contains(1, 1)
        assert np.isfinite(path.stroked(2, join="round", dashes=[3]).bounds).all()
    except cp.InvalidValueError:
        pass


def test_bounds_are_those_of_the_curve_not_of_its_handles():
    assert cp.Path.from_svg("M0 0 C0 40 40 40 40 0 M900 900").bounds == pytest.approx((0, 0, 40, 30))
    assert cp.Path().bounds == (0, 0, 0, 0)


def test_copies_and_transformed_paths_are_independent():
    path = cp.Path().rectangle(0, 0, 10, 20)
    copy, moved = path.copy(), path.transformed(cp.Matrix.translation(5, 0) @ cp.Matrix.rotation(90))
    path.line_to(50, 50)
    assert (copy.bounds, moved.bounds) == ((0, 0, 10, 20), (-15, 0, 5, 10))
    assert moved.line_to(6, 0).flattened()[-1][0].tolist() == [[5, 0], [6, 0]]


def test_a_stroke_stays_round_under_a_zoom():
    (ring, _), *_ = cp.Path().ellipse(0, 0, 1).stroked(0.5).flattened(1e-4)
    assert np.ptp(np.hypot(*ring.T)) < 1e-3


def test_rounded_corners_get_no_joins():
    outline = cp.Path().rectangle(0.1, 0.3, 40.7, 40.7, 20.35).stroked(10, miter_limit=100)
    reach = max(np.hypot(*(ring - (20.45, 20.65)).T).max() for ring, _ in outline.flattened())
    assert reach == pytest.approx(25.35, abs=0.02)


def test_limits_refuse_and_change_nothing():
    path = cp.Path().polyline([(0, 0), (1000, 0)])
    for refused, message in [
        (lambda: path.polyline(np.zeros((2_000_000, 2))), "at most 2,000,000 points"),
        (lambda: path.line_to(1e200, 0), "smaller than"),
        (lambda: path.arc_to(1, math.nan, 1), "finite"),
        (lambda: path.stroked(dashes=[1e-3]), "100,000 dashes"),
        (lambda: path.stroked(1e9), "units across"),
        (lambda: path.stroked(dashes=[2, -1]), "dashes"),
        (lambda: path.stroked(join="mitre"), "did you mean 'miter'"),
    ]:
        with pytest.raises(cp.InvalidValueError, match=message):
            refused()
    assert path.flattened()[0][0].tolist() == [[0, 0], [1000, 0]]


def test_svg_data_past_the_limit_is_refused_before_the_rest_is_read(monkeypatch):
    assert cp.Path.from_svg("M0 0" + "h1" * 5000 + "v2").current_point == (5000, 2)
    monkeypatch.setattr("renderlist.resources.path.MAX_POINTS", 100)
    with pytest.raises(cp.InvalidValueError, match="at most 100 points"):
        cp.Path.from_svg("M0 0" + "h1" * 5000 + "?")
