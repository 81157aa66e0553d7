"""Drag the tiles into the tray, flick the list, and click its rows. Tab moves the focus, and the arrows move a tile."""

from functools import partial

from _launch import launch
from _movable import Movable

import clutterpy as cp
from clutterpy import widgets as w

COLORS = ["#ff6b6b", "#ffb454", "#ffe066", "#69db7c", "#4dabf7", "#b197fc"]
PANEL, ROW, LIT = "#232336", "#2f2f47", "#45456b"


def fade(actor: cp.Actor, **values: object) -> None:
    with actor.easing(0.18, "ease-out-cubic"):
        for name, value in values.items():
            setattr(actor, name, value)


def tile(index: int) -> cp.Actor:
    home = 32 + index % 3 * 112, 32 + index // 3 * 112
    actor = Movable(f"Tile {index + 1}", x=home[0], y=home[1], width=96, height=96, background_color=COLORS[index])
    actor.pivot, actor.corner_radius, drag = (0.5, 0.5), 20, actor.drag
    actor.entered.connect(lambda event: fade(actor, scale_x=1.08, scale_y=1.08))
    actor.left.connect(lambda event: fade(actor, scale_x=1, scale_y=1))
    actor.focus_gained.connect(lambda: fade(actor, corner_radius=48))
    actor.focus_lost.connect(lambda: fade(actor, corner_radius=20))

    @drag.began.connect
    def bring_to_front(event: cp.PressEvent) -> None:
        if actor.parent is not None:
            actor.parent.add_child(actor)

    @drag.ended.connect
    def go_home(event: cp.ReleaseEvent) -> None:
        if drag.drop_target is None:
            fade(actor, x=home[0], y=home[1])

    return actor


def tray() -> cp.Actor:
    drop = cp.DropAction()
    actor = cp.Actor(x=32, y=272, width=320, height=176, corner_radius=20, background_color=PANEL, actions=[drop])
    drop.entered.connect(lambda tile: fade(actor, background_color=LIT))
    drop.left.connect(lambda tile: fade(actor, background_color=PANEL))
    drop.dropped.connect(lambda tile, event: fade(tile, x=min(max(tile.x, 48), 240), y=312))
    return actor


def row(index: int) -> cp.Actor:
    dot = cp.Actor(x=14, y=14, width=20, height=20, corner_radius=10, background_color=COLORS[index % 6])
    bar = cp.Actor(x=48, y=20, width=50 + index * 37 % 80, height=8, corner_radius=4, background_color="#8a8ab0")
    actor = w.Pressable(x=12, y=12 + index * 56, width=200, height=48, background_color=ROW, children=[dot, bar])
    actor.corner_radius, actor.cursor, actor.accessible_name = 12, "hand", f"Row {index + 1}"
    actor.actions[0].notify("is_held").connect(lambda held: fade(actor, background_color=LIT if held else ROW))
    actor.clicked.connect(lambda: fade(dot, opacity=0.2 if dot.opacity > 0.6 else 1))
    return actor


def rows(count: int) -> cp.Actor:
    content = cp.Actor(width=224, height=16 + count * 56, children=map(row, range(count)))
    pan = cp.PanAction(content=content, axis="y")
    view = cp.Actor(x=384, y=32, width=224, height=416, corner_radius=20, background_color=PANEL, children=[content])
    view.clip_to_allocation, view.actions = True, [pan]
    view.scrolled.connect(lambda event: pan.pan_by(0, -event.dy))

    def reveal(actor: cp.Actor) -> None:
        _, top = view.from_stage(*actor.to_stage(0, 0)) or (0, 0)
        if not actor.has_pointer:  # a press gives the focus too, and must not move the list
            pan.pan_by(0, max(12 - top, 0) + min(view.height - 12 - actor.height - top, 0))

    for each in content.children:
        each.focus_gained.connect(partial(reveal, each))
    return view


def build() -> cp.Stage:
    stage = cp.Stage(640, 480, title="Input", background_color="#161622")
    for actor in (tray(), rows(60), *map(tile, range(6))):
        stage.add_child(actor)
    stage.shortcut("primary+q").connect(stage.hide)
    return stage


if __name__ == "__main__":
    launch(build)
