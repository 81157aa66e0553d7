import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.label import _named_icons

SVG = '<svg viewBox="0 0 4 4"><path fill="{}" d="M0 0h2v4h-2z"/></svg>'


def half(ink, ground):
    picture = Image.new("RGBA", (64, 64), ground)
    ImageDraw.Draw(picture).rectangle((0, 8, 31, 55), ink)
    return picture


def encoded(picture, kind):
    picture.save(data := io.BytesIO(), kind)
    return data.getvalue()


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


SOURCES = {
    "svg text": lambda folder: "\n" + SVG.format("currentColor"),
    "svg bytes": lambda folder: SVG.format("white").encode(),
    "svg file": lambda folder: str(saved(folder, "a.svg", SVG.format("red").encode("utf-8-sig"))),
    "png file": lambda folder: saved(folder, "a.png", encoded(half("black", (0, 0, 0, 0)), "PNG")),
    "open file": lambda folder: io.BytesIO(encoded(half("blue", "white").convert("RGB"), "BMP")),
    "pillow": lambda folder: half("white", "black"),
    "array": lambda folder: np.asarray(half("lime", (0, 0, 0, 0))),
    "texture": lambda folder: cp.Texture(np.asarray(half("white", (0, 0, 0, 0)))),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_any_picture_is_tinted_by_the_theme(kind, tmp_path, cp_stage):
    cp_stage.width = cp_stage.height = 16
    cp_stage.add_child(icon := w.Icon(SOURCES[kind](tmp_path)))
    for cp_stage.theme, cp_stage.scale_factor in (("light", 1), ("dark", 2)):
        row = cp_stage.snapshot()[8 * int(cp_stage.scale_factor), :, :3].astype(int)
        assert row[len(row) // 4] == pytest.approx(icon.variable("--text")[:3], abs=2)
        assert row[-len(row) // 4] == pytest.approx(icon.variable("--background")[:3], abs=2)
    if "svg" in kind:  # it is drawn at the size that it is seen at
        assert len(np.unique(row, axis=0)) == 2


def test_whatever_has_an_icon_takes_a_picture(tmp_path, show, cp_stage):
    path = saved(tmp_path, "zoom-fit.svg", SVG.format("black").encode())
    command = w.Command("Fit", icon=path)
    button = show(w.Button(icon=path), w.TextField(icon=path), w.Toolbar(command), w.MenuItem("a", icon=path))
    path.unlink()
    with_icons = cp_stage.snapshot()
    assert button.icon == path and button.icon == command.icon and button.accessible_name == "zoom fit"
    command.icon = None
    assert (with_icons != cp_stage.snapshot()).any()


def test_what_is_no_picture(tmp_path):
    for source, cause in [
        (tmp_path / "none.svg", "none.svg.*No such file"),
        (b"words", "no known image format"),
        ("<svg", "the SVG cannot be read"),
        (3, "an icon is a name"),
    ]:
        with pytest.raises(cp.Error, match=cause):
            w.Icon(source)


def test_the_named_icons(cp_stage, cp_golden):
    cp_stage.width, cp_stage.height, cp_stage.scale_factor = 288, 124, 2
    cp_stage.layout, cp_stage.padding = cp.GridLayout(columns=14, spacing=4), 6
    for name in _named_icons():
        cp_stage.add_child(w.Icon(name))
    cp_golden(cp_stage)


def test_a_scene_file_finds_pictures_in_its_own_folder(tmp_path):
    path = saved(tmp_path, "a.png", encoded(half("black", "white"), "PNG"))
    scene = b"""[{"id": "b", "type": "Button", "icon": "a.png"}, {"id": "n", "type": "Icon", "icon": "save"},
        {"id": "m", "type": "Markdown", "text": "![](a.png)"}]"""
    script = cp.Script.from_file(saved(tmp_path, "ui.json", scene))
    assert (script["b"].icon, script["n"].icon, script["m"].children[0].role) == (path, "save", "image")
