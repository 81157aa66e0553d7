"""Deferred lighting: the scene fills a G-buffer, and 48 moving lights read it."""

import colorsys
import math
import random
from collections.abc import Sequence
from typing import Unpack

from _launch import launch
from _movable import Movable

import clutterpy as cp
from clutterpy import graph
from clutterpy.keywords import ActorKeywords

WIDTH, HEIGHT, REACH = 880, 560, 130

# A geometry pass returns the albedo, and puts the normal in the second attachment.
TILE = """
vec4 fragment(vec4 color, vec2 uv) {
    vec2 from_middle = uv * 2.0 - 1.0;
    vec2 bevel = sign(from_middle) * smoothstep(0.75, 1.0, abs(from_middle));
    output1 = vec4(normalize(vec3(bevel * 1.5, 1.0)) * 0.5 + 0.5, 1.0);
    return color;
}"""
DOME = """
vec4 fragment(vec4 color, vec2 uv) {
    vec2 from_middle = uv * 2.0 - 1.0;
    output1 = vec4(vec3(from_middle, sqrt(max(1.0 - dot(from_middle, from_middle), 0.0))) * 0.5 + 0.5, 1.0);
    return color;
}"""
AMBIENT = """
uniform sampler2D albedo;
vec4 fragment(vec4 color, vec2 uv) { return color * texture(albedo, uv); }"""
LIGHT = """
uniform sampler2D albedo, normals;
vec4 fragment(vec4 color, vec2 uv) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2.0 - 1.0);
    vec2 offset = 1.0 - uv * 2.0;
    vec3 to_light = normalize(vec3(offset, 0.25));
    float falloff = 1.0 - smoothstep(0.0, 1.0, length(offset));
    float gloss = pow(max(dot(normal, normalize(to_light + vec3(0.0, 0.0, 1.0))), 0.0), 60.0);
    vec3 lit = texelFetch(albedo, pixel, 0).rgb * max(dot(normal, to_light), 0.0) + 0.35 * gloss;
    float bulb = 1.0 - smoothstep(0.01, 0.035, length(offset));
    return vec4(color.rgb * lit * falloff + bulb, 0.0);
}"""


class Surface(cp.Actor):
    """A box that is drawn by one named pass."""

    def __init__(
        self, color: Sequence[int] | str, render_pass: graph.RenderPass, **properties: Unpack[ActorKeywords]
    ) -> None:
        self.material = cp.Material(color, techniques=[graph.Technique(render_pass)])
        super().__init__(**properties)

    def paint(self, painter: cp.Painter) -> None:
        painter.rectangle(0, 0, self.width, self.height, self.material, corner_radius=self.corner_radius)


def ball(number: int, x: float, y: float, size: float, dome: graph.RenderPass) -> cp.Actor:
    """The passes draw no focus ring, so a ball that has the focus turns gold."""
    plain, gold = (Surface(each, dome, width=size, height=size, corner_radius=size / 2) for each in ("#f4efe6", "gold"))
    actor = Movable(f"Ball {number}", x=x, y=y, children=[plain, gold])
    gold.visible = False
    actor.focus_gained.connect(lambda: setattr(gold, "visible", True))
    actor.focus_lost.connect(lambda: setattr(gold, "visible", False))
    return actor


def build() -> cp.Stage:
    stage, dice = cp.Stage(WIDTH, HEIGHT, title="Deferred lighting", background_color="black"), random.Random(2)
    # The floor and the lights reach past the walls.
    stage.add_child(room := cp.Actor(width=WIDTH, height=HEIGHT, clip_to_allocation=True))
    tile, dome = graph.RenderPass("geometry", TILE), graph.RenderPass("geometry", DOME)
    for y in range(0, HEIGHT, 40):
        for x in range(-y % 80 - 80, WIDTH, 80):
            grey = dice.randint(150, 200)
            room.add_child(Surface((grey, grey, grey + 15), tile, x=x + 1, y=y + 1, width=78, height=38))
    for index in range(15):
        size, x, y = dice.randint(50, 110), 40 + index % 5 * 170, 40 + index // 5 * 175
        room.add_child(ball(index + 1, x + dice.randint(0, 30), y, size, dome))

    room.add_child(Surface("#14182a", graph.RenderPass("light", AMBIENT), width=WIDTH, height=HEIGHT))
    light = graph.RenderPass("light", LIGHT, blend="add")
    colors = ([round(255 * part) for part in colorsys.hsv_to_rgb(index / 48, 0.75, 1)] for index in range(48))
    lights = [Surface(color, light, width=2 * REACH, height=2 * REACH) for color in colors]
    paths = [[dice.uniform(*limits) for limits in ((0.1, 0.4), (0, 7), (0.1, 0.4), (0, 7))] for _ in lights]
    for each in lights:
        room.add_child(each)

    def move(seconds: float = 0) -> None:
        for each, (across, x, down, y) in zip(lights, paths, strict=True):
            each.x = WIDTH * (0.5 + 0.46 * math.sin(across * stage.time + x)) - REACH
            each.y = HEIGHT * (0.5 + 0.44 * math.sin(down * stage.time + y)) - REACH

    move()
    stage.call_each_frame(move)
    buffer = graph.RenderTarget("albedo", "normals")
    stage.frame_graph = graph.Node(
        graph.RenderTargetSelector(buffer, graph.RenderPassFilter("geometry")),
        graph.RenderPassFilter("light", parameters={"albedo": buffer["albedo"], "normals": buffer["normals"]}),
    )
    return stage


if __name__ == "__main__":
    launch(build)
