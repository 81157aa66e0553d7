"""Files that would crash or stall resvg."""

import gzip
from base64 import b64encode

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.images import svg as documents
from tests.vector.files import picture, svg

SQUARE = '<rect width="50" height="50" fill="red"/>'
CHAIN = "".join(f'<g id="a{each}"><use href="#a{each + 1}"/></g>' for each in range(200))


def patterned(tile, transform=""):
    return svg(
        f'<pattern id="p" {tile}>{SQUARE}</pattern><g fill="url(#p)"><rect width="80" height="80" {transform}/></g>'
    )


BAD = {
    "large": (lambda: svg(" " * 2**25), "more than 33,554,432 bytes"),
    "cut short": (lambda: gzip.compress(svg(SQUARE))[:-20], "cannot be unpacked"),
    "many": (lambda: svg("<g/>" * 1_000_001), "000 elements"),
    "deep": (lambda: svg("<g>" * 500 + "</g>" * 500), "nested more than"),
    "deep by reference": (lambda: svg(f'<defs>{CHAIN}</defs><use href="#a0"/>'), "nested more than"),
    "text": (lambda: svg(f"<text>{'a' * 200_001}</text>"), "200,000 characters"),
    "rules": (lambda: svg(f"<style>{'a{}' * 50_001}</style>"), "50,000 CSS rules"),
    "a tile": (lambda: patterned('width="1e6" height="1e6" patternUnits="userSpaceOnUse"'), "pattern's tile"),
    "a scaled tile": (lambda: patterned('width="1" height="1"', 'transform="scale(9000)"'), "pattern's tile"),
}


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
@pytest.mark.parametrize("name", BAD)
def test_a_file_past_a_limit_is_refused(kind, name):
    make, message = BAD[name]
    with pytest.raises(cp.ImageError, match=message):
        kind(make())


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
def test_a_compressed_file_is_the_same(stage, kind):
    assert np.array_equal(picture(stage, kind(gzip.compress(svg(SQUARE)))), picture(stage, kind(svg(SQUARE))))


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
def test_a_pattern_is_drawn_coarser_where_its_tile_would_be_too_large(stage, monkeypatch, kind):
    monkeypatch.setattr(documents, "_MAX_TILE_PIXELS", 100 * 100)
    tiles, draw = [], documents._draw
    monkeypatch.setattr(
        documents, "_draw", lambda root, folder: tiles.append(documents.largest_tile(root)) or draw(root, folder)
    )
    pixels = picture(stage, kind(patterned('width="1" height="1"'), scale_x=2, scale_y=2))
    assert 9000 < max(tiles) <= 100 * 100
    assert pixels[50, 95].tolist() == [255, 0, 0] and pixels[50, 105].tolist() == [255, 255, 255]


def test_endless_octaves_of_noise_look_like_a_few(stage):
    noise = '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="{}"/></filter><circle r="20" {}/>'
    first, second = (picture(stage, cp.Image(svg(noise.format(each, 'filter="url(#f)"')))) for each in (10**9, 16))
    assert np.array_equal(first, second) and np.ptp(first) > 50


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
def test_a_panic_in_resvg_is_an_error(kind):
    effect = '<filter id="f"><feConvolveMatrix order="1e30" kernelMatrix="1"/></filter>'
    with pytest.raises(cp.ImageError, match="resvg cannot draw it"):
        kind(svg(f'{effect}<circle r="9" filter="url(#f)"/>'))


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
def test_a_panic_at_a_larger_scale_is_reported_and_the_rest_is_drawn(stage, monkeypatch, kind):
    def panic(root, folder):
        raise ValueError("resvg cannot draw it")

    actor, errors = kind(svg(f'{SQUARE}<circle r="9" filter="blur(1px)"/>'), scale_x=3, scale_y=3), []
    monkeypatch.setattr(documents, "_draw", panic)
    for module in "images.image", "vector.raster":
        monkeypatch.setattr(f"clutterpy.{module}.report", errors.append)
    assert picture(stage, actor)[100, 100].tolist() == [255, 0, 0]
    assert errors and all(isinstance(each, cp.ImageError) for each in errors)


def test_an_inner_file_past_a_limit_is_left_out(stage):
    inner = b64encode(BAD["deep"][0]()).decode()
    outer = svg(f'{SQUARE}<image width="9" height="9" href="data:image/svg+xml;base64,{inner}"/>')
    assert np.array_equal(picture(stage, cp.Image(outer)), picture(stage, cp.Image(svg(SQUARE))))
    with pytest.warns(cp.DrawingWarning, match="nothing shows of the picture"):
        cp.Drawing(outer)
