"""What a run makes of its goldens: earlier failures, several in a test, unused ones and the summary."""

import shutil

from markdown_it import MarkdownIt

from clutterpy.testing.review import report, summary

from .conftest import SHOP


def reported(site):
    index = site.report / "index.html"
    return [each.base.rpartition("/test_")[2] for each in report.read(index)] if index.exists() else []


def test_a_run_keeps_the_failures_on_which_it_has_nothing_to_say(shop):
    said = shop.test("--cp-update", "test_shop.py::test_border", NEW=1)[1]
    assert "4 failures kept from earlier runs: file://" in said and "3 causes to decide on: clutterpy review" in said
    assert sorted(reported(shop)) == ["fill-10", "fill-20", "fill_and_move", "filled"]
    assert len(list(shop.report.glob("*.png"))) == 4 * 3
    shop.test("-k", "20", NEW=1)
    assert shop.command("accept", "--list")[1].count("(from an earlier run)") == 3
    assert (shop.report / "index.html").read_text("utf-8").count("<small>from an earlier run</small>") == 3

    shop.test("-k", "10")  # it passes again
    shop.write("test_shop.py", SHOP.replace("test_filled", "test_renamed"))
    shop.test("-k", "nothing")
    assert sorted(reported(shop)) == ["fill-20", "fill_and_move"]

    shutil.copy("goldens/test_shop/test_filled.png", "goldens/test_shop/test_fill-20.png")  # as by git pull
    shop.write("test_shop.py", SHOP.replace("def test_fill_and_move(cp_golden):", "def test_fill_and_move():"))
    assert "NameError" in shop.test("-k", "move")[1]
    assert reported(shop) == ["fill_and_move"]
    assert shop.command("accept")[0] == 0
    assert shop.changed(shop.before) == ["test_border", "test_fill-20", "test_fill_and_move"]


SEVERAL = """
import unittest, pytest, clutterpy as cp
from clutterpy.testing import CheckError

def box():
    return cp.Actor(width=4, height=4, background_color="red")

def helper(golden, name):
    with cp.Stage(8, 8, children=[box()]) as stage:
        golden(stage, name)

def test_three(cp_golden):
    cp_golden(box(), "first")
    helper(cp_golden, "second")
    cp_golden(box(), "third")

def test_then_an_error(cp_golden):
    cp_golden(box())
    1 / 0

def test_then_a_skip(cp_golden):
    cp_golden(box())
    pytest.skip()

def test_caught(cp_golden):
    with pytest.raises(CheckError, match="there is no golden"):
        helper(cp_golden, "a")
    pytest.raises(AssertionError, cp_golden, box(), "b")
    expectation = pytest.raises(CheckError)
    with expectation:
        cp_golden(box(), "d")
    try:
        cp_golden(box(), "c")
    except AssertionError:
        return
    raise RuntimeError

@pytest.mark.xfail(strict=True, raises=CheckError)
def test_expected(cp_golden):
    cp_golden(box())

@pytest.fixture
def at_the_end(cp_golden):
    yield
    cp_golden(box())

def test_fixture(at_the_end):
    pass

class TestCase(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def golden(self, cp_golden):
        self.check = cp_golden

    def test_unit(self):
        self.check(box(), "a")
        with self.subTest():
            pass
        self.check(box(), "b")
"""


def test_a_test_reports_all_its_goldens_unless_it_catches_them(site):
    site.write("test_several.py", SEVERAL)
    said = site.test()[1]
    assert "4 failed, 2 passed, 1 xfailed, 1 error" in said
    assert 'test_several.py:13: in test_three\n    cp_golden(box(), "first")\nE ' in said
    assert [len(list(site.report.glob(f"{each}*.actual.png"))) for each in ("", "more/")] == [5, 3]
    assert "3 comparisons failed in this test" in said and "ZeroDivisionError" in said
    assert all(f"test_three@{name}.png" in said for name in ("first", "second", "third"))
    assert [each.rpartition("/")[2] for each in reported(site)] == [
        *("TestCase.test_unit@a", "TestCase.test_unit@b", "fixture", "then_a_skip", "then_an_error"),
        *("three@first", "three@second", "three@third"),
    ]


def test_unused_goldens_fail_a_run_or_are_deleted_and_those_in_doubt_stay(site):
    site.write("test_a.py", "import pytest\ndef test_passes(): pass\ndef test_skips(): pytest.skip()")
    site.write("test_emptied.py", "")
    site.write("test_optional.py", "import pytest\npytest.importorskip('no_such_module')")
    unused = ["a/test_passes@x.png", "a/test_renamed.png", "a/test_renamed.scene.json", "emptied/test_x.png"]
    unused = [f"goldens/test_{each}" for each in unused] + ["old/goldens/test_gone/test_x.png"]
    kept = ["goldens/test_a/test_skips.png", "goldens/test_optional/test_x.png", "goldens/photos/cat.png"]
    for name in [*unused, *kept, "goldens/test_a/notes.txt"]:
        site.write(name, "content")
    before = site.files(".")

    status, said = site.test("--cp-fail-unused", "--cp-summary=out/summary.md")
    assert status == 1 and "4 goldens unused:" in said and "the run fails because goldens are unused" in said
    assert [line.strip() for line in said.splitlines() if line.startswith("  ")] == unused
    assert "## 4 goldens unused\n\n- `goldens/test_a/test_passes@x.png`" in (site.path / "out/summary.md").read_text()

    status, said = site.test("--cp-delete-unused", "--cp-fail-unused")
    assert status == 0 and "4 goldens unused, and deleted:" in said
    assert (
        sorted(before.keys() - site.files(".").keys()) == unused and not (site.path / "goldens/test_emptied").exists()
    )

    site.write("test_a.py", "import pytest\nclass TestA:\n @pytest.mark.parametrize('x', [1])\n def test_x(self): pass")
    site.write("test_optional.py", "syntax error")
    before = site.files(".")
    assert site.test("--cp-delete-unused")[0] == 2 and site.files(".") == before


def test_the_summary(shop):
    assert (shop.report / "summary.md").read_text("utf-8").splitlines()[1:7] == [
        "## 5 goldens failed, with 3 causes",
        "",
        "### 3 goldens: `background_color, border_color changed from #ff0000 to #0000ff`",
        "",
        "- `goldens/test_shop/test_border.png` of `test_shop.py::test_border`",
        "  - `the Actor changed: its border_color changed from #ff0000 to #0000ff`",
    ]
    failures = report.read(shop.report / "index.html")
    markup = "`` <img src=x> [a](b) @everyone\n# title | *x* `"
    failures[0].test, failures[0].causes = markup, [markup]
    html = MarkdownIt().render(summary.summary(failures).decode())
    assert html.count("<code>`` &lt;img src=x&gt; [a](b) @everyone # title | *x* `</code>") == 2

    many = [
        type(failures[0])(**failures[0].to_json() | {"base": str(n), "changes": [], "images": failures[0].images})
        for n in range(900)
    ]
    text = summary.summary(many).decode()
    assert 50_000 < len(text) < 65_536 and "more causes." in text

    shop.test("--cp-summary=posted.md")
    assert "## No golden failed" in (shop.path / "posted.md").read_text() and not (shop.report / "summary.md").exists()
    shop.write("clutterpy-report/summary.md", "mine")
    shop.test("-k", "border", NEW=1)
    assert (shop.report / "summary.md").read_text() == "mine" and reported(shop) == ["border"]


def test_all_of_it_under_xdist(shop, project, monkeypatch):
    shop.write("test_several.py", SEVERAL)
    shop.write("goldens/test_shop/test_gone.png", "content")
    monkeypatch.chdir(shop.path)
    options = ["-n", "2", "--cp-delete-unused", "--cp-summary=posted.md", "-k"]
    result = project.test(*options, "three or border", NEW=1)
    result.assert_outcomes(failed=2)
    lines = ["1 golden unused, and deleted:", "4 goldens failed: *", "4 failures kept from earlier runs: *"]
    result.stdout.fnmatch_lines(["*3 comparisons failed in this test", *lines])
    assert shop.files() == shop.before
    assert "8 goldens failed, with 4 causes" in (shop.path / "posted.md").read_text()
    assert shop.command("accept")[0] == shop.test("-k", "three or test_shop", NEW=1)[0] == 0


CATCHING = """
import contextlib, functools, unittest, pytest, numpy as np, clutterpy as cp
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

PICTURE = np.zeros((2, 2, 3), np.uint8)
Failed, EITHER = AssertionError, (KeyError, AssertionError)

@contextlib.contextmanager
def failing():
    with pytest.raises(AssertionError):
        yield

class Failing(cp.Stage):
    def __exit__(self, kind, *others):
        super().__exit__(kind, *others)
        return issubclass(kind, AssertionError)

def must_fail(test):
    @functools.wraps(test)
    def wrapper(**fixtures):
        pytest.raises(AssertionError, test, **fixtures)
    return wrapper

@contextlib.contextmanager
def checked(golden):
    yield
    golden(PICTURE)

@contextlib.contextmanager
def forgiving_page():
    with cp.Stage() as stage, failing():
        yield stage

def made_forgiving():
    return forgiving_page()

def made_failing():
    stage = Failing()
    return stage

@must_fail
def test_decorator(cp_golden):
    cp_golden(PICTURE)

def test_managers(cp_golden):
    with failing():
        cp_golden(PICTURE)
    with Failing():
        cp_golden(PICTURE)
    with made_forgiving() as stage:
        cp_golden(PICTURE)
    with made_failing() as stage:
        cp_golden(PICTURE)
    with contextlib.ExitStack() as stack:
        stack.enter_context(pytest.raises(AssertionError))
        cp_golden(PICTURE)
    with pytest.raises(AssertionError), checked(cp_golden):
        pass

def test_handlers(cp_golden):
    try:
        cp_golden(PICTURE)
    except Failed:
        pass
    try:
        cp_golden(PICTURE)
    except EITHER:
        pass
    exec("try: golden(picture)\\nexcept AssertionError: pass", {"golden": cp_golden, "picture": PICTURE})
    with ThreadPoolExecutor() as pool:
        assert pool.submit(cp_golden, PICTURE).exception()
    try:
        cp_golden(PICTURE)
    finally:
        return

class TestCase(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def golden(self, cp_golden):
        self.check = cp_golden

    def test_unit(self):
        self.assertRaises(AssertionError, self.check, PICTURE)
        with self.assertRaisesRegex(AssertionError, "no golden"):
            self.check(PICTURE)

    @unittest.expectedFailure
    def test_expected(self):
        self.check(PICTURE)

class Page(cp.Stage):
    pass

def build():
    stage = Page()
    return stage

@contextlib.contextmanager
def opened():
    try:
        with cp.Stage() as stage:
            yield stage
    finally:
        pass

@mock.patch("os.getlogin", None)
def test_goes_on(cp_golden, cp_stage, monkeypatch):
    with Page() as page, page.easing(1), monkeypatch.context(), mock.patch.dict("os.environ"), open(__file__):
        cp_golden(PICTURE, "a")
    with cp_stage, cp.testing.reproducible(), mock.patch("os.getlogin"):
        try:
            cp_golden(PICTURE, "b")
        except (KeyError, cp.InvalidValueError):
            pass
    with build() as built, opened():
        cp_golden(PICTURE, "c")
    cp_golden(PICTURE, "d")

@cp.testing.with_program("app.py")
def test_program(driver, cp_golden):
    cp_golden(PICTURE, "a")
    cp_golden(PICTURE, "b")
"""


def test_a_failure_waits_only_where_nothing_could_catch_it(site):
    site.write("test_catching.py", CATCHING)
    site.write("app.py", "import clutterpy as cp\ntry: cp.run(cp.Stage())\nexcept Exception: pass")
    said = site.test("-W", "ignore::SyntaxWarning")[1]
    assert "2 failed, 4 passed, 1 xfailed" in said, said
    assert [each.rpartition("/")[2] for each in reported(site)] == [
        *("goes_on@a", "goes_on@b", "goes_on@c", "goes_on@d", "program@a", "program@b")
    ], said
