"""Whether the desktop is set to a dark appearance. A thread of its own watches for changes."""

from __future__ import annotations

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

#: Seconds that the first frame waits for an answer, and between two looks where changes are not announced.
_PATIENCE, _INTERVAL = 0.5, 1.0

#: Called on the watching thread after a change.
listeners: list[Callable[[], None]] = []
_is_dark = False


def is_dark() -> bool:
    _start()
    return _is_dark


@cache
def _start() -> None:
    answered = threading.Event()

    def watch() -> None:
        global _is_dark
        with suppress(Exception):  # a desktop that cannot be asked has no preference
            for dark in {"win32": _registry, "darwin": _preferences}.get(sys.platform, _portal)():
                was_dark, _is_dark = _is_dark, dark
                answered.set()
                for listener in list(listeners) if dark != was_dark else ():
                    listener()
        answered.set()

    threading.Thread(target=watch, name="clutterpy appearance", daemon=True).start()
    answered.wait(_PATIENCE)


def _portal() -> Iterator[bool]:
    """The setting of the XDG desktop portal, which GNOME, KDE and others serve."""
    dbus, blocking = import_module("jeepney"), import_module("jeepney.io.blocking")
    setting, interface = ("org.freedesktop.appearance", "color-scheme"), "org.freedesktop.portal.Settings"
    portal = dbus.DBusAddress("/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop", interface)
    rule = dbus.MatchRule(type="signal", interface=interface, member="SettingChanged")

    def means_dark(value: Any) -> bool:
        return means_dark(value[1]) if isinstance(value, tuple) else bool(value == 1)

    with blocking.open_dbus_connection() as bus, bus.filter(rule, bufsize=64) as changes:
        bus.send_and_get_reply(dbus.message_bus.AddMatch(rule))
        yield means_dark(bus.send_and_get_reply(dbus.new_method_call(portal, "Read", "ss", setting)).body[0])
        while True:
            if (body := bus.recv_until_filtered(changes).body)[:2] == setting:
                yield means_dark(body[2])


def _registry() -> Iterator[bool]:
    registry, path = import_module("winreg"), r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize"
    while True:
        is_light = True
        with suppress(OSError), registry.OpenKey(registry.HKEY_CURRENT_USER, path) as key:
            is_light = registry.QueryValueEx(key, "AppsUseLightTheme")[0]
        yield not is_light
        time.sleep(_INTERVAL)


def _preferences() -> Iterator[bool]:
    """macOS has this key only while it is dark."""
    core, pointer = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"), ctypes.c_void_p
    core.CFStringCreateWithCString.restype = core.CFPreferencesCopyAppValue.restype = pointer
    key = pointer(core.CFStringCreateWithCString(None, b"AppleInterfaceStyle", 0))
    domain = pointer.in_dll(core, "kCFPreferencesAnyApplication")
    while True:
        core.CFPreferencesAppSynchronize(domain)
        if value := core.CFPreferencesCopyAppValue(key, domain):
            core.CFRelease(pointer(value))
        yield bool(value)
        time.sleep(_INTERVAL)
