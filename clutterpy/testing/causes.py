"""What changed between two scene records, in words."""

from __future__ import annotations

import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from .environment import plural
from .record import Record
from .survey import shorten

# These properties bear on no descendant, so a child's new digest is news of its own.
_OWN_LOOK = frozenset(("background_color", "background_gradient", "border_color", "shadow_color"))


class Change(NamedTuple):
    """What a review groups failures by. `what` is a property's name, or a word such as "moved". It names no actor."""

    what: str
    type: str
    old: str = ""
    new: str = ""


class Cause(NamedTuple):
    sentence: str
    changes: list[Change]


class _Row:
    def __init__(self, row: dict[str, Any], parent: _Row | None) -> None:
        self.type, self.id, self.box, self.properties = row["type"], row.get("id"), row["box"], row["properties"]
        self.digest = row.get("digest")
        self.parent = parent
        self.children: list[_Row] = []
        #: The same actor in the other record.
        self.twin: _Row | None = None
        self.place = 0
        if parent is not None:
            parent.children.append(self)
            self.place = len(parent.children)

    @property
    def words(self) -> str:
        return str(self.properties.get("text") or self.properties.get("accessible_name") or "")

    @property
    def name(self) -> str:
        if self.id is not None:
            return repr(self.id)
        if self.parent is None:
            return f"the {'stage' if self.type == 'Stage' else self.type}"
        home = self.parent
        while home.id is None and not home.words and home.parent is not None:
            home = home.parent
        where = repr(home.id) if home.id is not None else f"{home.type} {shorten(home.words)!r}" if home.words else ""
        if self.words:
            return f"{self.type} {shorten(self.words)!r}" + (f" in {where}" if home.id is not None else "")
        return f"the {self.type} at ({self.box[0]:g}, {self.box[1]:g})" + (f" in {where}" if where else "")


def explain(old: Record, new: Record, defaults: dict[str, dict[str, Any]]) -> list[Cause]:
    """A cause for each actor that changed. Those that only moved come last: they are often pushed by the others."""
    before, after = _tree(old), _tree(new)
    if not before or not after:
        return []
    _match(before, after)
    first, last = list[Cause](), list[Cause]()
    if (was := old["scale"]) != (now := new["scale"]):
        first.append(Cause(f"the scale changed from {was} to {now}", [Change("scale", "Stage", str(was), str(now))]))
    # Where a record was cut short, an actor that it lacks may be there all the same.
    for rows, other, what, verb in (
        (before, new, "removed", "is no longer in the picture"),
        (after, old, "added", "is new"),
    ):
        for row in rows:
            hidden = row.parent and row.parent.twin and row.parent.twin.properties.get("visible") is False
            if row.twin is None and row.parent and row.parent.twin and other.get("complete", True) and not hidden:
                first.append(Cause(f"{row.name} {verb}", [Change(what, row.type)]))
    # A digest follows its actor's place in the picture, so it only tells of more if nothing above has changed.
    explained: set[_Row | None] = set() if old["size"] == new["size"] and was == now else {None}
    repainted = []
    for row in after:
        if (twin := row.twin) is None:
            explained.add(row)
            continue
        placing = list(_placing(twin, row))
        changes = list(_changes(twin, row, defaults.get(row.type, {})))
        if placing or changes:
            name, (parts, data) = row.name if row.id is not None else twin.name, zip(*placing, *changes, strict=True)
            (first if changes else last).append(Cause(f"{name} {_joined(list(parts), bool(placing))}", list(data)))
        if row.parent in explained or placing or any(change.what not in _OWN_LOOK for _, change in changes):
            explained.add(row)
        elif not changes and twin.digest != row.digest:
            repainted.append(row)
        order = [each.twin.place for each in row.children if each.twin is not None and each.twin.parent is twin]
        if order != sorted(order):
            first.append(Cause(f"the children of {row.name} are in another order", [Change("reordered", row.type)]))
    if repainted:
        names = [*dict.fromkeys(row.name for row in repainted)]
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
        sentence = "no recorded property changed; " * (not first and not last) + f"what is painted differs at {listed}"
        first.append(Cause(sentence, [*dict.fromkeys(Change("painted", row.type) for row in repainted)]))
    return first + last


def _tree(record: Record) -> list[_Row]:
    rows: list[_Row] = []
    path: list[_Row] = []
    for each in record["actors"]:
        depth = each["depth"]
        path[depth:] = [_Row(each, path[depth - 1] if depth else None)]
        rows.append(path[-1])
    return rows


def _match(before: list[_Row], after: list[_Row]) -> None:
    """Pair the roots, then actors by their ids, then the remaining children of each pair by ever looser likeness."""
    _pair(before[:1], after[:1], lambda row: 0)
    counts = Counter(row.id for row in before) | Counter(row.id for row in after)
    unique = [[row for row in rows if row.id is not None and counts[row.id] == 1] for rows in (before, after)]
    _pair(unique[0], unique[1], lambda row: row.id)
    for row in after:
        if row.twin is not None and row.children:
            old, new = row.twin.children, row.children
            _pair(old, new, lambda each: (_appearance(each), tuple(each.box)))
            old, new = ([each for each in rows if each.twin is None] for rows in (old, new))
            matcher = SequenceMatcher(None, [*map(_appearance, old)], [*map(_appearance, new)])
            for a, b, size in matcher.get_matching_blocks():
                _pair(old[a : a + size], new[b : b + size], lambda each: 0)
            _pair(old, new, _appearance)
            _pair(old, new, lambda each: (each.type, each.id, each.words))
            _pair(old, new, lambda each: (each.type, each.id))


def _appearance(row: _Row) -> Hashable:
    inside = [each.words for each in row.children[:4]]
    return json.dumps([row.type, row.id, row.box[2:], row.properties, inside], sort_keys=True)


def _pair(old: list[_Row], new: list[_Row], key: Callable[[_Row], Hashable]) -> None:
    waiting: dict[Hashable, deque[_Row]] = defaultdict(deque)
    for row in old:
        if row.twin is None:
            waiting[key(row)].append(row)
    for row in new:
        if row.twin is None and (alike := waiting.get(key(row))):
            row.twin = alike.popleft()
            row.twin.twin = row


def _placing(old: _Row, new: _Row) -> Iterator[tuple[str, Change]]:
    if old.parent is not None and new.parent is not None and old.parent.twin is not new.parent:
        yield f"went from {old.parent.name} into {new.parent.name}", Change("reparented", new.type)
    else:
        steps = zip(old.box[:2], new.box[:2], (("left", "right"), ("up", "down")), strict=True)
        if move := " and ".join(f"{round(abs(b - a), 3):g} px {ways[b > a]}" for a, b, ways in steps if a != b):
            yield f"moved {move}", Change("moved", new.type, new=move)
    if old.box[2:] != new.box[2:]:
        was, now = ("{:g}x{:g}".format(*row.box[2:]) for row in (old, new))
        yield f"was resized from {was} to {now}", Change("resized", new.type, was, now)


def _changes(old: _Row, new: _Row, defaults: dict[str, Any]) -> Iterator[tuple[str, Change]]:
    if old.type != new.type:
        yield f"type changed from {old.type} to {new.type}", Change("type", new.type, old.type, new.type)
    # A name for screen readers paints nothing, and mostly repeats a text.
    for name in sorted((old.properties.keys() | new.properties.keys()) - {"accessible_name"}):
        a, b = (row.properties.get(name, defaults.get(name)) for row in (old, new))
        if a != b:
            yield f"{name} changed from {show(a)} to {show(b)}", Change(name, new.type, show(a), show(b))


def _joined(parts: list[str], placed: bool) -> str:
    parts = [each if each.startswith(("moved ", "was ", "went ")) else f"its {each}" for each in parts]
    if len(parts) > 6:
        parts[5:] = [f"{plural(len(parts) - 5, 'more change')} were made to it"]
    text = " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
    return text if placed else f"changed: {text}"


def show(value: Any) -> str:
    """A value of a record, written as in Python."""
    if isinstance(value, dict):
        members = ", ".join(f"{name}={show(each)}" for name, each in value.items() if name != "type")
        return f"{value.get('type', '')}({members})"
    if isinstance(value, list):
        return f"({', '.join(map(show, value))})"
    is_color = isinstance(value, str) and value.startswith("#") and len(value) in (7, 9) and value[1:].isalnum()
    return str(value) if is_color else repr(value)
