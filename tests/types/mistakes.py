"""Both type checkers must find fault with each line that ends in `# wrong`, and with no other. It is never run."""

from dataclasses import dataclass
from typing import Unpack, assert_type

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.keywords import ActorKeywords, ButtonKeywords

actor, name, count = cp.Actor(), cp.Observable("a"), cp.Observable(1)

# Keywords
cp.Actor(x=1, width=None, margin=(1, 2), background_color=(1, 2, 3), x_align="center", children=[actor])
cp.Actor(widht=3)  # wrong
cp.Actor(width="wide")  # wrong
cp.Actor(children=actor)  # wrong
cp.Stage(titel="a")  # wrong
cp.Text("a", font_size="big")  # wrong
cp.Image("a.png", fit=3)  # wrong
cp.BoxLayout(spacng=2)  # wrong
cp.BinLayout(x_align=1)  # wrong
cp.PageTurnEffect(0.3, colums=8)  # wrong
cp.ClickAction(is_held=True)  # wrong
cp.graph.Viewport(enable=False)  # wrong
w.Slider(maximum="ten")  # wrong
w.Label("a", checked=True)  # wrong
w.Dialog("a", layout=cp.BoxLayout())  # wrong

# Handlers
w.Toggle("a", on_click=print, on_change=lambda checked: not checked)
w.Button("a", on_clik=print)  # wrong
w.Button("a", on_click=lambda event: None)  # wrong
w.TextField(on_submit=lambda text: text.uper())  # wrong
w.Slider(on_change=str.upper)  # wrong
actor.pressed.connect(lambda event: event.key)  # wrong

# What properties give, and what they take
actor.background_color, actor.width, actor.padding = "red", None, 3
assert_type(actor.background_color, cp.Color)
assert_type(actor.width, float)
assert_type(actor.x, float)
assert_type(actor.padding, tuple[float, float, float, float])
assert_type(actor.x_align, cp.Align | None)
assert_type(w.Label().accessible_name, str)
actor.opacity = "much"  # wrong
actor.x = "left"  # wrong
actor.opactiy = 1  # wrong
w.Button("a").text = 3  # wrong
w.Label().text = None  # wrong
w.Slider().value = "high"  # wrong
cp.Text().markup = 3  # wrong

# Observables
actor.x, actor.background_color = count, name
w.Label(cp.computed(lambda: f"{name.value} {count.value}"), font_size=count)
assert_type(cp.computed(lambda: count.value > 1), cp.Observable[bool])
actor.x = name  # wrong
w.Label(count)  # wrong


# Item views
@dataclass
class Person:
    name: str


people = [Person("a")]
assert_type(w.ListView(people).selected_items, list[Person])
assert_type(w.Dropdown([1, 2]).value, int | None)
w.Table(people, ["name"], key=lambda person: person.name, on_activate=lambda person: person.name)
w.GridView(np.arange(3))
w.ListView(people, create=lambda person: w.Label(person.nmae))  # wrong
w.GridView(people, create=lambda person: person.name)  # wrong
w.Table(people, create=w.Label)  # wrong
w.ListView(people).activated.connect(lambda person: person.age)  # wrong
w.ListView(people).items = [1]  # wrong
w.RadioGroup(["a"]).value = 1  # wrong


# Subclasses
class Gauge(cp.Actor):
    value = cp.Property(lambda value, name: float(value), 0.0)
    lit = cp.Property[bool](lambda value, name: bool(value), False)

    def __init__(self, value: float, **properties: Unpack[ActorKeywords]) -> None:
        super().__init__(**properties)
        self.value = value


def quiet_button(**properties: Unpack[ButtonKeywords]) -> w.Button:
    return w.Button("a", **properties)


assert_type(Gauge(1, children=[actor]).value, float)
quiet_button(on_click=print)
Gauge(1, widht=3)  # wrong
