"""A museum's touch kiosk: glass cards over a film, a floor plan to pinch, a cover flow, and an attract loop.

It fills the screen, which F11 changes; Ctrl+Q quits. Ctrl and the wheel stand for a pinch. It needs the extras
`video` and `svg`. `python demos/kiosk.py --film FILE` plays a visit with no display, and exports it.
"""

import math
import sys
from functools import partial
from typing import Any

from _kiosk_media import ENTRANCE, ROOMS, floor_plan, mountains, plate, sky
from _landscapes import LIGHTS
from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

IDLE_SECONDS, MAX_ZOOM = 30, 20
MINT, SKY, VIOLET, GOLD = "#5ef2b8", "#7cc8ff", "#d3a6ff", "#ffd479"
STYLE = """
:root { font-family: Inter; font-size: 18px; color: white; --focus-ring: #ffd479; }
@media (max-width: 800px), (max-height: 500px) { :root { font-size: 14px; } }
@media (min-width: 1600px) and (min-height: 900px) { :root { font-size: 30px; } }
.page { padding: 1.5em; gap: 1em; }
.display { font-size: 3.4em; font-weight: 800; }
.heading { font-size: 1.5em; font-weight: 700; }
.glass { backdrop-blur: 14px; background: #0b122680; border: 1px solid #ffffff38; border-radius: 1.2em; }
.tile, .panel { padding: 1em; gap: 0.5em; }
.tile { transition: scale 150ms ease-out; }
.tile:pressed { scale: 0.96; }
.tile Icon { width: 3em; height: 3em; color: #5ef2b8; }
.panel { width: 12em; }
Button { min-width: 3em; height: 3em; color: white; background: #27345c; border: none; border-radius: 1.5em; }
Button:pressed { background: #3d4f88; }
Button Icon { width: 1em; height: 1em; }
"""
FILL: dict[str, Any] = {"x_expand": True, "y_expand": True}


def title(text: str, **properties) -> w.Label:
    return w.Label(text, classes="display", text_gradient=cp.LinearGradient(MINT, SKY, VIOLET, angle=0), **properties)


def icon_button(icon: str, name: str, on_click) -> w.Button:
    return w.Button(icon=icon, accessible_name=name, on_click=on_click)


class FloorPlan(w.Widget):
    """Pinch or press + and - to zoom, drag or use the arrows to pan, and tap a room for the way to it."""

    room_chosen = cp.SignalSlot[[int]]()

    def __init__(self) -> None:
        self.drawing = cp.Drawing(floor_plan(), **FILL)
        self.route = cp.Shape(stroke=GOLD, stroke_width=5, stroke_cap="round", stroke_join="round")
        self.drawing.page.add_child(self.route)
        self.room = -1
        click, pan = cp.ClickAction(), cp.PanAction(content=self.drawing)
        pinch = cp.PinchAction(content=self.drawing, rotates=False, min_scale=1, max_scale=MAX_ZOOM)
        super().__init__(
            role="image",
            accessible_name="Floor plan",
            focusable=True,
            clip_to_allocation=True,
            layout=cp.BinLayout(),
            children=[self.drawing],
            actions=[click, pan, pinch],
            **FILL,
        )
        click.clicked.connect(self.tap)
        self.allocation_changed.connect(lambda *_: pan.pan_by(0, 0))  # back within bounds, after a resize
        for key, step in {"left": (60, 0), "right": (-60, 0), "up": (0, 60), "down": (0, -60)}.items():
            self.shortcut(key).connect(partial(pan.pan_by, *step))
        self.shortcut("+").connect(lambda: self.zoom_by(2))
        self.shortcut("-").connect(lambda: self.zoom_by(0.5))

    @property
    def zoom(self) -> float:
        return self.drawing.scale_x

    def look(self, zoom: float, x: float, y: float) -> None:
        """Scale and move the drawing, but never so far that it leaves the view."""
        self.drawing.scale_x = self.drawing.scale_y = zoom
        self.drawing.translation_x = min(max(x, self.width * (1 - zoom)), 0)
        self.drawing.translation_y = min(max(y, self.height * (1 - zoom)), 0)

    def zoom_by(self, factor: float) -> None:
        zoom, x, y = min(max(self.zoom * factor, 1), MAX_ZOOM), self.width / 2, self.height / 2
        across, down = self.drawing.from_stage(*self.to_stage(x, y)) or (x, y)
        with self.drawing.easing(0.35):
            self.look(zoom, x - across * zoom, y - down * zoom)

    def tap(self, event: cp.PointerEvent) -> None:
        for index, (id, *_) in enumerate(ROOMS):
            if self.drawing[id].contains(*event.position_in(self.drawing[id])):
                self.choose(index)

    def choose(self, index: int) -> None:
        self.room = index % len(ROOMS)
        for other, (id, _, _, color, *_) in enumerate(ROOMS):
            shape = self.drawing[id]
            assert isinstance(shape, cp.Shape)
            with shape.easing():
                shape.fill = cp.Color.parse(color).mix("white", 0.14 * (other == self.room))
        (x, y), (start, middle) = ROOMS[self.room][4], ENTRANCE
        self.route.path = f"M{start} {middle} H{x} V{y + (y - middle)}"
        cp.PropertyTransition(self.route, "trim_end", 1, from_=0, duration=0.9, mode="ease-in-out").start()
        self.room_chosen.emit(self.room)


def plan_page() -> cp.Actor:
    plan, name = FloorPlan(), w.Label("Tap a room", classes="heading")
    words, zoom = w.Label("Pinch the plan to look into the cases.", wrap=True, y_expand=True), w.Label("1×")

    @plan.room_chosen.connect
    def describe(index: int) -> None:
        name.text, words.text = ROOMS[index][1], ROOMS[index][5]

    plan.drawing.notify("scale_x").connect(lambda scale: setattr(zoom, "text", f"{scale:.0f}×"))
    zooming = w.Row(
        icon_button("minus", "Zoom out", lambda: plan.zoom_by(0.5)),
        icon_button("plus", "Zoom in", lambda: plan.zoom_by(2)),
        zoom,
    )
    step = w.Button("Next room", on_click=lambda: plan.choose(plan.room + 1))
    return w.Row(plan, w.Column(name, words, step, zooming, classes="glass panel", x_expand=False), spacing=16, **FILL)


class Cover(cp.Actor):
    """A picture with a reflection. It has a story on its back."""

    SIDE = 300

    def __init__(self, seed: int, light: str) -> None:
        self.caption, side = f"{light.title()}, plate {seed + 1}", self.SIDE
        picture = plate(seed, light)
        square: dict[str, Any] = {"width": side, "height": side}
        front = cp.Image(picture, fit="cover", backface_visible=False, **square)
        story = f"{self.caption}\nPrinted from the glass negative that the expedition brought home."
        self.back = cp.Text(story, font_size=24, font_family="Inter", wrap=True, padding=30, color="#2b2113", **square)
        self.back.background_color, self.back.backface_visible = "#f3e7cf", False
        self.back.pivot, self.back.rotation_y = (0.5, 0.5), 180
        reflection = cp.Actor(
            y=side + 4,
            width=side,
            height=side / 4,
            mask=cp.LinearGradient("#0007", "transparent"),
            children=[cp.Image(picture, fit="cover", y=side, scale_y=-1, **square)],
            clip_to_allocation=True,
            floating=True,
            backface_visible=False,
        )
        super().__init__(x=-side / 2, y=-side / 2, pivot=(0.5, 0.5), children=[reflection, front, self.back], **square)


class CoverFlow(w.Widget):
    """Drag, tap a side or use the arrows to leaf through. A tap on the middle, or Enter, turns the picture over."""

    STEP = 170
    position = cp.Property(cp.checks.number, 0.0, on_change=lambda self: self.arrange())
    turn = cp.Property(cp.checks.number, 0.0, on_change=lambda self: self.arrange())

    def __init__(self) -> None:
        self.covers = [Cover(seed, light) for seed, light in enumerate([*LIGHTS, *LIGHTS][:9])]
        self.shelf = cp.Actor(width=0, height=0, perspective=900, children=self.covers)
        self.caption = w.Label(classes="heading", x_align="center", y_align="end")
        self.goal = len(self.covers) // 2
        click, pan = cp.ClickAction(), cp.PanAction(axis="x", momentum=False)
        super().__init__(
            role="image",
            accessible_name="Pictures",
            focusable=True,
            layout=cp.BinLayout(),
            children=[self.shelf, self.caption],
            actions=[click, pan],
            **FILL,
        )
        self.position = self.goal
        click.clicked.connect(self.tap)
        pan.began.connect(lambda event: setattr(self, "turn", 0))
        pan.panned.connect(lambda dx, dy: setattr(self, "position", self.position - dx / self.pixels_a_step))
        pan.ended.connect(lambda event: self.go(round(self.position - 0.2 * pan.velocity[0] / self.pixels_a_step)))
        pan.cancelled.connect(lambda: self.go(round(self.position)))
        self.shortcut("left").connect(lambda: self.go(self.goal - 1))
        self.shortcut("right").connect(lambda: self.go(self.goal + 1))
        self.shortcut("enter").connect(self.turn_over)
        self.allocation_changed.connect(lambda *_: self.fit())

    @property
    def pixels_a_step(self) -> float:
        return self.STEP * self.shelf.scale_x

    def fit(self) -> None:
        scale = max(min(self.height / 1.7, self.width / 2.4) / Cover.SIDE, 0.01)
        self.shelf.scale_x = self.shelf.scale_y = scale
        self.shelf.translation_y = -0.2 * Cover.SIDE * scale

    def tap(self, event: cp.PointerEvent) -> None:
        x = event.position_in(self.shelf)[0]
        if abs(x) < Cover.SIDE / 2:
            self.turn_over()
        else:
            self.go(self.goal + (1 if x > 0 else -1))

    def go(self, index: int) -> None:
        self.goal = min(max(index, 0), len(self.covers) - 1)
        with self.easing(0.5):
            self.position, self.turn = self.goal, 0

    def turn_over(self) -> None:
        with self.easing(0.6, "ease-in-out"):
            self.turn = 180 if self.turn < 90 else 0

    def arrange(self) -> None:
        for index, cover in enumerate(self.covers):
            away = index - self.position
            side = min(max(away, -1), 1)
            cover.translation_x, cover.z = 70 * away + self.STEP * side, -160 * abs(side)
            cover.rotation_y = -62 * side + self.turn * (1 - abs(side))
        # Depth never changes the paint order, so the nearest must come last.
        order = sorted(self.covers, key=lambda cover: -abs(self.covers.index(cover) - self.position))
        for index, cover in enumerate(order):
            if self.shelf.children[index] is not cover:
                self.shelf.insert_child(index, cover)
        self.caption.text = order[-1].caption


def star(points: int, inner: float) -> cp.Path:
    angles = [math.pi * index / points for index in range(2 * points)]
    radii = [40, inner] * points
    return cp.Path().polygon([(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)])


class Attract(w.Pressable):
    """What calls to passers-by while nobody uses the kiosk."""

    def __init__(self, on_click) -> None:
        square: dict[str, Any] = {"view_box": (-50, -50, 100, 100), **FILL}
        emblem = cp.Shape(star(4, 12), fill=cp.ConicGradient(MINT, SKY, VIOLET, GOLD, MINT), morphs=True, **square)
        ring = cp.Shape(cp.Path().ellipse(0, 0, 48), stroke="white", stroke_cap="round", trim_end=0.3, **square)
        halo = cp.Shape(
            cp.Path().ellipse(0, 0, 70), fill=cp.RadialGradient("#4a78a8", "black"), blend="screen", **square
        )
        snow = cp.Particles(rate=25, lifetime=5, speed=(30, 90), direction=(75, 105), additive=True, floating=True)
        snow.color_over_life, snow.size_variation = ("transparent", SKY, SKY, "transparent"), 0.7
        words = w.Column(
            cp.Actor(layout=cp.BinLayout(), children=[halo, ring, emblem], natural_height=0, **FILL),
            title("Aurora Museum", x_align="center", text_outline_width=3, text_outline_color="#070c1c"),
            w.Label("Touch to begin", classes="heading", x_align="center"),
            cp.Actor(y_expand=True),
            classes="page",
            **FILL,
        )
        super().__init__(
            accessible_name="Begin", on_click=on_click, layout=cp.BinLayout(), children=[snow, words], **FILL
        )

        @self.allocation_changed.connect
        def spread_snow(*_) -> None:
            snow.emitter, snow.emitter_size = (self.width / 2, self.height / 4), (self.width, self.height / 2)

        shapes = {0: star(4, 12), 1 / 3: cp.Path().ellipse(0, 0, 30), 2 / 3: star(6, 22), 1: star(4, 12)}
        cp.KeyframeTransition(emblem, "path", shapes, duration=4.5, mode="ease-in-out", repeat=math.inf).start()
        cp.PropertyTransition(ring, "trim_offset", 1, duration=3, mode="linear", repeat=math.inf).start()


class Kiosk(w.PageStack):
    """Each page is made afresh, so that no visitor finds what the last one left."""

    def __init__(self) -> None:
        super().__init__(transition="fade", **FILL)
        self.idle: cp.Timer | None = None
        self.push(self.home())

    def home(self) -> cp.Actor:
        tiles = [
            self.tile(
                "search", "Floor plan", "Find your way to six rooms.", lambda: self.open("Floor plan", plan_page())
            ),
            self.tile("image", "Pictures", "Leaf through the archive.", lambda: self.open("Pictures", CoverFlow())),
            self.tile("moon", "Night sky", "Watch the lights for a while.", self.attract),
        ]
        arrivals = [
            cp.TransitionGroup(
                cp.PropertyTransition(tile, "opacity", 1, from_=0, duration=0.4),
                cp.PropertyTransition(tile, "translation_y", 0, from_=40, duration=0.5),
            )
            for tile in tiles
        ]
        cp.TransitionGroup(arrivals, stagger=0.12, delay=0.1, hold=True).start()
        cards = w.Row(*tiles, homogeneous=True, align="fill", spacing=20)
        room = [cp.Actor(y_expand=True) for _ in range(2)]
        return w.Column(
            title("Aurora Museum"), w.Label("Open today until ten"), room[0], cards, room[1], classes="page"
        )

    def tile(self, icon: str, name: str, words: str, on_click) -> w.Pressable:
        parts = [w.Icon(icon, x_align="start"), w.Label(name, classes="heading"), w.Label(words, wrap=True)]
        layout = cp.BoxLayout("vertical", align="fill")
        return w.Pressable(
            classes="glass tile",
            accessible_name=name,
            on_click=on_click,
            layout=layout,
            children=parts,
            x_expand=True,
            pivot=(0.5, 0.5),
        )

    def open(self, name: str, content: cp.Actor) -> None:
        bar = w.Row(icon_button("arrow-left", "Back", self.back), w.Label(name, classes="heading"), spacing=16)
        self.replace(w.Column(bar, content, classes="page"))
        self.give_focus(next(each for each in content.walk() if each.focusable))

    def give_focus(self, actor: cp.Actor) -> None:
        if self.stage is not None:
            self.stage.key_focus = actor

    def back(self) -> None:
        self.replace(self.home())

    def attract(self) -> None:
        if not isinstance(self.page, Attract):
            self.replace(page := Attract(self.back))
            self.give_focus(page)

    def stay_awake(self, event: cp.Event | None = None) -> None:
        if self.idle is not None:
            self.idle.cancel()
        if self.stage is not None:
            self.idle = self.stage.call_later(IDLE_SECONDS, self.attract)


def build(width: int = 960, height: int = 540) -> cp.Stage:
    kiosk = Kiosk()
    scenery = [cp.Video(sky(), id="sky", loop=True, fit="cover", **FILL), cp.Drawing(mountains(), fit="fill", **FILL)]
    stage = cp.Stage(width, height, title="Aurora Museum", theme="dark", layout=cp.BinLayout())
    stage.minimum_size = 640, 360
    for actor in *scenery, kiosk:
        stage.add_child(actor)
    w.StyleSheet(STYLE).attach(stage)
    kiosk.stay_awake()
    stage.captured.connect(kiosk.stay_awake)
    stage.shortcut("escape").connect(kiosk.back)
    stage.shortcut("f11").connect(lambda: setattr(stage, "fullscreen", not stage.fullscreen))
    stage.shortcut("primary+q").connect(stage.destroy)
    return stage


def run(stage: cp.Stage) -> None:
    stage.fullscreen = True
    cp.run(stage)


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] == "--film":
        from _kiosk_visit import film

        film(build(640, 360), sys.argv[2])
    else:
        launch(build, run)
