"""Text in an SVG that an `Image` shows."""

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import testing
from clutterpy import widgets as w
from clutterpy.text import fonts
from tests.vector.files import ink, svg


def text(attributes="", words="Room 12", more=""):
    return svg(f'{more}<text x="5" y="35" font-size="30" {attributes}>{words}</text>', 'width="200" height="50"')


@pytest.fixture
def installed_font(monkeypatch):
    """The system has one font, named "Installed"."""
    face = fonts.Face(fonts.font_stack("monospace", 400, False).primary.face.hb.blob, 0)
    face.families = ["DejaVu Sans Mono", "Installed"]
    monkeypatch.setattr(fonts, "_system_faces", lambda: [face])
    before = cp.use_system_fonts(False)
    cp.use_system_fonts(True)
    yield
    cp.use_system_fonts(False)
    cp.use_system_fonts(before)


def reach(pixels):
    return np.flatnonzero(pixels.any(0))[-1]


@pytest.mark.parametrize("family", ["", "sans-serif", "serif", "cursive", "Arial", "'No Such', Nothing"])
def test_it_is_drawn_in_the_default_font_if_in_no_other(family, recwarn):
    with testing.reproducible():
        drawn = ink(text(f'font-family="{family}"' if family else ""))
        assert drawn.sum() > 300
        assert (drawn == ink(text('font-family="DejaVu Sans"'))).all()
    assert not recwarn


@pytest.mark.parametrize(
    ("attributes", "more", "properties"),
    [
        ('font-family="monospace"', "", {"font_family": "monospace"}),
        ('font-family="Nothing, inter"', "", {"font_family": "Inter"}),
        ('font-weight="bold"', "", {"font_weight": "bold"}),
        ('class="a"', "<style>.a { font: bold 30px Inter }</style>", {"font_family": "Inter", "font_weight": 700}),
    ],
)
def test_it_has_the_font_that_text_would(attributes, more, properties):
    assert reach(ink(text(attributes, more=more))) == pytest.approx(
        3 + cp.Text("Room 12", font_size=30, **properties).width, abs=2
    )


def test_a_font_is_inherited_through_use():
    body = '<defs><text id="t" x="5" y="35" font-size="30">Room 12</text></defs><use href="#t" font-family="mono"/>'
    assert (ink(svg(body, 'width="200" height="50"')) == ink(text('font-family="monospace"'))).all()


def test_italics_are_made_up():
    upright, slanted = ink(text(words="l")), ink(text('font-style="italic"', "l"))
    assert reach(slanted[14:15]) - reach(upright[14:15]) >= 3 and reach(slanted[34:35]) == reach(upright[34:35])


def test_what_a_font_lacks_comes_from_another():
    with testing.reproducible():
        assert (ink(text('font-family="Inter"', "שלום")) == ink(text(words="שלום"))).all()
        mixed = ink(text('font-family="Inter"', "Room שלום"))
        assert (mixed[:, :85] == ink(text('font-family="Inter"', "Room"))[:, :85]).all() and reach(mixed) > 140


@pytest.mark.parametrize("kind", [cp.Image, cp.Drawing])
def test_reproducible_keeps_system_fonts_out_even_of_what_is_shown_already(kind, installed_font):
    for stroke in ("none", "black"):
        with cp.Stage(200, 50, children=[kind(text(f'font-family="Installed" stroke="{stroke}"'))]) as stage:
            installed = reach(stage.snapshot()[..., 0] < 128)
            with testing.reproducible():
                assert reach(stage.snapshot()[..., 0] < 128) == pytest.approx(reach(ink(text())), abs=2) != installed


def test_text_in_an_svg_inside_the_svg_is_drawn(tmp_path):
    (tmp_path / "inner.svg").write_bytes(text('font-family="Arial"'))
    (tmp_path / "outer.svg").write_bytes(
        svg('<image href="inner.svg" width="200" height="50"/>', 'viewBox="0 0 200 50"')
    )
    assert ink(tmp_path / "outer.svg").sum() > 300


def test_an_icon_with_text_follows_the_fonts(installed_font):
    def icon(family):
        with cp.Stage(64, 64, children=[w.Icon(text(f'font-family="{family}"'), width=64, height=64)]) as stage:
            return stage.snapshot()

    installed = icon("Installed")
    with testing.reproducible():
        assert (icon("Installed") == icon("sans-serif")).all() and (icon("Installed") != installed).any()
