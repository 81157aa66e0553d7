"""The kiosk, as a visitor uses it."""

import importlib

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.testing import Driver, assert_accessible, assert_fits
from tests.conftest import ROOT


@pytest.fixture
def kiosk(monkeypatch, cp_environment):
    monkeypatch.syspath_prepend(ROOT / "demos")
    return importlib.import_module("kiosk")


@pytest.fixture
def driver(kiosk):
    with kiosk.build(640, 360) as stage:
        stage.advance(1)
        yield Driver(stage)


def enter(driver, name):
    driver.tap(driver.find(text=name, role="button"))
    driver.stage.advance(1)


def check(stage):
    assert_accessible(stage)
    assert_fits(stage)


def test_the_sky_loops_behind_frosted_cards(driver):
    stage, tile = driver.stage, driver.find(text="Pictures", role="button")
    first = stage.snapshot()
    stage.advance(3)
    assert (stage.snapshot() != first).any(2)[round(tile.to_stage(0, 9)[1])].mean() > 0.5
    stage.advance(3)
    assert np.array_equal(stage.snapshot(), first)
    tile.backdrop_blur = 0
    assert (stage.snapshot() != first).any(2).sum() > 1000


def test_a_room_is_tapped_and_the_plan_stays_sharp_at_twenty_times(driver):
    enter(driver, "Floor plan")
    stage, plan, room = driver.stage, driver.find(text="Floor plan", role="image"), driver.find("sea")
    driver.tap(room.to_stage(5, room.height - 5))  # in its box, but beyond its slanted wall
    assert plan.room == -1
    driver.tap(room)
    stage.advance(1)
    assert driver.find(text="Life under two metres of ice.") and plan.route.trim_end == 1
    check(stage)

    wall = driver.find("light").to_stage(0, 150)
    driver.pinch(wall, 30, span=8)
    assert plan.zoom == pytest.approx(20) and driver.find(text="20×")
    x, y = map(round, wall)
    row = stage.snapshot()[y, x - 60 : x + 60, 0]
    assert 4 <= len(set(row.tolist())) + 1 <= 6, "two rooms, their wall, and at most a pixel at each of its edges"
    driver.tap((x - 50, y))
    assert driver.find(text="Ice", role="label")

    stage.key_focus = plan
    driver.press(*["left"] * 80)
    assert plan.drawing.translation_x == 0
    for _ in range(5):
        driver.press("-")
        stage.advance(0.5)
    assert (plan.zoom, plan.drawing.translation_x, plan.drawing.translation_y) == (1, 0, 0)


def test_the_covers_flow_and_turn_over(driver):
    enter(driver, "Pictures")
    stage, flow = driver.stage, driver.find(text="Pictures", role="image")
    driver.swipe(flow, "left", distance=flow.pixels_a_step * 2, fling=False)
    stage.advance(1)
    assert flow.position == 6 and flow.shelf.children[-1] is flow.covers[6] and flow.caption.text == "Dawn, plate 7"
    x, y = map(round, flow.covers[6].to_stage(290, 290))
    paper = list(cp.Color.parse("#f3e7cf"))
    assert stage.snapshot()[y, x].tolist() != paper
    check(stage)
    driver.tap(flow)
    stage.advance(1)
    assert stage.snapshot()[y, x].tolist() == paper


def test_left_alone_it_attracts_until_it_is_touched(kiosk, driver):
    stage = driver.stage
    stage.advance(kiosk.IDLE_SECONDS - 5)
    enter(driver, "Floor plan")
    stage.advance(kiosk.IDLE_SECONDS - 5)
    assert not driver.find_all(text="Touch to begin")
    stage.advance(7)
    assert driver.find(text="Touch to begin")
    check(stage)
    driver.tap((100, 200))
    stage.advance(1)
    assert driver.find(text="Open today until ten") and not any(isinstance(each, cp.Particles) for each in stage.walk())


@pytest.mark.parametrize("size", [(640, 1000), (1600, 900)])
def test_every_page_fits_other_screens(driver, size):
    driver.stage.width, driver.stage.height = size
    for name in "Floor plan", "Pictures", "Night sky":
        assert_fits(driver.stage)
        enter(driver, name)
        assert_fits(driver.stage)
        driver.press("escape")
        driver.stage.advance(1)


def test_the_film_s_visit_reaches_every_page(driver):
    visit, seen = importlib.import_module("_kiosk_visit"), set()
    for _ in zip(range(round(visit.FPS * visit.SECONDS)), visit.visit(driver), strict=False):
        driver.stage.advance(1 / visit.FPS)
        seen |= {each.text for each in driver.stage.walk() if isinstance(each, cp.Text)}
    assert {"Why the sky glows green and violet.", "20×", "Autumn, plate 6", "Touch to begin"} <= seen
