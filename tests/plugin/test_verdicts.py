"""How `cp_golden` judges, updates and varies, with no pytest around it."""

import json
import os
import runpy
import subprocess
import sys
from base64 import b64decode
from types import SimpleNamespace

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import CheckError, Golden
from clutterpy.testing.files import png, read_picture
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("cp_environment")


class Bench:
    """One test's goldens. Each call is a run of that test."""

    def __init__(self, folder):
        self.folder, self.settings, self.outbox = folder, {}, []
        self.picture, self.record = (folder / f"goldens/test_a/test_a{suffix}" for suffix in (".png", ".scene.json"))
        self.picture.parent.mkdir(parents=True, exist_ok=True)

    def __call__(self, subject, *name, update=False, **keywords):
        config = SimpleNamespace(rootpath=self.folder, getini=self.settings.get, getoption={"cp_update": update}.get)
        item = SimpleNamespace(config=config, name="test_a", path=self.folder / "test_a.py", listchain=list)
        self.outbox = []
        Golden(item, self.outbox)(subject, *name, **keywords)

    def update(self, subject, *name, **keywords):
        """Returns what was written."""
        self(subject, *name, update=True, **keywords)
        for result in self.outbox:
            if "picture" in result:
                (self.folder / f"{result['base']}.png").write_bytes(b64decode(result["picture"]))
            if "record" in result:
                (self.folder / f"{result['base']}.scene.json").write_text(result["record"], "utf-8")
        return sorted({key for result in self.outbox for key in result} & {"picture", "record"})

    def failure(self, subject, **keywords):
        with pytest.raises(CheckError) as caught:
            self(subject, **keywords)
        return str(caught.value)

    def edit_record(self, **changes):
        self.record.write_text(json.dumps(json.loads(self.record.read_text("utf-8")) | changes))

    def edit_picture(self, area, levels):
        pixels = read_picture(self.picture).copy()
        pixels[*area, 1] -= levels
        self.picture.write_bytes(png(pixels))


TITLE = np.s_[100:120, 10:60]


@pytest.fixture
def golden(tmp_path, stage):
    stage.add_child(cp.Actor(id="card", x=10, y=10, width=60, height=40, corner_radius=6, background_color="#6080a0"))
    stage.add_child(cp.Text("Title", id="title", x=10, y=100, color="#444"))
    bench = Bench(tmp_path)
    assert bench.update(stage) == ["picture", "record"]
    return bench


@pytest.fixture
def elsewhere(golden):
    """The golden is as if another renderer had drawn it, and rounded the title differently."""
    golden.edit_record(renderer="Other GPU")
    golden.edit_picture(TITLE, 2)
    return golden


def test_on_its_own_renderer_one_level_fails_and_is_no_fault_of_the_scene(golden, stage):
    golden(stage)
    golden.edit_picture((20, 20), 1)
    message = golden.failure(stage)
    assert "a fault of the driver or the toolkit" in message and "both were drawn by" in message


def test_on_its_own_renderer_the_same_pixels_pass_whatever_the_digests(golden, stage):
    stage.find("card").background_gradient = cp.LinearGradient("transparent", "transparent")
    golden(stage)
    assert golden.update(stage) == ["record"]


def test_another_renderers_rounding_is_forgiven_and_gives_nothing_to_commit(elsewhere, stage):
    elsewhere(stage)
    assert elsewhere.update(stage) == []


@pytest.mark.parametrize(("name", "value"), [("background_color", "#6080a1"), ("x", 10.25), ("corner_radius", 6.25)])
def test_on_another_renderer_the_least_change_fails(elsewhere, stage, name, value):
    setattr(stage.find("card"), name, value)
    message = elsewhere.failure(stage)
    assert "'card' " in message and "fault" not in message
    (result,) = json.loads(json.dumps(elsewhere.outbox))
    assert [change["what"] for change in result["changes"]] == ["moved" if name == "x" else name]
    assert result["box"][3] <= 50, "the title's rounding is still forgiven"


def test_a_gross_difference_is_laid_at_the_drivers_door(elsewhere, stage):
    elsewhere.edit_picture((20, 20), 12)
    elsewhere(stage)
    elsewhere.edit_picture((20, 20), 1)
    message = elsewhere.failure(stage)
    assert "1 pixel of" in message and "a fault of the driver or the toolkit" in message and "Other GPU" in message
    assert [change["what"] for change in elsewhere.outbox[0]["changes"]] == ["driver"]


def test_a_refactoring_passes_on_another_renderer_and_only_its_record_is_updated(elsewhere, stage):
    stage.add_child(group := cp.Actor(y=100))
    stage.remove_child(title := stage.find("title"))
    title.y = 0
    group.add_child(title)
    elsewhere(stage)
    assert elsewhere.update(stage) == ["record"] and "Other GPU" in elsewhere.record.read_text("utf-8")
    elsewhere(stage)


def test_a_new_paint_is_told_beside_other_changes(golden, stage):
    class Chart(cp.Actor):
        ink = "#000001"

        def paint(self, painter):
            painter.rectangle(0, 0, 9, 9, self.ink)

    stage.add_child(chart := Chart(id="chart", x=100, width=9, height=9))
    golden.update(stage)
    chart.ink, stage.find("card").y = "black", 12
    chart.queue_redraw()
    assert golden.failure(stage).splitlines()[1:] == [
        "  what is painted differs at 'chart'",
        "  'card' moved 2 px down",
    ]


def test_limits_that_are_set_count_alone(elsewhere, stage):
    assert "no room for the driver's rounding" in elsewhere.failure(stage, tolerance=0)
    elsewhere.settings["cp_max_pixels"] = "0"
    elsewhere.failure(stage)
    stage.find("card").background_color = "#6080a2"
    elsewhere(stage, tolerance=2)


@pytest.mark.parametrize("record", ["format 1", "none"])
def test_older_goldens_are_judged_by_pixels_and_then_upgraded(golden, stage, record):
    def age():
        if record == "none":
            return golden.record.unlink()
        rows = json.loads(golden.record.read_text("utf-8"))["actors"]
        rows = [{key: value for key, value in row.items() if key != "digest"} for row in rows]
        golden.record.write_text(json.dumps({"format": 1, "scale": 1, "complete": True, "masks": {}, "actors": rows}))

    newest = golden.record.read_bytes()
    age()
    golden(stage)
    assert golden.update(stage) == ["record"] and golden.record.read_bytes() == newest
    age()
    golden.edit_picture(TITLE, 1)
    assert "driver" not in golden.failure(stage)
    golden(stage, tolerance=1)
    assert golden.update(stage, tolerance=1) == ["picture", "record"]
    golden(stage)


def test_an_array_has_no_digests_so_its_pixels_decide(golden, stage):
    golden.update(stage.snapshot())
    golden.edit_record(renderer="Other GPU")
    golden.edit_picture(TITLE, 1)
    assert "by up to 1 level" in golden.failure(stage.snapshot())


def test_a_few_pixels_of_a_mesh_may_fall_on_the_other_side_of_its_edge(golden, stage):
    class Mesh(cp.Actor):
        def paint(self, painter):
            painter.polygon([(0, 0), (40, 0), (40, 40), (0, 40)], colors=[(255, 0, 255)] * 4)

    stage.add_child(Mesh(x=100, y=20, width=40, height=40))
    golden.update(stage)
    golden.edit_record(renderer="Other GPU")
    golden.edit_picture(np.s_[20, 110:113], 1)  # green wraps round to 255, which is white
    golden(stage)
    golden.edit_picture(np.s_[30, 110:111], 1)
    assert "1 pixel of" in golden.failure(stage)
    golden.edit_picture(np.s_[20:60, 100], 1)
    assert "44 pixels of" in golden.failure(stage)


SOFTPIPE = """
import runpy, sys
from pathlib import Path
from clutterpy.testing import reproducible
from tests.plugin.test_verdicts import Bench

scenes = runpy.run_path("benchmarks/goldens/scenes.py")
for name in "buttons", "effect_chain":
    with reproducible(), scenes["build"](name) as stage:
        Bench(Path(sys.argv[1], name)).update(stage)
"""


def test_goldens_from_softpipe(tmp_path):
    environment = {**os.environ, "GALLIUM_DRIVER": "softpipe", "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", SOFTPIPE, tmp_path], env=environment, cwd=ROOT, check=True)
    for name in "buttons", "effect_chain":
        golden = Bench(tmp_path / name)
        assert "softpipe" in golden.record.read_text("utf-8")
        with runpy.run_path(str(ROOT / "benchmarks/goldens/scenes.py"))["build"](name) as stage:
            golden(stage)
            assert "softpipe" in golden.failure(stage, tolerance=0)
            stage.children[0].opacity = 0.99
            assert "opacity changed from 1 to 0.99" in golden.failure(stage)


def form(**properties):
    return w.Row(w.Button("OK", id="ok"), w.Checkbox("On", checked=True), **properties)


def test_each_variant_is_the_scene_as_if_built_so_and_the_stage_is_left_as_it_was(tmp_path):
    golden = Bench(tmp_path)
    with cp.Stage(150, 50, layout=cp.BinLayout(), children=[form()]) as stage:
        before = stage.snapshot()
        golden.update(stage, themes=["light", "dark"], scales=[1.5], directions=["ltr", "rtl"], sizes=[(170, 40)])
        assert np.array_equal(stage.snapshot(), before) and (stage.time, stage.animations) == (0, [])
    assert [each["variant"] for each in golden.outbox][1:3] == ["light, 1.5x, rtl, 170x40", "dark, 1.5x, ltr, 170x40"]
    assert {each["group"] for each in golden.outbox} == {"goldens/test_a/test_a"}
    settings = {"theme": "dark", "scale_factor": 1.5, "text_direction": "rtl", "layout": cp.BinLayout()}
    with cp.Stage(170, 40, children=[form()], **settings) as stage:
        assert np.array_equal(
            stage.snapshot(), read_picture(golden.picture.with_name("test_a@dark-1.5x-rtl-170x40.png"))
        )


def test_all_failing_variants_are_told_in_one_error(tmp_path):
    golden, actor = Bench(tmp_path), form()
    variants = {"name": "form", "themes": ["light", "dark"], "sizes": [(160, 40)]}
    golden.update(actor, **variants)
    light, dark = (
        read_picture(golden.picture.with_name(f"test_a@form+{each}-160x40.png")) for each in variants["themes"]
    )
    assert light.shape == (40, 160, 4) and light.mean() > 200 > dark.mean()
    assert actor.parent is None and actor.width < 160
    golden(actor, **variants)
    actor.find("ok").text = "No"
    message = golden.failure(actor, **variants)
    assert message.startswith("2 of 2 variants failed") and message.count("text changed from 'OK' to 'No'") >= 2


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ({"themes": "dark"}, "themes must be a list"),
        ({"themes": ["system"]}, "differs from one desktop"),
        ({"scales": []}, "one or more"),
        ({"scales": [1, 1.0]}, "twice"),
        ({"scales": [0]}, "each of scales"),
        ({"directions": ["up"]}, "'up'"),
        ({"sizes": (320, 240)}, "each of sizes"),
        ({"scales": range(1, 18), "sizes": [(9, height) for height in range(1, 18)]}, "at most 256 variants, not 289"),
    ],
)
def test_bad_variants(tmp_path, stage, variants, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        Bench(tmp_path)(stage, **variants)


def test_an_array_has_no_variants(tmp_path):
    with pytest.raises(cp.InvalidValueError, match="need a stage or an actor"):
        Bench(tmp_path)(np.zeros((2, 2, 4), np.uint8), scales=[2])
