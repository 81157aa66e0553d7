import io

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy.inspector import dump, explain_pixel


def painters(stage, x, y):
    return [each.actor.id + " (covered)" * each.covered for each in explain_pixel(stage, x, y)]


def test_a_pixel_lists_its_entries_from_the_top(stage):
    for id, color in ("floor", "black"), ("wall", "red"), ("glass", "#00f8"):
        stage.add_child(cp.Actor(id=id, width=50, height=50, background_color=color))
    stage.add_child(cp.Actor(id="empty", width=50, height=50))
    assert painters(stage, 9, 9) == ["glass", "wall", "floor (covered)"]
    assert repr(explain_pixel(stage, 9, 9)[2]) == "<Actor 'floor': rectangle #000000, covered>"
    stage.find("wall").opacity, stage.find("glass").visible = 0.5, False
    assert painters(stage, 9, 9) == ["wall", "floor"]
    assert painters(stage, 60, 9) == painters(stage, -1, 9) == []
    stage.add_child(cp.Clone(stage.find("floor"), x=100))
    assert painters(stage, 110, 9) == ["floor"]


class Painted(cp.Actor):
    def paint(self, painter):
        # No edge runs through the centre of a pixel, where the driver would decide.
        painter.polygon([(0, 0), (30, 4.27), (6.43, 30)], colors=[(0, 0, 0), (255, 0, 0), (0, 0, 255)])
        painter.translate(30, 0)
        painter.push_clip(cp.Path().ellipse(10, 10, 9))
        painter.rectangle(0, 0, 14, 30, "black")
        painter.pop_clip()


def box(**properties):
    return cp.Actor(**{"width": 40, "height": 30, "background_color": "black", **properties})


SHAPES = {
    "between pixels": lambda: box(x=3.4, y=2.6),
    "rounded and turned": lambda: box(x=20, corner_radius=12, rotation_z=25),
    "in perspective": lambda: box(x=5, y=5, rotation_y=50),
    "a border": lambda: box(background_color="transparent", border_width=4, border_color="black", corner_radius=9),
    "clipped": lambda: cp.Actor(width=30, height=30, corner_radius=15, clip_to_allocation=True, children=[box(x=5)]),
    "faded": lambda: cp.Actor(opacity=0.8, children=[box(), box(x=9, y=9)]),
    "a path": lambda: cp.Shape(cp.Path().ellipse(20, 20, 15), fill=None, stroke="black", stroke_width=5),
    "text": lambda: cp.Text("Og", font_size=30),
    "a mesh and a painter's clip": lambda: Painted(width=60, height=40),
}


@pytest.mark.parametrize("name", SHAPES)
def test_pixels_agree_with_the_picture(name):
    with cp.Stage(60, 40, scale_factor=1.5, children=[SHAPES[name]()]) as stage:
        ink = 255 - stage.snapshot()[..., :3].min(axis=2)
        random = np.random.default_rng(0)
        for pixels, painted in (np.argwhere(ink > 64), True), (np.argwhere(ink == 0), False):
            for y, x in random.choice(pixels, 40):
                assert bool(explain_pixel(stage, (x + 0.5) / 1.5, (y + 0.5) / 1.5)) == painted, (x, y)


def test_the_dump_shows_entries_sublists_barriers_and_broken_batches(stage):
    class Glow(cp.Actor):
        def paint(self, painter):
            painter.rectangle(0, 0, 20, 20, cp.Material(color="blue", blend="add"))

    stage.add_child(box(id="card", x=5, corner_radius=3, children=[Glow(id="glow", width=20, height=20)]))
    stage.add_child(box(id="cut", y=50, clip=cp.Path().ellipse(20, 15, 10)))
    stage.add_child(box(id="gone", visible=False))
    lines = dump(stage).splitlines()
    assert lines[:6] == [
        "render list 200x150, 4 entries",
        "  Stage",
        "    Actor 'card', at (5, 0)",
        "      #0 rectangle (0, 0, 40, 30) #000000, rounded",
        "      Glow 'glow'",
        "        #1 rectangle (0, 0, 20, 20) #0000ff, blend add",
    ]
    assert "    Actor 'cut', at (0, 50), path clip" in lines and "    Actor 'gone', hidden" in lines
    frame = [line.strip().split(": ", 1)[-1] for line in lines[lines.index("") + 3 :]]
    assert frame == [
        "sublist 0",
        "it is the first",
        "#0 of Actor 'card'",
        "the blend mode differs",
        "#1 of Glow 'glow'",
        "sublist 1",
        "barrier: a clip needs a mask",
        "#2 of Actor 'cut'",
    ]


def test_a_very_deep_tree_can_be_dumped(stage):
    top = box()
    for _ in range(3000):
        top = cp.Actor(children=[top])
    stage.add_child(top)
    assert dump(stage).count("Actor") == 3002 and len(explain_pixel(stage, 1, 1)) == 1


def test_a_stage_shows_itself_in_a_notebook(stage, tmp_path):
    Image.new("RGB", (20, 20), "red").save(tmp_path / "red.png")
    stage.add_child(cp.Image(tmp_path / "red.png", load="background"))
    stage.scale_factor = 2
    data, metadata = stage._repr_png_()
    picture = Image.open(io.BytesIO(data))
    assert picture.size == (400, 300) and picture.getpixel((5, 5))[:3] == (255, 0, 0)
    assert metadata == {"width": 200, "height": 150}
    stage.destroy()
    assert stage._repr_png_() is None
