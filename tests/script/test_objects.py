import json

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from tests.script.files import define, load


def test_older_types_become_todays_classes():
    script = load(
        define("Stage", "stage", "group", color="#33335580", title={"translatable": True, "string": "Hi"}),
        define("Group", "group", "rect", define("Box", None, name="box", color=[1, 2, 3, 4]), depth=5),
        define("Rectangle", "rect", position={"x": 1, "y": 2}, size=["3 em", "25.4mm"], opacity=51, border_width=2),
    )
    stage, rect = script.stage, script["rect"]
    assert (stage.title, stage.background_color) == ("Hi", (51, 51, 85, 255))
    assert type(rect) is cp.Actor and rect.parent is script["group"] and rect.parent.z == 5
    assert rect.allocation == pytest.approx((1, 2, 58.6, 98))
    assert (rect.opacity, rect.background_color, rect.border_width) == (0.2, (255, 255, 255, 255), 2)
    assert stage.find("box").background_color == (1, 2, 3, 4)
    assert list(script) == ["stage", "group", "rect"] and len(script.objects) == 4
    with pytest.raises(KeyError, match="did you mean 'rect'"):
        script["rec"]


def test_a_later_minimum_replaces_half_of_a_width():
    item = define("Actor", "item", width=80, min_width=10, height=5)
    script = load(define("Actor", "row", item, layout_manager=define("BoxLayout")))
    assert script["item"].width == 80
    script["row"].width = 30
    assert script["item"].width == 30


def test_older_child_properties_of_boxes_and_bins():
    size = {"width": 10, "height": 10}
    fills = define("Rectangle", "fills", layout__expand=True, layout__x_fill=True, **size)
    ends = define("Rectangle", "ends", layout__x_align="CLUTTER_BIN_ALIGNMENT_END", **size)
    script = load(
        define("Box", None, fills, width=100, height=50, layout_manager=define("BoxLayout")),
        define("Box", None, ends, width=100, height=50, layout_manager=define("BinLayout", y_align="start")),
    )
    assert script["fills"].allocation == (0, 20, 100, 30)
    assert script["ends"].allocation == (90, 0, 100, 10)


def test_an_anchor_and_a_centre_of_rotation_give_clutters_vertices():
    rect = define("Rectangle", "r", x=50, y=50, size=[100, 100], rotation=[{"z-axis": [90, [75, 25]]}], anchor_x=10)
    script = load(define("Stage", None, rect))
    assert np.allclose(script["r"].stage_vertices(), [(150, -10), (150, 90), (50, -10), (50, 90)])


def test_a_gravity_follows_the_size_but_yields_to_the_transform_that_is_animated():
    centred = {"scale_gravity": "center", "rotation_center_z_gravity": "center"}
    tilt = define("State", transitions=[{"target": "a", "keys": [["tilts", "rotation-angle-x", "linear", 90]]}])
    script = load(define("Group", "spins", **centred), define("Group", "tilts", **centred), tilt)
    assert (script["spins"].pivot, script["tilts"].pivot) == ((0.5, 0.5), (0, 0))


def test_text_and_effects():
    effects = [define("DesaturateEffect", factor=0.5), define("PageTurnEffect", "turn", period=0.25, x_tiles=8)]
    members = {"font_name": "Sans Bold 12", "line_wrap": True, "line_alignment": "PANGO_ALIGN_CENTER"}
    script = load(
        define("Text", "plain", text="<b>a</b>", effects=effects, **members),
        define("Text", "marked", text="<b>a</b>", use_markup=True),
    )
    text = script["plain"]
    assert (text.text, script["marked"].text) == ("<b>a</b>", "a")
    assert (text.font_size, text.font_weight, text.wrap, text.text_align) == (16, 700, "word", "center")
    assert (text.effects[0].amount, text.effects[1], script["turn"].period) == (0.5, script["turn"], 0.25)


@pytest.mark.parametrize(("keeps", "height"), [(True, 40), (False, 4)])
def test_images_are_found_from_the_scene_file(tmp_path, keeps, height):
    Image.new("RGB", (2, 4), "red").save(tmp_path / "a.png")
    texture = define("Texture", "t", filename="a.png", width=20, keep_aspect_ratio=keeps)
    (tmp_path / "ui.json").write_text(json.dumps(define("Stage", None, texture, width=50, height=50)))
    script = cp.Script.from_file(tmp_path / "ui.json")
    with script.stage as stage:
        assert script["t"].height == height
        assert tuple(stage.snapshot()[2, 10]) == (255, 0, 0, 255)


class Badge(cp.Actor):
    label_text = cp.Property(lambda value, name: value.upper(), "")
    buddy = cp.Property(cp.properties.instance_of(cp.Actor), None)
    rang = cp.SignalSlot()

    def set_child_property(self, child, name, value):
        self.told = child.id, name, value


def test_a_users_type_has_its_own_properties_and_signals_and_clutters():
    badge = define("", "b", define("Actor", "c", child__has_focus=True), label_text="c", buddy="c", opacity=0)
    badge |= {"type": "Badge", "signals": [{"name": "rang", "handler": "ring", "object": "c"}]}
    heard = []
    script = load(badge, types={"Badge": Badge}, handlers={"ring": heard.append})
    script["b"].rang.emit()
    assert (script["b"].label_text, script["b"].buddy, script["b"].opacity) == ("C", script["c"], 0)
    assert heard == [script["c"]] and script["b"].told == ("c", "has_focus", True)
    with pytest.raises(cp.ScriptError, match="object 'b', member 'label-text': AttributeError"):
        load(badge | {"label-text": 1}, types={"Badge": Badge})


def test_signals_connect_all_or_not_at_all():
    signals = [{"name": "notify::opacity", "handler": "faded"}, {"name": "destroy", "handler": "clutter_main_quit"}]
    signals += [{"name": "button-press-event", "handler": "on_press"}]
    script, heard = load(define("Stage", None, define("Actor", "a", signals=signals))), []
    with pytest.raises(cp.ScriptError, match=r"object 'a', member 'signals'.*'on_press'.*did you mean 'on_pres'"):
        script.connect_signals({"faded": heard.append, "on_pres": print})
    for _ in range(2):
        script.connect_signals({"faded": heard.append, "on_press": print})
    script["a"].opacity = 0.5
    assert heard == [0.5] and len(script["a"].pressed) == 1
    script["a"].destroy()
    assert script.stage.is_destroyed


def test_actions_keep_their_settings_and_signals():
    drag = define("DragAction", drag_axis="x-axis", signals=[{"name": "drag-end", "handler": "f"}])
    script = load(define("Actor", "a", actions=[define("ClickAction", long_press_duration=900), drag]))
    script.connect_signals({"f": print})
    click, drag = script["a"].actions
    assert (click.long_press_time, drag.axis, len(drag.ended)) == (0.9, "x", 1)


def test_a_source_in_another_branch_gives_its_own_coordinates_as_in_clutter():
    follower = define("Actor", "follower", constraints=[define("BindConstraint", source="source")])
    script = load(define("Stage", None, define("Actor", None, follower, x=30), define("Actor", "source", x=7)))
    assert script["follower"].x == 7


def test_editable_text():
    members = {"editable": True, "single_line_mode": True, "password_char": "*", "max_length": 3, "text": "secret"}
    script = load(define("Text", "t", signals=[{"name": "activate", "handler": "f"}], **members), handlers={"f": print})
    text = script["t"]
    assert (type(text), text.text, text.password, text.multiline) == (cp.EditableText, "sec", True, False)
    assert len(text.submitted) == 1


def test_matrices_load_and_do_nothing_as_in_clutter():
    doubling = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 5, 5, 0, 1]
    inner = define("Actor", "inner")
    script = load(define("Actor", "outer", inner, transform=doubling, child_transform=doubling))
    assert script["inner"].to_stage(3, 4) == (3, 4)
