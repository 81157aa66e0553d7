import json
from pathlib import Path

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.testing import CheckError, record
from clutterpy.testing import causes as reasons
from clutterpy.testing.capture import capture
from clutterpy.widgets import Label

STORED = [Path(__file__).with_name(f"format-{number}.scene.json") for number in range(1, record.FORMAT + 1)]


def causes(old, new, defaults):
    return [cause.sentence for cause in reasons.explain(old, new, defaults)]


def take(subject, mask=(), margin=0):
    with capture(subject, mask, margin) as taken:
        return taken


@pytest.fixture
def scene(stage):
    rows = [cp.Text(word, width=40, height=20) for word in ("One", "Two", "Three")]
    stage.add_child(cp.Actor(id="list", x=10, y=10, layout=cp.BoxLayout(orientation="vertical"), children=rows))
    card = cp.Actor(id="card", x=100, y=10, width=60, height=40, background_color="tomato", corner_radius=4)
    card.effects = [cp.BlurEffect(radius=1.5)]
    card.add_child(cp.Actor(x=5, y=5, width=10, height=10, background_color="white"))
    stage.add_child(card)
    stage.add_child(cp.Text("12:00", id="clock", x=100, y=100, width=50, height=20))
    return stage


def explain(old, stage):
    taken = take(stage, "clock")
    return causes(old, taken.record, taken.defaults)


def test_the_newest_format_is_written_with_the_same_digests_on_every_machine(scene):
    taken = take(scene, "clock").record
    assert "OpenGL" in taken["renderer"]
    assert record.dumps(taken | {"renderer": "any"}) == STORED[-1].read_text("utf-8")


@pytest.mark.parametrize("path", STORED)
def test_every_format_is_still_read(scene, path):
    assert explain(record.load(path), scene) == []
    scene.find("card").x += 1
    assert explain(record.load(path), scene) == ["'card' moved 1 px right"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("card.x -= 3; card.y += 0.5", ["'card' moved 3 px left and 0.5 px down"]),
        ("card.opacity = 0.5", ["'card' changed: its opacity changed from 1 to 0.5"]),
        ("card.corner_radius = 0", ["'card' changed: its corner_radius changed from 4 to 0"]),
        ("card.visible = False", ["'card' changed: its visible changed from True to False"]),
        ("card.destroy()", ["'card' is no longer in the picture"]),
        (
            "card.effects[0].radius = 2",
            ["'card' changed: its effects changed from (BlurEffect(radius=1.5)) to (BlurEffect(radius=2))"],
        ),
        ("card.children[0].width = 12", ["the Actor at (5, 5) in 'card' was resized from 10x10 to 12x10"]),
        ("card.add_child(cp.Text('Hi'))", ["Text 'Hi' in 'card' is new"]),
        ("rows[1].text = 'Too'", ["Text 'Two' in 'list' changed: its text changed from 'Two' to 'Too'"]),
        ("stage.insert_child(0, card)", ["the children of the stage are in another order"]),
        ("stage.scale_factor = 2", ["the scale changed from 1 to 2"]),
        (
            "rows[0].destroy()",
            [
                "Text 'One' in 'list' is no longer in the picture",
                "'list' was resized from 40x60 to 40x40",
                "Text 'Two' in 'list' moved 20 px up",
                "Text 'Three' in 'list' moved 20 px up",
            ],
        ),
    ],
)
def test_causes(scene, change, expected):
    old = json.loads(record.dumps(take(scene, "clock").record))
    exec(change, {"cp": cp, "stage": scene, "card": scene.find("card"), "rows": scene.find("list").children})
    assert explain(old, scene) == expected


def test_a_record_holds_no_password_no_folder_and_nothing_out_of_view(stage, tmp_path):
    from PIL import Image

    Image.new("RGB", (4, 4)).save(tmp_path / "icon.png")
    hidden = cp.Actor(width=9, height=9, visible=False, children=[cp.Text("under")])
    clipped = cp.Actor(clip=(0, 0, 9, 9), children=[cp.Text("clipped", y=20)])
    for actor in cp.EditableText("secret", password=True), cp.Image(str(tmp_path / "icon.png")), hidden, clipped:
        stage.add_child(actor)
    stage.add_child(cp.Text("far", y=900))
    stage.add_child(cp.Text("long \ud800" * 500))
    text = record.dumps(take(stage).record)
    assert '"source": "icon.png"' in text and len(text.partition("\n")[2].encode()) < 1100
    assert not [word for word in ("secret", tmp_path.name, "under", "clipped", "far") if word in text]


def test_a_very_deep_tree_is_recorded_in_part(stage):
    top = cp.Actor(width=5, height=5)
    for _ in range(5000):
        top = cp.Actor(width=5, height=5, children=[top])
    stage.add_child(top)
    scene = take(stage).record
    assert len(scene["actors"]) == record.MAX_ACTORS and not scene["complete"]
    assert causes(scene, scene, {}) == []


def test_the_picture_of_an_actor(stage):
    card = cp.Actor(x=-30, y=7, width=20, height=10, background_color="red", children=[cp.Text("Hi", y=8)])
    alone = take(card, margin=3)
    assert card.parent is None and alone.pixels.shape == (25 + 6, 20 + 6, 4)
    stage.add_child(card)
    with pytest.raises(CheckError, match="nothing of an unnamed Actor shows"):
        take(card)
    card.x = 50
    placed = take(card, margin=3)
    assert np.array_equal(placed.pixels, alone.pixels) and placed.record == alone.record
    stage.scale_factor = 2
    assert take(card).pixels.shape == (50, 40, 4)


@pytest.mark.parametrize("row", ["3", '{"depth": 4}', '{"depth": 0, "box": [1]}', '{"depth": 0, "box": "abcd"}'])
def test_a_damaged_record_is_named(tmp_path, row):
    (path := tmp_path / "a.scene.json").write_text(f'{{"format": 1, "scale": 1, "masks": {{}}, "actors": [{row}]}}')
    with pytest.raises(cp.InvalidValueError, match=r"cannot read a\.scene\.json"):
        record.load(path)


def test_a_new_text_is_told_once(stage):
    stage.add_child(label := Label("12", width=40, id="count"))
    old = take(stage).record
    label.text = "13"
    new = take(stage)
    assert causes(old, new.record, new.defaults) == ["'count' changed: its text changed from '12' to '13'"]
