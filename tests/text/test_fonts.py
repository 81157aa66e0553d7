import sys
from pathlib import Path

import pytest
from fontTools import subset
from fontTools.ttLib import TTFont

import clutterpy as cp
from clutterpy.text import fonts

from .conftest import FONTS, picture

DATA = Path(fonts.__file__).parent / "data"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    font, cutter = TTFont(FONTS / "LohitDevanagari-subset.ttf"), subset.Subsetter()
    cutter.populate(unicodes=[next(code for code in font.getBestCmap() if code > 0x900)])
    cutter.subset(font)
    font.save(path := tmp_path_factory.mktemp("fonts") / "small.ttf")
    return path


@pytest.fixture
def make(small, tmp_path):
    """Saves a face of the family Probe, in which a letter is `advance` ems wide."""

    def make(advance, style="Regular", legacy="Probe", flavor=None, **table):
        font = TTFont(small)
        font["name"].names = []
        for number, name in {1: legacy, 2: style, 4: f"{legacy} {style}", 16: "Probe"}.items():
            font["name"].setName(name, number, 3, 1, 0x409)
        glyph = next(iter(font.getBestCmap().values()))
        for each in font["cmap"].tables:
            each.cmap = {ord("a"): glyph}
        font["hmtx"][glyph] = advance * font["head"].unitsPerEm, 0
        for name in {"GPOS", "GSUB", "GDEF"}.intersection(font.keys()):
            del font[name]
        for name, value in {"usWeightClass": 400, "usWidthClass": 5, **table}.items():
            setattr(font["OS/2"], name, value)
        font.flavor = flavor
        font.save(path := tmp_path / f"{advance}.font")
        return path

    return make


def ems(family, **properties):
    return cp.Text("a", font_family=family, font_size=10, **properties).width / 10


@pytest.mark.parametrize("order", [1, -1])
def test_the_name_from_load_font_shows_that_face(order, make):
    files = {
        1: make(1),
        2: make(2, legacy="Probe Condensed", usWidthClass=3),
        3: make(3, legacy="Probe Light", usWeightClass=300),
    }
    names = {advance: cp.load_font(files[advance]) for advance in list(files)[::order]}
    names[4] = cp.load_font(make(4, "Bold", usWeightClass=700))
    assert {advance: ems(name) for advance, name in names.items()} == {1: 1, 2: 2, 3: 3, 4: 4}
    assert (names[1], ems("Probe", font_weight="bold"), ems("Probe", font_weight=300)) == ("Probe", 4, 3)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts(flavor, make, monkeypatch):
    whole = make(2, flavor=flavor)
    (cut := whole.with_name("cut.woff")).write_bytes(whole.read_bytes()[:200])
    with pytest.raises(cp.InvalidValueError, match=r"cut\.woff: it is not a whole WOFF file"):
        cp.load_font(cut)
    with monkeypatch.context() as patch, pytest.raises(cp.InvalidValueError, match=r"clutterpy\[woff\]"):
        patch.setitem(sys.modules, "fontTools.ttLib", None)
        cp.load_font(whole)
    assert ems(cp.load_font(whole)) == 2


def test_inter_is_bundled_with_its_weights_italic_and_licence():
    assert "Inter" in cp.font_families() and "OPEN FONT LICENSE" in (DATA / "LICENSE-Inter.txt").read_text("utf-8")
    widths = [cp.Text("Hamburgefonts", font_family="Inter", font_size=40, font_weight=w).width for w in (300, 400, 600)]
    assert widths[0] < widths[1] < widths[2] and widths[1] < cp.Text("Hamburgefonts", font_size=40).width
    assert fonts.font_stack("Inter", 400, True).primary.face.italic


def test_inter_keeps_its_contextual_forms_in_a_batch():
    def labels():
        return [cp.Text(f"{n} -> 3x4 (A-B) 12:30" * 2, font_family="Inter", y=n * 14) for n in range(10)]

    assert (picture(*labels()) == picture(*labels(), options=cp.RenderOptions.reference())).all()


def test_a_line_height_follows_a_font_that_is_loaded_later(make):
    from clutterpy import widgets as w

    with cp.Stage(children=[label := w.Label("a")]) as stage:
        with pytest.warns(cp.FontWarning):
            w.StyleSheet("Label { font: 40px/100px Probe }").attach(stage)
        cp.load_font(make(1))
        assert label.height == 100
