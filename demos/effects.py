"""One postcard under each of the effects."""

import math

import numpy as np
from _launch import launch

import clutterpy as cp

WIDTH, HEIGHT = 192, 128
RIPPLE = """
uniform float time;
vec4 effect(vec2 uv) {
    vec2 away = (uv - 0.5) * actor_size;
    return source(uv + away / (length(away) + 1.0) * 2.5 * sin(length(away) * 0.3 - time * 4.0) / actor_size);
}
"""


class Flag(cp.DeformEffect):
    time = cp.Property(lambda value, name: float(value), 0.0)

    def deform(self, x, y, width, height):
        wave = x / 22 + y / 70 - self.time * 3
        return x, y + 9 * x / width * np.sin(wave), 0, 0.87 + 0.13 * np.cos(wave)


def postcard(*effects: cp.Effect) -> cp.Actor:
    return cp.Actor(
        width=WIDTH,
        height=HEIGHT,
        corner_radius=10,
        clip_to_allocation=True,
        background_gradient=cp.LinearGradient("#4b3fb5", "#ff6b81", "#ffc857", stops=(0, 0.5, 0.8)),
        effects=effects,
        children=[
            cp.Actor(x=112, y=40, width=48, height=48, corner_radius=24, background_color="#fff3c4"),
            cp.Shape("M0 96 L44 52 L78 88 L98 72 L136 104 L192 78 V128 H0 Z", fill="#5b3a8c"),
            cp.Shape("M0 112 Q50 88 100 108 T192 102 V128 H0 Z", fill="#12807a"),
            cp.Text("Greetings", font_family="Inter", x=14, y=10, font_size=20, font_weight="bold", color="white"),
        ],
    )


def frosted() -> cp.Actor:
    glass = cp.Actor(x=36, y=24, width=120, height=84, corner_radius=18, backdrop_blur=6, background_color="#fff3")
    glass.border_width, glass.border_color = 1, "#fff8"
    return cp.Actor(children=[postcard(), glass])


def shadowed() -> cp.Actor:
    ring = cp.Shape(cp.Path().ellipse(96, 64, 54), stroke="#ff6b81", stroke_width=12, dashes=(38, 18.5))
    label = cp.Text("Aa", font_family="Inter", x=66, y=36, font_size=46, color="#4b3fb5")
    return cp.Actor(children=[ring, label], effects=[cp.DropShadowEffect(offset=(4, 5), color="#0007")])


def build() -> cp.Stage:
    blur, ripple, flag = cp.BlurEffect(), cp.ShaderEffect(RIPPLE, time=0, outset=4), Flag()
    page = cp.PageTurnEffect(angle=35, radius=12)
    samples = {
        "No effect": postcard(),
        "Blur": postcard(blur),
        "Backdrop blur": frosted(),
        "Drop shadow": shadowed(),
        "Desaturate": postcard(cp.DesaturateEffect()),
        "Colourise": postcard(cp.ColorizeEffect("#7fe0ff")),
        "Contrast": postcard(cp.BrightnessContrastEffect(contrast=0.35)),
        "Brightness": postcard(cp.BrightnessContrastEffect(brightness=0.25)),
        "GLSL": postcard(ripple),
        "Mesh": postcard(flag),
        "Page turn, with a shadow": postcard(page, cp.DropShadowEffect()),
        "A chain of three": postcard(cp.ColorizeEffect(), cp.BlurEffect(1), cp.BrightnessContrastEffect(contrast=0.2)),
    }
    stage = cp.Stage(928, 584, title="Effects", background_color="#eceef6")
    for index, (title, sample) in enumerate(samples.items()):
        sample.x, sample.y = 32 + index % 4 * (WIDTH + 32), 32 + index // 4 * (HEIGHT + 56)
        stage.add_child(sample)
        stage.add_child(
            cp.Text(title, font_family="Inter", x=sample.x, y=sample.y + HEIGHT + 12, font_size=13, color="#23263a")
        )

    def step(_seconds: float) -> None:
        ripple.time = flag.time = stage.time
        blur.radius, page.period = 4 + 4 * math.sin(stage.time), 0.35 + 0.2 * math.sin(stage.time)

    step(0)
    stage.call_each_frame(step)
    return stage


if __name__ == "__main__":
    launch(build)
