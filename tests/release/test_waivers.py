import pytest

from tests.release.history import ReleaseError, read_commits
from tests.release.waivers import Waiver, read_waivers, waived_tests

GOOD = '[[abc1234]]\ntest = "t.py::test_a"\nkind = "lifted-refusal"\nreason = "It works now."\n'
TEST_IDS = ["t.py::test_a[1]", "t.py::test_a[2]", "t.py::test_ab"]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "waivers.toml").write_text(text)
        return read_waivers(tmp_path / "waivers.toml", ["abc1234", "def5678"])

    return read


def test_the_projects_own_waivers_are_well_formed(request):
    folder = request.path.parent
    assert read_waivers(folder / "waivers.toml", read_commits(folder / "commits.txt"))


def test_a_waiver_is_for_one_release(read):
    assert read(GOOD) == {"abc1234": [Waiver("t.py::test_a", "lifted-refusal", "It works now.")], "def5678": []}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('reason = "It works now."', "", "has no reason"),
        ("It works now.", " ", "has no reason"),
        ('test = "t.py::test_a"', "test = 3", "has no test"),
        ("lifted-refusal", "flaky", "has the kind 'flaky'"),
        ("kind =", "until = 2\nkind =", "unknown field 'until'"),
        ("abc1234", "waiver", "not 'waiver'"),
        ("[[abc1234]]", "[abc1234]", "a waiver starts with"),
        ("]]", "", "waivers.toml: "),
    ],
)
def test_a_malformed_waiver_is_an_error(read, old, new, message):
    with pytest.raises(ReleaseError, match=message):
        read(GOOD.replace(old, new))


@pytest.mark.parametrize(("test", "covered"), [("t.py::test_a", TEST_IDS[:2]), ("t.py::test_a[2]", TEST_IDS[1:2])])
def test_a_waiver_covers_one_test_or_one_case(test, covered):
    assert list(waived_tests([Waiver(test, "lifted-refusal", "Why.")], TEST_IDS)) == covered


@pytest.mark.parametrize("test", ["t.py", "t.py::test_", "t.py::test_a[3]", "u.py::test_a"])
def test_a_waiver_must_name_a_released_test(test):
    with pytest.raises(ReleaseError, match="names no released test"):
        waived_tests([Waiver(test, "lifted-refusal", "Why.")], TEST_IDS)
