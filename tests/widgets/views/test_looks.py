"""Sheets of the views in several states. The dark ones run from right to left."""

import pytest

import clutterpy as cp
from clutterpy.testing import Driver
from clutterpy.widgets import (
    Button,
    Column,
    Dialog,
    Dropdown,
    GridView,
    Label,
    ListView,
    Menu,
    MenuItem,
    PageStack,
    Row,
    ScrollView,
    Separator,
    Splitter,
    Table,
    TableColumn,
    Tabs,
    TextField,
    Toast,
    Tooltip,
)

PLANETS = [("Mercury", 0, 0.39), ("Venus", 0, 0.72), ("Earth", 1, 1), ("Mars", 2, 1.52), ("Ceres", None, 2.77)]
NAMES = [name for name, _, _ in PLANETS]


@pytest.fixture(params=["light", "dark"])
def sheet(request, cp_environment):
    direction = "rtl" if request.param == "dark" else "ltr"
    layout = cp.BoxLayout("vertical", spacing=12, align="fill")
    with cp.Stage(520, 340, theme=request.param, text_direction=direction, layout=layout, padding=12) as stage:
        yield stage


def test_item_views(sheet, cp_golden):
    columns = [TableColumn("Body", 0), TableColumn("Moons", 1, align="end"), TableColumn("AU", 2, align="end")]
    table = Table(PLANETS, columns, selection_mode="multiple")
    table.sort("AU", descending=True)
    grid = GridView(range(20), cell_width=44, cell_height=44, selection=[1])
    sheet.add_child(table)
    sheet.add_child(Row(ListView(NAMES, selection=[1]), grid, ListView(NAMES, enabled=False), height=130))
    driver = Driver(sheet)
    driver.click(driver.find(text="Mars", within=table))
    driver.press("shift+down")
    driver.hover(driver.find(role="list-item", text="Earth", within=sheet.children[1].children[0]))
    cp_golden(sheet)


def test_containers(sheet, cp_golden):
    tabs = Tabs(
        {"General": Label(), "Text": ScrollView(Label("Words that wrap. " * 60, wrap=True, padding=12))}, index=1
    )
    tabs.add("Locked", Label(), enabled=False)
    stack = PageStack(Label("The first page", padding=24, classes="heading"))
    wide = ScrollView(Label("A long line of text, and more of it.\n" * 20, padding=12, font_size=18), axis="both")
    sheet.add_child(Splitter(tabs, Splitter(stack, wide, vertical=True, position=0.3)))
    driver = Driver(sheet)
    driver.press("tab")
    driver.hover(driver.find_all(role="splitter")[0])
    driver.settle()
    stack.push(Label("\nThe second page", padding=24, classes="heading"))
    driver.wait(0.05)
    cp_golden(sheet)


def test_popups(sheet, cp_golden):
    recent = MenuItem("Recent", submenu=Menu(MenuItem("notes.txt"), MenuItem("plan.txt")))
    items = MenuItem("New", icon="plus", hint="Ctrl+N"), MenuItem("Wrap lines", checked=True), Separator(), recent
    menu = Menu(*items, MenuItem("Print", enabled=False), MenuItem("Delete", classes="danger"))
    button, dropdown = Button("File"), Dropdown(NAMES, value="Earth")
    others = Dropdown(NAMES, placeholder="Planet"), Dropdown(NAMES, value="Mars", enabled=False)
    sheet.add_child(Row(button, dropdown, *others))
    driver = Driver(sheet)
    Toast("Moved to the bin", icon="check", action="Undo", duration=None).open(sheet)
    menu.open(button)
    driver.press("up", "up", "left" if sheet.is_right_to_left else "right")
    Tooltip(others[1], "Not while in orbit").open()
    driver.settle()
    cp_golden(sheet, "menu")
    menu.close()
    driver.click(dropdown)
    driver.hover(driver.find(role="list-item", text="Venus"))
    driver.settle()
    cp_golden(sheet.children[-1], "dropdown", margin=48)


def test_dialog(sheet, cp_golden):
    sheet.add_child(Column(Label("Behind the dialog", classes="title")))
    text = "Everyone who has the link will see the new name"
    Dialog("Rename this album", text, TextField("Summer"), buttons=["Cancel", "Rename"]).open(sheet)
    Driver(sheet).settle()
    cp_golden(sheet)
