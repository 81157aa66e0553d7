"""The demo applications, used as a person would."""

import asyncio
import importlib
import os

import numpy as np
import PIL.Image
import pytest

import clutterpy as cp
from clutterpy.testing import Driver, assert_cost
from tests.conftest import ROOT


@pytest.fixture
def demo(monkeypatch, cp_environment):
    monkeypatch.syspath_prepend(ROOT / "demos")
    return importlib.import_module


def test_the_photo_browser_searches_and_zooms_in_an_untidy_folder(demo, tmp_path):
    (tmp_path / "trip").mkdir()
    for name in ("Beach.JPG", "trip/bay <1>.png", "cliff.png", os.fsdecode(b"caf\xe9.png")):
        PIL.Image.new("RGB", (90, 60), "teal").save(tmp_path / name)
    (tmp_path / "broken.jpg").write_text("no picture")
    (tmp_path / "notes.txt").write_text("no picture")
    with demo("photos").build(tmp_path) as stage:
        driver = Driver(stage)
        driver.settle()
        assert driver.find(text="5 pictures") and "danger" in driver.find(role="label", text="broken").classes
        driver.type("b")
        assert driver.find(text="3 of 5")
        driver.click(driver.find(role="list-item", text="Beach"), count=2)
        driver.settle()
        image = stage.key_focus.children[0]
        under = image.from_stage(300, 200)
        driver.scroll((300, 200), dy=-96)
        driver.settle()
        assert image.scale_x > 1.5 and image.from_stage(300, 200) == pytest.approx(under)
        driver.press("right")
        driver.settle()
        driver.press("right")
        driver.settle()
        assert driver.find(text="bay <1>.png") and image.scale_x == 1
        driver.press("escape")
        assert stage.key_focus.role == "grid"


def test_the_dashboard_is_fed_by_a_thread_and_a_task(demo):
    dashboard = demo("dashboard")
    with dashboard.build() as stage:
        rates, rows = stage.rates, stage.table.items

        async def fed():
            while stage.rates is rates or stage.table.items is rows:
                await asyncio.sleep(0.02)
                stage.advance(0.02)

        asyncio.run(dashboard.serve(stage, asyncio.wait_for(fed(), 30)))
        assert stage.rates[-1] != rates[-1]
        Driver(stage).click(stage.live)
        rows = stage.table.items
        stage.show_servers([])
        assert stage.table.items is rows


def test_the_node_editor_pans_zooms_drags_and_jumps(demo):
    with demo("node_editor").build(side=20) as stage:
        driver, world = Driver(stage), stage.world
        node = next(each for each in world.children if getattr(each, "number", 0) == 8 * 20 + 8)
        before, (x, y) = stage.snapshot(), node.to_stage(0, 0)
        with assert_cost(stage, actors_recorded=60):  # of about 1,200
            driver.drag(node, by=(40, 24))
        assert node.to_stage(0, 0) == pytest.approx((x + 40, y + 24)) and not np.array_equal(before, stage.snapshot())
        driver.drag(node.to_stage(-14, -4), by=(-30, 10))
        assert node.to_stage(0, 0) == pytest.approx((x + 10, y + 34), abs=1)
        under = world.from_stage(200, 200)
        driver.scroll((200, 200), dy=96)
        assert world.scale_x < 0.6 and world.from_stage(200, 200) == pytest.approx(under, abs=1)
        driver.click(stage.minimap, at=(20, 10))
        lens = stage.lens.allocation
        assert ((lens.x1 + lens.x2) / 2, (lens.y1 + lens.y2) / 2) == pytest.approx((20, 10), abs=0.1)


def test_a_screenshot_is_written(demo, tmp_path):
    with PIL.Image.open(demo("screenshots").write("dashboard", tmp_path)) as picture:
        assert picture.size == (1440, 900) and picture.getpixel((2, 2)) == cp.Color.parse("#f5f6f8")[:3]
