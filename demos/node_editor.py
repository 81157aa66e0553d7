"""A graph of 10,000 nodes. Drag a node or the background, zoom with the wheel, and press in the minimap to go there."""

from functools import partial

import numpy as np
from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

SIDE, WIDTH, HEIGHT, PITCH = 100, 132, 52, np.array([220, 96])
KINDS = {"Noise": "#5fd394", "Blur": "#7ea2ff", "Mix": "#f0b957", "Curve": "#d59bff", "Mask": "#ff8a8a"}
#: Nodes stand in square districts, with this many empty places between.
DISTRICT, STREET = 20, 4
MAP = 200 / ((SIDE + 4 * STREET) * PITCH[0])


class Node(cp.Actor):
    def __init__(self, number: int, kind: str, x: float, y: float) -> None:
        super().__init__(x=x, y=y, width=WIDTH, height=HEIGHT, reactive=True, cursor="move")
        self.number, self.kind = number, kind
        self.wires: list[Wire] = []
        self.background_color, self.corner_radius = "#282c36", 8
        self.add_child(cp.Text(f"{kind} {number}", font_family="Inter", x=16, y=21, font_size=13, color="#e9ebf0"))

    def paint(self, painter: cp.Painter) -> None:
        painter.rectangle(16, 12, 24, 4, KINDS[self.kind], corner_radius=2)
        for x in (0, WIDTH):
            painter.rectangle(x - 4, HEIGHT / 2 - 4, 8, 8, KINDS[self.kind], corner_radius=4)


class Wire(cp.Actor):
    def __init__(self, source: Node, sink: Node) -> None:
        super().__init__()
        self.source, self.sink = source, sink
        source.wires.append(self)
        sink.wires.append(self)

    def paint(self, painter: cp.Painter) -> None:
        (x0, y0), (x1, y1) = (
            (self.source.x + WIDTH, self.source.y + HEIGHT / 2),
            (self.sink.x, self.sink.y + HEIGHT / 2),
        )
        bend = max(abs(x1 - x0) / 2, 40)
        # Stroking is the costly part, so it waits until the wire is in view.
        if painter.in_view(min(x0, x1) - bend, min(y0, y1) - 1, abs(x1 - x0) + 2 * bend, abs(y1 - y0) + 2):
            curve = cp.Path().move_to(x0, y0).curve_to(x0 + bend, y0, x1 - bend, y1, x1, y1)
            painter.fill(curve.stroked(2), KINDS[self.source.kind] + "90")


class Editor(cp.Stage):
    def __init__(self, side: int) -> None:
        super().__init__(960, 600, title="Node editor", theme="dark", layout=cp.BinLayout())
        rng, count = np.random.default_rng(5), side * side
        cells = np.indices((side, side)).reshape(2, -1).T
        districts = cells // DISTRICT
        self.places = ((cells + districts * STREET) * PITCH + rng.uniform((-22, -16), (22, 16), (count, 2))).round()
        kinds = np.take(list(KINDS), districts @ (1, 2) + rng.poisson(0.5, count), mode="wrap").tolist()
        nodes = [Node(number, kinds[number], *place) for number, place in enumerate(self.places.tolist())]
        sinks = (cells[:, 0] + 1) * side + (cells[:, 1] + rng.integers(-1, 2, count)).clip(0, side - 1)
        wires = [Wire(node, nodes[sink]) for node, sink in zip(nodes, sinks, strict=True) if sink < count]
        self.world = cp.Actor(children=[*wires, *nodes], floating=True, width=0, height=0)
        self.canvas = w.Widget(children=[self.world], x_expand=True, y_expand=True, focusable=True)
        self.canvas.accessible_name, self.canvas.outline_offset = "Graph", -2
        self.held: Node | None = None
        w.StyleSheet(":root { font-family: Inter }").attach(self)
        self.origin = np.zeros(2)

        pan = cp.PanAction(threshold=0)
        pan.panned.connect(self.panned)
        self.canvas.add_action(pan)
        self.canvas.pressed.connect(lambda event: self.hold(event.target, pan))
        self.canvas.scrolled.connect(lambda event: self.zoom(1.004**-event.dy, event.x, event.y))
        for key, (dx, dy) in {"left": (80, 0), "right": (-80, 0), "up": (0, 80), "down": (0, -80)}.items():
            self.shortcut(key).connect(partial(self.move, dx, dy))

        self.colors = np.array([cp.Color.parse(KINDS[kind]).with_alpha(150) for kind in kinds])
        dots = cp.Image(self.overview(), width=200, height=88)
        self.minimap = w.Widget(role="image", accessible_name="Minimap", width=200, height=88, children=[dots])
        self.minimap.reactive = self.minimap.focusable = True
        pan.ended.connect(lambda event: setattr(dots, "source", self.overview()) if self.held else None)
        self.lens = cp.Actor(border_width=1, border_color="white", background_color="#fff3")
        self.minimap.add_child(self.lens)
        self.minimap.pressed.connect(self.jump)
        self.minimap.pointer_moved.connect(lambda event: self.jump(event) if event.buttons else None)
        self.scale = w.Label(classes="muted", x_expand=True, y_align="center")
        out = w.Button(icon="minus", accessible_name="Zoom out", classes="flat", on_click=lambda: self.zoom(0.8))
        closer = w.Button(icon="plus", accessible_name="Zoom in", classes="flat", on_click=lambda: self.zoom(1.25))
        panel = w.Card(
            w.Row(self.scale, out, closer, spacing=0), self.minimap, padding=(6, 12, 12), spacing=4, margin=16
        )
        panel.x_expand, panel.x_align, panel.y_align, panel.reactive = False, "end", "end", True
        self.add_child(self.canvas)
        self.add_child(panel)
        self.canvas.allocation_changed.connect(lambda box: self.move(0, 0))
        self.move(*(-PITCH * (side // 3) + 40))
        self.zoom(0.8)

    def overview(self) -> np.ndarray:
        """The minimap: two pixels for each node."""
        pixels, (x, y) = np.zeros((88, 200, 4), np.uint8), (self.places * MAP).astype(int).clip(0, (198, 87)).T
        pixels[y, x] = pixels[y, x + 1] = self.colors
        return pixels

    def hold(self, target: cp.Actor | None, pan: cp.PanAction) -> None:
        if self.held is not None:
            self.held.border_width = 0
        self.held = target if isinstance(target, Node) else None
        pan.momentum = self.held is None
        if self.held is not None:
            self.held.border_width, self.held.border_color = 2, KINDS[self.held.kind]
            self.world.add_child(self.held)

    def panned(self, dx: float, dy: float) -> None:
        if (node := self.held) is None:
            return self.move(dx, dy)
        self.places[node.number] += dx / self.world.scale_x, dy / self.world.scale_x
        node.x, node.y = self.places[node.number]
        for wire in node.wires:
            wire.queue_redraw()

    def move(self, dx: float, dy: float) -> None:
        world, ratio = self.world, MAP / self.world.scale_x
        self.origin += dx, dy
        world.x, world.y = self.origin.round()  # by whole pixels, a pan copies what is already drawn
        size = np.array((self.width, self.height)) * ratio
        self.lens.x, self.lens.y = (-self.origin * ratio).clip(0, (200, 88) - size)
        self.lens.width, self.lens.height = size
        self.scale.text = f"Zoom {world.scale_x:.0%}"

    def zoom(self, factor: float, x: float | None = None, y: float | None = None) -> None:
        world, (x, y) = self.world, (self.width / 2, self.height / 2) if x is None or y is None else (x, y)
        factor = min(max(world.scale_x * factor, 0.3), 4) / world.scale_x
        world.scale_x = world.scale_y = world.scale_x * factor
        self.move(*(self.origin - (x, y)) * (factor - 1))

    def jump(self, event: cp.PointerEvent) -> None:
        x, y = self.world.to_stage(*(np.array(event.position_in(self.minimap)) / MAP))
        self.move(self.width / 2 - x, self.height / 2 - y)


def build(side: int = SIDE) -> cp.Stage:
    return Editor(side)


if __name__ == "__main__":
    launch(build)
