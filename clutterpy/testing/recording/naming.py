"""The names by which a driver would find an actor as the stage now is. Each is tried before it is offered."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...actor import Actor, Point
from ...actors import EditableText
from ...core.node import host_of
from ...input import ClickAction, DropAction
from ...stage import Stage
from ...sync.picking import Picker
from ..driver import Driver
from ..environment import CheckError
from ..survey import lineage, text_of
from .steps import Name, Place

_LONGEST = 80
#: One name, and a spare for when the first gives a password away.
_KEPT = 2
#: It does not matter where these are pressed.
_WHOLE = {"button", "toggle-button", "checkbox", "radio-button", "switch", "dropdown", "menu-item", "tab", "link"}
_WHOLE |= {"list-item", "tree-item", "row", "cell", "column-header"}
_VIEWS = {"scroll-view", "list", "grid", "table", "tree", "log", "menu"}


def names_of(actor: Actor, stage: Stage) -> list[Name]:
    return list(islice(_names(actor, Driver(stage), by_text=False), _KEPT))


def place_of(stage: Stage, point: Point, *, exact: bool = False, scrolled: bool = False) -> Place:
    """With `exact`, the point within the actor always counts. With `scrolled`, the view that holds it is named."""
    driver, hits = Driver(stage), list(host_of(stage).service(Picker).hits(*point, False))
    target = stage.actor_at(*point, reactive_only=True)
    if target is None or not hits:
        return Place([], point)
    above = lineage(target)
    # What is drawn inside the target may name it better, like the text on a plain box.
    inside = next((lineage(node.owner) for node, _ in hits if target in lineage(node.owner)), above)
    inside = [each for each in inside[: -len(above)] if each.id or _words(each)]
    lens = next((lens for node, lens in hits if node.owner is target), None)
    spot = point if lens is None else lens.to_stage(*point)
    # Cells and texts may be lower than their row, so only the column counts.
    cells = [each for each in target.children if _role(each) == "cell" and _spans(each, spot)]
    view = next((each for each in above if _role(each) in _VIEWS), None) if scrolled else None
    is_loose = not exact and (view is not None or _is_whole(target, spot))

    def names() -> Iterator[Name]:
        actors = [view] if view is not None else [*cells, target, *inside, *above[1:3]]
        # A name that says something comes before any that counts.
        for is_counted in (False, True):
            for actor in (each for each in actors if each is not stage or each.id):
                local = actor.from_stage(*spot)
                is_apt = actor in cells if _role(target) == "row" else True
                is_enough = actor is view or (is_apt and _aims_at(driver, actor, target))
                if is_loose and is_enough:
                    local = None
                elif local is None or not _aims_at(driver, actor, target, local):
                    continue
                found = _counted(actor, driver) if is_counted else _names(actor, driver, counted=False)
                yield from (name._replace(at=local) for name in found)

    return Place(list(islice(names(), _KEPT)), point)


def drop_place(stage: Stage, point: Point, dragged: Actor | None) -> Place | None:
    """The actor with a `DropAction` at a point."""
    for node, _ in host_of(stage).service(Picker).hits(*point, True):
        if dragged not in lineage(node.owner) and any(isinstance(each, DropAction) for each in node.owner.actions):
            return Place(list(islice(_names(node.owner, Driver(stage), counted=False), _KEPT)), point)
    return None


def _names(actor: Actor, driver: Driver, by_text: bool = True, counted: bool = True) -> Iterator[Name]:
    id, role = actor.id, _role(actor)
    words = [each for each in _words(actor) if by_text or each != text_of(actor) or role in _WHOLE]
    if id is not None and driver.find_all(id) == [actor]:
        yield Name(id, is_id=True)
    for text in words:
        if not driver.find_all(text) and driver.find_all(text=text) == [actor]:
            yield Name(text)
    queries = [{"text": text, "role": role} for text in words if role]
    queries += [{"id": id, "text": text} for text in words if id]
    scopes = [each.id for each in lineage(actor)[1:] if each.id and driver.find_all(each.id) == [each]][:1]
    basics = [*([{"id": id}] if id else []), *({"text": text} for text in words)]
    queries += [query | {"within": scope} for scope in scopes for query in (*basics, *queries)]
    yield from (Name(query) for query in queries if driver.find_all(**query) == [actor])
    if counted:
        yield from _counted(actor, driver)


def _counted(actor: Actor, driver: Driver) -> Iterator[Name]:
    role = _role(actor)
    queries = [{"id": actor.id}] if actor.id else []
    queries += [{"text": text} for text in _words(actor)] + ([{"role": role}] if role else [])
    for query in queries:
        if actor in (found := driver.find_all(**query)):
            yield Name(query, found.index(actor) if found[1:] else None)


def _words(actor: Actor) -> list[str]:
    """What a field holds is no name for it."""
    words = getattr(actor, "accessible_name", None), None if isinstance(actor, EditableText) else text_of(actor)
    return [*dict.fromkeys(each for each in words if isinstance(each, str) and 0 < len(each) <= _LONGEST)]


def _role(actor: Actor) -> str | None:
    role = getattr(getattr(actor, "role", None), "value", None)
    return None if role in ("none", "group") else role


def _spans(actor: Actor, spot: Point) -> bool:
    return 0 <= (actor.from_stage(*spot) or (-1, 0))[0] < actor.width


def _is_whole(actor: Actor, spot: Point) -> bool:
    """Whether a press in its middle does the same."""
    if _role(actor) == "tree-item":  # its arrow is no actor of its own to the pointer
        return any(text_of(each) and _spans(each, spot) and _spans(each, middle_of(actor)) for each in actor.walk())
    if isinstance(actor, EditableText):
        return not actor.text
    return _role(actor) in _WHOLE or any(isinstance(each, ClickAction) for each in actor.actions)


def _aims_at(driver: Driver, actor: Actor, target: Actor, at: Point | None = None) -> bool:
    try:
        return driver.stage.actor_at(*driver.point_of(actor, at=at), reactive_only=True) is target
    except CheckError:
        return False


def middle_of(actor: Actor) -> Point:
    return actor.to_stage(actor.width / 2, actor.height / 2)
