import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

import clutterpy as cp

from ..pictures import assert_color, assert_same

SVG = '<svg xmlns="http://www.w3.org/2000/svg" {}><title>é</title><circle cx="10" cy="10" r="10" fill="red"/></svg>'


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def shown(source, **properties):
    image = cp.Image(source, **properties)
    with cp.Stage(image.width, image.height, background_color="transparent", children=[image]) as stage:
        return stage.snapshot()


def test_every_kind_of_source_gives_the_same_picture(tmp_path):
    array = np.random.default_rng(1).integers(0, 256, (6, 9, 3), np.uint8)
    image, path = Image.fromarray(array), tmp_path / "ünï code.jpg"
    path.write_bytes(encoded(image))
    others = [encoded(image, kind, lossless=True) for kind in ("BMP", "TIFF", "WEBP")]
    for source in path, str(path), bytearray(path.read_bytes()), image, array, cp.Texture(array), *others:
        assert (shown(source)[..., :3] == array).all()
    assert cp.Image(path).source == path


@pytest.mark.parametrize("way", ["bytes", "pillow", "thumbnail"])
def test_exif_orientation_turns_the_picture(way):
    image, exif = Image.new("RGB", (80, 40), "blue"), Image.Exif()
    image.paste("red", (0, 0, 40, 40))
    exif[0x0112] = 6
    data = encoded(image, "JPEG", exif=exif, quality=100, subsampling=0)
    side = 20 if way == "thumbnail" else 80
    picture = shown(Image.open(io.BytesIO(data)) if way == "pillow" else data, decode_size=side)
    assert picture.shape == (side, side // 2, 4)
    assert_color(picture[: side // 4], "red")
    assert_color(picture[-side // 4 :], "blue")


def palette():
    image = Image.new("P", (4, 4), 1)
    image.putpalette([255, 0, 0, 0, 255, 0])
    return image


@pytest.mark.parametrize(
    ("make", "options", "expected"),
    [
        (lambda: Image.new("CMYK", (8, 8), (0, 255, 255, 0)), {"kind": "JPEG", "quality": 100}, "red"),
        (lambda: Image.new("CMYK", (8, 8), (255, 0, 0, 127)), {"kind": "TIFF"}, (0, 128, 128)),
        (palette, {"transparency": 1}, "transparent"),
        (palette, {"transparency": b"\xff\x80"}, (0, 255, 0, 128)),
        (palette, {"kind": "GIF"}, (0, 255, 0)),
        (lambda: Image.new("I;16", (4, 4), 32768), {}, (128, 128, 128)),
        (lambda: Image.new("I;16", (4, 4), 32768), {"kind": "PPM"}, (128, 128, 128)),
        (lambda: Image.new("I;16B", (4, 4), 32768), {"kind": "TIFF"}, (128, 128, 128)),
        (lambda: Image.new("I;16", (4, 4), 300), {"transparency": 300}, "transparent"),
        (lambda: Image.new("F", (4, 4), 0.25), {"kind": "TIFF"}, (64, 64, 64)),
        (lambda: Image.new("1", (4, 4), 1), {}, "white"),
        (lambda: Image.new("LA", (4, 4), (255, 128)), {}, (255, 255, 255, 128)),
        (lambda: Image.new("L", (4, 4), 9), {"transparency": 9}, "transparent"),
        (lambda: Image.new("RGB", (4, 4), (1, 2, 3)), {"transparency": (1, 2, 3)}, "transparent"),
        (lambda: Image.new("RGB", (4, 4), "red"), {"icc_profile": b"damaged"}, "red"),
    ],
)
def test_every_way_to_store_a_colour_is_read(make, options, expected):
    assert_color(shown(encoded(make(), **options)), expected)


def test_an_icc_profile_is_applied_and_alpha_is_kept():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    assert_color(shown(encoded(Image.new("RGBA", (4, 4), (255, 0, 0, 128)), icc_profile=swapped)), (0, 0, 255, 128))


def claims_to_be(width, height):
    data = bytearray(encoded(Image.new("RGB", (1, 1))))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return data


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (None, "No such file"),
        (lambda: b"", "no known image format"),
        (lambda: b"<html></html>", "no known image format"),
        (lambda: encoded(Image.effect_noise((64, 64), 50))[:500], "truncated"),
        (lambda: encoded(Image.effect_noise((64, 64), 50), "JPEG")[:900], "truncated"),
        (lambda: claims_to_be(13_000, 13_000), "13000x13000, and the limit"),
        (lambda: claims_to_be(100_000, 100_000), "limit"),
        (lambda: SVG.format("").encode()[:-9], "SVG cannot be read"),
        (lambda: SVG.format('width="1e9" height="1e9"').encode(), "16384"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, make, cause):
    path, image = tmp_path / "holiday.png", cp.Image(np.zeros((3, 5), np.uint8))
    if make:
        path.write_bytes(make())
    with pytest.raises(cp.ImageError, match=rf"holiday\.png.*{cause}"):
        image.source = path
    assert image.width == 5


@pytest.mark.parametrize("source", [7, [[1]], np.zeros((2, 2)), np.zeros((0, 2), np.uint8)])
def test_other_sources_are_refused(source):
    with pytest.raises(cp.InvalidValueError, match="uint8"):
        cp.Image(source)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_an_svg_is_the_same_however_it_was_saved(encoding):
    text = SVG.format('width="20" height="20"')
    saved = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n{text}'.encode(encoding)
    assert_same(shown(saved), shown(text.encode()))


@pytest.mark.parametrize(
    ("attributes", "size"),
    [('viewBox="0,0,20,10"', (20, 10)), ('width="1in" viewBox="0 0 20 10"', (96, 48)), ('width="100%"', (300, 150))],
)
def test_an_svg_has_its_declared_size(attributes, size):
    image = cp.Image(SVG.format(attributes).encode())
    assert (image.width, image.height) == size


def test_an_svg_is_sharp_when_it_is_enlarged(stage):
    image = cp.Image(SVG.format('width="20" height="20"').encode(), width=40)
    stage.add_child(image)
    stage.snapshot()
    image.scale_x = image.scale_y = 3
    green = stage.snapshot()[..., 1]
    assert (255 - green).sum() / 255 == pytest.approx(np.pi * 60**2, rel=0.01)
    assert ((green > 0) & (green < 255)).sum() < 2 * np.pi * 60 * 1.3
