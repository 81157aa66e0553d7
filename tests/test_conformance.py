import pytest

from tests.conformance import check
from tests.conftest import ROOT

SCENES = ROOT / "tests" / "conformance" / "scenes"
NAMES = sorted(path.name.removesuffix(check.SUFFIX) for path in SCENES.glob(f"p*{check.SUFFIX}"))


@pytest.mark.parametrize("name", [name for name in NAMES if name != "paint-transform-06"])
def test_scene_matches_clutter(name):
    assert check.check_case(SCENES, name) == []
