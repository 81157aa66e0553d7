import math
import re

import pytest

import clutterpy as cp
from clutterpy.testing import CheckError


class Control(cp.Actor):
    role = "button"

    def __init__(self, label, **properties):
        super().__init__(width=80, height=30, reactive=True, children=[cp.Text(label)], **properties)
        self.accessible_name, self.presses = label, []
        self.pressed.connect(self.presses.append)


@pytest.fixture
def save(cp_stage):
    cp_stage.add_child(cp.Actor(id="bar", x=20, y=20, children=[Control("Save", id="save"), Control("Quit", x=100)]))
    return cp_stage.find("save")


def test_finding(cp_driver, save):
    assert cp_driver.find("save") is cp_driver.find(text="Save") is cp_driver.find(role="button", text="Save") is save
    assert cp_driver.find(text=re.compile("^Sa"), within="bar") is save
    assert len(cp_driver.find_all(role="button")) == 2
    with pytest.raises(CheckError, match=r"2 actors have the role 'button': 'save' at \(20, 20\), Control 'Quit' in"):
        cp_driver.find(role="button")
    with pytest.raises(CheckError, match="did you mean 'save'"):
        cp_driver.click("savr")
    with pytest.raises(CheckError, match="the id 'Save'; did you mean text='Save'"):
        cp_driver.find("Save")
    save.parent.visible = False
    with pytest.raises(CheckError, match="no visible actor has the id 'save'; 'save' is hidden"):
        cp_driver.find("save")


def test_clicks_follow_transforms_and_do_not_add_up(cp_driver, save):
    save.rotation_z, save.scale_x = 30, 0.5
    cp_driver.click("save")
    cp_driver.click(save.children[0])
    cp_driver.click("Save", count=2, button="right", modifiers=["ctrl"], at=(70, 5))
    assert [each.click_count for each in save.presses] == [1, 1, 1, 2]
    last = save.presses[-1]
    assert (last.button, last.modifiers) == ("right", {"ctrl"}) and last.position_in(save) == pytest.approx((70, 5))
    assert save.has_pointer
    cp_driver.leave()
    assert not save.has_pointer


@pytest.mark.parametrize("cover", [{"reactive": True}, {"background_color": "black"}])
def test_a_covered_actor_is_not_clicked(cp_stage, cp_driver, save, cover):
    cp_stage.add_child(dialog := cp.Actor(id="dialog", width=300, height=200, **cover))
    with pytest.raises(CheckError, match="cannot click 'save': it is covered by 'dialog'"):
        cp_driver.click("save")
    assert not save.presses
    dialog.x = 45
    cp_driver.click("save")
    assert save.presses[0].x < 45


def test_other_reasons_for_no_click(cp_stage, cp_driver, save):
    def reason():
        with pytest.raises(CheckError) as caught:
            cp_driver.click(save)
        return str(caught.value).removeprefix("cannot click 'save': ")

    with cp_stage.grab(save.parent.children[1]):
        assert reason() == "Control 'Quit' in 'bar' has grabbed the input"
    save.parent.clip = 90, 0, 100, 100
    assert reason() == "it is outside the stage or clipped away"
    save.visible = False
    assert reason() == "it is hidden"
    save.destroy()
    assert reason() == "it is not on the stage"


def test_drag_and_drop(cp_stage, cp_driver, save):
    save.add_action(cp.DragAction())
    drop, dropped = cp.DropAction(), []
    drop.dropped.connect(lambda actor, event: dropped.append(actor))
    cp_stage.add_child(cp.Actor(id="bin", x=300, y=300, width=50, height=50, actions=[drop]))
    cp_driver.drag("save", by=(0, 100))
    assert (save.x, save.y) == pytest.approx((0, 100))
    cp_driver.drag("save", "bin")
    assert dropped == [save]


def test_only_a_fling_glides(cp_stage, cp_driver):
    page = cp.Actor(width=200, height=5000)
    view = cp.Actor(width=200, height=300, clip_to_allocation=True, children=[page])
    view.add_action(cp.PanAction(content=page))
    cp_stage.add_child(view)
    cp_driver.drag(page, by=(0, -100))
    cp_driver.settle()
    assert page.translation_y == pytest.approx(-100)
    cp_driver.drag(page, by=(0, -100), fling=True)
    cp_driver.settle()
    assert page.translation_y < -220


def test_scrolling_and_typing(cp_stage, cp_driver, save):
    scrolls = []
    save.scrolled.connect(scrolls.append)
    cp_driver.scroll("save", dy=48)
    assert (scrolls[0].dy, scrolls[0].target) == (48, save)
    first, second = (cp.EditableText(y=y, width=200, multiline=y == 200) for y in (100, 200))
    cp_stage.add_child(cp.Actor(children=[first, second]))
    cp_driver.type("Ada+İß 👋", into=first)
    cp_driver.press("home", "delete", "shift+i", "space", "tab")
    cp_driver.type("one\r\ntwo")
    assert (first.text, second.text) == ("I da+İß 👋", "one\ntwo")
    cp_driver.press("primary+a", "backspace")
    assert second.text == ""


def test_settling(cp_stage, cp_driver, save):
    spin = cp.PropertyTransition(save, "rotation_z", 360, repeat=math.inf)
    spin.start()
    with save.easing(0.5):
        save.x = 100
    cp_driver.settle(ignore_endless=True)
    assert save.x == 100 and cp_stage.time == pytest.approx(0.5)
    cp_stage.call_later(1, spin.cancel)
    cp_driver.settle()
    assert cp_stage.time == pytest.approx(1.5)
    cp_stage.call_every(0.1, dict)
    with pytest.raises(CheckError, match=r"not settled after 2 s, because of <Timer calling dict every 0\.1 s>"):
        cp_driver.settle(2)


def test_a_click_may_destroy_the_stage(cp_stage, cp_driver, save):
    save.pressed.connect(lambda event: cp_stage.destroy())
    cp_driver.click("save")
    assert cp_stage.is_destroyed


def test_clicks_go_through_a_camera(cp_stage, cp_driver, save):
    save.x = 5000
    cp_stage.scale_factor = 2
    cp_stage.frame_graph = cp.graph.CameraSelector(cp.graph.Camera(5000, 0, zoom=2, rotation=20), cp.graph.three_pass())
    cp_driver.click("save")
    assert save.presses[0].position_in(save) == pytest.approx((40, 15))


def test_widgets_are_found_by_role_and_their_passwords_stay_unrecorded(cp_stage, cp_driver):
    from clutterpy import widgets
    from clutterpy.testing import record

    agree, field = widgets.Checkbox("Agree"), widgets.TextField(password=True, accessible_name="Password")
    cp_stage.add_child(widgets.Column(children=[widgets.Label("Agree"), agree, field]))
    cp_driver.click(cp_driver.find(role="checkbox", text="Agree"))
    cp_driver.type("hunter2", into="Password")
    text = record.dumps(record.take(cp_stage, [(0, 0, 640, 480)])[0])
    assert field.text == "hunter2" and "hunter" not in text and '"checked"' in text
