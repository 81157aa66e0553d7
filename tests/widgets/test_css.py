"""CSS as people write it: relative values, shorthands, places among siblings and media queries."""

import random

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets import Column, Label, Row, StyleError, StyleSheet

RED, BLUE = cp.Color("red"), cp.Color("blue")


@pytest.fixture
def attach(cp_stage):
    return lambda text: StyleSheet(text).attach(cp_stage)


@pytest.mark.parametrize(
    ("declarations", "expected"),
    [
        ("font-size: 1.5em; padding: 1em 0.5rem", {"font_size": 30, "padding": (30, 5, 30, 5)}),
        ("padding: 1em; padding-left: 2px; font-size: 50%", {"font_size": 10, "padding": (10, 10, 10, 2)}),
        ("font-size: 12pt", {"font_size": 16}),
        ("font-size: larger", {"font_size": 24}),
        ("font-size: x-large", {"font_size": 15}),
        ("width: calc(2 * (1em + 3px) - 1rem / 2)", {"width": 41}),
        ("--x: 2em; gap: calc((var(--x) + var(--space-1)) * 2)", {"spacing": 88}),
        ("gap: calc(1em - 50px); opacity: calc(1 / 4)", {"spacing": 0, "opacity": 0.25}),
        ("width: clamp(1px, 9em, 5rem); height: max(1em, 3px)", {"width": 50, "height": 20}),
        ("background: currentColor", {"background_color": BLUE}),
        ("border: 1px solid; color: red", {"border_width": 1, "border_color": RED}),
        ("border: red solid 0.1em", {"border_width": 2, "border_color": RED}),
        ("border: calc(20px - 1em) solid", {"border_width": 0, "border_color": BLUE}),
        ("border: thin solid; border-style: none", {"border_width": 0}),
        ("outline: solid red", {"outline_width": 3, "outline_color": RED}),
        ("box-shadow: 0 1em", {"shadow_color": BLUE, "shadow_offset": (0, 20)}),
        ("color: color-mix(in srgb, currentColor 50%, red)", {"color": cp.Color(128, 0, 128)}),
        ("color: light-dark(red, green)", {"color": RED}),
        ("color: rgb(1, 2, 3, 0.5)", {"color": (1, 2, 3, 127)}),
        ("color: rgba(1, 2, 3)", {"color": (1, 2, 3, 255)}),
        ("font: italic 600 2em/1.5 'DejaVu Sans', serif", {"italic": True, "font_weight": 600, "font_size": 40}),
        ("font-weight: bold; font: 9px monospace", {"font_weight": 400, "font_size": 9, "font_family": "monospace"}),
        ("font: 9px monospace; font: inherit", {"font_size": 20, "font_family": "sans-serif"}),
        ("text-decoration: line-through underline", {"underline": True, "strikethrough": True}),
        ("letter-spacing: normal; font-style: oblique", {"letter_spacing": 0, "italic": True}),
        ("cursor: pointer; cursor: auto", {"cursor": None}),
        ("background: linear-gradient(red, blue); background: red", {"background_gradient": None}),
    ],
)  # fmt: skip
def test_values(declarations, expected, show, attach):
    label = show(Label("a"), font_size=20, color="blue")
    attach(f":root {{ font-size: 10px }} Label {{ {declarations} }}")
    assert {name: getattr(label, name) for name in expected} == expected


def test_relative_values_follow_what_they_refer_to(show, attach, cp_stage):
    label = show(Label("a"))
    attach(":root { --wide: 2rem } :dark { font-size: 20px } Label { padding: 1em; gap: 1rem; border: 1px solid }")
    label.font_size, label.parent.color, cp_stage.theme = 30, "red", "dark"
    assert (label.padding[0], label.spacing, label.border_color, label.variable("--wide")) == (30, 20, RED, 40)


def test_a_relative_value_out_of_range_is_reported_once(show, attach):
    label = show(Label("a"), font_size=2000)
    with cp.collect_errors() as errors:
        attach("Label {\n font-size: 9em }")
    assert [error.line for error in errors] == [2] and label.font_size == 2000


@pytest.mark.parametrize(
    ("height", "small", "large"), [("2", 20, 60), ("2em", 20, 20), ("250%", 25, 25), ("33px", 33, 33)]
)
def test_line_height_is_inherited(height, small, large, show, attach):
    show(one := Label("a\nb"), other := Label("a\nb", font_size=30), plain := Label("a", id="plain"))
    attach(f"Column {{ font-size: 10px; line-height: {height} }} #plain {{ line-height: normal }}")
    assert (one.height, other.height, plain.line_spacing) == (2 * small, 2 * large, 1)


def test_important_beats_what_is_more_specific_but_not_python(show, attach):
    label = show(Label("a", id="a", opacity=1))
    attach("Label { color: red ! IMPORTANT; opacity: 0.5 !important; --x: 1 !important } #a { color: blue; --x: 2 }")
    assert (label.color, label.opacity, label.variable("--x")) == (RED, 1, 1)


def test_enabled(show, attach):
    label = show(Label("a"))
    attach("Label:enabled { gap: 1px } Label:not(:enabled) { gap: 2px }")
    assert label.spacing == 1
    label.parent.enabled = False
    assert label.spacing == 2


def test_percentages_follow_the_parent_as_it_grows_and_shrinks(cp_stage, attach):
    half, rest, whole = Label("a", id="half"), Label("b", id="rest"), Label("c", id="whole")
    cp_stage.layout = cp.BinLayout(x_align="fill", y_align="fill")
    cp_stage.add_child(Column(Row(half, rest, spacing=0), whole, padding=10))
    sheet = attach("""#half { width: 50%; padding-left: 10%; translate: -50% } #rest { width: calc(50% - 20px) }
        #whole { width: 100%; height: 25%; border-radius: 10% 0 }""")
    for width in (420, 820, 220):
        cp_stage.width, cp_stage.height, room = width, 420, width - 20
        cp_stage.update()
        assert (half.width, rest.x, rest.width, whole.width) == (room / 2, room / 2, room / 2 - 20, room)
        assert (half.padding[3], half.translation_x, whole.height) == (room / 10, -room / 4, 100)
        assert whole.corner_radius == (10, 0, 10, 0) and not cp_stage.needs_frame
    sheet.detach(cp_stage)
    cp_stage.update()
    assert (half.padding[3], half.translation_x, half.natural_width, whole.corner_radius) == (0, 0, None, 0)
    assert not cp_stage._stage_host.followers


def test_a_percentage_of_what_follows_the_content_is_auto(show, attach, cp_stage):
    label = show(Label("some words"))
    natural = label.width
    attach("Label { width: 50% }")
    cp_stage.update()
    assert label.width == natural
    label.parent.width = 300
    cp_stage.update()
    assert label.width == 150


def painted(stage, background):
    stage.add_child(box := w.Widget(width=200, height=100))
    StyleSheet(f"Widget {{ background: {background} }}").attach(stage)
    return box, stage.snapshot()[:100, :200, 0].astype(int)


@pytest.mark.parametrize(
    ("gradient", "reds"),
    [
        ("linear-gradient(black, red)", {(0, 0): 0, (199, 50): 128, (0, 99): 255}),
        ("linear-gradient(90deg, black 25%, red 75%)", {(40, 0): 0, (100, 0): 128, (160, 99): 255}),
        ("linear-gradient(to left, black -100%, red)", {(199, 0): 128, (0, 0): 255}),
        ("linear-gradient(to top right, black, red)", {(0, 99): 0, (0, 0): 128, (199, 99): 128, (199, 0): 255}),
        ("linear-gradient(.25turn, black 0 50%, red 50% 100%)", {(95, 0): 0, (105, 0): 255}),
        ("radial-gradient(black, red)", {(100, 50): 0, (0, 0): 255, (0, 50): 180, (100, 0): 180}),
        ("radial-gradient(circle closest-side, black, red)", {(75, 50): 126, (100, 25): 126, (40, 50): 255}),
        ("radial-gradient(farthest-side at top left, black, red)", {(0, 0): 0, (100, 0): 128, (0, 50): 128}),
        ("linear-gradient(transparent, red), black", {(0, 50): 128}),
    ],
)
def test_gradients(gradient, reds, cp_stage):
    _, pixels = painted(cp_stage, gradient)
    assert {(x, y): pixels[y, x] for x, y in reds} == pytest.approx(reds, abs=4)


def test_the_stage_takes_a_gradient_and_a_transition_passes_over_one(show, attach, cp_stage):
    label = show(Label("a"))
    sheet = attach(""":root, .on { background: linear-gradient(black, red) } Label { transition: all 1s }""")
    label.classes = "on"
    assert np.ptp(cp_stage.snapshot()[:, 0, 0]) > 250 and label.background_gradient is not None
    sheet.detach(cp_stage)
    assert np.ptp(cp_stage.snapshot()[:, 0, 0]) == 0


PLACES = {
    ":first-child": lambda before, after: not before,
    ":last-child": lambda before, after: not after,
    ":not(:only-child)": lambda before, after: bool(before or after),
    ":nth-child(odd)": lambda before, after: len(before) % 2 == 0,
    ":nth-child(-n + 2)": lambda before, after: len(before) < 2,
    ":nth-last-child(3n+2)": lambda before, after: len(after) % 3 == 1,
    ":first-of-type": lambda before, after: Row not in before,
    ":nth-last-of-type(2)": lambda before, after: after.count(Row) == 1,
    ":only-of-type": lambda before, after: Row not in before + after,
}


@pytest.mark.parametrize("place", PLACES)
def test_places_follow_every_edit(place, attach, cp_stage):
    rng, parents = random.Random(place), [Column(), cp.Actor()]
    for parent in parents:
        cp_stage.add_child(parent)
    attach(f"Row{place} {{ color: red }}")
    for _ in range(60):
        parent, child = rng.choice(parents), rng.choice([*parents[0].children, *parents[1].children, None])
        if child is None or rng.random() < 0.3:
            parent.insert_child(rng.randint(-3, 3), rng.choice([cp.Actor, Label, *[lambda: Row(Label())] * 2])())
        elif rng.random() < 0.7:
            parent.insert_child(rng.randint(-3, 3), child)
        else:
            rng.choice([cp.Actor.destroy, child.parent.remove_child])(child)
        for row in (each for each in cp_stage.walk() if type(each) is Row):
            kinds, index = [*map(type, row.parent.children)], row.parent.children.index(row)
            assert (row.children[0].color == RED) == PLACES[place](kinds[:index], kinds[index + 1 :])


def test_filling_a_long_column_restyles_each_child_a_few_times(show, attach, restyles, cp_stage):
    column = show(Column())
    attach("Label:last-child { color: red }")

    def fill():
        for _ in range(400):
            column.add_child(Label())
        cp_stage.update()

    assert restyles(fill) < 4 * 400
    assert [each.color == RED for each in column.children] == [False] * 399 + [True]


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("(max-width: 400px)", [True, True, False]),
        ("only screen and (min-width: 25em) and (prefers-color-scheme: dark)", [False, True, False]),
        ("(300px < width <= 400px), print", [False, True, False]),
        ("not (orientation: portrait)", [False, True, True]),
        ("(height >= 900px) or (width = 500px)", [False, False, True]),
        ("(min-width: 400px) { @media (prefers-color-scheme: light)", [False, False, True]),
    ],
)
def test_media_queries_follow_the_stage(query, holds, show, attach, cp_stage):
    label, found = show(Label("a")), []
    attach(f"@media {query} {{ :root {{ --ink: red }} Label {{ color: var(--ink) }} }}")
    for cp_stage.width, cp_stage.height, cp_stage.theme in (
        (300, 350, "light"),
        (400, 350, "dark"),
        (500, 350, "light"),
    ):
        found.append(label.color == RED)
    assert found == holds


def test_a_resize_that_changes_no_query_restyles_nothing(show, attach, restyles, cp_stage):
    show(Label("a"))
    attach("@media (max-width: 10px) { Label { color: red } }")
    assert restyles(lambda: (setattr(cp_stage, "width", 333), cp_stage.update())) == 0


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Label {{ {each} }}"
            for each in (
                *("max-width: 9px", "border-bottom: 1px solid", "display: flex", "text-shadow: 0 0", "z-index: 1"),
                *("width: 5vw", "min-width: 5%", "margin: 0 auto", "color: oklch(1 0 0)", "color: initial"),
                *("background: url(a.png)", "background: repeating-conic-gradient(red, blue)", "border: 1px dotted"),
                *("box-shadow: inset 0 0 red", "width: min(50%, 9px)", "font-weight: bolder", "transform: none"),
            )
        ),
        *("Label:empty {}", "Label::before {}", "Label:has(Icon) {}", "Label ~ Label {}", "Label[a] {}"),
        *("@media (hover: hover) {}", "@font-face {}", "@keyframes a {}"),
    ],
)
def test_what_is_lacking_is_said_to_be(text):
    with pytest.raises(StyleError, match="not supported") as caught:
        StyleSheet(text)
    assert "did you mean" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Label { gap: calc(1px + 2) }", "not of one kind"),
        ("Label { gap: calc(1px +2px) }", "with spaces round it"),
        ("Label { gap: calc(1px / 0) }", "divides by zero"),
        ("Label { gap: calc(1px * 1px) }", "numbers with no unit"),
        ("Label { gap: calc(1e300px * 1e300) }", "too large"),
        ("Label { font: bold 12px }", "a size and a family"),
        ("Label { background: linear-gradient(red) }", "at least two colours"),
        ("Label:nth-child(x) {}", "takes odd, even"),
        ("Label:nth-child() {}", "takes odd, even"),
        ("Label:frist-child {}", "did you mean 'first-child'"),
        ("body { color: red }", "the stage is :root"),
        ("@media (min-width 1px) {}", "expected a length"),
        ("@media (max-width: 1px) { Buton {} }", "did you mean 'button'"),
        ("@media (max-width: 1px) { :root { --accent: bleu } }", "is not a colour"),
        ("@media all {" * 40, "nest at most 16"),
    ],
    ids=lambda value: value[:40],
)
def test_mistakes(text, cause, attach):
    with pytest.raises(StyleError, match=cause):
        attach(text)


def test_the_rows_of_a_list_count_among_its_items(cp_stage, attach):
    cp_stage.add_child(view := w.ListView(list(range(100)), width=100, height=130))
    attach("ListRow:nth-child(3n+1), ListRow:last-child { color: red }")
    for name, value in (
        ("scroll_y", 0),
        ("scroll_y", 70),
        ("scroll_y", 9000),
        ("items", list(range(99))),
        ("scroll_y", 500),
    ):
        setattr(view, name, value)
        cp_stage.update()
        shown = {int(each.text): each.color for each in view.walk() if isinstance(each, Label) and each.parent.visible}
        assert shown and all((color == RED) == (n % 3 == 0 or n == len(view.items) - 1) for n, color in shown.items())


EVERYTHING = """
:root { font: 12px/1.4 Inter; }
Column { padding: 2% 0.5em; border: 1px solid; }
Column.on { color: teal !important; font-size: 120%; width: 80%; }
Label:nth-child(even) { width: calc(50% - 1rem); background: linear-gradient(to right, currentColor, white); }
Label.on:enabled { translate: 10% 0; border-radius: 20%; background: light-dark(pink, purple); }
:last-child > Label:first-of-type { margin-left: 5%; font-weight: bold; }
@media (max-width: 200px) { :root { font-size: 10px } Label:last-child { padding-left: 2em; width: auto } }
"""


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_the_picture_is_that_of_a_fresh_stage(seed):
    def build(width, theme, direction, columns):
        stage = cp.Stage(
            width, 240, theme=theme, text_direction=direction, layout=cp.BoxLayout("vertical", align="fill")
        )
        StyleSheet(EVERYTHING).attach(stage)
        for classes, enabled, labels in columns:
            stage.add_child(Column(*(Label("word", classes=each) for each in labels), classes=classes, enabled=enabled))
        return stage

    rng = random.Random(seed)
    with build(300, "light", "ltr", [("", True, [""] * 3)] * 2) as stage:
        for _ in range(12):
            for _ in range(3):
                column, label = rng.choice(stage.children), rng.choice([a for a in stage.walk() if type(a) is Label])
                actor, name, value = rng.choice([
                    (stage, "width", rng.randrange(150, 300)), (stage, "theme", rng.choice(["light", "dark"])),
                    (stage, "text_direction", rng.choice(["ltr", "rtl"])), (column, "enabled", not column.enabled),
                    *((each, "classes", each.classes ^ {"on"}) for each in (column, label)), *[(None, "", 0)] * 2,
                ])  # fmt: skip
                setattr(actor, name, value) if actor else column.insert_child(rng.randrange(3), label)
            columns = [(each.classes, each.enabled, [a.classes for a in each.children]) for each in stage.children]
            with build(stage.width, stage.theme, stage.text_direction, columns) as fresh:
                assert (stage.snapshot() == fresh.snapshot()).all() and not stage.needs_frame


def test_content_that_scrolls_is_no_basis_along_that_axis(cp_stage, attach):
    cp_stage.add_child(w.ScrollView(Column(label := Label("a"), Label("b")), width=200, height=100))
    natural = label.height
    attach("Label { width: 50%; height: 100% }")
    cp_stage.update()
    assert (label.width, label.height) == (100, natural)


def test_percentages_in_many_rows_take_few_passes(show, attach, cp_stage):
    show(Column(*(Row(Label("a")) for _ in range(100)), width=200))
    attach("Label { width: 50% }")
    cp_stage.update()
    cp_stage.children[0].children[0].width = 300
    cp_stage.update()
    assert cp_stage.stats.actors_laid_out < 1000


def test_padding_that_overflows_its_parent_settles(cp_stage, attach):
    cp_stage.layout = cp.BinLayout()
    cp_stage.add_child(Column(label := Label("a"), x_expand=True))
    attach("Label { padding: 0 60% }")
    cp_stage.update()
    assert label.padding[1] == cp_stage.width * 0.6


def test_tabular_numerals_are_drawn_alike_in_a_batch_and_alone():
    pictures = []
    for options in (cp.RenderOptions(), cp.RenderOptions.reference()):
        with cp.Stage(80, 30, children=[cp.Text("1171 1", font_family="Inter:tnum")], options=options) as stage:
            pictures.append(stage.snapshot())
    assert (pictures[0] == pictures[1]).all()


def test_tabular_numerals(show, attach):
    show(Column(ones := Label("1111"), zeros := Label("0000"), plain := Label("1111", id="plain"), align="start"))
    attach(":root { font-family: Inter } Column { font-variant-numeric: tabular-nums }")
    attach("#plain { font-variant-numeric: normal }")
    assert plain.width < ones.width == zeros.width == cp.Text("1234", font_family="Inter:tnum", font_size=13).width
