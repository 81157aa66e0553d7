"""Easing modes side by side, a wave of 600 tiles, and darts on a path. Click to send the ring off on a spring."""

import math

import clutterpy as cp

MODES = [
    "linear",
    "ease-in-out-cubic",
    "ease-out-expo",
    "ease-out-back",
    "ease-out-elastic",
    "ease-out-bounce",
    "steps(6)",
]
WARM, COOL = cp.Color.parse("#ff7a59"), cp.Color.parse("#4cc9f0")


def dot(size: float, color: cp.Color, **properties) -> cp.Actor:
    return cp.Actor(width=size, height=size, corner_radius=size / 2, background_color=color, **properties)


def build() -> cp.Stage:
    stage = cp.Stage(900, 560, title="Animation", background_color="#14161f", reactive=True)

    for row, mode in enumerate(MODES):
        y = 40 + 36 * row
        stage.add_child(cp.Text(mode, font_family="Inter", x=32, y=y, font_size=14, color="#9aa3b8"))
        stage.add_child(cp.Actor(x=188, y=y + 8, width=220, height=2, background_color="#2b3044"))
        stage.add_child(runner := dot(18, WARM.mix(COOL, row / 6), x=180, y=y))
        there, back = (cp.PropertyTransition(runner, "x", x, duration=1.4, mode=mode, delay=0.3) for x in (400, 180))
        cp.TransitionSequence(there, back, repeat=math.inf).start()

    loop = cp.Path().move_to(690, 155).curve_to(910, -70, 910, 380, 690, 155).curve_to(470, -70, 470, 380, 690, 155)
    for index in range(16):
        color = COOL.mix(WARM, index / 15)
        dart = cp.Actor(children=[cp.Actor(x=-10, y=-3, width=20, height=6, corner_radius=3, background_color=color)])
        stage.add_child(dart)
        cp.PathTransition(dart, loop, orient=True, duration=5, repeat=math.inf).start().seek(index * 0.2)

    for row in range(10):
        for column in range(60):
            tile = dot(11, COOL.mix(WARM, column / 59), x=32 + 14 * column, y=370 + 14 * row, pivot=(0.5, 0.5))
            stage.add_child(tile)
            cp.TransitionGroup(
                cp.PropertyTransition(tile, "translation_y", -30, duration=1.2, mode="ease-in-out-sine"),
                cp.PropertyTransition(tile, "opacity", 0.2, duration=1.2, mode="ease-in-out-sine"),
                repeat=math.inf,
                auto_reverse=True,
            ).start().seek(0.08 * column + 0.06 * row)

    stage.add_child(ring := dot(36, cp.Color(255, 255, 255, 30), x=672, y=260, border_width=2, border_color="white"))

    @stage.pressed.connect
    def send(event) -> None:
        with ring.easing(cp.Spring(stiffness=120, damping=9)):
            ring.x, ring.y = event.x - 18, event.y - 18

    return stage


if __name__ == "__main__":
    from _launch import launch

    launch(build)
