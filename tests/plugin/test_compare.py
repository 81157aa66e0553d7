import numpy as np
import pytest
from PIL import Image, ImageDraw

import clutterpy as cp
from clutterpy.testing import compare


def flat(color=(200, 200, 200, 255)):
    return np.full((20, 30, 4), color, np.uint8)


def test_strict_by_default_and_each_limit_is_inclusive():
    changed = flat()
    changed[3, 4:7, 1] -= 3
    result = compare(flat(), changed)
    assert not result and (result.count, result.largest, result.box) == (3, 3, (4, 3, 7, 4))
    assert str(result) == (
        "3 pixels of 600 differ, by up to 3 levels, within 3x1 at (4, 3); (4, 3) is #c8c5c8, expected #c8c8c8"
    )
    assert compare(flat(), changed, tolerance=3) and not compare(flat(), changed, tolerance=2)
    assert compare(flat(), changed, max_pixels=3) and not compare(flat(), changed, max_pixels=2)
    assert (
        compare(flat(), changed, mask=[(-5, 2.5, 6.2, 4)]) and compare(flat(), changed, mask=[(0, 0, 6, 9)]).count == 1
    )


def test_counts_agree_with_a_loop():
    random = np.random.default_rng(1)
    for _ in range(20):
        a = random.integers(0, 256, (9, 11, 4), np.uint8)
        b = np.where(random.random((9, 11, 4)) < 0.05, random.integers(0, 256, a.shape, np.uint8), a)
        tolerance = int(random.integers(0, 100))
        pairs = zip(a.reshape(-1, 4).tolist(), b.reshape(-1, 4).tolist(), strict=True)
        count = sum(any(abs(i - j) > tolerance for i, j in zip(p, q, strict=True)) for p, q in pairs if p[3] or q[3])
        assert compare(a[::-1], b[::-1], tolerance=tolerance).count == count


def test_alpha_counts_but_the_colour_of_nothing_does_not():
    assert compare(flat((9, 9, 9, 0)), flat((0, 0, 0, 0)))
    assert compare(flat((9, 9, 9, 254)), flat((9, 9, 9, 255))).count == 600


def test_sizes_that_differ_never_match():
    result = compare(flat(), flat()[:, :25], max_pixels=10**6, tolerance=255)
    assert not result and str(result) == "the size is 25x20, expected 30x20"
    assert result.diff().shape == (20, 30, 4) and tuple(result.diff()[0, 29]) == (170, 60, 220, 255)


def test_the_diff_tells_wrong_from_forgiven_and_masked():
    changed = flat()
    changed[0, :3, 0] = 0, 199, 0
    diff = compare(flat(), changed, tolerance=1, mask=[(2, 0, 3, 1)]).diff()
    assert diff[0, :4, :3].tolist() == [[230, 0, 70], [255, 190, 0], [190, 210, 245], [242, 242, 242]]


def test_antialiasing_forgives_another_rasteriser():
    with cp.Stage(60, 60, children=[cp.Actor(x=10, y=10, width=40, height=40, corner_radius=20)]) as stage:
        stage.children[0].background_color = "black"
        ours = stage.snapshot()
    theirs = Image.new("RGB", (240, 240), "white")
    ImageDraw.Draw(theirs).ellipse((40, 40, 199, 199), "black")
    theirs = theirs.reduce(4)
    assert compare(ours, theirs, tolerance=8).count > 20
    assert compare(ours, theirs, antialiasing=True)


@pytest.mark.parametrize(
    ("which", "name", "value"),
    [
        (0, "x", 11),
        (0, "background_color", "#636363"),
        (0, "corner_radius", 12),
        (1, "x", 11),
        (1, "color", "#3a3a3a"),
        (1, "text", "Hello."),
        (2, "y", 56),
        (2, "background_color", "#eaeaea"),
    ],
)
def test_antialiasing_forgives_no_real_change(stage, which, name, value):
    stage.add_child(cp.Actor(x=10, y=5, width=40, height=25, corner_radius=8, background_color="#606060"))
    stage.add_child(cp.Text("Hello,", x=10, y=32, color="#333"))
    stage.add_child(cp.Actor(x=10, y=55, width=40, height=1, background_color="#eee"))
    before = stage.snapshot()
    setattr(stage.children[which], name, value)
    assert not compare(before, stage.snapshot(), tolerance=2, antialiasing=True)


def card(**properties):
    look = {"background_color": "#222", "border_width": 1, "border_color": "#808080"}
    return cp.Actor(x=10, y=10, width=80, height=50, **look | properties)


THIN_CHANGES = {
    "a border turns red": lambda n: card(border_color=("#808080", "#e02020")[n]),
    "a border gets paler": lambda n: card(border_color=("#808080", "#868686")[n]),
    "a border goes": lambda n: card(border_color=("#808080", "#222222")[n]),
    "a round border": lambda n: card(corner_radius=25, border_color=("#808080", "#8c8c8c")[n]),
    "a slanted border": lambda n: card(rotation_z=7, border_color=("#808080", "#8c8c8c")[n]),
    "a border moves": lambda n: card(corner_radius=9, translation_x=n / 4),
    "a hairline moves": lambda n: cp.Shape("M10 10 L90 40", y=n / 4, stroke="black"),
    "a hairline thins": lambda n: cp.Shape("M10 10 L90 40", stroke="black", stroke_width=0.5 - n / 10),
    "small text pales": lambda n: cp.Text("ill", x=9, y=9, font_size=8, color=("#000", "#222")[n]),
    "a comma": lambda n: cp.Text(",."[n], x=9, y=9, font_size=8, color="#888"),
    "a weight": lambda n: cp.Text("Hi", x=9, y=9, font_size=40, font_family="Inter", font_weight=600 + 10 * n),
    "an icon grows": lambda n: cp.Shape(cp.Path().arc(20, 20, 10 + n / 5, 0, 360), fill="black"),
    "an icon turns": lambda n: cp.Actor(
        x=20, y=20, width=20, height=20, background_color="black", rotation_z=20 + n, pivot=(0.5, 0.5)
    ),
}


@pytest.mark.parametrize("name", THIN_CHANGES)
def test_antialiasing_forgives_no_changed_hairline_glyph_or_icon(name):
    def picture(step):
        with cp.Stage(100, 80, children=[THIN_CHANGES[name](step)]) as stage:
            return stage.snapshot()

    assert compare(picture(0), picture(1), tolerance=3, antialiasing=True).count > 0


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_a_file_gives_the_same_pixels_however_it_was_saved(tmp_path, mode):
    grey = Image.linear_gradient("L")
    image = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257) if mode == "I;16" else grey.convert(mode)
    image.save(tmp_path / "a.png")
    assert compare(tmp_path / "a.png", grey)


@pytest.mark.parametrize(
    ("actual", "limits", "message"),
    [
        (np.zeros((2, 2, 4)), {}, "not float64"),
        (None, {}, "not None"),
        ("missing.png", {}, "cannot read missing.png: No such file"),
        (flat(), {"tolerance": 0.1}, "whole numbers"),
        (flat(), {"max_pixels": -1}, "at least 0"),
        (flat(), {"mask": [(1, 2)]}, "4 numbers"),
    ],
)
def test_bad_input(actual, limits, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        compare(flat(), actual, **limits)
