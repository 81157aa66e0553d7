"""The further scenes in clutterpy."""

from __future__ import annotations

import more_scenes

# isort: split
import clutterpy as cp
import harness
import scenes
from clutterpy import widgets as w
from harness import Apply
from scenes import HEIGHT, INK, WIDTH


def feed(stage: cp.Stage, scene: more_scenes.Feed) -> Apply:
    view = w.ListView(scene, width=WIDTH, height=HEIGHT)
    stage.add_child(view)
    return lambda offset: setattr(view, "scroll_y", offset)


def compass(stage: cp.Stage, scene: more_scenes.Compass) -> Apply:
    world = cp.Actor(x=WIDTH / 2, y=HEIGHT / 2)
    for x, y, color, label in scene.pins:
        world.add_child(cp.Actor(x=x, y=y, width=16, height=16, corner_radius=8, background_color=color))
        world.add_child(cp.Text(label, x=x, y=y + 20, font_size=12, color=INK))
    stage.add_child(world)
    return lambda angle: setattr(world, "rotation_z", angle)


def sparklines(stage: cp.Stage, scene: more_scenes.Sparklines) -> Apply:
    panels = []
    for x, y, _, _ in scene.panels:
        curve = cp.Shape(x=10, width=280, height=128, stroke=scenes.COLORS[0], stroke_width=2)
        caption = cp.Text(x=10, y=8, font_size=scenes.FONT_SIZE, color=INK)
        size = {"width": 300, "height": 128, "corner_radius": 8}
        stage.add_child(cp.Actor(x=x, y=y, background_color="white", children=[curve, caption], **size))
        panels.append((curve, caption))

    def update(changes: list[tuple[str, str]]) -> None:
        for (curve, caption), (path, markup) in zip(panels, changes, strict=True):
            curve.path, caption.markup = path, markup

    return update


class Clutterpy:
    """clutterpy's actors and widgets, with default options."""

    version = "clutterpy"

    def __init__(self) -> None:
        self.stage = cp.Stage(WIDTH, HEIGHT, background_color=scenes.BACKGROUND)

    def build(self, name: str, scene: scenes.Scene[object]) -> Apply:
        apply: Apply = globals()[name](self.stage, scene)
        self.stage.show(position=(0, 0), vsync=False)
        return apply

    def present(self) -> None:
        self.stage.advance(1 / 60)
        self.stage.update()

    def settle(self) -> None:
        self.stage.update()


if __name__ == "__main__":
    harness.main(Clutterpy)
