"""Box, flow, grid and bin layouts, and one of our own. Resize the window, or click a tag to remove it."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.keywords import ActorKeywords

COLORS = ["#ff6b6b", "#ffb454", "#ffe066", "#69db7c", "#4dabf7", "#b197fc"]
TAGS = "actors stages margins padding spacing alignment expansion constraints wrapping spans easing scripts"


class RingLayout(cp.LayoutManager):
    """Children evenly round the largest circle that fits."""

    def arrange(self, children: Sequence[cp.LayoutChild], width: float, height: float) -> None:
        for index, child in enumerate(children):
            across, down = child.natural_size
            radius, angle = min(width - across, height - down) / 2, math.tau * index / len(children)
            x, y = (width - across) / 2 + radius * math.sin(angle), (height - down) / 2 - radius * math.cos(angle)
            child.place(x, y, across, down)


def tile(index: int, **properties: Unpack[ActorKeywords]) -> cp.Actor:
    properties.setdefault("background_color", COLORS[index % len(COLORS)])
    properties.setdefault("corner_radius", 8)
    return cp.Actor(**properties)


def tag(index: int, word: str) -> cp.Actor:
    label = cp.Text(word, font_family="Inter", color="#181820", padding=(4, 12))
    button = w.Pressable(
        children=[label], corner_radius=14, background_color=COLORS[index % len(COLORS)], cursor="hand"
    )
    button.clicked.connect(button.destroy)
    return button


def card(title: str, layout: cp.LayoutManager, children: list[cp.Actor], **properties: Any) -> cp.Actor:
    heading = cp.Text(title, font_family="Inter", color="#c9c9e0", font_weight="bold", x_align="start")
    body = cp.Actor(layout=layout, children=children, x_expand=True, y_expand=True, **properties)
    column = cp.BoxLayout("vertical", spacing=10)
    return cp.Actor(layout=column, padding=16, corner_radius=14, background_color="#232336", children=[heading, body])


def build() -> cp.Stage:
    prose = cp.Text(
        "Text wraps in the room that its neighbours leave it.",
        font_family="Inter",
        wrap=True,
        color="white",
        y_align="center",
    )
    row = [tile(4, width=48, height=48), prose, tile(3, width=24, y_expand=True)]
    cells = [(0, 0, 2, 1), (2, 0, 1, 2), (0, 1, 1, 2), (1, 1), (1, 2, 2, 1)]
    grid = cp.GridLayout(spacing=8, column_homogeneous=True, row_homogeneous=True)
    corners = [("start", "start"), ("end", "start"), ("start", "end"), ("end", "end")]
    layers = [tile(i, width=40, height=40, margin=10, x_align=x, y_align=y) for i, (x, y) in enumerate(corners)]
    anchor = tile(5, x=24, y=24, width=110, height=70)
    badge = tile(0, width=28, height=28, corner_radius=14, translation_x=12, translation_y=-12)
    badge.constraints = [cp.AlignConstraint(anchor, "x", 1), cp.BindConstraint(anchor, "y")]
    shelf = tile(2, y=104, height=14, constraints=[cp.BindConstraint(anchor, "x"), cp.BindConstraint(anchor, "width")])
    cards = [
        card("Box", cp.BoxLayout(spacing=10), row),
        card("Flow", cp.FlowLayout(spacing=6, easing_duration=0.3), [tag(*each) for each in enumerate(TAGS.split())]),
        card("Grid", grid, [tile(index, cell=cell) for index, cell in enumerate(cells)]),
        card(
            "Bin",
            cp.BinLayout(),
            [*layers, cp.Text("centre", font_family="Inter", color="white")],
            background_color="#2f2f47",
        ),
        card("Constraints", cp.FixedLayout(), [anchor, badge, shelf]),
        card("Your own", RingLayout(), [tile(index, width=26, height=26, corner_radius=13) for index in range(12)]),
    ]
    page = cp.GridLayout(columns=3, spacing=16, column_homogeneous=True, row_homogeneous=True)
    return cp.Stage(900, 500, title="Layouts", background_color="#181820", layout=page, padding=16, children=cards)


if __name__ == "__main__":
    launch(build)
