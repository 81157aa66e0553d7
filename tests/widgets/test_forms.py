"""Fields that check, complete and pick, the form that holds them, and the log."""

import threading
from datetime import date, datetime

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.text.layout import Layout
from clutterpy.widgets.accessibility import describe, perform

CITIES = ["Oslo", "Zürich", "Zagreb", "Graz"]


def heard(stage):
    items, _, focus = describe(stage)
    return items[focus]


@pytest.mark.parametrize("rule, kept", [("[0-9]", "123"), (str.upper, "A1B2 3")])
def test_a_filter_works_on_typing_and_pasting(scene, rule, kept):
    stage, driver = scene(300, 60, field := w.TextField(input_filter=rule))
    driver.type("a1", into=field)
    stage.clipboard = "b2 3"
    driver.press("ctrl+v")
    assert field.text == kept


def test_a_refused_letter_does_not_erase_the_selection(scene):
    _, driver = scene(300, 60, field := w.TextField("12", input_filter=r"\d"))
    driver.press("tab", "x")
    assert field.text == "12"


@pytest.mark.parametrize(
    "validator, error",
    [
        (str.isdigit, "This is not valid."),
        (int, "invalid literal"),
        (lambda text: None if text.isdigit() else "No.", "No."),
    ],
)
def test_an_error_comes_late_and_goes_early(scene, validator, error):
    sent = []
    stage, driver = scene(300, 60, field := w.TextField(validator=validator, on_submit=sent.append))
    driver.type("0x", into=field)
    assert not field.error
    driver.press("enter")
    assert field.error.startswith(error) and field.invalid and not sent and heard(stage).description == field.error
    driver.press("backspace")
    assert not field.error and not field.invalid
    driver.type("\nx")
    stage.key_focus = None
    assert sent == ["0"] and field.error


def offered(driver):
    return [row.accessible_name for row in driver.find_all(role="list-item")]


def test_completion_by_keys(scene):
    changes = []
    stage, driver = scene(300, 200, field := w.TextField(completions=CITIES, on_change=changes.append))
    driver.type("z", into=field)
    assert offered(driver) == ["Zürich", "Zagreb", "Graz"]
    driver.type("u")
    driver.press("down")
    assert offered(driver) == ["Zürich"] and heard(stage).name == "Zürich" and field.has_focus
    driver.press("enter")
    assert changes == ["z", "zu", "Zürich"] and stage.children == [field]
    driver.press("ctrl+z", "escape")
    assert field.text == "zu" and not offered(driver)


def test_completion_by_pointer_in_a_dialog(scene):
    stage, driver = scene(500, 400)
    dialog = w.Dialog("Where?", field := w.TextField(completions=lambda text: [text + ".org", text + ".net"])).open(
        stage
    )
    driver.wait(0.3)
    driver.type("a")
    row = driver.find(text="a.net")
    assert 0 < row.to_stage(0, 0)[1] - field.to_stage(0, field.height)[1] < 60
    driver.click(row)
    assert field.text == "a.net" and dialog.is_open and field.has_focus and not offered(driver)


def test_a_date_is_typed_or_stepped(scene):
    changes = []
    field = w.DateField(datetime(2024, 1, 31, 9), format="%d.%m.%Y", maximum=date(2030, 1, 1), on_change=changes.append)
    _, driver = scene(300, 60, field)
    driver.press("tab", "page-up", "up")
    assert field.text == "01.03.2024"
    for text, error in (
        ("31.2.2024", "Enter a date such as 25.12.2031."),
        ("2031-01-01", "The latest date is 01.01.2030."),
    ):
        driver.press("ctrl+a")
        driver.type(text + "\n")
        assert (field.error, field.text, field.value) == (error, text, date(2024, 3, 1))
    driver.press("escape", "ctrl+a", "backspace", "enter")
    assert changes == [date(2024, 2, 29), date(2024, 3, 1), None] and not field.error


@pytest.mark.parametrize("direction, day", [("ltr", 23), ("rtl", 21)])
def test_a_date_is_picked(scene, direction, day):
    stage, driver = scene(400, 400, field := w.DateField(date(2024, 1, 15), text_direction=direction))
    driver.press("tab", "alt+down", "page-down", "down", "right")
    assert heard(stage).name.endswith(f"{day} February 2024") and field.value == date(2024, 1, 15)
    driver.press("enter")
    assert field.value == date(2024, 2, day) and not field.is_open and "focus-within" in field.state
    for name in ("Choose a date", "Previous year", "Next month", "Wednesday 1 March 2023"):
        driver.click(name)
    assert field.text == "2023-03-01" and stage.children == [field]


@pytest.mark.parametrize("day", [date.min, date.max])
def test_the_ends_of_time(scene, day):
    _, driver = scene(400, 400, field := w.DateField(day, first_weekday=6))
    driver.press(
        "tab", "f4", *["left", "page-up", "up"] if day == date.min else ["right", "page-down", "down"], "enter"
    )
    assert field.value == day and field.text == day.isoformat()


def test_a_calendar_keeps_to_its_range(scene):
    _, driver = scene(
        300, 300, month := w.Calendar(date(2020, 1, 1), minimum=date(2024, 5, 10), maximum=date(2024, 5, 20))
    )
    assert month.value == date(2024, 5, 10) and not driver.find(text="Next month").enabled
    assert sum(day.enabled for day in driver.find_all(role="list-item")) == 11


def test_a_colour_is_typed(scene):
    stage, driver = scene(300, 60, field := w.ColorField(alpha=True))
    for text, shown in ("teal", "#008080"), ("f00", "#ff0000"), ("#11223380", "#11223380"):
        perform(field, "set-value", text)
        assert field.text == shown
    driver.press("tab")
    driver.type("nonsense\n")
    assert heard(stage).description.startswith("Enter a colour") and field.value == (17, 34, 51, 128)


@pytest.mark.parametrize("direction, x", [("ltr", 0.8), ("rtl", 0.2)])
def test_the_picked_colour_is_the_one_under_the_pointer(scene, direction, x):
    stage, driver = scene(400, 400, field := w.ColorField("blue", text_direction=direction))
    driver.click("Choose a colour")
    driver.settle()
    shades = driver.find(text="Saturation and brightness")
    driver.click(shades, at=(shades.width * x, shades.height * 0.25))
    left, top = map(int, shades.to_stage(shades.width * x, shades.height * 0.25))
    assert tuple(stage.snapshot()[top, left]) == pytest.approx(field.value, abs=4) and field.value.blue == 191
    driver.press("tab", "home")
    assert field.value.red == 191
    driver.click("Teal")
    driver.press("escape")
    assert field.text == "#17a2a8" and not field.is_open


@pytest.fixture
def form():
    form = w.Form({"Age": w.NumberField(3), "Date of birth": w.DateField()})
    form.add("Name", w.TextField(), required=True, hint="As in your passport")
    form.add("Size", w.Dropdown(["S", "L"], "S"), validator=lambda size: size != "S" or "Sold out.")
    return form


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_a_form_lines_up_its_fields_and_names_them(scene, form, direction):
    form.text_direction, form.width = direction, 400
    stage, driver = scene(400, 300, form)
    fields = [
        driver.find(text=name, role=role)
        for name, role in (("Age", "number-field"), ("Name", "text-field"), ("Size", "dropdown"))
    ]
    assert len({each.allocation[2 * (direction == "rtl")] for each in fields}) == 1
    driver.click(next(each for each in form.children if getattr(each, "text", "") == "Name"))
    assert heard(stage).name == "Name"
    fields[1].visible = False
    assert not driver.find_all(text="Name") and not driver.find_all(text="As in your passport")
    fields[1].destroy()
    assert form.values == {"Age": 3, "Date of birth": None, "Size": "S"}


def test_a_dialog_stays_until_its_form_is_right(scene, form):
    stage, driver = scene(500, 500)
    dialog = w.Dialog("You", form, buttons=["Cancel", "OK"]).open(stage)
    driver.press("9", "enter")
    assert dialog.is_open and form.errors == {"Name": "This is required.", "Size": "Sold out."}
    assert [each.text for each in driver.find_all(role="alert")] == [*form.errors.values()]
    driver.type("Ada\tl")
    assert not form.errors and driver.find(text="As in your passport")
    driver.click("OK")
    assert dialog.result == "OK" and form.values == {"Age": 9, "Date of birth": None, "Name": "Ada", "Size": "L"}


@pytest.mark.parametrize("make", [w.DateField, lambda: w.TextField(validator=float)])
def test_a_dialog_stays_while_a_lone_field_is_wrong(scene, make):
    stage, driver = scene(500, 300)
    dialog = w.Dialog("You", field := make()).open(stage)
    driver.type("x")
    driver.click("OK")
    assert dialog.is_open and "focus-within" in field.state and field.error


def test_a_message_does_not_move_a_button_from_under_the_pointer(scene):
    clicks, form = [], w.Form({"Day": w.DateField()})
    _, driver = scene(300, 200, w.Column(form, button := w.Button("Cancel", on_click=lambda: clicks.append(1))))
    driver.press("tab", "x")
    driver.click(button, at=(9, 2))
    assert clicks and driver.find(role="alert")


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: w.DateField("2024-01-01"), "must be a datetime.date"),
        (lambda: w.DateField(format="%d.%m."), "must give the year"),
        (lambda: w.Calendar(minimum=date.max, maximum=date.min), "must not be after"),
        (lambda: w.TextField(input_filter="["), "not a regular expression"),
        (lambda: w.TextField(completions="abc"), "list of strings"),
        (lambda: w.Form({"a": "b"}), "field must be an Actor"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        make()


def top_line(area):
    return area.text.split("\n")[area.text.count("\n", 0, area._caret_at(0, 12).offset)]


def test_a_log_follows_its_end_until_the_user_scrolls_away(scene):
    stage, driver = scene(200, 100, log := w.TextArea(follow=True, max_lines=50, read_only=True, width=200, height=100))

    def feed(start, end):
        (thread := threading.Thread(target=lambda: [log.append(f"line {n}") for n in range(start, end)])).start()
        thread.join()
        stage.update()

    feed(0, 200)
    assert log.text.split("\n") == [f"line {n}" for n in range(150, 200)] and top_line(log) == "line 196"
    driver.scroll(log, dy=-200)
    driver.click(log, at=(20, 50), count=3)
    place = top_line(log), log.selected_text
    feed(200, 210)
    assert (top_line(log), log.selected_text) == place
    driver.scroll(log, dy=9999)
    feed(210, 220)
    assert top_line(log) == "line 216"


@pytest.mark.parametrize("direction, x", [("ltr", 194), ("rtl", 6)])
def test_the_bar_of_a_text_area_shows_in_use_and_can_be_dragged(scene, direction, x):
    text = "\n".join(f"line {n}" for n in range(100))
    stage, driver = scene(200, 100, area := w.TextArea(text, width=200, height=100, text_direction=direction))

    def has_thumb():
        return bool((stage.snapshot()[8:92, x, 0] < 230).any())

    assert not has_thumb()
    driver.scroll(area, dy=20)
    assert has_thumb()
    driver.settle()
    assert not has_thumb()
    driver.drag((x, 12), by=(0, 200))
    assert top_line(area) == "line 96" and not area.selected_text
    area.bars = True
    assert has_thumb()


def test_a_full_log_lays_out_only_its_new_lines(scene, monkeypatch):
    text = "\n".join(f"line {n}" for n in range(900))
    stage, _ = scene(200, 100, log := w.TextArea(text, follow=True, max_lines=900, width=200, height=100))
    broken, original = [], Layout._break
    monkeypatch.setattr(Layout, "_break", lambda self, each: broken.append(each) or original(self, each))
    log.append("one more")
    log.append("and another")
    stage.update()
    assert 0 < len(broken) < 20 and log.text.startswith("line 2\n")


@pytest.mark.parametrize("kind", [w.DateField, w.ColorField])
def test_a_picker_with_room_on_neither_side_covers_its_field(scene, kind):
    heights = []
    for height, y in ((800, 10), (400, 180)):
        stage, _ = scene(400, height, field := kind(y=y))
        field.open()
        popup = stage.children[-1]
        assert popup.allocation.y1 >= 0 and popup.allocation.y2 <= height
        heights.append(popup.height)
    assert heights[0] == heights[1]
