import numpy as np
import pytest

import clutterpy as cp
from clutterpy.widgets import (
    Button,
    Card,
    Checkbox,
    Column,
    Icon,
    Label,
    NumberField,
    ProgressBar,
    RadioGroup,
    Row,
    Separator,
    Slider,
    Spinner,
    Switch,
    TextArea,
    TextField,
    Toggle,
    Widget,
)
from clutterpy.widgets.label import _ICONS
from clutterpy.widgets.style import styler

from ..pictures import assert_same, reference_snapshot

THEMES = pytest.mark.parametrize("theme", ["light", "dark"])
FOCUSED = {"focus", "focus-visible", "focus-within"}


def in_states(make, part=lambda widget: widget):
    """A row of widgets: at rest, hovered, pressed, focused and disabled. One pointer could not do that."""
    widgets = [make() for _ in range(5)]
    for widget, states in zip(widgets[1:], [{"hover"}, {"hover", "pressed"}, FOCUSED], strict=False):
        styler.element_of(part(widget)).states |= states
    widgets[-1].enabled = False
    return Row(*widgets, spacing=16)


def buttons():
    return [
        *(in_states(lambda kind=kind: Button("Save", classes=kind)) for kind in ("", "primary", "danger", "flat")),
        in_states(lambda: Toggle("Bold", checked=True)),
        in_states(lambda: Button("Next", icon="arrow-right")),
        in_states(lambda: Toggle(icon="menu")),
    ]


def choices():
    return [
        *(in_states(lambda more=more: Checkbox("Box", **more)) for more in ({}, {"checked": 1}, {"indeterminate": 1})),
        *(in_states(lambda on=on: Switch("On" if on else "Off", checked=on)) for on in (False, True)),
        *(in_states(lambda on=on: RadioGroup(["One"], on), lambda group: group.children[0]) for on in (None, "One")),
        RadioGroup(["Small", "Medium", "Large"], "Medium", vertical=False),
    ]


def ranges():
    bars = [ProgressBar(value, width=70) for value in (0, 0.02, 0.6, 1, None)]
    upright = [Slider(value, vertical=True, height=60) for value in (0, 0.4, 1)]
    return [
        in_states(lambda: Slider(0.4, width=70)),
        Row(*bars, spacing=16),
        Row(*upright, Spinner(), Spinner(width=40, height=40), spacing=16),
    ]


def fields():
    more = [
        {"placeholder": "Find", "icon": "search"},
        {"text": "abc", "password": True},
        {"text": "a@", "invalid": True},
    ]
    more += [{"text": "Fixed", "read_only": True}, {"text": "Too long to be seen"}]
    return [
        in_states(lambda: TextField("Ada", width=96)),
        Row(*(TextField(width=96, **each) for each in more), spacing=16),
        in_states(lambda: NumberField(12, maximum=12, width=96)),
        in_states(lambda: TextArea("Words that wrap", width=96, height=56)),
    ]


def labels():
    kinds = ["title", "heading", "plain", "muted", "caption", "success", "warning", "danger"]
    return [Row(*(Label(kind, classes=kind) for kind in kinds)), Separator(), Row(*map(Icon, _ICONS))]


def mirrored():
    return [
        Row(
            Button("הבא", icon="arrow-right"),
            Checkbox("בחר", checked=True),
            Switch("פעיל", checked=True),
            Switch("כבוי"),
        ),
        Row(Slider(0.25), ProgressBar(0.25)),
        Row(TextField(placeholder="بحث", icon="search"), NumberField(-5)),
        RadioGroup(["واحد", "اثنان"], "واحد", vertical=False),
    ]


SHEETS = [buttons, choices, ranges, fields, labels, mirrored]


def lay_out(stage, sheet, theme):
    stage.theme = theme
    card = Card(*sheet(), x=8, y=8, align="start", text_direction="rtl" if sheet is mirrored else None)
    stage.add_child(card)
    stage.advance(0.6)
    return card


@THEMES
@pytest.mark.parametrize("sheet", SHEETS)
def test_looks(sheet, theme, cp_stage, cp_golden):
    cp_golden(lay_out(cp_stage, sheet, theme), margin=8)


def test_looks_at_scale_two(cp_stage, cp_golden):
    cp_stage.scale_factor = 2
    cp_golden(lay_out(cp_stage, mirrored, "light"), margin=8)


@pytest.mark.parametrize("sheet", SHEETS)
def test_switching_the_theme_gives_the_picture_of_starting_in_it(sheet, cp_stage):
    lay_out(cp_stage, sheet, "light")
    cp_stage.snapshot()
    cp_stage.theme = "dark"
    with cp.Stage() as fresh:
        lay_out(fresh, sheet, "dark")
        assert_same(cp_stage.snapshot(), reference_snapshot(fresh), tolerance=1)


def test_the_stage_keeps_a_background_that_it_was_given():
    with cp.Stage(background_color="white", children=[Label()]) as given, cp.Stage(children=[Label()]) as plain:
        given.theme = plain.theme = "dark"
        assert given.background_color == cp.Color.parse("white")
        assert plain.background_color == plain.children[0].variable("--background")
        plain.background_color, plain.theme = "red", "light"
        assert plain.background_color == cp.Color.parse("red")


def test_a_widget_that_paints_with_a_variable_is_painted_again(cp_stage):
    class Swatch(Widget):
        def paint(self, painter):
            painter.rectangle(0, 0, 10, 10, self.variable("--accent"))
            super().paint(painter)

    cp_stage.add_child(swatch := Swatch(width=10, height=10))
    for cp_stage.theme in ("light", "dark"):
        assert tuple(cp_stage.snapshot()[5, 5]) == swatch.variable("--accent")


def over(top, bottom):
    return bottom.mix(top.with_alpha(255), top.alpha / 255)


def contrast(one, other):
    """As WCAG 2 defines it."""
    levels = np.array([one[:3], other[:3]]) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ (0.2126, 0.7152, 0.0722))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_measure_of_contrast():
    white = cp.Color.parse("white")
    assert [round(contrast(cp.Color.parse(each), white), 2) for each in ("black", "#767676")] == [21, 4.54]


@THEMES
@pytest.mark.parametrize("surface", ["--background", "--surface", "--surface-raised"])
def test_all_text_has_a_contrast_of_four_and_a_half(theme, surface, cp_stage):
    cp_stage.theme = theme
    cp_stage.add_child(page := Column(*(row for sheet in SHEETS for row in sheet())))
    texts = [each for each in page.walk() if isinstance(each, cp.Text) and each.is_enabled]
    assert len(texts) > 80
    for text in texts:
        behind = page.variable(surface)
        for node in reversed(list(text._node.lineage())[:-1]):
            behind = over(node.owner.background_color, behind)
        pairs = [(text.color, behind)]
        if isinstance(text, cp.EditableText):
            pairs += [(text.placeholder_color, behind), (text.color, over(text.selection_color, behind))]
        assert min(contrast(over(ink, paper), paper) for ink, paper in pairs) >= 4.5, (text, text.parent.state)


@THEMES
def test_the_variables_that_are_meant_for_each_other(theme, show, cp_stage, variable):
    cp_stage.theme = theme
    show(Label())
    papers = [variable(f"--{name}") for name in ("background", "surface", "surface-raised", "surface-sunken", "field")]
    for ink in ("--text", "--text-muted", "--accent", "--danger", "--success", "--warning"):
        assert min(contrast(variable(ink), paper) for paper in [*papers, variable("--accent-soft")]) >= 4.5, ink
    for ink in ("--focus-ring", "--border-strong"):
        assert min(contrast(variable(ink), paper) for paper in papers[:3]) >= 3, ink
    assert contrast(variable("--on-inverse"), variable("--inverse")) >= 4.5
