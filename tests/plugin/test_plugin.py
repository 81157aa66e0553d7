"""The plugin from outside, as a user's pytest finds it."""

import json
import shutil
from pathlib import Path

from clutterpy.testing import compare

SCENES = """
import os
import pytest
import clutterpy as cp

NEW = int(os.environ.get("NEW", 0))

@pytest.fixture
def stage(cp_stage):
    cp_stage.width, cp_stage.height = 120, 60
    return cp_stage

def add(stage, **properties):
    stage.add_child(actor := cp.Actor(**{"x": 10, "y": 10, "width": 40, "height": 20, **properties}))
    return actor

def test_button(stage, cp_golden):
    add(stage, id="save-button", x=10 + 2 * NEW, background_color="teal" if NEW else "tomato")
    cp_golden(stage)

def test_slight(stage, cp_golden):
    add(stage, id="panel", background_color=(100, 100, 100 + NEW))
    cp_golden(stage)

def test_tolerated(stage, cp_golden):
    add(stage, background_color=(100, 100, 100 + NEW))
    cp_golden(stage, tolerance=1)

def test_size(stage, cp_golden):
    cp_golden(add(stage, id="bar", width=40 + NEW, background_color="gold"))

def test_mask(stage, cp_golden):
    stage.add_child(cp.Text("1" if NEW else "12:00:00", id="clock", x=5, y=5))
    cp_golden(stage, mask="clock")

def test_painted(stage, cp_golden):
    class Chart(cp.Actor):
        def paint(self, painter):
            painter.rectangle(0, 0, 10, 10 + NEW, "black")
    stage.add_child(Chart(id="chart", width=20, height=20))
    cp_golden(stage)

class TestNames:
    @pytest.mark.parametrize("label", ["a", "A", "a/b", "a_b", "../é"])
    def test_several(self, label, cp_golden):
        cp_golden(cp.Text(label))
        cp_golden(cp.Text(label * 2))
        cp_golden(cp.Text(label * 3), "../" + label)
"""
FAILURES = [
    "*test_button.png: 840 pixels of 7,200 differ, *",
    "*'save-button' moved 2 px right and its background_color changed from #ff6347 to #008080",
    "*'panel' changed: its background_color changed from #646464 to #646465",
    "*test_size.png: the size is 41x20, expected 40x20",
    "*'bar' was resized from 40x20 to 41x20",
    "*no recorded property changed; what is painted differs at 'chart'",
    "4 goldens failed: file://*/clutterpy-report/index.html",
]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_missing_then_written_then_passing_then_failing_then_updated(project):
    project.makepyfile(test_scenes=SCENES)
    goldens, report = project.path / "goldens", project.path / "clutterpy-report"
    result = project.test()
    result.assert_outcomes(failed=11)
    result.stdout.fnmatch_lines(["*there is no golden goldens/test_scenes/test_button.png*--cp-update"])
    assert not goldens.exists() and len(list(report.glob("*.actual.png"))) == 11

    project.test("--cp-update").assert_outcomes(passed=11)
    first = contents(goldens)
    assert len({name.lower() for name in first}) == 2 * (6 + 15)
    assert {name.count("/") for name in first} == {1}
    assert not (report / "index.html").exists()

    result = project.test(NEW=1)
    result.assert_outcomes(failed=4, passed=7)
    result.stdout.fnmatch_lines_random(FAILURES)
    assert contents(goldens) == first
    assert compare(goldens / "test_scenes/test_button.png", report / "1-test_button.expected.png")
    assert compare(report / "1-test_button.expected.png", report / "1-test_button.actual.png").count == 840
    assert (report / "1-test_button.diff.png").exists()

    result = project.test("--cp-update", NEW=1)
    result.assert_outcomes(passed=11)
    changed = {name.split("/")[1].split(".")[0] for name, data in contents(goldens).items() if data != first[name]}
    assert changed == {"test_button", "test_slight", "test_tolerated", "test_size", "test_painted"}
    result = project.test(NEW=1)
    result.assert_outcomes(passed=11)
    result.stdout.no_fnmatch_line("*clutterpy goldens*")


def test_xdist_workers_write_nothing_and_send_everything_home(project, tmp_path_factory):
    project.makepyfile(test_scenes=SCENES)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    # Workers may be on other machines, so here they cannot write.
    project.makeconftest("""
        def pytest_configure(config):
            if hasattr(config, "workerinput"):
                from clutterpy.testing import files
                files.os = None
    """)
    project.test("-n", "2", "--cp-update").assert_outcomes(passed=11)
    folder = project.path / "goldens/test_scenes"
    shutil.copy(folder / "test_size.scene.json", folder / "test_gone.scene.json")
    shutil.copy(folder / "test_size.png", folder / "test_gone.png")
    result = project.test("-n", "2", f"--cp-report={elsewhere}", NEW=1)
    result.assert_outcomes(failed=4, passed=7)
    result.stdout.fnmatch_lines_random([*FAILURES[:-1], "1 golden unused:", "  goldens/test_scenes/test_gone.png"])
    result.stdout.fnmatch_lines(["  goldens/test_scenes/test_gone.scene.json"])
    assert (elsewhere / "index.html").read_text("utf-8").count("<section") == 4


def test_only_goldens_that_no_test_can_want_are_unused(project):
    project.makepyfile(test_a="""
        import pytest
        def test_passes(): pass
        def test_fails(): assert False
        def test_skipped(): pytest.skip()
        def test_deselected(): pass
    """, test_other="def test_other(): pass")  # fmt: skip
    names = ["a/test_passes", "a/test_passes@hover", "a/test_renamed", "deleted/test_x", "other/test_other"]
    for name in [*names, "a/test_fails", "a/test_skipped", "a/test_deselected@hover"]:
        path = project.path / f"goldens/test_{name}.scene.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (project.path / "goldens/test_a/not_ours.png").touch()

    def unused(*arguments):
        lines = [line for line in project.test(*arguments).outlines if line.startswith("  goldens/")]
        return [line.removeprefix("  goldens/test_").removesuffix(".scene.json") for line in lines]

    assert unused("test_a.py", "-k", "not deselected") == ["a/test_passes", *names[1:4]]
    assert unused("test_a.py::test_fails") == ["deleted/test_x"]


def test_damaged_files_settings_and_misuse(project):
    project.makeini("[pytest]\ncp_tolerance = 1")
    project.makepyfile(test_scenes=SCENES + """
def test_twice(cp_stage, cp_golden):
    cp_golden(cp.Text("a"), "same")
    with pytest.raises(cp.InvalidValueError, match="already compared a golden named 'same'"):
        cp_golden(cp.Text("a"), "same")
    with pytest.raises(cp.InvalidValueError, match="cannot mask 'typo'"):
        cp_golden(cp_stage, mask="typo")

def test_handler(cp_stage, cp_driver):
    cp_stage.key_pressed.connect(lambda event: NEW and 1 / 0)
    cp_driver.press("a")
""")  # fmt: skip
    project.test("--cp-update", "-k", "not several").assert_outcomes(passed=8)
    folder = project.path / "goldens/test_scenes"
    (folder / "test_size.png").write_text("version https://git-lfs.github.com/spec/v1")
    (folder / "test_button.scene.json").write_text("<<<<<<< HEAD")
    (folder / "test_painted.scene.json").write_text(json.dumps({"format": 3}))
    # As a checkout on Windows or an editor would leave it.
    mask = folder / "test_mask.scene.json"
    mask.write_bytes(b"\xef\xbb\xbf" + mask.read_bytes().replace(b"\n", b"\r\n"))
    (project.path / "index.html").write_text("mine")
    result = project.test("-k", "not several", "--cp-report=.", NEW=1)
    result.assert_outcomes(failed=3, passed=5, errors=1)
    result.stdout.fnmatch_lines_random([
        "*test_size.png: it is not a picture*",
        "*no cause is known: cannot read test_button.scene.json: Expecting value*",
        "*its format is 3, and this version of clutterpy reads 1 and 2",
        "*ZeroDivisionError*",
        "cannot write the report: *index.html is not a report of clutterpy's*",
    ])  # fmt: skip
    assert (project.path / "index.html").read_text() == "mine"


def test_other_suites_import_nothing_of_it(project):
    project.makeconftest("""
        import sys
        def pytest_unconfigure(config):
            print("loaded:", list(sys.modules.keys() & {"pytest_clutterpy", "clutterpy", "renderlist", "numpy"}))
    """)
    project.makepyfile("def test_plain(): pass")
    project.test().stdout.fnmatch_lines(["*1 passed*", "loaded: [[]'pytest_clutterpy'[]]"])


BUSY = """
import math, os, time
import pytest
from PIL import Image
import clutterpy as cp
from clutterpy.testing import CheckError

@pytest.fixture
def photo(tmp_path, monkeypatch):
    Image.linear_gradient("L").save(tmp_path / "photo.png")
    opener = Image.open
    monkeypatch.setattr(Image, "open", lambda *args, **kwargs: time.sleep(0.2) or opener(*args, **kwargs))
    return tmp_path / "photo.png"

def test_before(cp_stage):
    for size in range(8, 30):
        cp_stage.add_child(cp.Text("Hello, other sizes", x=size / 7, font_size=size))
    cp_stage.snapshot()

def test_outside_the_fixtures():
    with cp.Stage(100, 50, children=[cp.Text("Hello नमस्ते", font_size=14)]) as stage:
        stage.snapshot()
    assert not os.environ.get("FONTS") or "Lohit Devanagari" in cp.font_families()

def test_busy(cp_stage, cp_driver, cp_golden, photo):
    cp_stage.width, cp_stage.height = 200, 100
    spinner = cp.Actor(id="spinner", x=150, y=10, width=30, height=30, pivot=(0.5, 0.5),
                       background_color=(0, 0, 200 + int(os.environ.get("NEW", 0))))
    field = cp.EditableText("Hello नमस्ते", x=10, y=70, width=150)
    for actor in cp.Image(photo, load="background", width=50), field, spinner:
        cp_stage.add_child(actor)
    cp_stage.key_focus = field
    cp.PropertyTransition(spinner, "rotation_z", 360, duration=1, repeat=math.inf).start()
    with pytest.raises(CheckError, match="never settles.*rotation_z on <Actor 'spinner'>, endless"):
        cp_driver.settle()
    cp_driver.wait(0.15)
    cp_golden(cp_stage)
    pixels = cp_stage.snapshot()
    assert tuple(pixels[25, 25]) != (255, 255, 255, 255)
    cp_stage.key_focus = None
    assert (cp_stage.snapshot() != pixels).any(), "the caret is not in the picture"
"""


def test_a_busy_scene_gives_the_same_bytes_alone_in_any_order_and_with_other_fonts(project):
    project.makepyfile(test_busy=BUSY)
    home = project.mkdir("home")
    shutil.copytree(Path(__file__).parent.parent / "text/fonts", home / ".fonts")
    names = [f"test_busy.py::test_{name}" for name in ("busy", "before", "outside_the_fixtures")]
    written = []
    for order, environment in ((names[:1], {}), (names[::-1], {"HOME": home, "FONTS": 1})):
        shutil.rmtree(project.path / "goldens", ignore_errors=True)
        project.test("--cp-update", *order, **environment).assert_outcomes(passed=len(order))
        written.append(contents(project.path / "goldens"))
    assert written[0] == written[1] and len(written[0]) == 2
    result = project.test(names[1], names[0], NEW=1)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*'spinner' changed: its background_color changed from #0000c8 to #0000c9"])
