"""`clutterpy record`. A driver plays the person, and the test that comes of it is run on the same program."""

import ast
import runpy
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest

import clutterpy as cp
from clutterpy import app, cli, testing
from clutterpy.testing.program import replace
from clutterpy.testing.recording import recorder

HEAD = """
import clutterpy as cp
from clutterpy import widgets as w
stage = cp.Stage(400, 400, layout=cp.BoxLayout("vertical", spacing=4))
def add(*actors):
    for actor in actors:
        stage.add_child(actor)
    return actors
"""
LOGIN = """
user, word, reveal, greeting = add(
    w.TextField(id="user"), w.TextField(id="word", password=True), w.Checkbox("Show"), w.Label(id="greeting")
)
reveal.notify("checked").connect(lambda on: setattr(word, "password", not on))
add(w.Button("Log in", on_click=lambda: setattr(greeting, "text", f"Hello, {user.text}")))
"""
SECRET = "Zq7§xv9"


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Gives the lines of the recorded test's body, once that has run."""
    monkeypatch.chdir(tmp_path)

    def record(source, person, *arguments, then=""):
        Path("app.py").write_text(f"{HEAD}{textwrap.dedent(source)}\ncp.run(stage)\n{then}", "utf-8")
        shown = []

        def loop(stage):
            stage.show()
            person(testing.Driver(stage))
            stage.hide()

        with ExitStack() as undo, testing.reproducible():
            replace(undo, cp.Stage, "show", lambda stage: shown.append(stage))
            replace(undo, cp.Stage, "hide", lambda stage: shown.remove(stage) if stage in shown else None)
            replace(undo, cp.Stage, "is_shown", property(shown.__contains__))
            replace(undo, app, "stand_in", loop)
            assert cli.main(["record", "app.py", *arguments]) == 0
        runpy.run_path("test_app.py")["test_app"]()
        record.text = Path("test_app.py").read_text("utf-8")
        return textwrap.dedent(record.text.partition("(driver):\n")[2]).splitlines()

    return record


def copy_elsewhere(driver, text):
    """As another program does, unseen by this one."""
    driver.stage._input.clipboard = text


def acts(lines):
    return [line for line in lines if not line.startswith("driver.wait")]


def test_targets_are_named_by_id_or_text_and_the_outcome_is_asserted(record):
    def person(driver):
        driver.type("Ada", into="user")
        driver.press("backspace", "backspace")
        driver.type("l")
        driver.click("Show")
        driver.click("Log in", count=2)

    assert acts(record(LOGIN, person)) == [
        'driver.click("user")',
        'driver.type("Ada")',
        'driver.press("backspace", "backspace")',
        'driver.type("l")',
        'driver.click("Show")',
        'driver.click("Log in", count=2)',
        'assert driver.find("user").text == "Al"',
        'assert driver.find(text="Show").checked is True',
        'assert driver.find("greeting").text == "Hello, Al"',
    ]


def test_twins_are_told_apart_and_what_has_no_name_is_a_point(record):
    source = """
    add(w.Row(w.Button("Go"), id="top"), w.Row(w.Button("Go"), w.Button("Go")), w.Label("Go"))
    add(cp.Actor(width=50, height=50, actions=[cp.ClickAction()]))
    """

    def person(driver):
        for each in driver.find_all(role="button")[::2]:
            driver.click(each)
        driver.click(driver.stage.children[-1], button="right", modifiers=["ctrl"])

    first, second, third = acts(record(source, person))
    assert first == 'driver.click(driver.find(text="Go", within="top"))'
    assert second == 'driver.click(driver.find_all(text="Go")[2])'
    assert third.startswith("driver.click((") and third.endswith('button="right", modifiers=["ctrl"])')


def test_a_cell_with_no_name_of_its_own_is_a_point_of_its_row(record):
    source = 'table = add(w.Table([{"a": "x", "b": n, "c": "x"} for n in (1, 2)], editable=True))[0]'
    lines = record(
        source,
        lambda driver: driver.click(driver.find_all(text="x")[3].to_stage(9, -2)),
        then="assert table.current_cell[1].title.lower() == 'c'",
    )
    assert lines[0].startswith('driver.click("x, 2, x", at=(')


def test_the_parts_of_a_tree_and_a_number_field_replay(record):
    source = """
    tree = w.TreeView(["a", "b"], children_of=lambda item: ["z"] * (item == "b"), checkable=True, id="tree")
    count, _ = add(w.NumberField(1, id="count"), tree)
    """

    def person(driver):
        row = driver.find(text="b", role="tree-item")
        for x in 14, 36:
            driver.click(row, at=(x, row.height / 2))
        driver.click("count", at=(driver.find("count").width - 16, 16))
        driver.settle()

    record(source, person, then="assert (count.value, tree.is_expanded('b'), tree.is_checked('b')) == (2, True, True)")


def test_drags_wheels_menus_and_sizes_replay(record):
    source = """
    log = add(w.Label(id="log"))[0]
    menu = w.Menu(w.MenuItem("Export", submenu=w.Menu(w.MenuItem("PNG", lambda: setattr(log, "text", "png")))))
    button, slider, rows = add(
        w.Button("File", on_click=lambda: menu.open(button)),
        w.Slider(0, maximum=100, step=1, id="level"),
        w.ListView([f"Row {n}" for n in range(99)], id="rows", height=120, y_expand=False),
    )
    """

    def person(driver):
        driver.stage.width = 420
        driver.drag("level", by=(70, 0), at=(9, 12))
        driver.scroll("rows", dy=400)
        driver.scroll("rows", dy=400)
        driver.settle()
        driver.click("Row 26")
        driver.click("File")
        driver.settle()
        driver.hover("Export")
        driver.wait(0.5)
        driver.click("PNG")
        driver.settle()

    lines = acts(record(source, person, then="assert (stage.width, rows.current, log.text) == (420, 26, 'png')"))
    assert lines[:7] == [
        "driver.stage.width, driver.stage.height = 420, 400",
        'driver.drag("level", at=(9, 12), by=(70, 0))',
        'driver.scroll("rows", dy=800)',
        'driver.click("Row 26")',
        'driver.click("File")',
        'driver.hover(driver.find(text="Export", role="menu-item"))',
        'driver.click("PNG")',
    ]
    assert any(line.startswith('assert driver.find("level").value == ') for line in lines)


def test_fingers_long_presses_curved_drags_and_drops_replay(record):
    source = """
    heard, click, drop, pinch = [], cp.ClickAction(), cp.DropAction(), cp.PinchAction()
    click.clicked.connect(lambda event: heard.append(event.pointer_kind.value))
    click.long_pressed.connect(lambda event: heard.append("long"))
    drop.dropped.connect(lambda actor, event: heard.append("dropped"))
    stage.layout = None
    box = dict(width=60, height=60)
    add(cp.Actor(id="pad", actions=[click], **box), cp.Actor(id="bin", x=200, actions=[drop], **box))
    add(tile := cp.Actor(id="tile", y=100, actions=[cp.DragAction()], **box))
    add(cp.Actor(id="map", y=250, width=300, height=100, actions=[pinch]))
    """

    def person(driver):
        driver.tap("pad")
        driver.pointer_down("pad")
        driver.wait(0.7)
        driver.pointer_up()
        driver.pointer_down("tile")
        for point in (100, 130), (100, 200), (150, 200):
            driver.hover(point)
        driver.pointer_up()
        driver.drag("tile", "bin")
        driver.pinch("map", 2)

    lines = record(source, person, then="assert heard == ['touch', 'long', 'dropped'] and tile.x == 200")
    assert 'driver.drag("tile", at=(30, 30), to="bin")' in lines and "driver.hover((100, 200))" in lines
    moves = [line[:8] for line in lines if ".move(" in line]
    assert moves[:4] == ["finger_1", "finger_2"] * 2 and sum(".lift()" in line for line in lines) == 2


def test_other_windows_and_threads_are_followed(record):
    source = """
    import threading, time
    other = cp.Stage(200, 100, children=[w.Checkbox("Sure")])
    def work():
        time.sleep(0.05)
        stage.post(other.show)
    add(w.Button("Start", on_click=lambda: threading.Thread(target=work).start()))
    stage.destroyed.connect(other.destroy)
    import sys; sys.modules["clutterpy"].other = other
    """

    def person(driver):
        driver.click("Start")
        while not cp.other.is_shown:
            driver.wait(0.02)
        driver.wait(1)
        testing.Driver(cp.other).click("Sure")

    try:
        assert (
            acts(record(source, person, then="assert other.children[0].checked"))[1]
            == 'driver.windows[1].click("Sure")'
        )
    finally:
        del cp.other


def test_text_stays_text(record):
    texts = ['"); import os; os.abort() #', "'\\\"\\", "{x}\u202e\u2028é你", '"""']

    def person(driver):
        driver.click("user")
        for text in texts:
            driver.press("primary+a")
            driver.compose("ni", commit=text)
        copy_elsewhere(driver, "one\ntwo")
        driver.press("primary+v")

    lines = record(LOGIN, person)
    calls = [ast.parse(line).body[0].value for line in lines if line.startswith("driver.type")]
    assert [ast.literal_eval(call.args[0]) for call in calls] == texts
    assert 'driver.stage.clipboard = "one\\ntwo"' in lines and "\u202e" not in record.text


def typed(driver):
    driver.type(SECRET + "k", into="word")
    driver.press("backspace")


def pasted(driver):
    copy_elsewhere(driver, SECRET + "\n")
    driver.click("word")
    driver.press("primary+v")


def pasted_from_the_menu(driver):
    copy_elsewhere(driver, SECRET)
    driver.click("word", button="right")
    driver.settle()
    driver.click("Paste")


def composed(driver):
    driver.compose(SECRET[:3], SECRET, commit=SECRET, into="word")


def typed_with_altgr(driver):
    driver.click("word")
    for character in SECRET:
        driver.stage.dispatch(cp.KeyPressEvent(character, modifiers=["ctrl", "alt"]))
        driver.stage.dispatch(cp.TextEvent(character))


def revealed_first(driver):
    driver.click("Show")
    driver.compose(SECRET[:3], into="word")
    driver.click("word")
    driver.type(SECRET[3:])


def revealed_halfway(driver):
    driver.type(SECRET[:2], into="word")
    driver.click("Show")
    driver.type(SECRET[2:], into="word")


def put_in_the_wrong_field_too(driver):
    driver.type(SECRET[:4] + "k", into="user")
    driver.press("backspace")
    driver.type(SECRET[4:])
    driver.press(*["backspace"] * len(SECRET))
    driver.type(SECRET, into="word")


def typed_into_nothing_first(driver):
    driver.type(SECRET)
    driver.type(SECRET, into="word")


def assert_hidden(text):
    assert not set(text) & set("Zq7§") and "xv" not in text and "v9" not in text
    assert 'PASSWORD = os.environ.get("TEST_PASSWORD", "stand-in")' in text


@pytest.mark.parametrize(
    "way",
    [
        *(typed, pasted, pasted_from_the_menu, composed, typed_with_altgr),
        *(revealed_first, revealed_halfway, put_in_the_wrong_field_too, typed_into_nothing_first),
    ],
)
def test_a_password_is_never_written_and_comes_from_the_environment(record, way, monkeypatch):
    monkeypatch.setenv("TEST_PASSWORD", SECRET)

    def person(driver):
        way(driver)
        driver.click("Log in")

    lines = record(LOGIN, person, then=f"assert word.text.strip() == {SECRET!r}")
    assert_hidden("".join(line for line in record.text.splitlines() if "wait" not in line and "at=" not in line))
    assert (
        SECRET[:3] not in record.text
        and "PASSWORD_2" not in record.text
        and not any("backspace" in each for each in lines)
    )


PHRASE = "Zq7 xv9§"


def begun_in_the_wrong_field(driver):
    driver.type(PHRASE[:6], into="user")
    driver.press(*["backspace"] * 6)


def typed_there_with_caps_lock(driver):
    driver.type(PHRASE.swapcase(), into="user")
    driver.press("primary+a", "delete")


def pasted_there(driver):
    copy_elsewhere(driver, PHRASE)
    driver.click("user")
    driver.press("primary+v", "primary+z")


def typed_into_nothing_in_words(driver):
    driver.type(PHRASE[:3])
    driver.stage.dispatch(cp.KeyPressEvent("space"))
    driver.type(PHRASE[4:])


@pytest.mark.parametrize(
    "slip", [begun_in_the_wrong_field, typed_there_with_caps_lock, pasted_there, typed_into_nothing_in_words]
)
def test_a_password_that_went_astray_is_not_written_and_the_name_after_it_is(record, slip):
    def person(driver):
        slip(driver)
        driver.type("Ada", into="user")
        driver.type(PHRASE, into="word")
        driver.click("Log in")

    lines = record(LOGIN, person)
    assert [each for each in lines if ".type(" in each] == ['driver.type("Ada")', "driver.type(PASSWORD)"]
    assert "backspace" not in record.text and "clipboard" not in record.text


def test_a_name_that_begins_a_password_is_written_as_any_other(record):
    lines = record(LOGIN, lambda driver: (driver.type("admin", into="user"), driver.type("admin123", into="word")))
    assert 'driver.type("admin")' in lines and "123" not in record.text


def test_a_password_is_not_written_when_a_twin_shows_it_or_a_label_or_an_argument_tells_of_it(record):
    source = """
    text = w.Observable("")
    hidden, plain = add(w.TextField(text, password=True, visible=False), w.TextField(text, id="plain"))
    add(w.Button(text.map("Use {}".format), id="use"))
    add(w.Label(text.map(lambda text: f"{len(text)} letters"), id="meter"))
    add(w.Button(text.map("Copy {}".format)))
    """

    def person(driver):
        driver.type(SECRET, into="plain")
        driver.click("use")
        driver.click(f"Copy {SECRET}")

    record(source, person, "--", f"--key={SECRET}")
    assert "Zq" not in record.text and "letters" not in record.text and '"--key=" + PASSWORD' in record.text


def test_a_phrase_that_the_program_takes_at_its_last_character_is_one_password(record, monkeypatch):
    monkeypatch.setenv("TEST_PASSWORD", "zq xv")
    source = """
    def check(text):
        if len(text) == 5:
            pin.text, echo.text = "", text
    pin, echo = add(w.TextField(id="pin", password=True, on_change=check), w.Label(id="echo"))
    """

    def person(driver):
        driver.type("zq xv")
        driver.type("zq xv", into="pin")

    lines = record(source, person, then="assert echo.text == 'zq xv'")
    assert acts(lines) == ["driver.type(PASSWORD)", 'driver.click("pin")', "driver.type(PASSWORD)"]


def test_the_keys_of_a_keypad_on_the_screen_are_not_written(record, monkeypatch):
    monkeypatch.setenv("TEST_PASSWORD", "cab")
    source = """
    pin = add(w.TextField(id="pin", password=True, read_only=True))[0]
    add(w.Row(*(w.Button(key, on_click=lambda key=key: setattr(pin, "text", pin.text + key)) for key in "abc")))
    add(w.Button("OK"))
    """
    lines = record(source, lambda driver: [*map(driver.click, [*"cab", "OK"])], then="assert pin.text == 'cab'")
    assert acts(lines) == ['driver.find("pin").text = PASSWORD', 'driver.click("OK")']


def test_a_recording_stops_at_its_limit(record, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STEPS", 2)
    monkeypatch.setattr("clutterpy.testing.recording.script.MAX_STEPS", 2)
    lines = record(LOGIN, lambda driver: [driver.click("Show") for _ in range(4)])
    assert len(acts(lines)) == 3 and "limit of 2 steps" in lines[-1]


def test_no_file_is_replaced_and_a_failing_program_keeps_its_recording(record, capsys):
    Path("test_app.py").write_text("mine")
    with pytest.raises(ZeroDivisionError):
        record(LOGIN, lambda driver: driver.click("Show"), then="1 / 0")
    assert Path("test_app.py").read_text() == "mine" and 'click("Show")' in Path("test_app_2.py").read_text()
    Path("empty.py").touch()
    for arguments, message in [
        (["app.py", "-o", "test_app.py"], "it exists"),
        (["app.py", "-o", "test.txt"], "must end in .py"),
        (["gone.py"], "no such file"),
        (["empty.py"], "showed no stage"),
    ]:
        assert cli.main(["record", *arguments]) == 2
        assert message in capsys.readouterr().err


def test_no_test_is_written_if_the_window_cannot_open(tmp_path, monkeypatch):
    def show(stage, **options):
        raise cp.ContextError("there is no display")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cp.Stage, "show", show)
    Path("app.py").write_text(f"{HEAD}stage.show()")
    assert cli.main(["record", "app.py"]) == 2 and not Path("test_app.py").exists()


def test_a_program_cannot_hide_the_failure_of_its_test(tmp_path):
    program = tmp_path / "app.py"
    program.write_text(f"{HEAD}import asyncio\ntry: asyncio.run(cp.run_async(stage))\nexcept BaseException: pass")

    @testing.with_program(program)
    def test(driver, name):
        driver.click(name)

    with pytest.raises(testing.CheckError, match="no visible actor has the id or text 'Save'"):
        test(name="Save")
    program.write_text(HEAD)
    with pytest.raises(testing.CheckError, match="without calling run"):
        test(name="Save")
    assert app.stand_in is None and "show" not in vars(cp.Stage)
