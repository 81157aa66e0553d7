"""Small scenes of widgets, text, shapes and effects. Each function gives the children of a stage."""

import datetime

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w

WIDTH, HEIGHT = 240, 150
SCENES = {}
STAR = "M50 5 L61 38 L96 38 L68 59 L79 93 L50 72 L21 93 L32 59 L4 38 L39 38 Z"
WAVE = """
uniform float depth;
vec4 effect(vec2 uv) { return source(uv + vec2(0.0, sin(uv.x * 12.0) * depth / actor_size.y)); }
"""


def build(name):
    children, settings = SCENES[name]
    return cp.Stage(WIDTH, HEIGHT, children=children(), **settings)


def scene(**settings):
    def add(function):
        SCENES[function.__name__] = function, settings
        return function

    return add


def column(*children):
    return [w.Column(*children, x=10, y=8, width=220)]


def photo():
    y, x = np.mgrid[:48, :64]
    return np.dstack((x * 4, y * 5, (x // 8 + y // 8) % 2 * 160 + 40)).astype(np.uint8)


def card(**properties):
    dot = cp.Actor(x=12, y=44, width=28, height=28, corner_radius=14, background_color="#ffd23f")
    label = cp.Text("Harbour view", x=12, y=12, color="white")
    look = {"x": 40, "y": 30, "width": 150, "height": 90, "corner_radius": 10, "background_color": "#2d5bdb"}
    return cp.Actor(**look | properties, children=[label, dot])


class Gauge(cp.Actor):
    """What it paints follows no property, so only its digest tells of a change."""

    ink, needle = cp.Color(200, 60, 40), 70.0

    def paint(self, painter):
        painter.fill(cp.Path().arc(60, 60, 50, 150, 390).stroked(8), "#c8ccd4")
        painter.polygon([(56, 60), (self.needle, 14), (64, 62)], self.ink)
        painter.rectangle(20, 105, self.needle, 6, self.ink, corner_radius=3)


# Widgets


@scene()
def buttons():
    return column(w.Button("Save"), w.Button("Delete", enabled=False), w.Toggle("Bold", checked=True))


@scene(theme="dark", background_color="#1c1d21")
def dark_buttons():
    return column(w.Button("Open", icon="check"), w.Switch("Wi-Fi", checked=True), w.Label("Connected"))


@scene()
def choices():
    return column(w.Checkbox("Remember me", checked=True), w.RadioGroup(["Small", "Large"], "Large"))


@scene()
def fields():
    return column(w.TextField("Ada Lovelace"), w.NumberField(42), w.Dropdown(["Oslo", "Lima"], "Lima"))


@scene()
def ranges():
    return column(w.Slider(0.37), w.ProgressBar(0.62), w.Separator(), w.Switch("Sound"))


@scene(text_direction="rtl")
def right_to_left():
    return column(w.Checkbox("שמור", checked=True), w.Slider(0.3), w.TextField("مرحبا"))


@scene()
def table():
    rows = {"city": ["Oslo", "Lima", "Pune", "Kobe"], "people": [709, 10092, 3124, 1522]}
    return [w.Table(rows, x=5, y=5, width=230, height=140)]


@scene()
def list_view():
    return [w.ListView([f"Track {number}" for number in range(200)], x=10, y=10, width=220, height=130)]


@scene()
def tabs():
    return [w.Tabs({"One": w.Label("First page"), "Two": w.Label("Second")}, x=5, y=5, width=230, height=140)]


@scene(scale_factor=1.5)
def date_card():
    return column(w.Card(w.Label("Due"), w.DateField(datetime.date(2024, 5, 17))))


@scene()
def plot():
    chart = w.Plot(width=WIDTH, height=HEIGHT)
    chart.line(np.arange(60), np.sin(np.arange(60) / 6))
    return [chart]


@scene()
def text_area():
    return [
        w.TextArea("\n".join(f"Line {number} of the letter" for number in range(30)), x=10, y=10, width=220, height=130)
    ]


# Text


@scene()
def paragraph():
    return [cp.Text("The quick brown fox jumps over the lazy dog, twice.", x=10, y=10, width=220, wrap="word")]


@scene()
def small_print():
    return [
        cp.Text(f"Terms apply, {size} px", x=10, y=14 * size - 90, font_size=size, color="#555")
        for size in range(7, 15)
    ]


@scene()
def markup():
    return [cp.Text(markup="<b>Bold</b>, <i>slanted</i>, <u>ruled</u>\n<tt>mono</tt> and <s>gone</s>", x=10, y=20)]


@scene(background_color="#10141c")
def pale_on_dark():
    return [
        cp.Text("Night mode", x=12, y=20, font_size=30, color="#e8ecf4"),
        cp.Text("at half", x=12, y=80, color="#ffffff80"),
    ]


@scene()
def turned_text():
    return [cp.Text("Sideways", x=40, y=20, font_size=26, rotation_z=23, color="#803090")]


@scene()
def huge_letter():
    return [cp.Text("g", x=50, y=-110, font_size=210, color="#205040")]


@scene(scale_factor=2)
def text_at_2x():
    return [cp.Text("Retina 0123", x=10.5, y=30, font_size=18, font_family="Inter", color="#223")]


# Shapes


@scene()
def borders():
    look = {"y": 30, "width": 60, "height": 80, "background_color": "#222222", "border_color": "#808080"}
    return [cp.Actor(x=15 + 75 * index, border_width=1, corner_radius=12 * index, **look) for index in range(3)]


@scene()
def gradients():
    fills = cp.LinearGradient("#ff6b35", "#2d5bdb", angle=30), cp.RadialGradient("#ffffff", "#106040")
    return [
        cp.Actor(x=10 + 115 * at, y=20, width=105, height=110, corner_radius=8, background_gradient=fill)
        for at, fill in enumerate(fills)
    ]


@scene()
def star():
    return [cp.Shape(STAR, x=70, y=25, fill="#ffd23f", stroke="#804000", stroke_width=2)]


@scene()
def hairlines():
    return [
        cp.Shape(f"M0 0 C60 {20 * at} 140 {-10 * at} 220 30", x=10, y=15 * at, stroke="#445566", stroke_width=0.5 * at)
        for at in range(1, 6)
    ]


@scene()
def chart_line():
    x = np.linspace(5, 235, 400)
    return [cp.Polyline(np.column_stack((x, 75 + 50 * np.sin(x / 17) * np.cos(x / 5))), stroke="#2d5bdb")]


@scene()
def sprites():
    points = np.random.default_rng(1).uniform(5, (235, 145), (200, 2))
    return [cp.Sprites(points, sizes=7, colors="#3355cc80", roundness=1, width=WIDTH, height=HEIGHT)]


@scene()
def custom_paint():
    return [Gauge(x=60, y=15, width=120, height=120)]


@scene()
def pictures():
    return [
        cp.Image(photo(), x=8, y=20, width=110, height=100, corner_radius=12),
        cp.Image(photo(), x=150, y=30, width=70, height=50, rotation_z=15),
    ]


@scene()
def mesh():
    class Mesh(cp.Actor):
        def paint(self, painter):
            painter.polygon([(3.3, 5.1), (190.7, 31.9), (70.2, 118.4)], colors=[(255, 0, 0), (0, 200, 0), (0, 0, 255)])

    return [Mesh(x=20, y=12, width=200, height=125)]


@scene()
def turned_clip():
    return [card(clip_to_allocation=True, rotation_z=12, pivot=(0.5, 0.5), width=100, height=60)]


@scene(background_color="transparent")
def on_nothing():
    return [card(shadow_color="#00000070", shadow_blur=12)]


# Effects


@scene()
def box_shadow():
    return [card(shadow_color="#00000060", shadow_blur=14, shadow_offset=(0, 5))]


@scene()
def blur():
    return [card(effects=[cp.BlurEffect(3)])]


@scene()
def drop_shadow():
    return [cp.Shape(STAR, x=70, y=20, fill="#e04060", effects=[cp.DropShadowEffect(4, (3, 5), "#00000090")])]


@scene()
def effect_chain():
    return [card(effects=[cp.DesaturateEffect(0.5), cp.BlurEffect(1.5), cp.BrightnessContrastEffect(0.1, 0.3)])]


@scene()
def faded_group():
    return [cp.Image(photo(), width=WIDTH, height=HEIGHT), card(opacity=0.6)]


@scene()
def glass():
    return [cp.Image(photo(), width=WIDTH, height=HEIGHT), card(background_color="#ffffff40", backdrop_blur=6)]


@scene()
def shader():
    return [card(effects=[cp.ShaderEffect(WAVE, outset=6, depth=4)])]


@scene()
def page_turn():
    return [card(effects=[cp.PageTurnEffect(0.35, 30, 14)])]


@scene()
def perspective():
    return [card(rotation_y=35, pivot=(0.5, 0.5))]


@scene()
def blend_modes():
    modes = "multiply", "overlay", "color-dodge", "soft-light"
    look = {"y": 30, "width": 52, "height": 90, "corner_radius": 12, "background_color": "#d08030"}
    discs = [cp.Actor(x=6 + 58 * at, blend=mode, **look) for at, mode in enumerate(modes)]
    return [cp.Image(photo(), width=WIDTH, height=HEIGHT), *discs]


@scene()
def masks():
    return [
        card(mask=cp.LinearGradient("black", "transparent")),
        cp.Image(photo(), x=170, y=95, mask=cp.Text("Hi", font_size=44)),
    ]


@scene()
def conic_gradient():
    fill = cp.ConicGradient("red", "gold", "teal", "navy")
    return [cp.Actor(x=60, y=15, width=120, height=120, corner_radius=60, background_gradient=fill)]


@scene()
def particles():
    return [
        cp.Particles(
            emitter=(120, 75),
            rate=200,
            speed=(20, 70),
            size_over_life=(9, 3),
            color_over_life=("gold", "#ff634700"),
            seed=7,
        )
    ]
