"""`Stage.to_svg`, checked by having resvg draw the file."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest

import clutterpy as cp
from clutterpy import graph, testing
from clutterpy import widgets as w
from clutterpy.images.svg import Document
from clutterpy.text import fonts
from renderlist.toolkit import pixels_of
from tests.vector.files import svg, wrong_pixels

PHOTO = np.dstack([*np.meshgrid(np.arange(64) * 4, np.arange(48) * 5), np.full((48, 64), 90)]).astype(np.uint8)
STAR = "M50 5 80 95 5 35 95 35 20 95z"


def box(x=20, y=20, width=80, height=60, color="teal", **properties):
    return cp.Actor(x=x, y=y, width=width, height=height, background_color=color, **properties)


def stripes():
    return cp.Actor(children=[box(x, 0, 10, 120, "#e40") for x in range(5, 160, 20)])


def group(*children, **properties):
    return cp.Actor(children=list(children), **properties)


class Painted(cp.Actor):
    def __init__(self, draw, **properties):
        super().__init__(**properties)
        self.draw = draw

    def paint(self, painter):
        self.draw(painter)


def _over_children(painter):
    painter.paint_children()
    painter.rotate(20)
    painter.push_clip(cp.Path.from_svg(STAR))
    painter.rectangle(30, 0, 90, 70, "red")


def _framebuffer(painter):
    with painter.framebuffer(20, 20) as texture:
        painter.rectangle(0, 0, 15, 15, "red")
    painter.rectangle(10, 10, 80, 80, texture)


VECTORS = {
    "boxes": lambda: [box(10.3, 10.6), box(90.3, 10.6, color="#f008", corner_radius=(0, 20, 5, 30), border_width=4)],
    "turned": lambda: [
        box(rotation_z=25, scale_x=1.4, corner_radius=9, children=[box(5, 5, 20, 20, "gold")]),
        box(z=-50),
    ],
    "shadow": lambda: [box(shadow_color="#000a", shadow_blur=6, shadow_offset=(6, 8), corner_radius=8)],
    "gradients": lambda: [
        box(0, 0, background_gradient=cp.LinearGradient("red", "transparent", "blue", angle=30), color="white"),
        box(80, 0, background_gradient=cp.RadialGradient("white", "green", radius=(0.3, 0.7)), corner_radius=20),
        box(
            0,
            60,
            160,
            background_gradient=cp.LinearGradient("red", "red", "#00f8", "#0f0", stops=(0, 0.3, 0.3, 1), angle=9),
        ),
    ],
    "paths": lambda: [
        cp.Shape(
            cp.Path.from_svg(STAR, fill_rule="even-odd"), fill="gold", stroke="navy", stroke_width=3, dashes=(9, 4)
        ),
        cp.Shape("M90 20 Q150 0 140 100", stroke=cp.LinearGradient("red", "blue"), stroke_width=9, trim_end=0.7),
        cp.Polyline([(5, 110), (60, 90), (np.nan, 0), (90, 110), (150, 100)], stroke="green", stroke_width=5),
    ],
    "clips": lambda: [
        box(
            corner_radius=25, clip_to_allocation=True, children=[group(box(-9, -9, color="red"), clip=(0, 9, 200, 30))]
        ),
        Painted(_over_children, x=50, children=[box(color="blue")]),
    ],
    "fades": lambda: [
        group(box(), box(50, 40, color="red"), opacity=0.5),
        group(box(99, 0), box(120, 9, color="red"), opacity=0.5, offscreen_redirect="never"),
        box(visible=False, color="black"),
    ],
    "text": lambda: [
        cp.Text(markup="Plain <b>bold</b> <span color='red'><u>red</u></span>", font_size=15),
        cp.Text("some words that are justified here", y=20, width=120, wrap=True, text_align="justify"),
        cp.Text("abc (שלום!) 12", y=60, letter_spacing=1),
        cp.Text("أسطر، وتبدأ", x=80, y=100, font_family="Inter"),
        cp.Text("Cut short at the end", y=80, width=90, ellipsize=True, font_family="Inter", rotation_z=10),
    ],
    "large text": lambda: [cp.Text("g", font_size=210, y=-130, color="navy")],
    "lettering": lambda: [
        cp.Text("Hi", font_size=70, text_gradient=cp.LinearGradient("red", "blue"), text_outline_width=3)
    ],
    "clone": lambda: [source := box(children=[cp.Text("Twice")]), cp.Clone(source, x=90, y=70)],
    "blends": lambda: [
        stripes(),
        group(box(blend="difference"), clip=(0, 0, 80, 120)),
        Painted(lambda painter: painter.rectangle(90, 50, 60, 60, cp.Material("cyan", blend="multiply"))),
        group(box(99, 0, blend="multiply"), offscreen_redirect="always"),
    ],
    "masks": lambda: [
        box(mask=cp.LinearGradient("black", "transparent"), children=[box(40, 9, color="red")]),
        box(70, 20, 90, 99, mask=cp.Shape(STAR, fill="black", opacity=0.8), opacity=0.9),
        box(0, 80, mask=box(900)),
    ],
    "back face": lambda: [box(), box(120, color="red", rotation_y=180, backface_visible=False)],
}
WITH_PICTURES = {
    "images": lambda: [
        cp.Image(PHOTO, width=70, height=70, fit="cover", corner_radius=30),
        cp.Image(PHOTO, x=80, tint="#ff08", rotation_z=9),
        cp.Image(PHOTO[::16, ::16], y=75, width=40, filter="nearest"),
        cp.Image(PHOTO[::3, ::3], x=50, y=75, width=90, height=40, fit="tile"),
    ],
    "effect": lambda: [group(box(effects=[cp.BlurEffect(4)], opacity=0.8), clip=(0, 0, 90, 200), opacity=0.7, x=9)],
    "effect from outside": lambda: [box(-90, effects=[cp.DropShadowEffect(3, offset=(60, 0), color="black")])],
    "perspective": lambda: [box(rotation_y=50, children=[cp.Text("Far")]), box(99, rotation_x=50, perspective=99)],
    "glass": lambda: [
        stripes(),
        box(color="#fff4", backdrop_blur=5, corner_radius=9, shadow_color="#0008", shadow_blur=4),
    ],
    "faded glass": lambda: [
        stripes(),
        group(box(color="#fff4", backdrop_blur=5), box(90, blend="multiply"), opacity=0.8),
    ],
    "light": lambda: [
        stripes(),
        box(blend="add"),
        cp.Sprites([(90, 70), (99, 80)], sizes=30, colors="blue", blend="add"),
    ],
    "programs": lambda: [box(background_gradient=cp.ConicGradient("red", "blue")), Painted(_framebuffer, x=70)],
    "mesh": lambda: [Painted(lambda p: p.polygon([(9, 9), (150, 20), (60, 110)], colors=np.eye(3) * 255))],
}


@pytest.fixture(scope="module")
def shared_stage():
    with cp.Stage(160, 120) as stage:
        yield stage


@pytest.fixture
def show(shared_stage):
    def show(*children, scale=1):
        shared_stage.scale_factor = scale
        for child in children:
            shared_stage.add_child(child)
        return shared_stage

    with testing.reproducible():
        yield show
    for child in shared_stage.children:
        child.destroy()


def checked(stage):
    """The stage's SVG, once resvg has drawn it as the stage is drawn."""
    ours = stage.snapshot()
    text = stage.to_svg()
    assert (stage.snapshot() == ours).all()
    theirs = pixels_of(Document(io.BytesIO(text.encode()), None).texture(stage.scale_factor)).data
    ours, theirs = ours[..., :3].astype(int), theirs[..., :3].astype(int)
    assert np.ptp(ours) > 60 and wrong_pixels(ours, theirs) <= 2 and np.abs(ours - theirs).mean() < 2
    return text


def texts(text):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(text).iterfind(".//{*}text")]


@pytest.mark.parametrize("name", VECTORS)
def test_these_are_written_as_vectors(show, name):
    assert "<image" not in checked(show(*VECTORS[name](), scale=3 if name == "text" else 1))


@pytest.mark.parametrize("name", WITH_PICTURES)
def test_these_get_pictures_and_the_rest_stays_vector(show, name):
    text = checked(show(*WITH_PICTURES[name](), cp.Text("On top", x=30, y=40), scale=1.5))
    assert "<image" in text and texts(text) == ["On top"]


def test_a_drawing_comes_back_with_its_ids(show):
    stops = '<stop/><stop offset="1" stop-color="red"/>'
    ramp = f'<linearGradient id="g" x2=".3" spreadMethod="reflect">{stops}</linearGradient>'
    plan = svg(f'{ramp}<path id="hall" d="{STAR}" fill="url(#g)"/><text id="name" y="20">Hall</text>')
    with pytest.warns(cp.DrawingWarning, match="its @font-face rules$"):
        again = cp.Drawing(checked(show(cp.Drawing(plan))))
    assert again.rasterized == () and again.element_at(50, 50) in again["hall"].walk()
    assert [each.text for each in again["name"].walk() if isinstance(each, cp.Text)] == ["Hall"]


def test_widgets_keep_their_text_and_a_password_keeps_its_secret(show):
    area = w.TextArea("\n".join(f"line {n}" for n in range(99)), y=66, width=150, height=50)
    fields = w.TextField("secret", password=True, x=80, width=70), w.TextField(placeholder="Name", y=33)
    found = texts(text := checked(show(w.Button("Save"), *fields, area)))
    assert found[:4] == ["Save", "•" * 6, "Name", "line 0"] and "secret" not in text and "line 9" not in text


def test_users_text_stays_text(show, tmp_path):
    words = ["</text><script>&amp;", "\"'  ]]> <!--", "a\x00\x1b\ud800\uffffb"]
    stage = show(*(cp.Text(each, y=20 * n, id=each, font_family=f"{each}, sans") for n, each in enumerate(words)))
    stage.title = words[0]
    text = stage.to_svg(tmp_path / "stage.svg")
    root = ElementTree.parse(tmp_path / "stage.svg").getroot()
    assert texts(text)[:2] == words[:2] and root.findtext("{*}title") == words[0] == root.find("{*}g").get("id")
    assert {each.tag.partition("}")[2] for each in root.iter()} <= {
        "svg",
        "title",
        "style",
        "rect",
        "g",
        "text",
        "tspan",
    }


def test_the_glyphs_that_are_used_are_embedded(show):
    (data,) = re.findall("font/ttf;base64,([^)]*)", show(cp.Text("Hi")).to_svg())
    face = fonts.Face(fonts.harfbuzz().Blob(base64.b64decode(data)), 0)
    assert face.covers("Hi") and not face.covers("x") and len(data) < 20_000


def test_a_picture_is_embedded_once_and_only_as_far_as_it_shows(show):
    large = np.kron(PHOTO, np.ones((16, 16, 1), np.uint8))
    texture = cp.Texture(large)
    text = checked(show(*(cp.Image(texture, x=x, width=24, height=24, fit="cover") for x in (0, 50, 100))))
    (data,) = re.findall('png;base64,([^"]*)', text)
    assert PIL.Image.open(io.BytesIO(base64.b64decode(data))).size == (48, 48)


def test_a_frame_graph_of_ones_own_gives_one_picture(show):
    stage = show(box())
    for plain in (graph.three_pass(), graph.painter()):
        stage.frame_graph = plain
        assert "<image" not in stage.to_svg()
    try:
        stage.frame_graph = graph.CameraSelector(graph.Camera(80, 60, zoom=1.3), graph.adaptive())
        assert checked(stage).count("<image") == 1
    finally:
        stage.frame_graph = graph.adaptive()


def test_a_deep_tree_gives_a_file_that_parsers_take(show):
    actor = box(color="black")
    for level in range(1200):
        actor = group(actor, id=f"level {level}", width=200, height=200, opacity=0.5 if level == 9 else 1)
    assert checked(show(actor)).count("<g") < 70


def test_an_empty_stage_is_transparent_if_its_colour_is():
    with cp.Stage(9, 9, background_color="transparent") as stage:
        assert [each.tag[-5:] for each in ElementTree.fromstring(stage.to_svg())] == ["title"]


def test_a_line_too_long_to_shape_whole_is_still_drawn(show):
    checked(show(cp.Text("many words " * 3000)))
