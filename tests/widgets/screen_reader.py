"""A small screen reader, for the system's Python. It prints what it finds and does, as JSON."""

import json
import time

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError([each.get_name() for each in everything()])
        while GLib.MainContext.default().iteration(False):
            pass
        time.sleep(0.05)
    return result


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


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
for name in ("IsEnabled", "ScreenReaderEnabled"):
    setting = GLib.Variant("(ssv)", ("org.a11y.Status", name, GLib.Variant("b", True)))
    bus.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set", setting, None, 0, 30000)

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
print(json.dumps(found))
