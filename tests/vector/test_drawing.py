"""`Drawing`, against resvg's picture of the same file."""

# Markup reads best with an element on one line.
# ruff: noqa: E501

import gc
import io
import sys
import tempfile
import weakref

import numpy as np
import PIL.Image
import pytest

import clutterpy as cp
from clutterpy import testing
from clutterpy.vector import builder
from tests.vector.files import picture, svg, wrong_pixels

BOX = 'x="10" y="20" width="70" height="50"'
STOPS = '<stop stop-color="red"/><stop offset="60%" stop-color="blue" stop-opacity=".3"/><stop offset="1" stop-color="#0f0"/>'
PLAN = svg(
    """<style>.room { fill: #ddd; stroke: black; stroke-width: 2 }</style>
    <g id="wing" transform="translate(10 10)">
      <path id="hall" class="room" d="M0 0 H80 V20 H20 V80 H0 Z" data-seats="40"><title>Great hall</title></path>
      <circle id="tower" class="room" cx="55" cy="55" r="20"/>
      <text id="name" x="55" y="58" font-size="8" text-anchor="middle">Tower</text>
      <g id="stairs"><rect x="30" y="24" width="8" height="8"/></g>
    </g>"""
)

AS_ACTORS = {
    "shapes": f"""<rect {BOX} rx="12" ry="6" fill="teal"/><ellipse cx="50%" cy="50%" rx="1cm" ry="1em" fill="#f008"/>
        <polygon points="5,5 40,9 20,30" fill="hsl(40 100% 50%)"/><polyline points="5 95 50 75 95 95" stroke="navy"/>""",
    "strokes": """<g fill="none" stroke="purple" stroke-width="6"><path d="M10 40 30 10 50 40" stroke-linejoin="round"
        stroke-linecap="square"/><line x1="5" y1="60" x2="95" y2="60" stroke-dasharray="9 4" stroke-dashoffset="3"/>
        <rect x="60" y="10" width="30" height="30" rx="5" stroke-dasharray="20"/><path d="M9 80z" stroke-linecap="round"/></g>""",
    "stretched stroke": '<circle r="15" transform="translate(50 50) skewX(30) scale(2 1)" fill="gold" stroke="red" stroke-width="5"/>',
    "origin": f'<rect {BOX} transform="rotate(30)" transform-origin="center"/>',
    "even-odd": '<path d="M50 5 80 95 5 35 95 35 20 95z" fill-rule="evenodd"/>',
    "group opacity": f'<g opacity=".5"><rect {BOX}/><circle cx="70" cy="70" r="25" fill="red" stroke="blue"/></g>',
    "css": f"""<style>rect {{ fill: red }} g > .a {{ fill: green !important }} #b {{ fill: currentColor }}</style>
        <g color="blue"><rect class="a" {BOX} style="fill: black"/><rect id="b" width="30" height="30" fill="pink"/></g>""",
    "use": """<symbol id="s" viewBox="0 0 10 10"><circle cx="5" cy="5" r="6"/></symbol><defs><path id="p" d="M0 0h9v9z"/></defs>
        <use href="#s" x="5" y="5" width="40" height="40" fill="red"/><use xlink:href="#p" x="20" y="20" transform="scale(3)"/>""",
    "viewport": '<svg x="10" y="10" width="50" height="80" viewBox="0 0 9 9" preserveAspectRatio="xMaxYMid slice"><circle r="8"/></svg>',
    "linear": f"""<linearGradient id="t" spreadMethod="reflect">{STOPS}</linearGradient>
        <linearGradient id="g" href="#t" x2=".4" y2=".3"/><rect {BOX} fill="url(#g)" transform="rotate(9)"/>""",
    "radial": f"""<radialGradient id="g" gradientUnits="userSpaceOnUse" cx="40" cy="30" r="30" gradientTransform="skewY(20)">
        {STOPS}</radialGradient><rect {BOX} fill="url(#g)" stroke="url(#g)" stroke-width="14" fill-opacity=".5"/>""",
    "hard stop": f"""<radialGradient id="g" gradientTransform="rotate(9)"><stop offset=".5" stop-color="red"/><stop offset=".5"/>
        </radialGradient><rect {BOX} fill="url(#g)"/>""",
    "missing paint": f'<rect {BOX} fill="url(#none) red" stroke="url(#none)"/>',
    "clip": f"""<clipPath id="c"><circle cx="40" cy="40" r="25"/></clipPath>
        <g clip-path="url(#c)" transform="translate(9 4)"><rect {BOX}/></g>""",
    "clip in fractions": f"""<clipPath id="c" clipPathUnits="objectBoundingBox"><path d="M0 0 1 .5 0 1z"/></clipPath>
        <rect {BOX} clip-path="url(#c)"/>""",
    "clip of two": f"""<clipPath id="o"><rect width="60" height="99"/></clipPath><clipPath id="c" clip-path="url(#o)">
        <circle cx="30" cy="40" r="15"/><path d="M30 30v35h45z"/></clipPath><rect {BOX} clip-path="url(#c)"/>""",
    "mask": f"""<mask id="m"><rect width="99" height="60" fill="white"/><circle cx="40" cy="40" r="15" fill="#0a0"/></mask>
        <g mask="url(#m)" transform="translate(3 4)"><rect {BOX} fill="navy"/></g>""",
    "alpha mask": f"""<mask id="m" style="mask-type: alpha" maskUnits="userSpaceOnUse" x="0" y="0" width="50" height="99">
        <circle cx="40" cy="40" r="25" fill-opacity=".7"/></mask><rect {BOX} mask="url(#m)"/>""",
    "blend": f"""<rect {BOX} fill="orange"/><circle cx="70" cy="70" r="25" fill="cyan" style="mix-blend-mode: difference"/>
        <g opacity=".9"><circle cx="20" cy="20" r="18" fill="cyan" style="mix-blend-mode: multiply"/></g>""",
    "paint order": f"""<g paint-order="stroke" stroke="red" stroke-linejoin="round"><rect {BOX} fill="gold" stroke-width="12"/>
        <text x="9" y="95" stroke-width="4">Halo</text></g>""",
    "hidden": f"""<rect {BOX} display="none"/><g visibility="hidden"><rect {BOX}/><circle r="30" visibility="visible"/></g>
        <switch><rect {BOX} systemLanguage="de"/><circle cx="99" r="30"/><rect {BOX}/></switch>""",
    "text": """<text x="50" y="20" text-anchor="middle">  Room
        <tspan fill="red" font-weight="bold">12</tspan> </text><text font-size="14" transform="translate(20 90) rotate(-90)">Up</text>
        <text font-size="12" text-anchor="end"><tspan x="95" y="50">one</tspan><tspan x="95" dy="1.2em">and two</tspan></text>
        <text x="30" y="85" dominant-baseline="central">x<tspan dy="-5" font-size="70%">2</tspan></text>""",
}
AS_PICTURES = {
    "a filter": f'<filter id="f"><feTurbulence baseFrequency=".1"/></filter><rect {BOX} filter="url(#f)"/>',
    "a pattern as its fill": """<pattern id="p" width="10" height="10" patternUnits="userSpaceOnUse"><circle cx="5" cy="5" r="4"/></pattern>
        <g fill="url(#p)" transform="rotate(8)"><rect x="10%" y="20%" width="70%" height="50%"/></g>""",
    "markers": """<style>g { marker-end: url(#m); stroke: red }</style><marker id="m" overflow="visible"><circle r="9"/></marker>
        <g><path d="M10 10 70 70"/></g>""",
    "a textPath": '<path id="p" d="M5 80 Q50 0 95 80" fill="none"/><text><textPath href="#p">Along a curve</textPath></text>',
    "a radial gradient with a focus": f'<radialGradient id="g" fx=".2">{STOPS}</radialGradient><rect {BOX} fill="url(#g)"/>',
    "SVG path data: expected a number": '<path d="M10 10 H90 V90 L oops"/>',
}


@pytest.fixture(scope="module")
def shared_stage():
    with cp.Stage(200, 200) as stage:
        yield stage


@pytest.fixture
def stage(shared_stage):
    with testing.reproducible():
        yield shared_stage
    for child in shared_stage.children:
        child.destroy()


def assert_like_resvg(stage, drawing, data):
    ours, theirs = picture(stage, drawing), picture(stage, cp.Image(data, width=200))
    assert (theirs < 200).any(2).sum() > 400
    assert wrong_pixels(ours, theirs) <= 4 and np.abs(ours - theirs).mean() < 2


@pytest.mark.parametrize("name", AS_ACTORS)
def test_it_matches_resvg_with_actors_alone(stage, name):
    drawing = cp.Drawing(data := svg(AS_ACTORS[name]), width=200)
    assert drawing.rasterized == drawing.omitted == ()
    assert_like_resvg(stage, drawing, data)


@pytest.mark.parametrize("cause", AS_PICTURES)
def test_what_actors_cannot_express_is_rasterised_in_its_place(stage, cause):
    data = svg(
        f'<rect width="40" height="40" fill="cyan"/>{AS_PICTURES[cause]}<circle id="top" cx="50" cy="50" r="9"/>'
    )
    drawing = cp.Drawing(data, width=200)
    assert len(drawing.rasterized) == 1 and cause in drawing.rasterized[0] and isinstance(drawing["top"], cp.Shape)
    assert_like_resvg(stage, drawing, data)


@pytest.mark.parametrize(
    "steps",
    [
        '<feDropShadow dx="4" dy="5" flood-color="red" flood-opacity=".7"/>',
        '<feOffset in="SourceAlpha" dx="5"/><feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>',
        '<feGaussianBlur stdDeviation="2" result="glow"/><feBlend in="SourceGraphic" in2="glow"/>',
    ],
)
def test_only_the_shadow_of_an_element_is_rasterised(stage, steps):
    data = svg(f"""<filter id="f">{steps}</filter><circle id="dot" cx="85" cy="85" r="9" filter="url(#f)"/>
        <g id="floor" filter="url(#f)" opacity=".8" transform="rotate(3)"><rect id="room" {BOX} fill="teal"/></g>""")
    drawing = cp.Drawing(data, width=200)
    assert drawing.rasterized == ("<circle id='dot'>: its shadow", "<g id='floor'>: its shadow")
    assert drawing["room"].fill == cp.Color("teal") and isinstance(drawing["dot"], cp.Shape)
    assert drawing.element_at(80, 80).id == "room" and drawing.element_at(161, 80) is None
    assert_like_resvg(stage, drawing, data)


def test_the_root_itself_can_be_rasterised_and_needs_no_namespace(stage):
    data = f'<svg viewBox="0 0 100 100" width="50" filter="url(#f)">{AS_PICTURES["a filter"]}</svg>'.encode()
    assert_like_resvg(stage, cp.Drawing(data, width=200), data)


@pytest.mark.parametrize("paint", ["black", "url(#p)"])
def test_an_edge_is_sharp_at_any_zoom(stage, paint):
    pattern = '<pattern id="p" width="1" height="1"><rect width="200" height="200"/></pattern>'
    drawing = cp.Drawing(svg(f'{pattern}<circle cx="50" cy="50" r="40" fill="{paint}"/>'))
    stage.add_child(drawing)
    for zoom in (1, 3, 20):
        drawing.scale_x = drawing.scale_y = zoom
        drawing.x, drawing.y = 100 - 10 * zoom, 100 - 50 * zoom
        assert stage.snapshot()[100, 97:103, 0].tolist() == pytest.approx([255, 255, 255, 0, 0, 0], abs=16)


def test_what_is_left_out_is_reported():
    body = """<style>@media print { rect { fill: red } }</style><script>1</script><foreignObject id="html"/>
        <rect width="9" height="9" vector-effect="non-scaling-stroke"><animate/></rect><use href="other.svg#a"/>
        <image href="absent.png" width="9" height="9"/><image href="data:image/png;base64,AAAA" width="9" height="9"/>
        <switch><foreignObject/><text>Instead</text></switch>"""
    with pytest.warns(cp.DrawingWarning, match="<foreignObject id='html'>: content that is not SVG.*and 3 more"):
        notes = cp.Drawing(svg(body)).omitted
    tags = ["style", "script", "foreignObject", "rect", "animate", "use", "image", "image"]
    assert [each[1:].split(">")[0].split()[0] for each in notes] == tags


def test_a_picture_is_found_beside_the_file(stage, tmp_path):
    PIL.Image.new("RGB", (4, 4), "red").save(tmp_path / "red.png")
    (tmp_path / "a.svg").write_bytes(svg(f'<image href="red.png" {BOX}/>'))
    assert picture(stage, cp.Drawing(tmp_path / "a.svg"))[45, 45].tolist() == [255, 0, 0]


def test_elements_are_found_by_id_and_by_selector():
    drawing = cp.Drawing(PLAN)
    hall, tower = drawing.select(".room")
    assert hall is drawing["hall"] is drawing.find("hall") and tower.parent is drawing["wing"]
    assert drawing.attributes(hall)["data-seats"] == "40" and drawing.attributes(hall)["title"] == "Great hall"
    assert (*tower.to_stage(0, 0), tower.width) == pytest.approx((44, 44, 42))
    assert drawing["name"].text == "Tower" and hall.fill == cp.Color("#ddd") and hall.stroke_width == 2
    with pytest.raises(cp.InvalidValueError, match=r"no element 'towr'.*'tower'"):
        drawing["towr"]
    with pytest.raises(cp.InvalidValueError, match="not a CSS selector"):
        drawing.select("..")


def test_elements_are_picked_by_their_shapes(stage):
    drawing, taps = cp.Drawing(PLAN, width=200), []
    stage.add_child(drawing)
    for name in ("hall", "tower", "wing"):
        drawing[name].add_action(click := cp.ClickAction())
        click.clicked.connect(lambda _, name=name: taps.append(name))
        drawing[name].reactive = True
    driver = testing.Driver(stage)
    for point in ((30, 150), (130, 130), (88, 76), (165, 165), (70, 130)):
        driver.click(point)
    assert taps == ["hall", "tower", "wing"]
    found = [drawing.element_at(*point) for point in ((30, 150), (130, 130), (88, 76), (165, 165))]
    assert found == [drawing["hall"], drawing["name"], drawing["stairs"].children[0], None]


def test_a_transparent_fill_is_picked_and_no_fill_is_not():
    body = '<rect id="a" width="50" height="99" fill="transparent"/><rect id="b" width="99" height="99" fill="none"/>'
    drawing = cp.Drawing(svg(body))
    assert drawing.element_at(20, 20).id == "a" and drawing.element_at(70, 20) is None


def test_a_rasterised_element_is_picked_where_it_shows():
    drawing = cp.Drawing(svg(AS_PICTURES["markers"].replace("<path", '<path id="arrow"')))
    assert drawing.element_at(74, 70).id == "arrow" and drawing.element_at(60, 20) is None
    hatched = cp.Drawing(svg(AS_PICTURES["a pattern as its fill"].replace("<rect", '<rect id="room"')))
    assert all(hatched.element_at(x, 50).id == "room" for x in range(30, 45))


def test_hidden_elements_are_there_to_be_shown():
    drawing = cp.Drawing(svg('<g id="g" display="none"/><text id="t" visibility="hidden" fill="red">Closed</text>'))
    assert not drawing["g"].visible and not drawing["t"].visible and drawing["t"].color == cp.Color("red")


@pytest.mark.parametrize("library", ["cssselect2", "resvg_py", "svgelements"])
def test_a_missing_library_names_the_extra(library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(cp.ImageError, match=r"clutterpy\[svg\]"):
        cp.Drawing(svg(""))


def test_elements_are_restyled_and_animated(stage):
    drawing = cp.Drawing(PLAN, width=200)
    stage.add_child(drawing)
    tower = drawing["tower"]
    tower.pivot = 0.5, 0.5
    with tower.easing(1, "linear"):
        tower.fill, tower.scale_x = "red", 0.5
    stage.advance(1)
    drawing["name"].text = "I"
    pixels = stage.snapshot()[..., :3]
    assert pixels[150, 130].tolist() == [255, 0, 0] and pixels[130, 100].tolist() == [255, 255, 255]
    assert drawing["name"].to_stage(drawing["name"].width / 2, 0)[0] == pytest.approx(130)


@pytest.mark.parametrize(
    ("properties", "size", "corner"),
    [
        ({}, (100, 50), (100, 50)),
        ({"height": 100}, (200, 100), (200, 100)),
        ({"width": 200, "height": 200}, (200, 200), (200, 150)),
        ({"width": 200, "height": 200, "fit": "cover"}, (200, 200), (300, 200)),
        ({"width": 200, "height": 200, "fit": "fill"}, (200, 200), (200, 200)),
        ({"width": 220, "padding": 10}, (220, 120), (210, 110)),
    ],
)
def test_it_is_fitted_to_its_box(properties, size, corner):
    drawing = cp.Drawing(svg("", 'viewBox="0 0 100 50"'), **properties)
    assert drawing.page.to_stage(100, 50) == pytest.approx(corner) and (drawing.width, drawing.height) == size


def test_it_follows_its_size_and_its_fit(stage):
    drawing = cp.Drawing(svg('<rect width="100" height="100" fill="currentColor"/>'), color="red", height=100)
    stage.add_child(drawing)
    for name, value, columns in (("width", 50, 50), ("width", 180, 100), ("fit", "fill", 180)):
        setattr(drawing, name, value)
        assert (stage.snapshot()[50, :, :3] == (255, 0, 0)).all(1).sum() == columns


def test_a_file_is_the_same_however_it_was_saved(stage, tmp_path):
    text = PLAN.decode().replace("Tower", "Tür")
    (tmp_path / "a.svg").write_text(text.replace("\n", "\r\n"), "utf-16")
    latin = f'<?xml version="1.0" encoding="latin-1"?><!DOCTYPE svg [<!ENTITY grey "#ddd">]>{text.replace("#ddd", "&grey;")}'
    sources = text, tmp_path / "a.svg", io.BytesIO(text.encode("utf-8-sig")), latin, latin.encode("latin-1")
    first, *others = (picture(stage, cp.Drawing(each)) for each in sources)
    assert all((each == first).all() for each in others)


def _doubling(step, count=30):
    return "".join(step.format(level, level + 1) for level in range(count))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PLAN[:-9], "SVG cannot be read"),
        (svg("", 'viewBox="auto"'), "viewBox must be numbers, not 'auto'"),
        ("absent.svg", "absent.svg.*No such file"),
        (svg("<g>" * 5000 + "</g>" * 5000), "nested more than 100 deep"),
        (svg('<g id="a"><use href="#a"/></g>'), "'#a' is used inside itself"),
        (svg(_doubling('<g id="a{1}"><use href="#a{0}"/><use href="#a{0}"/></g>')), "more than 200,000 elements"),
        (svg(f'<path id="a" d="M0 0{" h1" * 99999}"/>' + '<use href="#a"/>' * 200), "bytes of paths and text"),
        (
            ('<!DOCTYPE svg [<!ENTITY a0 "ha">' + _doubling('<!ENTITY a{1} "&a{0};&a{0};">') + "]><svg>&a30;</svg>"),
            "entities expand",
        ),
        ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]><svg>&a;</svg>', "undefined entity"),
        (svg("<style>" + "g{fill:red}" * 500 + "</style>" + "<g/>" * 5000), "2,000,000 tests"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_is_refused_with_the_cause(data, message):
    with pytest.raises(cp.ImageError, match=message):
        cp.Drawing(data)


def test_the_count_of_pictures_is_limited(monkeypatch):
    monkeypatch.setattr(builder, "MAX_RASTERIZED", 2)
    with pytest.raises(cp.ImageError, match="more than 2 of its elements"):
        cp.Drawing(svg(AS_PICTURES["a filter"] * 3))
    monkeypatch.setattr(builder, "MAX_RASTERIZED_BYTES", 400)
    with pytest.raises(cp.ImageError, match="more than 400 bytes"):
        cp.Drawing(svg(AS_PICTURES["a filter"] * 2))


def test_a_destroyed_drawing_is_freed_without_the_collector(stage):
    gc.disable()
    try:
        drawing = cp.Drawing(PLAN.replace(b"</svg>", f"{AS_PICTURES['a textPath']}{AS_ACTORS['mask']}</svg>".encode()))
        actors = [weakref.ref(each) for actor in drawing.walk() for each in (actor, actor.mask) if each]
        picture(stage, drawing)
        del drawing
        stage.update()
        assert not any(each() for each in actors)
    finally:
        gc.enable()


def test_gravity_places_the_page():
    drawing = cp.Drawing(PLAN, width=300, height=100, gravity="right")
    assert drawing.page.allocation.x1 == 200
    drawing.gravity = 0.25, 0
    assert drawing.page.allocation.x1 == 50


@pytest.mark.parametrize("kind", [cp.Drawing, cp.Image])
def test_any_binary_file_is_a_source(kind):
    with tempfile.NamedTemporaryFile() as file:
        file.write(PLAN)
        file.seek(0)
        assert kind(file).width == 100
