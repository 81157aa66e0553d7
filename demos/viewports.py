"""One town in four viewports, through four cameras. Drag a house in any of them."""

import math

from _launch import launch
from _town import town

import clutterpy as cp
from clutterpy import graph

TITLES = ["Overview", "Following a car", "Turning", "Zooming"]


def build() -> cp.Stage:
    stage = cp.Stage(900, 620, title="Four viewports", background_color="#14161f")
    world, cars = town(stage, 5, 3)
    stage.add_child(world)
    middle = world.width / 2, world.height / 2 - 20
    cameras = _, chase, turning, zooming = [graph.Camera(*middle, zoom) for zoom in (0.4, 2, 0.8, 1)]

    views = []
    for index, (title, camera) in enumerate(zip(TITLES, cameras, strict=True)):
        x, y = index % 2 / 2, index // 2 / 2
        scene = graph.LayerFilter((), graph.three_pass(), exclude="labels")
        views.append(graph.Viewport((x + 0.004, y + 0.006, 0.492, 0.488), graph.CameraSelector(camera, scene)))
        label = cp.Actor(x=900 * x + 14, y=620 * y + 14, width=130, height=28, corner_radius=14, layers="labels")
        label.background_color = "#14161fd0"
        label.add_child(cp.Text(title, font_family="Inter", x=14, y=6, font_size=13, color="white"))
        stage.add_child(label)
    stage.frame_graph = graph.Node(*views, graph.LayerFilter("labels"))

    def move(seconds: float) -> None:
        chase.x, chase.y = cars[7].x + 13, cars[7].y + 6
        turning.rotation = 20 * stage.time
        zooming.zoom = 1.1 + 0.6 * math.cos(stage.time)

    stage.call_each_frame(move)
    return stage


if __name__ == "__main__":
    launch(build)
