"""The bars, the form and the pickers in both themes and both directions."""

from datetime import date

import pytest

from clutterpy import widgets as w


@pytest.mark.parametrize("theme, direction", [("light", "ltr"), ("dark", "rtl")])
def test_looks(scene, cp_golden, theme, direction):
    commands = [w.Command("&Open", icon="open"), w.Command(icon="save", enabled=False), None]
    commands += [w.Command(icon="list", checked=True), *(w.Command(name) for name in ("Export", "Print", "Share"))]
    form = w.Form({"Code": w.TextField("x", validator=str.isdigit), "Day": w.DateField(date(2020, 2, 12))}, padding=12)
    form.add("Colour", color := w.ColorField("teal", alpha=True), hint="For lines")
    pages = w.Tabs({"Form": form, "More": w.Label()}, closable=True, height=440)
    window = w.Column(
        w.MenuBar({"&File": [], "&Edit": []}), w.Toolbar(*commands), pages, w.StatusBar("Ready"), width=300
    )
    both = w.Row(window, w.Calendar(date(2020, 2, 12), maximum=date(2020, 3, 3)))
    stage, driver = scene(570, 570, both, theme=theme, text_direction=direction)
    stage.background_color = both.variable("--background")
    form.validate()
    color.open()
    driver.settle()
    cp_golden(stage)
