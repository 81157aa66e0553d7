"""Any sequence of edits through the actor API gives the picture and the picks of a freshly built scene."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

import clutterpy as cp
from tests.pictures import assert_same

PICTURE = np.arange(8 * 8 * 4, dtype=np.uint8).reshape(8, 8, 4)
VALUES = {
    "x": (0, 7, 30.5, -12),
    "y": (0, 11, 25.3),
    "width": (None, 0, 15, 50),
    "height": (None, 20, 44),
    "background_color": ("transparent", "red", "#00ff0080"),
    "corner_radius": (0, 6),
    "opacity": (1, 0.5, 0),
    "visible": (True, False),
    "rotation_z": (0, 20, 90),
    "rotation_y": (0, 30),
    "scale_x": (1, 1.5, 0),
    "pivot": ((0, 0), (0.5, 0.5)),
    "clip": (None, (2, 2, 25, 25)),
    "clip_to_allocation": (True, False),
    "offscreen_redirect": ("auto", "always", "never"),
    "border_width": (0, 2),
    "padding": (0, 4),
    "margin": (0, 3),
    "layout": (None, "box", "flow"),
    "effects": ((), "blur"),
}
MADE = {"box": lambda: cp.BoxLayout(spacing=2), "flow": cp.FlowLayout, "blur": lambda: [cp.BlurEffect(2)]}
KINDS = {
    "box": lambda: cp.Actor(width=30, height=30, background_color="navy"),
    "group": cp.Actor,
    "image": lambda: cp.Image(PICTURE),
    "text": lambda: cp.Text("ab cd"),
    "clone": cp.Clone,
}
SETTINGS = st.sampled_from([(name, value) for name, values in VALUES.items() for value in values])
INDEX = st.integers(0, 30)


@dataclass
class Recipe:
    kind: str
    values: dict = field(default_factory=dict)


def apply(actor, name, value):
    setattr(actor, name, MADE[value]() if value in MADE else value)


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stage, self.recipes = cp.Stage(100, 80), {}
        for index, kind in enumerate(KINDS):
            self.add(kind, index // 2, 0)

    def pick(self, index):
        actors = [self.stage, *(actor for actor in self.recipes if not actor.is_destroyed)]
        return actors[index % len(actors)]

    @rule(kind=st.sampled_from(list(KINDS)), parent=INDEX, index=INDEX)
    def add(self, kind, parent, index):
        actor = KINDS[kind]()
        self.pick(parent).insert_child(index, actor)
        self.recipes[actor] = Recipe(kind)

    @rule(changes=st.lists(st.tuples(INDEX, SETTINGS), min_size=1, max_size=6))
    def change(self, changes):
        for index, (name, value) in changes:
            if (actor := self.pick(index)) is not self.stage:
                apply(actor, name, value)
                self.recipes[actor].values[name] = value

    @rule(
        first=INDEX, second=INDEX, index=INDEX, action=st.sampled_from(["move", "clone", "clone", "remove", "destroy"])
    )
    def restructure(self, first, second, index, action):
        actor, other = self.pick(first), self.pick(second)
        if actor is self.stage:
            return
        try:
            if action == "move":
                other.insert_child(index, actor)
            elif action == "clone":
                for clone in [each for each in self.recipes if isinstance(each, cp.Clone) and not each.is_destroyed][
                    -1:
                ]:
                    clone.source = actor
            elif action == "destroy":
                actor.destroy()
            elif actor.parent:
                actor.parent.remove_child(actor)
        except cp.InvalidValueError as error:
            assert "cycle" in str(error)

    @rule()
    def compare(self):
        with cp.Stage(100, 80, options=cp.RenderOptions.reference()) as fresh:
            twins = {actor: KINDS[recipe.kind]() for actor, recipe in self.recipes.items() if not actor.is_destroyed}
            for actor, twin in twins.items():
                for name, value in self.recipes[actor].values.items():
                    apply(twin, name, value)
            twins[self.stage] = fresh
            for actor, twin in twins.items():
                for child in actor.children:
                    twin.add_child(twins[child])
                if isinstance(actor, cp.Clone):
                    twin.source = twins.get(actor.source)
            assert_same(self.stage.snapshot(), fresh.snapshot())
            for point in ((5.2, 5.2), (25.2, 15.2), (40.2, 35.2)):
                assert twins[self.stage.actor_at(*point)] is fresh.actor_at(*point)

    def teardown(self):
        self.compare()
        self.stage.destroy()


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=30, stateful_step_count=25, deadline=None, derandomize=True, database=None)


@given(st.text("#abcdef0123456789rgbhsla(),.%/ -+deg", max_size=24) | st.from_regex(r"(rgb|hsl)a?\([-\d.,% /]*\)"))
@settings(max_examples=300, deadline=None, derandomize=True, database=None)
def test_a_colour_parses_or_raises_the_packages_error(text):
    try:
        color = cp.Color.parse(text)
    except cp.InvalidValueError:
        with pytest.raises(cp.Error):
            cp.Actor(background_color=text)
    else:
        assert cp.Color.parse(str(color)) == color
