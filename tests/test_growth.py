"""Costs that must not grow with the size of the scene, or no faster than an input.

Each is counted at one size and at ten times that. Nor may objects pile up as pages come and go.
"""

import gc
from itertools import count

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.text import fonts, painting, raster
from tests.counting import python_calls

SHEETS = {
    "a shared first step": lambda index: f"Column .c{index}",
    "a shared child step": lambda index: f"Column > .c{index}",
    "a shared class": lambda index: f".a.c{index}",
    "a shared last step": lambda index: f".c{index} Label",
}


@pytest.mark.parametrize("selector", SHEETS)
def test_styling_grows_with_rules_plus_widgets_and_not_with_their_product(selector):
    def cost(count):
        groups = (w.Column(w.Label("x", classes=f"a c{index}"), classes=f"c{index}") for index in range(count))
        with cp.Stage(100, 100, children=[page := w.Column(*groups)]) as stage:
            sheet = w.StyleSheet("".join(f"{SHEETS[selector](index)} {{ color: red }}" for index in range(count)))
            calls = python_calls(lambda: sheet.attach(stage))
            assert page.children[-1].children[0].color == cp.Color.parse("red")
            return calls

    assert cost(500) < 11 * cost(50)


@pytest.mark.parametrize("key", ["down", "right", "tab"])
def test_a_key_moves_the_focus_at_the_same_cost_among_more_buttons(key):
    def cost(count):
        buttons = [w.Button(str(index)) for index in range(count)]
        with cp.Stage(600, 400, children=[cp.Actor(layout=cp.GridLayout(columns=10), children=buttons)]) as stage:
            stage.key_focus = buttons[0]
            stage.dispatch(cp.KeyPressEvent(key))
            stage.update()
            calls = python_calls(lambda: stage.dispatch(cp.KeyPressEvent(key)))
            assert stage.key_focus is buttons[20 if key == "down" else 2]
            return calls

    assert cost(1000) < 1.2 * cost(100)


def test_a_pointer_move_costs_the_same_among_more_bare_groups():
    def cost(count):
        leaves = [cp.Actor(x=3 * index, width=3, height=3, reactive=True) for index in range(count)]
        with cp.Stage(100, 100, children=[cp.Actor(children=[leaf]) for leaf in leaves]) as stage:
            stage.dispatch(cp.MotionEvent(1, 1))
            calls = python_calls(lambda: stage.dispatch(cp.MotionEvent(4, 1)))
            assert leaves[1].has_pointer and len(stage._stage_host.unmeasured) == count
            return calls, len(stage._stage_host.unmeasured_reactive)

    assert cost(3000) == cost(300)


def test_a_bare_group_that_becomes_reactive_is_hit(stage):
    stage.add_child(group := cp.Actor(children=[cp.Actor(x=20, width=9, height=9)]))
    assert stage.actor_at(5, 5, reactive_only=True) is stage
    group.reactive = True
    assert stage.actor_at(5, 5, reactive_only=True) is group


CONTAINERS = {
    "fixed": cp.Actor,
    "column": w.Column,
    "row": w.Row,
    "reversed column of fixed height": lambda: cp.Actor(layout=cp.BoxLayout("vertical", reverse=True), height=99999),
    "bin": lambda: cp.Actor(layout=cp.BinLayout()),
    "flow": lambda: cp.Actor(layout=cp.FlowLayout(), width=100),
    "flow on a grid": lambda: cp.Actor(layout=cp.FlowLayout(snap_to_grid=True), width=100),
    "grid": lambda: cp.Actor(layout=cp.GridLayout(columns=3)),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_adding_a_child_and_reading_heights_costs_the_same_in_a_longer_container(stage, container):
    def cost(count):
        stage.add_child(parent := CONTAINERS[container]())

        def grow(by):
            for _ in range(by):
                parent.add_child(label := w.Label("row"))
                assert parent.height >= label.height > 0

        grow(count)
        return python_calls(lambda: grow(12))

    assert cost(600) < 1.2 * cost(60)


def drawn(actor, sheet=""):
    with cp.Stage(200, 100, layout=cp.BinLayout(), children=[actor]) as stage:
        w.StyleSheet(sheet).attach(stage)
        stage.update()


def markdown(text):
    drawn(w.ScrollView(w.Markdown(text)))


def styled(sheet):
    drawn(w.Label("a", classes="c1"), sheet)


def pasted(text):
    rows = [["a", 1] for _ in range(text.count("\n"))]
    with cp.Stage(200, 100, children=[table := w.Table(rows, editable=True, height=100)]) as stage:
        table.current_cell, stage.clipboard = (0, "0"), text
        table.paste()
    assert rows[-1] == ["x\ty", 2]


def framed(names):
    import pandas as pd

    drawn(w.Table(pd.DataFrame([range(len(names))], columns=names)))


INPUTS = {
    "paragraphs": lambda n: markdown("Some *text* and a [link](a).\n\n" * n),
    "items": lambda n: markdown("- item\n" * n),
    "rows of Markdown": lambda n: markdown("|a|b|\n|-|-|\n" + "|1|2|\n" * n),
    "links in a paragraph": lambda n: markdown("[a](b) " * n),
    "open brackets": lambda n: markdown("![" * 10 * n),
    "variables": lambda n: styled(":root{--v0:red;" + "".join(f"--v{i + 1}:var(--v{i});" for i in range(5 * n)) + "}"),
    "queries": lambda n: styled("".join(f"@media (min-width:{i}px){{.c{i}{{color:red}}}}" for i in range(5 * n))),
    "selectors of one rule": lambda n: styled(",".join(["Label"] * 5 * n) + "{" + "color:red;" * 5 * n + "}"),
    "pasted rows": lambda n: pasted('"x\ty"\t2\n' * 20 * n),
    "columns of one name": lambda n: framed(["a"] * n),
}


@pytest.mark.parametrize("name", INPUTS)
def test_ten_times_the_input_costs_at_most_ten_times_as_much(name):
    INPUTS[name](2)
    small, large = (python_calls(lambda size=size: INPUTS[name](size)) for size in (8, 80))
    assert large < 11 * small


def objects_left_by(make_page, *, counted=lambda: None):
    """How many Python objects remain of each page that is opened, used and closed."""
    stack, numbers = w.PageStack(w.Button("Home")), count()
    with cp.Stage(200, 150, layout=cp.BinLayout(), children=[stack]) as stage:

        def objects_after(pages):
            for _ in range(pages):
                stack.push(page := make_page(next(numbers)))
                stage.advance(1)
                stage.update()
                stack.pop()
                stage.advance(1)
                page.destroy()
            counted()
            stage.update()
            gc.collect()
            return len(gc.get_objects())

        before = objects_after(4)
        return (objects_after(10) - before) / 10


def test_a_page_that_is_opened_again_and_again_leaves_nothing():
    title, command, column = cp.Observable("Title"), w.Command("Save", shortcut="ctrl+s"), w.TableColumn("a")

    def page(number):
        return w.Column(w.TextField(title), w.Toolbar(command), w.Table({"a": [1, 2]}, [column], editable=True))

    assert objects_left_by(page) < 1


def test_a_page_of_new_words_leaves_only_what_the_bounded_caches_of_text_keep():
    def empty_caches():
        for clear in fonts.dependent_caches:
            clear()
        painting.cache.__init__()
        raster.cache.__init__()

    def page(number):
        return w.Column(w.TextField(f"Name {number}"), w.Label(f"Page {number}"))

    assert objects_left_by(page, counted=empty_caches) < 1
