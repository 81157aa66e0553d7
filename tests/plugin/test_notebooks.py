"""What IPython's formatter makes of actors, film strips and comparisons."""

import base64
import io
import pickle

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy import testing
from clutterpy import widgets as w

formatters = pytest.importorskip("IPython.core.formatters")


def shown(thing):
    """The pixels and the size to show them at, or None if there is only text."""
    data, metadata = formatters.DisplayFormatter().format(thing)
    if "image/png" not in data:
        return None
    png = data["image/png"]
    picture = Image.open(io.BytesIO(base64.b64decode(png) if isinstance(png, str) else png))
    return np.asarray(picture.convert("RGBA")), metadata["image/png"]


@pytest.fixture
def box(stage):
    stage.width, stage.height, stage.scale_factor = 60, 40, 2
    stage.add_child(box := cp.Actor(x=10, y=10, width=20, height=10, background_color="red"))
    return box


def test_an_actor_shows_its_part_of_the_stage(box):
    pixels, size = shown(box)
    assert pixels.shape == (20, 40, 4) and (pixels == (255, 0, 0, 255)).all() and size == {"width": 20, "height": 10}


def test_an_actor_with_no_stage_is_drawn_and_left_as_it_was():
    button = w.Button("Save", classes="primary")
    pixels, size = shown(button)
    assert size["height"] == 32 and tuple(pixels[16, 4]) == (0x2D, 0x5B, 0xDB, 255)
    assert button.parent is None and not button.is_destroyed


def test_what_has_no_picture_shows_as_text(box, capsys):
    box.visible = False
    (gone := cp.Actor(width=9, height=9)).destroy()
    assert [shown(each) for each in (box, gone, cp.Actor(), cp.Actor(width=9, height=1e6))] == [None] * 4
    assert capsys.readouterr() == ("", "")


def test_a_film_strip_shows_and_is_still_an_array(box, stage):
    strip = testing.filmstrip(stage, [0, 1])
    pixels, size = shown(strip)
    assert (pixels == strip).all() and size == {"width": 122, "height": 40}
    assert shown(strip[:20])[0].shape == (20, 244, 4) and shown(strip[..., 0]) is None
    assert type(strip == 0) is np.ndarray and type(strip.max()) is np.uint8 and repr(strip).startswith("array(")
    assert (pickle.loads(pickle.dumps(strip)) == strip).all() and testing.compare(strip, np.array(strip))
    strip //= 2
    assert strip.max() == 127


def test_a_comparison_shows_both_pictures_and_their_difference(box, stage):
    before = stage.snapshot()
    box.x += 2
    result = testing.compare(before, stage.snapshot())
    pixels, _ = shown(result)
    for left, part in enumerate((before, result.actual, result.diff())):
        assert (pixels[:, 124 * left :][:, :120] == part).all()
    html = formatters.DisplayFormatter().format(result)[0]["text/html"]
    assert str(result) in html and html.count("<img") == 3
    assert (shown(result.diff())[0] == result.diff()).all()
