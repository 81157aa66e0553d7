import numpy as np

import clutterpy as cp
import harness
import scenes


class Clutterpy(harness.Driver):
    """clutterpy actors, with default options."""

    version = "clutterpy"

    def __init__(self, variant, window=True):
        super().__init__(variant)
        self.stage = cp.Stage(scenes.WIDTH, scenes.HEIGHT, background_color=scenes.BACKGROUND)
        if window:
            self.stage.show(position=(0, 0), vsync=False)
        self.actors, self.progress = {}, 0.0

    def create(self, node):
        place = {"x": node.x, "y": node.y}
        if node.kind == "text":
            actor = cp.Text(node.text, font_size=node.h, color=node.color, **place)
        elif node.kind == "rect":
            actor = cp.Actor(width=node.w, height=node.h, background_color=(*node.color, node.alpha), **place)
        elif node.kind == "image":
            actor = cp.Image(self.textures[node.texture], width=node.w, height=node.h, **place)
            if node.alpha < 255:
                actor.opacity = node.alpha / 255
        else:
            if node.clip:
                place.update(width=node.w, height=node.h, clip_to_allocation=True)
            actor = cp.Actor(children=map(self.create, node.children), **place)
        if node.to:
            with actor.easing(1.0, "linear"):
                actor.x, actor.y = node.to
        self.actors[node.id] = actor
        return actor

    def build(self, scene):
        self.textures = [cp.Texture(np.frombuffer(rgb, np.uint8).reshape(h, w, 3)) for w, h, rgb in scene.textures]
        self.root = self.create(scene.root)
        self.stage.add_child(self.root)

    def apply(self, step):
        actors = self.actors
        for id, x, y in step.moves:
            actor = actors[id]
            actor.x, actor.y = x, y
        if step.progress is not None:
            self.stage.advance(step.progress - self.progress)
            self.progress = step.progress
        for id, _ in step.destroy:
            actors.pop(id).destroy()
        for node, index, _ in step.create:
            self.root.insert_child(index, self.create(node))

    def present(self):
        if not self.stage.update():  # the contract asks for a frame even when nothing has changed
            self.stage.queue_redraw()
            self.stage.update()


if __name__ == "__main__":
    harness.main(Clutterpy)
