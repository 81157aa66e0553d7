"""A town with a minimap. Drag the ground to pan, scroll to zoom, and click the map or steer it with the arrows."""

from _launch import launch
from _movable import STEPS
from _town import town

import clutterpy as cp
from clutterpy import graph
from clutterpy import widgets as w

WIDTH, HEIGHT = 900, 600
MAP = MAP_X, MAP_Y, MAP_WIDTH, MAP_HEIGHT = 640, 20, 240, 162


def build() -> cp.Stage:
    stage = cp.Stage(WIDTH, HEIGHT, title="Minimap", background_color="#14161f")
    world, _ = town(stage, 9, 6)
    camera = graph.Camera(700, 620)
    above = graph.Camera(world.width / 2, world.height / 2, MAP_WIDTH / world.width)

    # The layer "map" shows only in the minimap, and "hud" only over the window.
    window = cp.Actor(border_width=16, border_color="white", background_color="#ffffff30")
    chart = w.Widget(width=world.width, height=world.height, reactive=True, layers="map", children=[window])
    chart.role, chart.accessible_name, chart.focusable = "image", "Map", True
    frame = cp.Actor(x=MAP_X - 6, y=MAP_Y - 6, width=MAP_WIDTH + 12, height=MAP_HEIGHT + 12, layers="hud")
    frame.background_color, frame.corner_radius, frame.shadow_color, frame.shadow_blur = "#14161f", 8, "#000a", 8
    for actor in (world, chart, frame):
        stage.add_child(actor)

    stage.frame_graph = graph.Node(
        graph.CameraSelector(camera, graph.LayerFilter((), graph.three_pass(), exclude=["map", "hud"])),
        graph.LayerFilter("hud"),
        graph.Viewport(
            (MAP_X / WIDTH, MAP_Y / HEIGHT, MAP_WIDTH / WIDTH, MAP_HEIGHT / HEIGHT),
            graph.CameraSelector(above, graph.LayerFilter((), graph.three_pass(), exclude=["detail", "hud"])),
        ),
    )

    def look(x: float, y: float, zoom: float = 1.0) -> None:
        camera.x, camera.y = min(max(x, 0), world.width), min(max(y, 0), world.height)
        camera.zoom = min(max(camera.zoom * zoom, 0.5), 4)
        window.width, window.height = WIDTH / camera.zoom, HEIGHT / camera.zoom
        window.x, window.y = camera.x - window.width / 2, camera.y - window.height / 2

    def jump(event: cp.PointerEvent) -> None:
        look(event.x, event.y)  # already a point of the town, through the minimap's camera
        event.stop()

    def steer(event: cp.KeyPressEvent) -> None:
        if event.key in STEPS:
            look(camera.x + 4 * STEPS[event.key][0], camera.y + 4 * STEPS[event.key][1])
            event.stop()

    def follow(actor: cp.Actor | None) -> None:
        if actor is not None and actor.parent is world and not actor.has_pointer:
            look(actor.x, actor.y)

    stage.actions = [pan := cp.PanAction()]
    pan.panned.connect(lambda dx, dy: look(camera.x - dx, camera.y - dy))
    stage.scrolled.connect(lambda event: look(camera.x, camera.y, 1.1 if event.dy < 0 else 1 / 1.1))
    chart.pressed.connect(jump)
    stage.key_pressed.connect(steer)
    stage.focus_changed.connect(follow)
    look(camera.x, camera.y)
    return stage


if __name__ == "__main__":
    launch(build)
