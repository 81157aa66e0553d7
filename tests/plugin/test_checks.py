"""`assert_accessible` and `assert_fits`."""

import re

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import graph
from clutterpy import widgets as w
from clutterpy.testing import CheckError, Driver, assert_accessible, assert_fits, assert_idle


def problems(check, *actors, stage=None, **options):
    """What is said of each actor, without its place."""
    with stage or cp.Stage(300, 200) as stage:
        for actor in actors:
            stage.add_child(actor)
        try:
            check(stage, **options)
        except CheckError as error:
            return [re.sub(r" at \(-?\d+, -?\d+\)", "", line.strip()) for line in str(error).splitlines()[1:]]
    return []


def box(*children, **properties):
    return cp.Actor(children=children, **properties)


def test_a_control_needs_a_name():
    plain = cp.Actor(id="plain", width=30, height=30, focusable=True, actions=[cp.ClickAction()])
    row = w.Row(w.Label("Open"), id="row", height=30, focusable=True, actions=[cp.ClickAction()])
    named = w.Slider(accessible_name="Level"), w.TextField(placeholder="Search"), w.Button(icon="plus")
    column = w.Column(w.Slider(id="bare"), w.Button(" ", enabled=False), w.Slider(visible=False), *named, plain, row)
    assert problems(assert_accessible, column, stage=cp.Stage(300, 300)) == [
        "'bare' has no name for screen readers: set its accessible_name",
        "Button ' ' has no name for screen readers: set its accessible_name",
        "'plain' has no name for screen readers: make it a Widget with a role",
        "'row' has no name for screen readers: give it a role",
    ]


def test_a_target_is_measured_as_it_shows():
    def target(name, side, **properties):
        return w.Pressable(accessible_name=name, width=side, height=side, **properties)

    def actors():
        shrunk = box(target("shrunk", 40), scale_x=0.5, scale_y=0.5)
        return target("small", 23), target("right", 24, rotation_z=45), target("off", 5, enabled=False), shrunk

    assert problems(assert_accessible, *actors()) == [
        "Pressable 'small' is too small a target: 23x23, where 24x24 is needed",
        "Pressable 'shrunk' is too small a target: 20x20, where 24x24 is needed",
    ]
    assert len(problems(assert_accessible, *actors(), min_target=44)) == 3
    zoomed = cp.Stage(frame_graph=graph.CameraSelector(graph.Camera(0, 0, 2)))
    assert problems(assert_accessible, *actors(), stage=zoomed) == []


def test_the_keyboard_must_reach_each_control():
    card, backdrop = w.Card(accessible_name="Card", reactive=True), cp.Actor(width=9, height=9, reactive=True)
    card.pressed.connect(lambda event: None)
    backdrop.pressed.connect(cp.Event.stop)
    rows = w.ListView(["a"], create=lambda item: w.Button("In a row", focusable=False))
    dead = w.ListView(["b"], id="dead", focusable=False)
    found = problems(assert_accessible, w.Column(w.Button("Go", focusable=False), card, rows, dead), backdrop)
    assert [each.removesuffix(" cannot be reached with the keyboard: it is not focusable") for each in found] == [
        *("Button 'Go'", "Card 'Card'", "Button 'In a row'", "'dead'")
    ]


@pytest.mark.parametrize(("theme", "direction", "scale"), [("light", "ltr", 1), ("dark", "rtl", 1.5)])
def test_the_stock_widgets_pass_both(theme, direction, scale):
    plot, tabs = w.Plot(), w.Tabs({"One": w.Label("a"), "Two": w.Label("b")}, closable=True)
    plot.line([1, 2], [2, 1], name="Rain")
    date, command = w.DateField(accessible_name="Day"), w.Command("Save", print, icon="save")
    left = w.MenuBar({"File": [command]}), w.Toolbar(command, w.Command("Open", print)), w.RadioGroup(["A", "B"]), date
    right = w.Table([{"Name": "x", "Done": True}] * 30, editable=True), w.NumberField(3, accessible_name="Count"), plot
    link = w.Label(markup="See <a href='x'>this</a>", selectable=True)
    splitter = w.Splitter(w.Column(*left, tabs, link), w.Column(*right))
    fill = cp.BinLayout(x_align="fill", y_align="fill")
    with cp.Stage(560, 480, theme=theme, text_direction=direction, scale_factor=scale, layout=fill) as stage:
        stage.add_child(splitter)
        driver = Driver(stage)
        for keys in (), ("alt+down",):
            driver.click(date)
            driver.press(*keys)
            driver.wait(0.3)
            assert_accessible(stage)
            assert_fits(stage)


def test_only_an_open_dialog_counts(stage):
    stage.add_child(w.Column(w.Slider(), w.Label("Behind")))
    w.Dialog("Sure?", w.Slider(id="inside"), buttons=["OK"]).open(stage)
    Driver(stage).settle()
    with pytest.raises(CheckError, match=r"^1 accessibility problem:\n  'inside' at"):
        assert_accessible(stage)


@pytest.mark.parametrize("scale", [1, 1.5])
def test_contrast_is_exact_to_a_level_wherever_thin_text_stands(scale):
    """On white, #767676 is the lightest grey that has WCAG's 4.5."""

    def texts(color):
        places = enumerate([(0, 9), (0.25, 11), (0.5, 13), (0.75, 16), (1 / 3, 20)])
        return [cp.Text("Hill, mile.", x=5 + d, y=30 * n + d, font_size=size, color=color) for n, (d, size) in places]

    assert problems(assert_accessible, *texts("#767676"), stage=cp.Stage(200, 160, scale_factor=scale)) == []
    found = problems(assert_accessible, *texts("#787878"), stage=cp.Stage(200, 160, scale_factor=scale))
    assert len(found) == 5
    assert found[-1] == "Text 'Hill, mile.' has a contrast of 4.41 (#787878 on #ffffff), where 4.5 is needed"


FAINT = {
    "the same colour": lambda: cp.Text("Words", color="white"),
    "faded": lambda: box(cp.Text("Words"), opacity=0.3),
    "translucent": lambda: cp.Text("Words", color="#0004"),
    "veiled": lambda: box(cp.Text("Words"), cp.Actor(width=90, height=30, background_color="#fffb")),
    "on a sibling": lambda: box(cp.Actor(width=90, height=30, background_color="#222"), cp.Text("Words")),
    "partly on a picture": lambda: box(cp.Image(np.zeros((30, 20, 3), np.uint8), x=25), cp.Text("Words")),
    "one span": lambda: cp.Text(markup="Many good words, <span color='#ccc'>one</span> not"),
    "under an effect": lambda: cp.Text("Words", effects=[cp.BrightnessContrastEffect(brightness=0.7)]),
    "turned": lambda: cp.Text("Words", x=20, color="#999", rotation_z=30),
    "large": lambda: cp.Text("Words", color="#aaa", font_size=24),
    "made of paths": lambda: cp.Text("W", y=-150, color="#ccc", font_size=400),
    "outlined": lambda: cp.Text("Words", font_size=30, color="#eee", text_outline_width=2, text_outline_color="#ddd"),
    "a gradient": lambda: cp.Text("Many words", font_size=30, text_gradient=cp.LinearGradient("navy", "#fee", angle=0)),
    "a placeholder": lambda: w.TextField(placeholder="Words", placeholder_color="#ccc"),
    "scrolled": lambda: w.TextArea("Words\n" * 30, accessible_name="Notes", color="#ccc", height=60),
}
CLEAR = {
    "large": lambda: cp.Text("Words", color="#949494", font_size=24),
    "enlarged": lambda: cp.Text("Words", color="#949494", font_size=12, scale_x=2, scale_y=2),
    "turned": lambda: cp.Text("Hill", x=20, color="#707070", rotation_z=30, font_size=10),
    "made of paths": lambda: cp.Text("W", y=-150, font_size=400),
    "on a sibling": lambda: box(cp.Actor(width=90, height=30, background_color="#222"), cp.Text("Word", color="white")),
    "outlined": lambda: cp.Text("Words", font_size=30, color="white", text_outline_width=2),
    "outlined on its colour": lambda: cp.Text(
        "Words", font_size=30, color="white", text_outline_width=2, background_color="#134356"
    ),
    "a gradient": lambda: cp.Text("Many. words", font_size=30, text_gradient=cp.LinearGradient("navy", "#c22")),
    "disabled": lambda: w.Button("Words", enabled=False),
    "covered": lambda: box(cp.Text("Words", color="#eee"), cp.Text("Words", background_color="white")),
    "cropped": lambda: box(cp.Text("Words", color="#767676"), width=22, height=9, clip_to_allocation=True),
    "out of view": lambda: cp.Text("Words", color="white", x=900),
}


def test_faint_text_fails_however_it_came_to_be():
    found = {name: problems(assert_accessible, make()) for name, make in FAINT.items()}
    assert {name: said for name, said in found.items() if len(said) != 1 or "has a contrast" not in said[0]} == {}


def test_clear_text_passes():
    assert {name: said for name, make in CLEAR.items() if (said := problems(assert_accessible, make()))} == {}
    assert problems(assert_accessible, cp.Text("Words", color="#666"), min_contrast=7)


def test_measuring_leaves_no_trace(stage):
    stage.add_child(label := w.Label("Words", color="#ccc"))
    before, changes = stage.snapshot(), []
    label.notify("color").connect(changes.append)
    with pytest.raises(CheckError):
        assert_accessible(stage)
    assert (stage.snapshot() == before).all() and not changes
    assert_idle(stage, 0)


def test_a_failure_tells_no_password():
    [said] = problems(assert_accessible, w.TextField("hunter2", password=True))
    assert "hunter" not in said


LONG = "A rather long line of text"
MISFITS = {
    "sticks out by 1.. px on the right": lambda: cp.Text(LONG, width=40),
    r"sticks out by \d+ px at the bottom": lambda: cp.Text(LONG, width=80, height=20, wrap=True),
    "cut off after line 1": lambda: cp.Text(LONG, width=80, wrap=True, max_lines=1),
    "cut off with an ellipsis: it has 5. px of the 1.. it needs": lambda: w.Button(LONG, width=80),
    "placeholder does not fit": lambda: w.TextField(placeholder=LONG, width=80),
    "it has 8 px for a line of 1.": lambda: cp.EditableText("x", height=8),
    "cut off by 'frame'": lambda: box(box(cp.Text(LONG)), id="frame", width=60, height=30, clip_to_allocation=True),
    "cut off by the stage": lambda: cp.Text(LONG, translation_x=200),
    "overflows 'row' by 28 px on the right": lambda: w.Row(box(width=60), box(width=60), id="row", width=100),
    "overflows 'box' by 5 px on the left and 10 px at the bottom": lambda: box(
        box(x=-5, width=9, height=40), id="box", width=50, height=30
    ),
    "overflows the stage by 20 px on the right": lambda: box(x=280, width=40, height=9),
}
FITS = {
    "an ellipsis": lambda: w.Label(LONG, width=80, ellipsize=True),
    "wrapped": lambda: cp.Text(LONG, width=80, wrap=True, text_align="justify"),
    "right to left": lambda: cp.Text("שלום עולם", width=200),
    "a field": lambda: w.TextField(LONG, width=80),
    "scrolled": lambda: w.ScrollView(w.Column(*(w.Label("Line") for _ in range(20))), width=100, height=55),
    "panned": lambda: box(cp.Text(LONG), width=60, height=30, clip_to_allocation=True, actions=[cp.PanAction()]),
    "cropped": lambda: box(box(width=90, height=90), width=50, height=50, clip_to_allocation=True),
    "floating": lambda: box(box(x=45, width=9, height=9, floating=True), width=50, height=50),
    "a drawing": lambda: cp.Drawing('<svg width="90" height="90"><rect width="99" height="9"/></svg>', width=30),
    "put away": lambda: cp.Text(LONG, translation_x=-400),
    "hidden": lambda: cp.Text(LONG, width=40, visible=False),
    "round an origin": lambda: box(box(x=-5, y=-5, width=10, height=10), x=50, y=50),
}


def test_what_does_not_fit_is_named_with_the_cause():
    found = {words: problems(assert_fits, make()) for words, make in MISFITS.items()}
    assert {words: said for words, said in found.items() if len(said) != 1 or not re.search(words, said[0])} == {}


def test_what_is_larger_on_purpose_fits():
    assert {name: said for name, make in FITS.items() if (said := problems(assert_fits, make()))} == {}
    assert problems(assert_fits, FITS["an ellipsis"](), allow_ellipsis=False)


@pytest.mark.parametrize("check", [assert_accessible, assert_fits])
def test_ignoring_long_lists_and_bad_arguments(check, stage):
    stage.height = 480
    stage.add_child(group := box(*(cp.Text(LONG, y=20 * n, width=40, color="#ccc") for n in range(22)), id="group"))
    with pytest.raises(CheckError, match=r"(?s)^22 \w+ problems:.*\n  and 2 more$"):
        check(stage)
    check(stage, ignore="group")
    check(stage, ignore=group.children)
    with pytest.raises(cp.InvalidValueError, match=r"cannot ignore 'grop'.*did you mean 'group'"):
        check(stage, ignore=["grop"])
    with pytest.raises(cp.InvalidValueError, match="needs a Stage"):
        check(group)
