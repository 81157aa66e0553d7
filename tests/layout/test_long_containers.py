"""Managers resume from the unchanged children at the front. That must give the boxes of laying all out afresh."""

import random

import pytest

import clutterpy as cp
from clutterpy.layout import box, grid, members


def manager(rng):
    orientation, spacing = rng.choice(["horizontal", "vertical"]), rng.choice([0, 3, 1.5])
    return rng.choice(
        [
            lambda: cp.BoxLayout(orientation, spacing=spacing),
            lambda: cp.BoxLayout(orientation, spacing=spacing, reverse=True, align="start"),
            lambda: cp.BoxLayout(orientation, homogeneous=True),
            lambda: cp.FlowLayout(orientation, spacing=spacing),
            lambda: cp.FlowLayout(orientation, spacing=spacing, snap_to_grid=True),
            lambda: cp.GridLayout(columns=3, spacing=spacing),
            lambda: cp.GridLayout(columns=4, column_homogeneous=True),
            lambda: cp.GridLayout(columns=2, row_homogeneous=True),
            lambda: cp.BinLayout(),
        ]
    )


def child_settings(rng):
    settings = {"natural_width": rng.randint(4, 30), "natural_height": rng.randint(4, 30)}
    settings |= {"min_width": settings["natural_width"], "min_height": settings["natural_height"]}
    rare = [{"x_expand": True}, {"y_expand": True}, {"min_width": 2}, {"min_height": 2}, {"cell": (1, 1)}]
    usual = [{"visible": False}, {"floating": True}, {"margin": 2}, {"x_align": "end"}, {}, {}, {}, {}]
    return settings | rng.choice(rare if rng.random() < 0.02 else usual)


@pytest.mark.parametrize("seed", range(60))
def test_edits_give_the_boxes_of_a_fresh_layout(seed, monkeypatch):
    rng = random.Random(seed)
    make = manager(rng)
    own = {
        "width": rng.choice([None, 90, 2000]),
        "height": rng.choice([None, None, 120]),
        "padding": rng.choice([0, 2]),
    }
    own["text_direction"] = rng.choice([None, None, "rtl"])
    settings = [child_settings(rng) for _ in range(20)]
    parent = cp.Actor(layout=make(), children=[cp.Actor(**each) for each in settings], **own)
    for _ in range(25):
        index = len(settings) - 1 - rng.choice([0, 0, 1, 4, rng.randrange(len(settings))])
        match rng.randrange(7):
            case 0:
                parent.children[index].destroy()
                del settings[index]
            case 1:
                settings.insert(index, child_settings(rng))
                parent.insert_child(index, cp.Actor(**settings[index]))
            case 2:
                name, value = rng.choice(
                    [("natural_height", 40), ("natural_width", 35), ("visible", True), ("floating", False)]
                )
                setattr(parent.children[index], name, value)
                settings[index][name] = value
            case 3:
                parent.width = own["width"] = rng.choice([None, 90, 140])
            case _:
                settings.append(child_settings(rng))
                parent.add_child(cp.Actor(**settings[-1]))
        if rng.random() < 0.3:
            assert parent.height >= 0  # measures without arranging
            continue
        boxes = [edge for actor in parent.walk() for edge in actor.allocation]
        with monkeypatch.context() as patch:
            for module in (members, box, grid):
                patch.setattr(module, "MANY", 10**9)
            fresh = cp.Actor(layout=make(), children=[cp.Actor(**each) for each in settings], **own)
            assert boxes == [edge for actor in fresh.walk() for edge in actor.allocation]


def test_a_subclass_may_reorder_the_children_that_it_passes_on():
    class Sorted(cp.BoxLayout):
        def arrange(self, children, width, height):
            children.sort(key=lambda child: child.natural_size)
            super().arrange(children, width, height)

    parent = cp.Actor(layout=Sorted(), children=[cp.Actor(width=9, height=1) for _ in range(30)])
    assert parent.children[0].x == 0
    parent.add_child(cp.Actor(width=2, height=1))
    assert (parent.children[0].x, parent.children[-1].x) == (2, 0)
