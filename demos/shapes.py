"""Paths, strokes, gradients, boxes and a galaxy of sprites."""

from typing import Any

import numpy as np
from _launch import launch

import clutterpy as cp

INK, CORAL, GOLD, TEAL, VIOLET = "#23263a", "#ff6b6b", "#ffc857", "#2ec4b6", "#7b6cf6"
HEART = "M12 21 C5 15.5 2 12.5 2 8.5 a5.2 5.2 0 0 1 10 -2 a5.2 5.2 0 0 1 10 2 c0 4 -3 7 -10 12.5 z"


def card(index: int, title: str, *content: cp.Actor) -> cp.Actor:
    return cp.Actor(
        x=24 + index % 3 * 288,
        y=24 + index // 3 * 248,
        width=264,
        height=224,
        background_color="white",
        corner_radius=16,
        shadow_color="#23263a30",
        shadow_blur=8,
        shadow_offset=(0, 5),
        children=[cp.Text(title, font_family="Inter", x=20, y=16, font_size=14, color=INK), *content],
    )


def fills() -> list[cp.Actor]:
    turns = np.arange(7) * 6 * np.pi / 7
    star = cp.Path(fill_rule="even-odd").polygon(58 + 58 * np.column_stack((np.sin(turns), -np.cos(turns))))
    glow = cp.RadialGradient(GOLD, CORAL, center=(0.3, 0.2), radius=0.7)
    return [
        cp.Shape(star, x=16, y=68, fill=cp.LinearGradient(VIOLET, TEAL, angle=45)),
        cp.Shape(HEART, x=136, y=72, width=116, view_box=(0, 0, 24, 24), fill=glow),
    ]


def strokes() -> list[cp.Actor]:
    styles = [("miter", "butt", CORAL), ("round", "round", TEAL), ("bevel", "square", VIOLET)]
    zigzag = "M36 84 l38 -24 l38 28 l38 -28 l38 28 l38 -24"
    return [
        cp.Shape(zigzag, y=row * 50, stroke=color, stroke_width=13, stroke_join=join, stroke_cap=cap)
        for row, (join, cap, color) in enumerate(styles)
    ]


def chart() -> list[cp.Actor]:
    x = np.linspace(20, 244, 150)
    line = np.column_stack((x, 160 - x * 0.25 + 20 * np.sin(x / 19) + 7 * np.sin(x / 7)))
    area = cp.Path().polygon([(20, 200), *line, (244, 200)])
    return [
        cp.Shape("M20 80 h224 M20 120 h224 M20 160 h224", stroke="#c9cddd", dashes=(4, 4)),
        cp.Shape(area, fill=cp.LinearGradient("#2ec4b690", "transparent")),
        cp.Shape(cp.Path().polyline(line), stroke=TEAL, stroke_width=2.5, stroke_join="round", stroke_cap="round"),
    ]


def boxes() -> list[cp.Actor]:
    styles: list[dict[str, Any]] = [
        {"corner_radius": (32, 4, 32, 4), "background_gradient": cp.LinearGradient(GOLD, CORAL, VIOLET, angle=20)},
        {"corner_radius": 32, "border_width": 4, "border_color": TEAL},
        {
            "background_color": GOLD,
            "border_width": 2,
            "border_color": INK,
            "shadow_color": INK,
            "shadow_offset": (5, 5),
        },
        {"corner_radius": 12, "background_color": "white", "shadow_color": VIOLET, "shadow_blur": 6},
    ]
    return [
        cp.Actor(x=24 + index % 2 * 118, y=54 + index // 2 * 82, width=98, height=62, **style)
        for index, style in enumerate(styles)
    ]


def galaxy(count: int = 6000) -> cp.Sprites:
    random = np.random.default_rng(7)
    radius = random.uniform(0, 1, count) ** 0.8
    turn = radius * 6 + random.integers(0, 3, count) * 2 * np.pi / 3 + random.normal(0, 0.22, count)
    places = np.column_stack((132 + 112 * radius * np.cos(turn), 128 + 78 * radius * np.sin(turn)))
    colors = np.array([255, 150, 70, 190]) + radius[:, None] * np.array([-170, -50, 180, -40])
    return cp.Sprites(places, sizes=random.uniform(1, 3, count), colors=colors, roundness=1)


def build() -> cp.Stage:
    t = np.linspace(0, 2 * np.pi, 300)[:-1]
    knot = cp.Path().polygon(np.column_stack((132 + 96 * np.sin(3 * t), 128 + 66 * np.sin(2 * t))))
    ants = cp.Shape(knot, stroke=INK, stroke_width=3, stroke_cap="round", dashes=(0, 9))
    cards: list[tuple[str, *tuple[cp.Actor, ...]]] = [
        ("Fill rules and SVG data", *fills()),
        ("Joins and caps", *strokes()),
        ("Dashes on a translucent stroke", cp.Shape(knot, stroke="#7b6cf660", stroke_width=14), ants),
        ("Boxes", *boxes()),
        ("A line from numpy", *chart()),
        ("6,000 sprites in one actor", galaxy()),
    ]
    children = [card(index, *each) for index, each in enumerate(cards)]
    stage = cp.Stage(888, 524, title="Shapes", background_color="#eceef6", children=children)
    stage.call_each_frame(lambda _: setattr(ants, "dash_offset", -20 * stage.time))
    return stage


if __name__ == "__main__":
    launch(build)
