"""The screens, as pyglet finds them. Asking can take a tenth of a second, so the answer is kept."""

from __future__ import annotations

from typing import Any

from ...core.platform import Screen
from .native import display

_known: list[Screen] = []


def screens(anew: bool = False) -> list[Screen]:
    if anew or not _known:
        connection = display()
        # On X11 pyglet has kept those that it found for the window.
        found = (None if anew else getattr(connection, "_screens", None)) or connection.get_screens()
        marked = [each for each in found if getattr(each, "is_primary", False)]
        _known[:] = [_screen(each, each is (marked or found)[0]) for each in found if each.width and each.height]
    return list(_known)


def screen_at(x: float, y: float) -> Screen:
    """The screen that holds a point of the desktop, or else the nearest."""

    def distance(each: Screen) -> float:
        return max(each.x - x, x - each.x - each.width, 0) + max(each.y - y, y - each.y - each.height, 0)

    return min(screens(), key=distance)


def _screen(found: Any, is_primary: bool) -> Screen:
    rate = getattr(found.get_mode(), "rate", None) or None
    box = found.x, found.y, found.width, found.height
    return Screen(str(found.get_monitor_name()), *box, float(found.get_scale()), rate, is_primary)
