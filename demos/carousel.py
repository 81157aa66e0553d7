"""Three thousand overlapping, clipped, rotating actors. Click to tilt the wheel in perspective."""

import math

import numpy as np
from _launch import launch

import clutterpy as cp

RINGS, SIZE = 13, 760
COLORS = [cp.Color.parse(code) for code in ("#ffb86b", "#ff6b81", "#b86bff", "#4cc9f0", "#5ef2b8")]


def stripes() -> cp.Texture:
    y, x = np.mgrid[:32, :32]
    return cp.Texture(np.dstack((np.full((32, 32), 255), (x + y) // 4 % 2 * 70)).astype(np.uint8))


def spin(actor: cp.Actor, seconds: float, turn: float) -> None:
    cp.PropertyTransition(
        actor, "rotation_z", actor.rotation_z + turn, duration=seconds, mode="linear", repeat=math.inf
    ).start()


def tile(x: float, y: float, side: float, color: cp.Color, pattern: cp.Texture) -> cp.Actor:
    """A rounded tile that clips two children, which both stick out of it."""
    return cp.Actor(
        x=x - side / 2,
        y=y - side / 2,
        width=side,
        height=side,
        pivot=(0.5, 0.5),
        corner_radius=side / 4,
        clip_to_allocation=True,
        background_color=color,
        children=[
            cp.Image(pattern, x=-4, y=-4, width=side + 8, height=side + 8),
            cp.Actor(x=side / 2, y=side / 2, width=side, height=side, background_color="#14161f70"),
        ],
    )


def build() -> cp.Stage:
    stage = cp.Stage(SIZE, SIZE, title="Carousel", background_color="#14161f", reactive=True)
    stage.add_child(wheel := cp.Actor(x=SIZE / 2, y=SIZE / 2))
    pattern = stripes()
    for number in reversed(range(RINGS)):
        wheel.add_child(ring := cp.Actor())
        spin(ring, 40 + 4 * number, 360 * (-1) ** number)
        radius, count = 36 + 25.5 * number, 14 + round(10.5 * number)
        for index in range(count):
            angle, shade = math.tau * index / count, number / RINGS * (len(COLORS) - 1)
            color = COLORS[int(shade)].mix(COLORS[int(shade) + 1], shade % 1).mix("#14161f", index % 3 * 0.16)
            ring.add_child(each := tile(radius * math.cos(angle), radius * math.sin(angle), 20, color, pattern))
            each.rotation_z = math.degrees(angle) * 3
            spin(each, 6, 360)

    @stage.pressed.connect
    def tilt(event: cp.PressEvent) -> None:
        with wheel.easing(1.2, "ease-in-out-cubic"):
            wheel.rotation_x = 0 if wheel.rotation_x > 25 else 55

    return stage


if __name__ == "__main__":
    launch(build)
