"""Commands, and the bars that show them."""

import asyncio
import threading
from types import SimpleNamespace

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.accessibility import describe


@pytest.fixture
def app(scene):
    app = SimpleNamespace(calls=[], number=w.NumberField(1), field=w.TextField("words"))

    def command(text, **properties):
        return w.Command(text, lambda: app.calls.append((text.replace("&", ""), app.number.value)), **properties)

    app.save = command("&Save", icon="save", shortcut="ctrl+s")
    app.wrap = command("&Wrap", icon="list", checked=False, shortcut="w")
    app.find = command("F&ind", icon="search")
    recent = w.MenuItem("Recent", submenu=w.Menu(command("Last", shortcut="ctrl+1")))
    app.bar = w.MenuBar({"&File": [app.save, None, recent], "&Edit": [app.find], "&View": [app.wrap]})
    app.tools = w.Toolbar(app.save, None, app.wrap, app.find)
    app.status = w.StatusBar("Ready")
    app.column = w.Column(app.bar, app.tools, app.number, app.field, app.status, width=500)
    app.stage, app.driver = scene(500, 300, app.column)
    app.open = lambda: [menu.accessible_name for menu in app.bar.menus if menu.is_open]
    app.button = lambda name: app.driver.find(text=name, within=app.tools)
    return app


@pytest.mark.parametrize("way", ["shortcut", "toolbar", "menu", "mnemonics", "call", "plain shortcut"])
def test_a_command_runs_once_and_sees_what_was_just_typed(app, way):
    driver = app.driver
    app.stage.shortcut("f5").connect(lambda: app.calls.append(("Save", app.number.value)))
    driver.press("tab", "tab", "4", "2")
    {
        "shortcut": lambda: driver.press("ctrl+s"),
        "toolbar": lambda: driver.click(app.button("Save")),
        "menu": lambda: [driver.click("File"), driver.click(driver.find(text="Save", role="menu-item"))],
        "mnemonics": lambda: driver.press("alt+f", "s"),
        "call": app.save.trigger,
        "plain shortcut": lambda: driver.press("f5"),
    }[way]()
    assert app.calls == [("Save", 42)] and "focus-within" in app.number.state and app.number.text == "42"


def test_typing_may_enable_a_command(app):
    app.number.value = count = w.Observable(0)
    app.save.enabled = count.map(bool)
    app.driver.press("tab", "tab", "7", "ctrl+s")
    assert app.calls == [("Save", 7)]


def test_every_view_follows_its_command(app):
    item, button = app.bar.menus[2].items[0], app.button("Wrap")
    app.driver.click(button)
    assert app.wrap.checked and item.checked and "checked" in button.state and button.role == "toggle-button"
    app.driver.press("alt+v", "enter")
    assert not (app.wrap.checked or item.checked or "checked" in button.state)
    app.wrap.text, app.wrap.enabled = "R&&D & &more", False
    assert (item.text, item.enabled, button.accessible_name, button.enabled) == ("R&D & more", False) * 2
    assert app.bar.menus[0].items[0].hint == "Ctrl+S"


def test_an_observable_may_disable_a_command_from_another_thread(app):
    app.save.enabled = allowed = w.Observable(True)
    (thread := threading.Thread(target=setattr, args=(allowed, "value", False))).start()
    thread.join()
    app.stage.update()
    assert not app.button("Save").enabled


def test_where_shortcuts_work(app):
    app.driver.press("w", "ctrl+1")
    app.driver.type("w", into=app.field)
    dialog = w.Dialog("Wait").open(app.stage)
    app.driver.press("ctrl+s", "alt+f")
    dialog.close()
    app.save.enabled = False
    app.driver.press("ctrl+s")
    assert [name for name, _ in app.calls] == ["Wrap", "Last"] and app.field.text == "wordsw" and not app.open()


def test_an_attached_command_and_one_in_a_context_menu_work_inside_their_actor(app):
    w.Command("A", lambda: app.calls.append("a"), shortcut="f2").attach(app.field)
    w.ContextMenu(app.field, w.Command("B", lambda: app.calls.append("b"), shortcut="f3"))
    app.driver.press("f2", "f3")
    app.driver.click(app.field)
    app.driver.press("f2", "f3")
    assert app.calls == ["a", "b"]


@pytest.mark.parametrize("direction, on, back", [("ltr", "right", "left"), ("rtl", "left", "right")])
def test_the_arrows_move_between_open_menus(app, direction, on, back):
    app.stage.text_direction, seen = direction, []
    app.driver.click(app.field)
    app.field.selection = 1, 3
    for key in ("f10", on, on, on, back, "alt+f", "down", on, back, back, "escape"):
        app.driver.press(key)
        seen += app.open()
    assert seen == ["File", "Edit", "View", "File", "View", "File", "File", "File", "File", "View"]
    assert app.field.has_focus and app.field.selection == (1, 3)


def test_the_pointer_moves_between_open_menus_and_may_choose_in_one_stroke(app):
    driver = app.driver
    file, edit = (driver.find(text=name).to_stage(9, 9) for name in ("File", "Edit"))
    driver.click(file, count=2)
    driver.hover(edit)
    assert app.open() == ["Edit"]
    driver.click(edit)
    driver.hover(file)
    assert not app.open()
    driver.pointer_down(edit)
    driver.hover(app.bar.menus[1].items[0].to_stage(20, 9))
    driver.pointer_up()
    assert app.calls == [("Find", 1)] and not app.open()


def test_alt_shows_the_mnemonics(app):
    label = app.bar.children[0].children[0]
    app.stage.dispatch(cp.KeyPressEvent("alt"))
    assert [(span.start, span.underline) for span in label.spans] == [(0, True)]
    app.stage.dispatch(cp.KeyReleaseEvent("alt"))
    assert not label.spans


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_what_does_not_fit_in_a_toolbar_goes_into_its_menu(scene, direction):
    calls = []
    commands = [
        w.Command(name, lambda name=name: calls.append(name), icon=name) for name in ("cut", "copy", "paste", "undo")
    ]
    tools = w.Toolbar(commands[0], None, *commands[1:], search := w.TextField(), text_direction=direction, width=400)
    stage, driver = scene(400, 200, tools)
    assert not tools.overflow and not driver.find_all(text="More")
    tools.width = 165
    stage.update()
    assert tools.overflow == tuple(commands[1:]) and not driver.find_all(text="copy") and search.width >= 64
    driver.click("More")
    driver.click("paste")
    tools.width = 400
    stage.update()
    assert calls == ["paste"] and not tools.overflow and driver.find(text="undo").width == 32


def test_a_toolbar_is_one_stop_that_is_never_disabled(app):
    app.save.enabled = False
    app.stage.update()
    app.driver.press("tab")
    assert app.button("Wrap").has_focus
    app.driver.press("right", "space", "tab")
    assert app.calls == [("Find", 1)] and "focus-within" in app.number.state


def test_a_message_covers_the_status_for_a_while(app):
    app.status.show_message("Saved", 2)
    app.status.text = "Idle"
    assert app.status.accessible_name == app.status.message == "Saved"
    app.driver.wait(2.1)
    assert app.status.accessible_name == "Idle"


def test_what_screen_readers_hear_of_the_bars(app):
    heard = {(item.role, item.name) for item in describe(app.stage)[0].values()}
    assert heard >= {("menu-bar", ""), ("menu-item", "File"), ("toolbar", ""), ("button", "Save"), ("status", "Ready")}


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: w.Command("a", shortcut="ctrl+entr"), "no key named"),
        (lambda: w.MenuBar(["File"]), "must be a dict"),
        (lambda: w.MenuBar({"File": "Open"}), "must be a Menu or a list"),
        (lambda: w.Toolbar("Open"), "each of a toolbar's items"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        make()


def test_a_dialog_can_be_awaited(scene):
    stage, driver = scene(400, 300)

    async def ask(answer):
        dialog = w.Dialog("Sure?", buttons=["No", "Yes"])
        with pytest.raises(cp.UsageError, match="never opened"):
            await dialog
        asyncio.get_running_loop().call_soon(answer, dialog)
        return await dialog.open(stage)

    assert asyncio.run(ask(lambda dialog: driver.click("No"))) == "No"
    assert asyncio.run(ask(w.Dialog.destroy)) is None
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(ask(lambda dialog: None), 0.01))
    assert not stage.children


def test_a_tool_button_that_the_program_hides_stays_hidden(scene):
    bar = w.Toolbar(width=300)
    first, second, third = (bar.add(w.Command(name, icon=name)) for name in ("cut", "copy", "paste"))
    stage, driver = scene(300, 60, bar)
    place = first.to_stage(0, 0)
    first.visible = False
    stage.update()
    assert not first.visible and second.to_stage(0, 0) == place and second.focusable
    bar.width = 50
    assert bar.overflow == (second.command, third.command)
    third.visible, bar.width = False, 300
    stage.update()
    assert [each.accessible_name for each in driver.find_all(role="button")] == ["copy"]
