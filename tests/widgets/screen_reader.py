"""A small screen reader, for the system's Python. It takes the tour that is named, and prints what it finds."""

import json
import subprocess
import sys
import time
from contextlib import suppress

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402


def until(condition):
    deadline = time.monotonic() + 30
    while True:
        with suppress(GLib.Error):  # what was being read has just gone
            if result := condition():
                return result
        if time.monotonic() > deadline:
            raise TimeoutError([each.get_name() for each in everything()])
        while GLib.MainContext.default().iteration(False):
            pass
        time.sleep(0.05)


def everything():
    stack = [Atspi.get_desktop(0)]
    while stack:
        item = stack.pop()
        if item is not None:
            item.clear_cache()
            yield item
            stack += [item.get_child_at_index(index) for index in reversed(range(item.get_child_count()))]


def named(name):
    return until(lambda: next((each for each in everything() if each.get_name() == name), None))


def has(name, state):
    return named(name).get_state_set().contains(getattr(Atspi.StateType, state))


def controls():
    box = named("Save").get_extents(Atspi.CoordType.WINDOW)
    found = {
        "box": [box.x, box.y, box.height],
        "widgets": [(each.get_role_name(), each.get_name()) for each in everything()][2:],
        "texts": [Atspi.Text.get_text(named(name), 0, -1) for name in ("Notes", "Password", "Empty")],
        "checked": has("Wi-Fi", "PRESSED"),
    }
    named("Save").do_action(0)
    named("Saved")
    named("Wi-Fi").do_action(0)
    until(lambda: has("Wi-Fi", "PRESSED"))
    named("Volume").set_current_value(7.2)
    until(lambda: named("Volume").get_current_value() == 7)
    named("Notes").grab_focus()
    named("Focus on Notes")
    return found


def told(name):
    item = named(name)
    return item.get_role_name(), item.get_description(), item.get_attributes()


def focus_reaches(name):
    until(lambda: has(name, "FOCUSED"))


def views():
    named("Things").grab_focus()
    # Nothing has the focus in a window that lacks it, and there is no window manager to give it.
    subprocess.run(["xdotool", "search", "--name", "^Views$", "windowfocus"], check=True)
    focus_reaches("Item 0")
    for index in (1, 2):
        Atspi.Selection.select_child(named("Things"), index)
        until(lambda index=index: has(f"Item {index}", "SELECTED"))
    Atspi.Selection.deselect_child(named("Things"), 1)
    until(lambda: not has("Item 1", "SELECTED"))
    named("Vertical scroll bar").set_current_value(1)
    named("Item 999").grab_focus()
    focus_reaches("Item 999")
    found = {"multiple": has("Things", "MULTISELECTABLE"), "item": told("Item 999")}

    named("Age").do_action(0)
    until(lambda: named("Age").get_description())
    named("Bob, 7").do_action(0)
    until(lambda: has("Bob, 7", "SELECTED"))
    found |= {"header": told("Age"), "row": told("Bob, 7")}

    named("Edit").do_action(0)
    found["menu"] = [told(name)[:2] for name in ("Cut", "Wrap", "More")]
    named("More").do_action(0)
    focus_reaches("Delete")
    named("Delete").do_action(0)
    focus_reaches("Yes")
    found["dialog"] = told("Sure?")[:2]
    named("Yes").do_action(0)
    focus_reaches("Item 999")

    named("Size").do_action(0)
    focus_reaches("Small")
    named("Large").do_action(0)
    until(lambda: told("Size")[:2] == ("combo box", "Large"))
    return found


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
for name in ("IsEnabled", "ScreenReaderEnabled"):
    setting = GLib.Variant("(ssv)", ("org.a11y.Status", name, GLib.Variant("b", True)))
    bus.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set", setting, None, 0, 30000)

print(json.dumps({"controls": controls, "views": views}[sys.argv[1]]()))
