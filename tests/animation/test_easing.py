import json
from pathlib import Path

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.animation import easing

CORPUS = json.loads((Path(__file__).parent.parent / "conformance" / "easing.json").read_text())
CASES = [
    *CORPUS["modes"].items(),
    *((cp.Steps(case["count"], case["position"]), case["values"]) for case in CORPUS["steps"]),
    *((cp.CubicBezier(*case["points"]), case["values"]) for case in CORPUS["cubic_bezier"]),
]


@pytest.mark.parametrize(("mode", "values"), CASES, ids=[str(mode) for mode, _ in CASES])
def test_curves_match_clutters(mode, values):
    assert [cp.ease(mode, t) for t in CORPUS["t"]] == pytest.approx(values, abs=1e-6)
    assert easing.curve(mode)(np.array(CORPUS["t"])) == pytest.approx(values, abs=1e-6)


def test_modes_can_be_written_in_several_ways():
    assert cp.ease("EASE_IN_QUAD", 0.5) == cp.ease(lambda t: t * t, 0.5) == 0.25
    assert cp.ease("steps(4, start)", 0.1) == cp.ease("steps(4)", 0.3) == 0.25
    assert cp.ease("cubic-bezier(.25, .1, .25, 1)", 0.3) == cp.ease("ease", 0.3)


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("ease-out-qubic", "did you mean 'ease-out-cubic'"),
        ("steps(0)", "count"),
        ("steps(2, middle)", "middle"),
        ("cubic-bezier(2, 0, 1, 1)", "x1"),
        ("cubic-bezier(1)", "not an easing mode"),
        (3, "a name or a function"),
        (lambda t: None, "finite number"),
    ],
)
def test_a_bad_mode_is_named(mode, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        cp.ease(mode, 0.5)
