"""What scene files can name beyond Clutter's types and the widgets."""

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy.testing import Driver

from .files import define, load

SQUARE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0H8V8H0z" fill="currentColor"/></svg>'
)


def test_a_transition_can_hold_its_start_while_it_waits():
    timing = {"property_name": "x", "interval": {"initial": 5, "final": 9}, "delay": 500, "hold": True}
    script = load(
        define("Stage", "s", define("Actor", "a")), define("PropertyTransition", "t", animatable="a", **timing)
    )
    script["t"].start()
    assert script["a"].x == 5


def test_shapes_gradients_masks_and_drawings_give_the_picture_that_code_does(tmp_path):
    (tmp_path / "square.svg").write_text(SQUARE)
    Image.linear_gradient("L").save(tmp_path / "fade.png")
    fade = {"type": "LinearGradient", "id": "fade", "colors": ["red", [0, 0, 255, 0]], "angle": 0}
    children = [
        {"type": "Shape", "path": "M0 0H30V30z", "fill": fade, "stroke": "black", "trim-end": 0.5},
        {"type": "Polyline", "points": [[0, 40], [60, 45]], "effects": [{"type": "DropShadowEffect", "radius": 2}]},
        {"type": "Drawing", "source": "square.svg", "color": "green", "x": 40, "mask": "fade"},
        define("Rectangle", color="blue", position=[40, 20], size=[20, 20], mask="fade.png", blend="multiply"),
    ]
    gradient = cp.LinearGradient("red", (0, 0, 255, 0), angle=0)
    twins = [
        cp.Shape("M0 0H30V30z", fill=gradient, stroke="black", trim_end=0.5),
        cp.Polyline([(0, 40), (60, 45)], effects=[cp.DropShadowEffect(2)]),
        cp.Drawing(tmp_path / "square.svg", color="green", x=40, mask=gradient),
        cp.Actor(
            background_color="blue", x=40, y=20, width=20, height=20, mask=tmp_path / "fade.png", blend="multiply"
        ),
    ]
    script = load(define("Stage", "s", *children, size=[64, 64]), folder=tmp_path)
    with script.stage as stage, cp.Stage(64, 64, children=twins) as twin:
        assert np.array_equal(stage.snapshot(), twin.snapshot())


def test_a_windows_icon_is_found_from_the_scenes_folder(tmp_path):
    Image.new("RGB", (3, 2)).save(tmp_path / "icon.png")
    with load(define("Stage", "s", icon="icon.png"), folder=tmp_path).stage as stage:
        assert stage.icon.width == 3


def test_a_pinch_finds_its_content_and_its_handler():
    steps = []
    pinch = {"type": "PinchAction", "content": "map", "signals": [{"name": "pinched", "handler": "step"}]}
    scene = define("Stage", "s", define("Actor", "map", size=[99, 99]), actions=[pinch, {"type": "SwipeAction"}])
    script = load(scene, handlers={"step": lambda *step: steps.append(step)})
    with script.stage:
        Driver(script.stage).scroll((50, 50), dy=-240, modifiers={"ctrl"})
        assert script["map"].scale_x == 2 and len(steps) == 1


def test_a_programs_own_mask_is_still_its_own():
    class Pin(cp.Actor):
        mask = cp.Property(lambda value, name: value, "")

    assert load({"type": "Pin", "id": "pin", "mask": "####"}, types={"Pin": Pin})["pin"].mask == "####"


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([{"type": "Drawing"}], "needs a 'source'"),
        ([{"type": "Drawing", "source": "none.svg"}], "member 'source'.*none.svg"),
        ([{"type": "Video", "source": "none.mp4"}], "member 'source'.*none.mp4"),
        ([{"type": "Lottie", "source": 3}], "expected a string"),
        ([{"type": "RadialGradient", "colors": ["red"]}], "at least 2"),
        ([{"type": "LinearGradient", "radius": 1}], "no such property"),
        ([define("Actor", "a", mask="b"), define("Actor", "b", mask="a")], "cycle"),
        ([define("Actor", "a", mask="b"), define("Timeline", "b")], "member 'mask'"),
        ([define("Actor", mask="none.png")], "member 'mask'.*none.png"),
        ([{"type": "Particles"}] * 257, "at most 256"),
        ([define("ZoomAction")], "use PinchAction"),
    ],
)
def test_a_fault_is_named(objects, message):
    with pytest.raises(cp.ScriptError, match=message):
        load(*objects)
