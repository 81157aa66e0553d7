import random

import pytest

import clutterpy as cp
from clutterpy.testing import assert_cost, assert_idle
from clutterpy.widgets import Button, Card, Column, Label, Row, StyleError, StyleSheet, TextField, Toggle, Widget

RED, BLUE = cp.Color(255, 0, 0), cp.Color(0, 0, 255)


@pytest.fixture
def css(cp_stage):
    return lambda text: StyleSheet(text, name="app.css").attach(cp_stage)


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("Button", "ab"),
        ("Toggle", "b"),
        ("text-field, #a", "ac"),
        (".big.round", "a"),
        (".big", "ac"),
        (".Big", ""),
        ("#plain Button", "b"),
        ("Card Button", "ab"),
        ("Card > Button", "a"),
        ("Card > * > Button:checked", "b"),
        ("Button:not(Toggle, .small)", "a"),
        (":light Card .big", "a"),
        (":dark Button", ""),
        ("Stage > :disabled", "c"),
    ],
)
def test_selectors(selector, expected, cp_stage, css):
    a, b = Button(id="a", classes="big round"), Toggle(id="b", checked=True)
    c = TextField(id="c", classes=["big"], enabled=False)
    cp_stage.add_child(Card(a, cp.Actor(id="plain", children=[b])))
    cp_stage.add_child(c)
    css(selector + " { background: red }")
    assert "".join(each.id for each in (a, b, c) if each.background_color == RED) == expected


@pytest.mark.parametrize(
    ("declarations", "expected"),
    [
        ("padding: 1px 2px; padding-left: 5px", {"padding": (1, 2, 1, 5)}),
        ("margin: 1px 2px 3px", {"margin": (1, 2, 3, 2)}),
        (
            "border: red 2px solid; border-radius: 1px 2px",
            {"border_width": 2, "border_color": RED, "corner_radius": (1, 2, 1, 2)},
        ),
        (
            "box-shadow: 1px -2px 8px 3px #00f",
            {"shadow_offset": (1, -2), "shadow_blur": 4, "shadow_spread": 3, "shadow_color": BLUE},
        ),
        (
            "font-family: 'DejaVu Sans Mono', sans-serif; font-weight: bold",
            {"font_family": "DejaVu Sans Mono, sans-serif", "font_weight": 700},
        ),
        (
            "font-style: italic; text-decoration: underline; text-align: center",
            {"italic": True, "underline": True, "text_align": "center"},
        ),
        (
            "width: 50px; min-height: 40px; opacity: 50%; cursor: pointer",
            {"width": 50, "height": 40, "opacity": 0.5, "cursor": "hand"},
        ),
        ("cursor: grab", {"cursor": "move"}),
        ("scale: 2; translate: 3px", {"scale_y": 2, "translation_x": 3, "translation_y": 0}),
        ("color: color-mix(in srgb, red 25%, blue)", {"color": cp.Color(64, 0, 191)}),
        ("color: color-mix(in srgb, rgb(255, 0, 0) 20%, transparent)", {"color": RED.with_alpha(51)}),
        ("--a: var(--b); --b: 255; color: rgb(var(--a), 0, var(--none, 0))", {"color": RED}),
    ],
)
def test_values(declarations, expected, show, css):
    label = show(Label("A"))
    sheet = css(f"Label {{ {declarations} }}")
    assert {name: getattr(label, name) for name in expected} == expected
    sheet.detach(label.stage)
    fresh = show(Label("A"))
    assert all(getattr(label, name) == getattr(fresh, name) for name in expected)


def test_the_more_specific_wins_then_the_later_and_python_over_all(show, css):
    button = show(Button(id="go", classes="primary"))
    css("Button { background: red }")
    assert button.background_color == RED
    css("#go { background: lime } #go { background: blue } Button.primary { background: black }")
    assert button.background_color == BLUE
    button.background_color = "gold"
    button.id = None
    assert button.background_color == cp.Color.parse("gold")
    del button.background_color
    assert button.background_color == cp.Color(0, 0, 0)


def test_colour_and_font_are_inherited_through_plain_actors(show, css, cp_stage):
    label = Label("A")
    card = show(Card(cp.Actor(children=[label]), font_size=30))
    css("Card { color: red; padding: 9px } Label { color: blue; color: inherit }")
    assert (label.color, label.font_size, label.padding) == (RED, 30, (0, 0, 0, 0))
    with card.easing(1):
        card.color = "blue"
    cp_stage.advance(1)
    assert label.color == BLUE
    del card.color, card.font_size
    assert (label.color, label.font_size) == (RED, 13)


def test_variables_are_scoped_and_one_accent_recolours_its_shades(show, css, cp_driver):
    inner, outer = Button("A", classes="primary"), Button("B", classes="primary")
    show(Card(inner), outer)
    css(":root { --accent: red; --word: wide } Card { --accent: blue }")
    assert (inner.background_color, outer.background_color) == (BLUE, RED)
    assert (outer.variable("--radius"), outer.variable("--word")) == (6, "wide")
    cp_driver.hover(outer)
    cp_driver.settle()
    assert outer.background_color != RED and outer.background_color.red > 200


def test_transitions_run_for_changes_of_state_only(show, css, cp_stage):
    css("Label { opacity: 0.2; transition: opacity 1s linear 500ms } .on { opacity: 0.6; color: red }")
    label = show(Label("A"))
    assert label.opacity == 0.2 and not cp_stage.animations
    label.classes = "on"
    cp_stage.advance(1)
    assert label.opacity == pytest.approx(0.4) and label.color == RED
    cp_stage.advance(1)
    assert label.opacity == 0.6
    assert_idle(cp_stage)


def test_a_sheet_is_mirrored_from_right_to_left(show, css, cp_stage):
    label = show(Label("A"))
    css("Label { padding-left: 5px; border-radius: 1px 2px 3px 4px; translate: 7px } Label:rtl { color: red }")
    cp_stage.text_direction = "rtl"
    assert (label.padding, label.corner_radius, label.translation_x) == ((0, 5, 0, 0), (2, 1, 4, 3), -7)
    assert label.color == RED


def test_a_change_visits_only_what_it_can_affect(show, css, cp_stage, cp_driver, restyles):
    rows = [Row(*(Button("A") for _ in range(10))) for _ in range(10)]
    page = show(Column(*rows))
    css(".warm Label { color: red } .frame { background: blue }")
    cp_driver.hover(rows[0].children[0])
    cp_driver.settle()
    cp_stage.snapshot()
    with assert_cost(cp_stage, actors_recorded=2):
        assert restyles(lambda: cp_driver.hover(rows[0].children[1])) == 2
    assert restyles(lambda: page.toggle_class("frame", True)) == 1
    assert restyles(lambda: rows[3].toggle_class("warm", True)) == 21
    assert restyles(lambda: rows[5].add_child(Button("B"))) == 2
    assert restyles(lambda: page.add_child(cp.Actor(children=[cp.Actor()]))) == 0


def test_a_deep_tree_is_styled(cp_stage, css):
    top = label = Label("A")
    for depth in range(3000):
        top = (Widget if depth % 2 else cp.Actor)(children=[top])
    cp_stage.add_child(top)
    css(".a Widget Widget Label { color: red }")
    top.classes = "a"
    assert label.color == RED


def test_a_variable_that_is_out_of_reach_is_reported_once(show, css):
    css("Card { --ink: red }\nLabel { color: var(--ink) }")
    with cp.collect_errors() as errors:
        label = show(Label("A"), Label("B", classes="title"))
    assert [str(each) for each in errors if "app.css:2: color: the variable --ink" in str(each)] == [str(errors[0])]
    assert len(errors) == 1 and label.color == label.variable("--text")


def test_a_refused_sheet_changes_nothing(show, css, cp_stage):
    label, good = show(Label("A")), css("Label { color: red }")
    with pytest.raises(StyleError):
        StyleSheet("Label { color: blue; gap: var(--nothing) }").attach(cp_stage, replacing=good)
    assert label.color == RED
    better = StyleSheet("Label { font-size: 30px }").attach(cp_stage, replacing=good)
    assert label.color != RED and label.font_size == 30
    with pytest.raises(cp.InvalidValueError, match="not attached"):
        good.detach(cp_stage)
    better.detach(cp_stage)


RULES = """
.a { --ink: red; font-size: 20px } .b { --ink: blue } :root { --ink: lime } :dark .a { font-size: 9px }
.a .b { padding: 1px 2px 3px 4px } .b > .a { color: var(--ink) } #x Widget:not(.a) { border: 2px solid var(--ink) }
:selected > * { width: 30px } :disabled .b { background: var(--ink) } :focus-within { margin: 2px }
"""
SEEN = "color", "font_size", "padding", "margin", "border_width", "background_color", "opacity", "state"


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_leave_the_styles_of_a_fresh_start(seed, cp_stage, css):
    chance, sheet = random.Random(seed), css(RULES)
    actors = [Widget(focusable=True) if index % 3 else cp.Actor() for index in range(14)]
    with cp.Stage(theme="dark") as other:
        for _ in range(120):
            actor, parent = chance.choice(actors), chance.choice([*actors, cp_stage, cp_stage, other])
            action = chance.randrange(9)
            if action < 3 and parent not in list(actor.walk()):
                parent.add_child(actor)
            elif action == 3 and actor.parent is not None:
                actor.parent.remove_child(actor)
            elif action == 4:
                name, values = chance.choice(
                    [("id", ["x", None]), ("enabled", [0, 1, 1]), ("text_direction", ["rtl", "ltr", None])]
                )
                setattr(actor, name, chance.choice(values))
            elif action == 5:
                cp_stage.theme = chance.choice(["light", "dark"])
            elif isinstance(actor, Widget):
                actor.classes = chance.sample("ab", chance.randrange(3))
                actor.toggle_state("selected", chance.random() < 0.3)
                if actor.stage is cp_stage and actor.is_enabled:
                    cp_stage.key_focus = actor
            cp_stage.advance(0)
            with cp.Stage(theme=cp_stage.theme) as fresh:
                sheet.attach(fresh)
                copies = {cp_stage: fresh}
                for each in list(cp_stage.walk())[1:]:
                    copies[each] = copy = type(each)(
                        id=each.id, enabled=each.enabled, text_direction=each.text_direction
                    )
                    if isinstance(each, Widget):
                        copy.classes = each.classes
                        copy.toggle_state("selected", "selected" in each.state)
                    copies[each.parent].add_child(copy)
                fresh.key_focus = copies.get(cp_stage.key_focus)
                for each, copy in copies.items():
                    if isinstance(each, Widget):
                        assert [getattr(each, name) for name in SEEN] == [getattr(copy, name) for name in SEEN]


def test_a_sheet_sets_the_blend_and_the_lettering(show, css, cp_stage):
    label = show(Label("Sale", classes="loud"))
    plain = cp_stage.snapshot()
    css("""Label { transition: all 0s } .loud { font-size: 20px; color: red; text-outline: 0.1em;
           text-gradient: linear-gradient(red, blue); mix-blend-mode: multiply }
           .plus { mix-blend-mode: plus-lighter; text-outline-color: blue; text-outline-width: thin }""")
    assert (label.blend, label.text_outline_width, label.text_outline_color) == ("multiply", 2, RED)
    assert label.text_gradient.colors == (RED, BLUE)
    label.classes = "plus"
    assert (label.blend, label.text_outline_width, label.text_outline_color) == ("add", 1, BLUE)
    label.classes = ""
    assert (cp_stage.snapshot() == plain).all()
    for wrong, words in (("mix-blend-mode: hue", "hue"), ("text-outline: 101px red", "100")):
        with pytest.raises(StyleError, match=words):
            css(f"Label {{ {wrong} }}")
