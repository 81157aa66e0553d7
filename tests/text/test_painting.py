"""Pixels and counters."""

import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import clutterpy as cp
from clutterpy.text import raster

from ..pictures import assert_color, assert_same, reference_snapshot
from .conftest import CODER, ink_box, picture

SANS = Path(raster.__file__).parent / "data" / "DejaVuSans.ttf"


@pytest.mark.parametrize("size", [15, 90, 260])
def test_glyphs_cover_what_freetype_covers(size):
    """FreeType draws eight times too large and is averaged, so that its hinting does not count."""
    text = cp.Text("Rg8", font_size=size)
    width, height, baseline = int(text.width), int(text.height), text.baseline
    large = Image.new("L", (8 * width, 8 * height), 255)
    ImageDraw.Draw(large).text((0, 8 * baseline), "Rg8", 0, ImageFont.truetype(SANS, 8 * size), "ls")
    expected = np.asarray(large.reduce(8)).astype(int)
    actual = picture(text, size=(width, height))[..., 0]
    assert np.abs(actual - expected).sum() < 0.15 * (255 - expected).sum()


def test_text_shows_over_its_own_background_and_blends_in_order():
    pixels = picture(cp.Text("█", font_size=40, color=(0, 0, 255, 128), background_color=(255, 0, 0, 128), width=60))
    assert_color(pixels[20, 12], (127, 63, 191))
    assert_color(pixels[20, 50], (255, 127, 127))
    assert_color(picture(cp.Text("█", font_size=40, color="blue", background_color="red"))[20, 12], "blue")


@pytest.mark.parametrize("scale", [1, 1.25, 2.625])
def test_moving_text_records_nothing_and_never_resamples_it(scale):
    text = cp.Text("Sharp, wherever", x=8, y=8, underline=True)
    with cp.Stage(160, 48, scale_factor=scale, children=[text]) as stage:
        seen = []
        for offset in (0, 0.2, 0.5, 0.8, 3.4):
            text.x = text.y = 8 + offset
            left, top, right, bottom = ink_box(pixels := stage.snapshot())
            seen.append(pixels[top:bottom, left:right])
            assert_same(seen[-1], seen[0])
            assert not offset or stage.stats.actors_recorded == 0
        assert_same(pixels, reference_snapshot(stage))


def test_zooming_and_the_scale_factor_draw_glyphs_anew(stage):
    large = picture(cp.Text("Zoom", font_size=42))  # 3 x 13 is the ascent at 42
    stage.add_child(cp.Actor(children=[cp.Text("Zoom", font_size=14)]))
    stage.snapshot()
    stage.children[0].scale_x = stage.children[0].scale_y = 3
    assert_same(stage.snapshot(), large)
    assert_same(picture(cp.Text("Zoom", font_size=14), scale_factor=3)[:150, :200], large)


def test_a_huge_zoom_fills_outlines_and_rasterises_nothing(stage):
    stage.add_child(cp.Text("I", font_size=10, scale_x=1000, scale_y=1000, x=-880, y=-5000))
    drawn = raster.cache.glyphs_drawn
    pixels = stage.snapshot()
    assert raster.cache.glyphs_drawn == drawn
    assert_color(pixels[:, :100], "white")  # the stem begins at 201/2048 of an em
    assert_color(pixels[:, 103:], "black")


def test_glyphs_are_placed_to_a_quarter_of_a_pixel():
    darkness = 255 - picture(cp.Text("l" * 20, font_size=15))[8, :, 0].astype(float)
    advance, edge = 15 * 569 / 2048, 0.0
    for index in range(20):
        columns = np.arange(round(edge), round(edge := edge + advance))
        centre = np.average(columns + 0.5, weights=darkness[columns])
        assert centre == pytest.approx((index + 0.5) * advance, abs=0.2)


@pytest.mark.parametrize("size", [30, 260])
def test_emoji_keep_their_colours_in_black_text(size):
    text = cp.Text(CODER, font_size=size)
    assert text.width < 1.3 * size  # one glyph
    pixels = picture(text, size=(size * 2, size * 2)).astype(int)
    assert (pixels[..., 0] - pixels[..., 2] > 40).sum() > size**2 / 20
    layers = picture(cp.Text("🟥", font_size=size, color="lime"), size=(size * 2, size * 2))
    assert_color(layers[size // 3, size // 2], "red")
    assert_color(layers[size * 3 // 4, size // 2], "blue")


def test_a_variation_selector_chooses_colour():
    assert np.ptp(picture(cp.Text("❤", font_size=30))[..., :3], axis=2).max() == 0
    assert np.ptp(picture(cp.Text("❤\ufe0f", font_size=30))[..., :3], axis=2).max() > 100


def test_200_labels_with_icons_and_rounded_backgrounds_take_few_draw_calls():
    icons = [cp.Texture(np.full((16, 16, 4), (30 * i, 90, 200, 200), np.uint8)) for i in range(8)]
    with cp.Stage(1000, 600) as stage:
        for i in range(200):
            content = [cp.Image(icons[i % 8], x=4, y=5), cp.Text(f"Label {i}", x=24, y=4, color=(i, 0, 0))]
            place = {"x": i % 10 * 100, "y": i // 10 * 30, "width": 96, "height": 26}
            stage.add_child(cp.Actor(**place, corner_radius=8, background_color="#dde", children=content))
        pixels = stage.snapshot()
        assert stage.stats.entries_drawn > 1500 and stage.stats.draw_calls <= 10
        assert_same(pixels, reference_snapshot(stage), 1)


def test_labels_out_of_view_cost_no_raster_until_they_come_in(stage):
    stage.add_child(
        column := cp.Actor(children=[cp.Text(f"Row {i}", y=1000 + 20 * i, font_size=13.3) for i in range(500)])
    )
    drawn = raster.cache.glyphs_drawn
    assert_color(stage.snapshot(), "white")
    assert raster.cache.glyphs_drawn == drawn
    column.y = -1000 - 20 * 499
    assert_same(stage.snapshot(), picture(cp.Text("Row 499", font_size=13.3)))
    assert 0 < raster.cache.glyphs_drawn - drawn < 30


def test_a_faded_label_needs_no_layer(stage):
    stage.add_child(cp.Text("Faded", opacity=0.5))
    stage.snapshot()
    assert stage.stats.layers_drawn == 0


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_the_last_of_2000_lines_is_readable(stage, opacity):
    def scene(first):
        label = cp.Text("\n".join(f"Line {i}" for i in range(first, 2000)))
        label.y = 150 - label.height
        return cp.Actor(opacity=opacity, children=[cp.Actor(width=40, height=150, background_color="#fc0"), label])

    stage.add_child(group := scene(0))
    label = group.children[1]
    end, label.y = label.y, 0
    stage.snapshot()
    label.y = end
    assert_same(pixels := stage.snapshot(), picture(scene(1990)))
    assert (pixels[-17:, :, 0] < 255 - 127 * opacity).sum() > 50


def test_the_glyph_cache_is_bounded(stage, monkeypatch):
    monkeypatch.setattr(raster, "_CACHE_BYTES", 50_000)
    stage.add_child(text := cp.Text("Growing"))
    first = raster.cache.strike(text._placed()[0].line_at(0).line.runs[0].item.font, 20.0)
    stage.add_child(small := cp.Text("G", font_size=20))
    stage.snapshot()
    textures = [weakref.ref(glyph.texture) for glyph in first.values() if glyph]
    small.destroy()
    del first
    for size in range(20, 50, 2):
        text.font_size = size
        pixels = stage.snapshot()
        assert raster.cache.bytes < 100_000
    assert textures and not any(texture() for texture in textures)
    assert_same(pixels, picture(cp.Text("Growing", font_size=48)))


def test_a_tree_with_text_moves_to_another_stage():
    text = cp.Text(f"Moved {CODER}")
    with cp.Stage(200, 150) as second:
        with cp.Stage(200, 150, children=[text]) as first:
            before = first.snapshot()
            second.add_child(text)
        assert_same(second.snapshot(), before)
