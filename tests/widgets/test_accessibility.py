import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from clutterpy.widgets import Button, Card, Label, ListView, NumberField, RadioGroup, Slider, Splitter, TextField
from clutterpy.widgets.accessibility import ROOT, describe, perform

APPLICATION = """
    import subprocess
    import clutterpy as cp
    from clutterpy.widgets import *

    status, switch = Label("Not saved"), Switch("Wi-Fi")
    slider, notes = Slider(maximum=10, step=1, accessible_name="Volume"), TextArea("é 🙂\\n\\ntwo", placeholder="Notes")
    save = Button("Save", on_click=lambda: setattr(status, "text", "Saved"))
    notes.focus_gained.connect(lambda: setattr(status, "text", "Focus on Notes"))
    fields = TextField("secret", password=True, placeholder="Password"), TextField(placeholder="Empty")
    others = [Widget(role=role, accessible_name=role + "\\0\\ud800") for role in Role]
    page = Column(save, status, switch, slider, notes, *fields, Button("Hidden", visible=False), *others, x=10, y=20)
    stage = cp.Stage(300, 400, title="Editor", scale_factor=2, children=[page])
    reader = subprocess.Popen(["/usr/bin/python3", {reader!r}, "controls"])
    stage.call_every(0.05, lambda: reader.poll() is None or stage.hide())
    cp.run(stage)
    assert reader.returncode == 0 and (switch.checked, slider.value, notes.has_focus) == (True, 7, True)
"""
VIEWS = """
    import subprocess
    import clutterpy as cp
    from clutterpy.widgets import *

    opened, size = [], Dropdown(["Small", "Large"], "Small", accessible_name="Size")
    things = ListView([f"Item {{n}}" for n in range(1000)], selection_mode="multiple", on_activate=opened.append)
    things.accessible_name, things.height = "Things", 120
    table = Table([("Ada", 36), ("Bob", 7)], [TableColumn("Name", 0), TableColumn("Age", 1)], height=120)
    dialog = Dialog("Sure?", "It is final.", buttons=["No", "Yes"])
    more = Menu(MenuItem("Delete", lambda: dialog.open(stage)))
    menu = Menu(MenuItem("Cut", hint="Ctrl+X"), MenuItem("Wrap", checked=False), MenuItem("More", submenu=more))
    edit = Button("Edit", on_click=lambda: menu.open(edit))
    stage = cp.Stage(400, 400, title="Views", children=[Column(things, table, edit, size)])
    reader = subprocess.Popen(["/usr/bin/python3", {reader!r}, "views"])
    stage.call_every(0.05, lambda: reader.poll() is None or stage.hide())
    cp.run(stage)
    assert reader.returncode == 0 and things.has_focus and not opened
    assert (things.selection, table.selection, dialog.result, size.value) == ([2], [1], "Yes", "Large")
"""
READER = str(Path(__file__).with_name("screen_reader.py"))


@pytest.fixture
def session(tmp_path_factory, display):
    """The environment of a private desktop session, whose bus starts the accessibility services when asked."""
    home = str(tmp_path_factory.mktemp("bus"))
    environment = {"DISPLAY": display, "HOME": home, "XDG_RUNTIME_DIR": home, "GSETTINGS_BACKEND": "memory"}
    command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address=unix:path={home}/bus"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True, "start_new_session": True}
    with subprocess.Popen(command, env={"PATH": os.defpath, **environment}, **options) as bus:
        try:
            yield {"DISPLAY": display, "DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}
        finally:
            with suppress(ProcessLookupError):
                os.killpg(bus.pid, signal.SIGTERM)


def test_a_screen_reader_reads_and_works_the_widgets_over_at_spi(session, python, monkeypatch):
    monkeypatch.delenv("AT_SPI_BUS_ADDRESS", raising=False)
    found = json.loads(python(APPLICATION.format(reader=READER), **session))
    assert found["widgets"][:8] == [
        ["frame", "Editor"],
        ["push button", "Save"],
        ["label", "Not saved"],
        ["toggle button", "Wi-Fi"],
        ["slider", "Volume"],
        ["entry", "Notes"],
        ["password text", "Password"],
        ["entry", "Empty"],
    ]
    assert ["check box", "checkbox ?"] in found["widgets"]
    assert found["box"] == [20, 40, 64] and found["texts"] == ["é 🙂\n\ntwo", "••••••", ""] and not found["checked"]


def test_a_screen_reader_reads_and_works_lists_tables_menus_and_dialogs(session, python):
    assert json.loads(python(VIEWS.format(reader=READER), **session)) == {
        "multiple": True,
        "item": ["list item", "", {"posinset": "1000", "setsize": "1000"}],
        "header": ["column header", "sorted ascending", {}],
        "row": ["table row", "", {"posinset": "1"}],
        "menu": [["menu item", "Ctrl+X"], ["check menu item", ""], ["menu item", "submenu"]],
        "dialog": ["dialog", "It is final."],
    }


def test_the_focus_follows_the_keys_to_a_row_that_is_used_again(show, cp_stage, cp_driver):
    show(ListView(range(1000), height=100))
    seen = {}
    for key in ("tab", "end", "home", "end"):
        cp_driver.press(key)
        items, _, focus = describe(cp_stage)
        seen[focus] = items[focus].name
    assert list(seen.values()) == ["0", "999", "0", "999"]


def test_a_screen_reader_moves_a_splitter_within_its_limits(show, cp_stage):
    splitter = show(Splitter(Card(min_width=50), Card(), width=300, height=50))
    cp_stage.update()
    perform(splitter.children[1], "set-value", 0.0)
    assert splitter.children[0].width == 50


def test_a_window_opens_and_closes_where_there_is_no_bus(python, display, tmp_path):
    code = """
        import clutterpy as cp
        from clutterpy.widgets import Button

        stage = cp.Stage(80, 60, children=[Button("A")])
        for _ in range(2):
            stage.call_later(0.1, stage.hide)
            cp.run(stage)
        print("closed")
    """
    assert python(code, DISPLAY=display, DBUS_SESSION_BUS_ADDRESS=f"unix:path={tmp_path}/none") == "closed\n"


def outline(items, key=ROOT):
    item = items[key]
    return item.role, item.name, *(outline(items, child) for child in item.children)


def test_parts_are_left_out_and_the_focus_goes_to_their_widget(show, cp_stage, cp_driver):
    field = NumberField(3, accessible_name="Copies")
    show(Card(Label("Print"), field, RadioGroup(["A4"], "A4", accessible_name="Paper"), accessible_name="Options"))
    cp_driver.press("tab")
    items, widgets, focus = describe(cp_stage)
    assert outline(items)[2] == (
        *("group", "Options", ("label", "Print"), ("number-field", "Copies")),
        ("radio-group", "Paper", ("radio-button", "A4")),
    )
    assert widgets[focus] is field and items[focus].value == 3
    assert describe(cp_stage)[0] == items


def test_a_screen_reader_can_do_only_what_the_keyboard_could(show, cp_stage):
    slider, fixed, free = Slider(step=0.5), TextField("a", read_only=True), TextField("a", max_length=2)
    off, behind = Button("Off", enabled=False, on_click=pytest.fail), Button("Behind", on_click=pytest.fail)
    cp_stage.grab(show(Card(slider, fixed, free, off), behind))
    for widget in (off, behind):
        perform(widget, "click")
        perform(widget, "focus")
    for widget in (fixed, free):
        perform(widget, "set-value", "xyz")
    perform(slider, "increment")
    perform(slider, "set-value", float("nan"))
    assert (fixed.text, free.text, slider.value) == ("a", "xy", 0.5) and not behind.has_focus
