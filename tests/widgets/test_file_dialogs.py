"""The toolkit's own file dialog, and the system's: a mock portal on a private bus, and mock programs."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest
from jeepney import DBusAddress, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.files import system
from clutterpy.widgets.files.request import Request

FILTERS = {"Tables": "*.csv *.tsv", "Notes": [".txt"]}
BUS = """<busconfig><type>session</type><listen>unix:path={}</listen>
<policy context="default"><allow send_destination="*"/>
<allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def folder(tmp_path):
    (root := tmp_path / "home" / "sub").mkdir(parents=True)
    for name in ("part 10.csv", "part 2.CSV", "notes.txt", ".hidden.csv", "sub/deep.csv"):
        (root.parent / name).write_text("kept")
    return root.parent


@pytest.fixture
def ask(scene, folder):
    stage, driver = scene(800, 600)

    def ask(mode, **options):
        dialog = w.FileDialog(mode, **{"folder": folder, "filters": FILTERS, **options}).open(stage)
        driver.wait(0.25)
        return dialog, driver

    return ask


def listed(driver):
    return [entry.name for entry in driver.find(role="list").items]


def test_opening_by_pointer(ask, folder):
    dialog, driver = ask("open")
    assert listed(driver) == ["sub", "part 2.CSV", "part 10.csv"]
    driver.click("sub", count=2)
    driver.click("deep.csv", count=2)
    assert dialog.result == folder / "sub" / "deep.csv"
    dialog.open(driver.stage)
    assert listed(driver) == ["deep.csv"]
    driver.click("Cancel")
    assert dialog.result is None and not dialog.is_open


def test_opening_by_keys(ask, folder):
    dialog, driver = ask("open", folder=folder / "sub" / "gone")
    driver.type("nothing\n")
    assert driver.find(role="alert").text == "There is no file named “nothing”."
    driver.press("alt+up", "ctrl+h")
    assert ".hidden.csv" in listed(driver)
    driver.press("tab", "n", "shift+tab", "shift+tab", "n", "enter")
    assert dialog.result == folder / "notes.txt"


def test_opening_several(ask, folder):
    dialog, driver = ask("open", multiple=True)
    driver.click("part 2.CSV")
    driver.click("part 10.csv", modifiers={"ctrl"})
    driver.click(driver.find(text="Open", role="button"))
    assert dialog.result == [folder / "part 2.CSV", folder / "part 10.csv"]


def test_a_name_that_is_not_text_can_be_opened(ask, folder):
    (odd := folder / os.fsdecode(b"z\xff\n<b>.csv")).touch()
    (folder / "broken.csv").symlink_to("nowhere")
    dialog, driver = ask("open")
    driver.press("shift+tab", "end", "enter")
    assert dialog.result == odd


def test_saving_adds_the_suffix_and_asks_before_it_replaces(ask, folder):
    dialog, driver = ask("save", name="untitled.csv")
    driver.type("part 10\n")
    driver.press("enter")
    assert dialog.is_open
    driver.press("enter")
    driver.click("Replace")
    assert dialog.result == folder / "part 10.csv" and dialog.result.read_text() == "kept"
    dialog, driver = ask("save")
    driver.type("no/such\n")
    assert "no folder" in driver.find(role="alert").text
    driver.press("ctrl+a")
    driver.type("sub\nnew\n")
    assert dialog.result == folder / "sub" / "new.csv" and not dialog.result.exists()


def test_choosing_a_new_folder(ask, folder):
    dialog, driver = ask("folder")
    assert listed(driver) == ["sub"]
    for _ in range(2):
        driver.press("alt+up") if dialog.folder != folder else None
        driver.click("New folder")
        driver.type("made\n")
    assert "cannot be made" in driver.find(role="alert").text
    driver.click("made")
    driver.click("Choose")
    assert dialog.result == folder / "made" and dialog.result.is_dir()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"mode": "opne"}, "open"),
        ({"filters": ["*.csv"]}, "must be a dict"),
        ({"mode": "save", "multiple": True}, "only files to open"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        w.FileDialog(**options)


@pytest.fixture
def bus(tmp_path_factory, monkeypatch):
    """A private bus that starts no services, and stages that pass for shown."""
    place = tmp_path_factory.mktemp("bus")
    (place / "conf").write_text(BUS.format(place / "socket"))
    command = ["dbus-daemon", f"--config-file={place / 'conf'}", "--print-address", "--nofork"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        monkeypatch.setattr(cp.Stage, "is_shown", True)
        yield
        daemon.terminate()


@pytest.fixture
def portal(bus):
    with open_dbus_connection() as connection:
        connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        yield connection


def next_call(portal):
    while (message := portal.receive(timeout=20)).header.message_type is not MessageType.method_call:
        pass
    portal.send(new_method_return(message, "o", ("/request/1",)))
    return message


def until(stage, condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
        stage.advance(0)


@pytest.mark.parametrize("mode, code", [("open", 0), ("save", 0), ("folder", 0), ("open", 1)])
def test_the_portal_is_asked(portal, ask, folder, mode, code):
    dialog, driver = ask(mode, name="a.csv", title="Pick")
    call = next_call(portal)
    _, title, options = call.body
    assert (title, options["current_folder"][1]) == ("Pick", bytes(folder) + b"\0")
    assert options.get("directory", (0, False))[1] == (mode == "folder") and ("current_name" in options) == (
        mode == "save"
    )
    assert mode == "folder" or options["filters"][1][1] == ("Notes", [(0, "*.[tT][xX][tT]")])
    driver.click((2, 2))
    assert dialog.is_open and dialog.opacity == 0
    chosen = folder / "é #1%.csv"
    for path, uri in ("/request/other", "file:///wrong"), ("/request/1", chosen.as_uri()):
        source = DBusAddress(path, interface="org.freedesktop.portal.Request")
        portal.send(new_signal(source, "Response", "ua{sv}", (code, {"uris": ("as", [uri])})))
    until(driver.stage, lambda: not dialog.is_open)
    assert dialog.result == (None if code else chosen)


def test_the_portal_is_told_the_window(portal, folder):
    (stop := threading.Event()).set()
    request = Request(w.FileMode.OPEN, "Open", folder, "", {}, False, window=0x4A)
    (thread := threading.Thread(target=system.choose, args=(request, stop))).start()
    assert next_call(portal).body[0] == "x11:4a"
    thread.join()


def test_closing_takes_the_portals_dialog_away(portal, ask):
    dialog, _ = ask("open")
    next_call(portal)
    dialog.close()
    assert "Close" in next_call(portal).header.fields.values()


@pytest.mark.parametrize("trouble", ["no portal", "no bus", "the portal quits"])
def test_without_the_systems_dialog_ours_shows(bus, ask, monkeypatch, request, trouble):
    if trouble == "no bus":
        monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    portal = request.getfixturevalue("portal") if trouble == "the portal quits" else None
    dialog, driver = ask("open")
    if portal is not None:
        next_call(portal)
        portal.close()
    until(driver.stage, lambda: driver.find_all(role="list"))
    assert dialog.opacity == 1 and listed(driver)[0] == "sub"


@pytest.mark.parametrize("platform, program", [("darwin", "osascript"), ("win32", "powershell")])
def test_names_reach_the_systems_script_as_data(tmp_path, monkeypatch, platform, program):
    (mock := tmp_path / program).write_text(
        f'#!/bin/sh\nprintf %s "$CLUTTERPY_REQUEST" > {tmp_path}/told\nprintf %s "$*" > {tmp_path}/code\n'
        'echo "$ANSWER"\n'
    )
    mock.chmod(0o755)
    request = Request(w.FileMode.SAVE, '"; $(boom)', tmp_path, "it's.csv", {"Tables": ("*.csv", "*.tsv")}, False)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        patch.setattr(sys, "platform", platform)
        patch.setenv("ANSWER", '["/a/é.csv"]')
        assert [*map(str, system.choose(request, threading.Event()))] == ["/a/é.csv"]
        patch.setenv("ANSWER", "")
        with pytest.raises(OSError, match="showed no dialog"):
            system.choose(request, threading.Event())
    told = json.loads((tmp_path / "told").read_text())
    assert (told["title"], told["filter"], told["suffixes"]) == (request.title, "Tables|*.csv;*.tsv", ["csv", "tsv"])
    assert "boom" not in (tmp_path / "code").read_text()
