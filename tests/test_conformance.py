import pytest

from tests.conformance import check
from tests.conftest import ROOT

SCENES = ROOT / "tests" / "conformance" / "scenes"
NAMES = sorted(path.name.removesuffix(check.SUFFIX) for path in SCENES.glob(f"*{check.SUFFIX}"))


@pytest.mark.parametrize("name", NAMES)
def test_scene_matches_clutter(name):
    assert check.check_case(SCENES, name) == []
