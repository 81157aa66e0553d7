"""Whether each control has a name, is large enough to hit, and can be reached with the keyboard."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...actor import Actor
from ...actors import EditableText
from ...core.node import host_of
from ...core.signals import handlers_of
from ...input import ClickAction, DragAction
from ...input.dispatcher import Dispatcher
from ...input.routing import heard_signal
from ...widgets.readable import Readable
from ...widgets.views.plots.plot_parts import LegendEntry
from ...widgets.views.popups.popup import Popup
from ...widgets.widget import Widget
from ..survey import lineage
from .scope import Problem, Scope, role_of, zoom_of

_CONTROLS = {
    *("link", "button", "toggle-button", "checkbox", "radio-button", "switch", "slider", "text-field", "text-area"),
    *("number-field", "dropdown", "menu-item", "tab"),
}
#: Its own keys do what the buttons and grips inside it do.
_WITH_PARTS = _CONTROLS | {"column-header"}
#: They have one stop in the Tab order, and their own keys lead from it to the controls inside.
_COMPOSITES = {"radio-group", "tab-list", "toolbar", "menu", "menu-bar", "list", "grid", "table", "tree", "log"}
#: The keys of a view lead to these, but not to the controls that a program puts in them.
_ITEMS = {"list-item", "tree-item", "row", "cell"}
#: An actor with one of these is a control only if it reacts to input. None is an actor that is no widget.
_PASSIVE = {None, "none", "group", "label", "heading", "image"}


def unusable_controls(scope: Scope, min_target: float) -> Iterator[Problem]:
    stops = [node.owner for node in host_of(scope.stage).service(Dispatcher).focus.tab_order()]
    with_stop = {above for stop in (*stops, scope.stage.key_focus or scope.top) for above in lineage(stop)}
    for actor in scope.actors(scope.top):
        role = role_of(actor)
        is_item = role in _ITEMS and actor.reactive
        if actor is scope.stage or not (role in _CONTROLS or role in _COMPOSITES or is_item or _reacts(actor, role)):
            continue
        whole = _whole(actor, role)
        is_part = whole is not None and (role_of(whole) in _WITH_PARTS or role == "none")
        if not (role in _COMPOSITES or is_item or is_part):
            yield from _namelessness(actor, role)
        if not actor.is_enabled:
            continue
        if not (role in _COMPOSITES or is_part or _is_running_text(actor)):
            yield from _smallness(actor, scope, min_target)
        # Whether the keys reach what lies in a control or a composite is told of that.
        if not (actor.focusable or whole is not None or _has_keys(actor, role, with_stop, scope.top)):
            yield actor, "cannot be reached with the keyboard: it is not focusable"


def _reacts(actor: Actor, role: str | None) -> bool:
    if role not in _PASSIVE:
        return False
    if isinstance(actor, EditableText) or (actor.focusable and role != "none" and not _is_running_text(actor)):
        return True
    if not actor.reactive:
        return False
    if any(isinstance(each, ClickAction | DragAction) and each.enabled for each in actor.actions):
        return True
    # The toolkit's own handlers make no control of a backdrop, a page or a text that can be selected.
    signals = filter(None, (heard_signal(actor._node, name) for name in ("pressed", "released")))
    return any(not _is_stock(handler) for signal in signals for handler in handlers_of(signal))


def _is_stock(handler: object) -> bool:
    return str(getattr(getattr(handler, "func", handler), "__module__", "")).startswith("clutterpy.")


def _is_running_text(actor: Actor) -> bool:
    """Selectable text, a link in a text, a line of a log or an entry of a legend: the words decide its size."""
    if (isinstance(actor, Readable) and actor.selectable) or isinstance(actor, LegendEntry):
        return True
    is_link = role_of(actor) == "link"
    return any(role_of(each) == "log" or (is_link and isinstance(each, Readable)) for each in lineage(actor)[1:])


def _whole(actor: Actor, role: str | None) -> Actor | None:
    """The control or composite whose keys do what this actor does."""
    for above in lineage(actor)[1:]:
        if (kind := role_of(above)) in _WITH_PARTS or kind in _COMPOSITES:
            return above
        if kind in _ITEMS and role not in ("none", *_ITEMS):
            break
    return None


def _has_keys(actor: Actor, role: str | None, with_stop: set[Actor], top: Actor) -> bool:
    """Whether the keyboard works an actor that is not itself focusable."""
    if role in ("menu", "menu-bar") or actor is top:
        return True  # F10 leads to a menu bar, and what is open has the keys
    if role in _COMPOSITES:
        inside = (each for each in actor.walk() if each is not actor and each.is_enabled)
        is_only_read = not any(
            role_of(each) in _CONTROLS or (role_of(each) in _ITEMS and each.reactive) for each in inside
        )
        return actor in with_stop or is_only_read or any(isinstance(each, Popup) for each in lineage(actor))
    return role in ("number-field", "text-field") and actor in with_stop


def _namelessness(actor: Actor, role: str | None) -> Iterator[Problem]:
    if not isinstance(actor, Widget):
        yield actor, "has no name for screen readers: make it a Widget with a role"
    elif role == "none":
        yield actor, "has no name for screen readers: give it a role"
    elif not actor.accessible_name.strip():
        yield actor, "has no name for screen readers: set its accessible_name"


def _smallness(actor: Actor, scope: Scope, least: float) -> Iterator[Problem]:
    corner, right, below, _ = actor.stage_vertices()
    zoom = next(map(zoom_of, scope.lenses_on(actor)), None)
    if zoom is not None:
        width, height = (round(math.dist(corner, other) * zoom, 1) for other in (right, below))
        if min(width, height) < least:
            yield actor, f"is too small a target: {width:g}x{height:g}, where {least:g}x{least:g} is needed"
