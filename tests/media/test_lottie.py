import base64
import gc
import gzip
import io
import json
import sys
import weakref
import zipfile

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy.media import lottie, lottie_file
from clutterpy.testing import assert_idle
from tests.media.lotties import DISC, SLIDING, SQUARE, animation, fill, layer, moving, still

TEXT = json.dumps(SLIDING)


def red_columns(stage):
    columns = np.flatnonzero((stage.snapshot()[4] == (255, 0, 0, 255)).all(axis=1))
    return columns[0], columns[-1] + 1


def picture(source, **properties):
    with cp.Stage(200, 80, children=[cp.Lottie(source, **properties)]) as stage:
        return stage.snapshot()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def with_image(**asset):
    return animation(layer(ty=2, refId="a"), assets=[{"id": "a", "w": 10, "h": 10, **asset}])


def green(kind="PNG"):
    Image.new("RGB", (10, 10), (0, 255, 0)).save(file := io.BytesIO(), kind, lossless=True)
    return file.getvalue()


def test_it_plays_on_the_stages_clock(stage):
    stage.add_child(actor := cp.Lottie({**SLIDING, "markers": [{"cm": "half", "tm": 10, "dr": 0}]}))
    ends = []
    actor.ended.connect(lambda: ends.append(stage.time))
    assert (actor.width, actor.height, actor.duration, actor.markers, actor.omitted) == (50, 20, 2, {"half": 1}, ())
    for frame in range(8):
        assert red_columns(stage) == (2 * frame, 2 * frame + 10)
        stage.advance(0.1)
    actor.rate = 2
    actor.seek(actor.markers["half"])
    assert red_columns(stage) == (20, 30)
    stage.advance(5)
    assert ends == [pytest.approx(1.3)] and red_columns(stage) == (38, 48)
    assert_idle(stage)
    actor.loop = actor.playing = True
    stage.advance(3.05)
    assert red_columns(stage) == (2, 12)


def test_it_is_sharp_at_the_size_shown():
    disc = animation(layer(DISC, fill(0, 0, 1)))
    large = picture(animation(layer({**DISC, "p": still([40, 40]), "s": still([64, 64])}, fill(0, 0, 1)), w=200, h=80))
    assert 100 < (~np.isin(large[..., 0], (0, 255))).sum() < 300
    for properties in ({"width": 200}, {"scale_x": 4, "scale_y": 4}, {"width": 201, "height": 80}):
        assert np.abs(picture(disc, **properties) - large.astype(int)).max() <= 4
    with cp.Stage(100, 40, children=[actor := cp.Lottie(disc)], scale_factor=2) as stage:
        stage.update()
        actor.scale_x = actor.scale_y = 2
        assert np.abs(stage.snapshot() - large.astype(int)).max() <= 4


def test_translucent_colours_and_a_stretched_fit():
    pixels = picture(animation(layer(SQUARE, fill(1, 0.5, 0, opacity=50))), width=200, height=20, fit="fill")
    assert np.abs(pixels[5, 38] - np.array((255, 191, 128, 255))).max() <= 2
    assert pixels[5, 41].min() == pixels[11, 38].min() == 255


def test_a_frame_is_drawn_once_and_only_in_view(stage, monkeypatch):
    sizes, render = [], lottie.Renderings._render
    monkeypatch.setattr(lottie.Renderings, "_render", lambda self, *size: sizes.append(size) or render(self, *size))
    far, hidden = cp.Lottie(SLIDING, y=900), cp.Lottie(SLIDING, visible=False)
    for each in (far, hidden, cp.Lottie(SLIDING, y=50, width=100)):
        stage.add_child(each)
    for _ in range(12):
        stage.update()
        stage.advance(1 / 60)
    assert sizes == [(100, 40)] * 2
    far.y = 0
    assert red_columns(stage) == (4, 14)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        json.dumps(SLIDING, sort_keys=True, indent=2).replace("\n", "\r\n").encode(),
        json.dumps(json.loads(TEXT, parse_int=float)).encode(),
        gzip.compress(TEXT.encode()),
        zipped({"manifest.json": "{}", "animations/one.json": TEXT}),
    ],
    ids=["with a mark", "UTF-16", "sorted", "floats", "tgs", "dotLottie"],
)
def test_however_it_was_saved(data, tmp_path):
    (tmp_path / "é.json").write_bytes(data)
    assert np.array_equal(picture(tmp_path / "é.json"), picture(SLIDING))


def test_images_are_embedded_packed_or_beside_it(tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "images" / "a.png").write_bytes(green())
    (tmp_path / "a.json").write_text(beside := json.dumps(with_image(u="images/", p="a.png")))
    embedded = with_image(e=1, p=f"data:image/webp;base64,{base64.b64encode(green('WEBP')).decode()}")
    for source in (tmp_path / "a.json", embedded, zipped({"a/one.json": beside, "i/a.png": green()})):
        assert np.abs(picture(source)[5, 5] - np.array((0, 255, 0, 255))).max() <= 2


def test_no_image_outside_its_folder_is_read(tmp_path):
    (outside := tmp_path / "a.png").write_bytes(green())
    (folder := tmp_path / "inner").mkdir()
    for name in ("../a.png", str(outside)):
        (folder / "a.json").write_text(json.dumps(with_image(p=name)))
        for source in (folder / "a.json", with_image(p=name)):
            with pytest.raises(cp.MediaError, match=r"its image .*a\.png.* must be embedded"):
                cp.Lottie(source)


def test_a_lone_key_frame_holds():
    lone = {"a": 1, "k": [{"t": 0, "s": [0, 0]}]}
    assert np.array_equal(picture(animation(layer(SQUARE, fill(1, 0, 0), position=lone))), picture(SLIDING))


def test_what_is_left_out_is_reported():
    source = animation(layer(ty=5), layer(SQUARE, position={**still([0, 0]), "x": "wiggle(1, 2)"}))
    with pytest.warns(cp.LottieWarning, match="left out of the dict: expressions, text") as caught:
        assert cp.Lottie(source).omitted == ("expressions", "text")
    assert caught[0].filename == __file__


def doubling(count):
    assets = [{"id": str(each), "layers": [layer(ty=0, refId=str(each + 1))] * 2} for each in range(count)]
    return animation(layer(ty=0, refId="0"), assets=assets)


REPEATER = {"ty": "rp", "c": moving([1], [400])}
TOO_MANY = "more than 32,000 points"


def dashed(length):
    pattern = [{"n": name, "v": still(length)} for name in "dgo"]
    return {"ty": "st", "c": still([0, 0, 0, 1]), "o": still(100), "w": still(1), "d": pattern}


def enlarged(*shapes):
    return {"ty": "gr", "it": [*shapes, {"ty": "tr", "s": still([99_999, 100])}]}


def line(*corners):
    return still({"v": corners, "i": [[0, 0]] * len(corners), "o": [[0, 0]] * len(corners), "c": True})


BAD = {
    "many shapes under one fill": (animation(layer({"ty": "gr", "it": [DISC] * 2400}, fill(1, 0, 0))), TOO_MANY),
    "a detailed mask": (animation(layer(masksProperties=[{"pt": line(*[[1, 1]] * 11_000)}])), TOO_MANY),
    "tiny dashes": (animation(layer(DISC, dashed(0.001))), TOO_MANY),
    "a long dashed line": (animation(layer({"ty": "sh", "ks": line([0, 0], [0, -99_999])}, dashed(2))), TOO_MANY),
    "dashes round a vast shape": (animation(layer(enlarged(DISC), dashed(2))), TOO_MANY),
    "vast dashes": (animation(layer(enlarged(enlarged(DISC, dashed(2))))), "scaled to a length"),
    "negative dashes": (animation(layer(DISC, dashed(-2))), "negative length"),
    "empty": (b"", "not JSON"),
    "cut short": (TEXT.encode()[:99], "not JSON"),
    "other JSON": (b'{"a": 1}', "'layers' is missing"),
    "a list": (b"[]", "not a Lottie animation"),
    "a broken archive": (zipped({"a/one.json": TEXT})[:-30], "zip"),
    "no frames": (animation(op=0), "at least one frame"),
    "vast": (animation(w=20000), "16384"),
    "a vast number": (animation(layer(position=still([1e30, 0]))), "beyond 100,000"),
    "too many values": (b"[" + b"0," * 2_000_001 + b"0]", "more than 2,000,000 values"),
    "brackets": (b"[" * 100_000, "64 deep"),
    "holds itself": (animation(layer(ty=0, refId="a"), assets=[{"id": "a", "layers": [layer(ty=0, refId="a")]}]), "64"),
    "its own parent": (animation(layer(ind=1, parent=2), layer(ind=2, parent=1)), "holds itself"),
    "doubling": (doubling(40), "100,000 layers and shapes"),
    "repeaters": (animation(layer(SQUARE, REPEATER, REPEATER)), "100,000 layers and shapes"),
    "a star": (animation(layer({"ty": "sr", "pt": still(9e4)}, REPEATER)), "100,000 layers and shapes"),
    "a negative star": (animation(layer({"ty": "sr", "pt": still(-1)})), "negative number of points"),
    "a short gradient": (animation(layer({"ty": "gf", "g": {"p": 2, "k": still([0, 1, 1, 1])}})), "fewer colours"),
    "an empty key frame": (animation(layer(position={"a": 1, "k": [{"t": 0}]})), "has no value"),
    "a broken image": (with_image(p="data:image/png;base64,AAAA"), "its image 'a' cannot be read"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_and_changes_nothing(name):
    actor, (source, message) = cp.Lottie(SLIDING), BAD[name]
    with pytest.raises(cp.MediaError, match=message):
        actor.source = source
    assert actor.source is SLIDING and actor.duration == 2


def test_an_outline_just_inside_the_limit_is_drawn():
    many = animation(layer(*[DISC] * 2200, fill(1, 0, 0)), layer(SQUARE, dashed(0.5)))
    assert tuple(picture(many)[10, 10]) == (255, 0, 0, 255)


def test_json_text_is_a_source():
    actor = cp.Lottie(f"\ufeff\n{TEXT}")
    assert (actor.duration, actor.natural_size) == (2, (50, 20))


def test_what_a_file_unpacks_to_is_limited(monkeypatch):
    monkeypatch.setattr(lottie_file, "MAX_BYTES", 2**20)
    spaces = b" " * (2**20 + 1)
    for data in (spaces, gzip.compress(spaces), zipped({"a/one.json": spaces})):
        with pytest.raises(cp.MediaError, match="more than 1 MiB"):
            cp.Lottie(data)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "rlottie_python.rlottie_wrapper", None)
    with pytest.raises(cp.MediaError, match=r"clutterpy\[lottie\]"):
        cp.Lottie(SLIDING)


def test_a_destroyed_animation_is_freed_at_once(stage):
    gc.disable()
    try:
        stage.add_child(actor := cp.Lottie(SLIDING, loop=True))
        stage.update()
        native, gone = actor._content._animation, [weakref.ref(each) for each in (actor, *actor._content._drawn)]
        actor.destroy()
        del actor
        stage.update()
        assert not native.animation_p and [each() for each in gone] == [None, None] and stage.timers == []
    finally:
        gc.enable()
