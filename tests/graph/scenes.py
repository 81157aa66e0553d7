import clutterpy as cp
from clutterpy import graph as g

QUADRANTS = [(x, y, 0.5, 0.5) for y in (0, 0.5) for x in (0, 0.5)]


def box(x, y, width, height, color, **properties):
    return cp.Actor(x=x, y=y, width=width, height=height, background_color=color, **properties)


def fill(stage):
    """Opaque and translucent boxes, a rounded clip and a faded group."""
    for index in range(12):
        stage.add_child(box(8 + 14 * index, 6 + 9 * index, 30, 22, (20 * index, 200, 255 - 20 * index)))
    stage.add_child(box(30, 20, 90, 60, (255, 0, 0, 120), corner_radius=12))
    stage.add_child(
        box(120, 10, 50, 50, "navy", rotation_z=20, clip_to_allocation=True, children=[box(30, 30, 40, 40, "gold")])
    )
    stage.add_child(cp.Actor(opacity=0.5, children=[box(10, 90, 40, 40, "red"), box(30, 100, 40, 40, "blue")]))
    return stage


def four_cameras(cameras, passes=g.three_pass):
    views = [
        g.Viewport(rect, g.CameraSelector(each, passes(clear=False)))
        for rect, each in zip(QUADRANTS, cameras, strict=True)
    ]
    return g.Node(g.ClearBuffers(), *views)


class Painted(cp.Actor):
    def __init__(self, material, **properties):
        self.material = material
        super().__init__(**{"width": 40, "height": 40, **properties})

    def paint(self, painter):
        painter.rectangle(0, 0, self.width, self.height, self.material)
