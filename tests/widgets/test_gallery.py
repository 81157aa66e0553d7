import runpy

import pytest

from clutterpy.testing import Driver, assert_idle

from ..conftest import ROOT


@pytest.fixture
def gallery(monkeypatch, cp_environment):
    monkeypatch.syspath_prepend(ROOT / "demos")
    with runpy.run_path(str(ROOT / "demos" / "gallery.py"))["build"]() as stage:
        yield Driver(stage)


def test_a_tour_of_the_gallery(gallery):
    def click(role, text):
        gallery.click(gallery.find(role=role, text=text))
        gallery.wait(0.4)

    click("button", "More")
    click("menu-item", "Delete…")
    click("button", "Delete")
    click("button", "Undo")
    assert gallery.find(role="alert", text="The draft is back")
    save = gallery.find(role="button", text="Save")
    blue = save.background_color
    click("dropdown", "Accent")
    gallery.press("down", "enter")
    gallery.wait(0.4)
    assert save.background_color != blue
    click("switch", "Dark")
    click("switch", "Right to left")
    click("tab", "Collections")
    gallery.click("Row 2", button="right")
    click("menu-item", "Go to the end")
    assert gallery.find_all(text="Row 1,000,000")
    click("tab", "Panes")
    click("button", "Next")
    assert gallery.find(text="Page 2") and gallery.stage.theme == "dark"
    gallery.settle()
    assert_idle(gallery.stage)


def test_every_control_of_the_gallery_has_a_name_and_is_reached_by_tab(gallery):
    reached = set()
    for _ in range(40):
        gallery.press("tab")
        reached.add(gallery.stage.key_focus)
    for role in ("toggle-button", "checkbox", "switch", "slider", "text-field", "text-area", "dropdown", "button"):
        controls = [each for each in gallery.find_all(role=role) if each.is_enabled]
        assert controls and all(each.accessible_name and each in reached for each in controls), role
