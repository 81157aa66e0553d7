"""Refuses edits that would have a stage show too many actors through clones.

Clones of clones multiply, so twenty small actors can stand for a million. The count takes each actor once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from weakref import ref

from renderlist import InvalidValueError

from ..core.node import Host, Node

#: Actors that a stage's clones may show, each counted once for every way in which it is shown.
MAX_COPIES = 500_000
#: The clones that have a source. While there are none, no edit needs a check. A WeakSet is slower to ask.
in_use: set[ref[Node]] = set()


def check_insert(parent: Node, child: Node) -> None:
    added: Counter[Host] = Counter()
    if parent.copies and child.parent is not parent:
        weight = _weigh(child, {})
        for copy in parent.copies:
            added[copy.host] += weight
    if parent.host is not None and parent.host is not child.host:
        added[parent.host] += copies_within(child)
    check_room(added, child)


def check_source(clone: Node, source: Node) -> None:
    hosts = [each.host for each in (clone, *(clone.copies or ())) if each.host is not None]
    if hosts:
        gain = _weigh(source, {}) - (0 if clone.source is None else _weigh(clone.source, {}))
        check_room({host: count * gain for host, count in Counter(hosts).items()}, source)


def check_room(added: Mapping[Host, int], cause: Node) -> None:
    for host, count in added.items():
        if len(host.copies) + count > MAX_COPIES:
            raise InvalidValueError(
                f"with {cause.owner!r}, the clones on a stage would show more than {MAX_COPIES:,} actors"
            )


def copies_within(root: Node) -> int:
    """How many actors the clones in a subtree show."""
    weights: dict[Node, int] = {}
    return sum(_weigh(node.source, weights) for node in root.subtree() if node.source is not None)


def _weigh(root: Node, weights: dict[Node, int]) -> int:
    """How many actors painting `root` paints, or just past the limit."""
    stack = [root]
    while root not in weights:
        node = stack[-1]
        shown = [*(node.children or ()), *([node.source] if node.source else ())]
        if unknown := [each for each in shown if each not in weights]:
            stack += unknown
        else:
            weights[stack.pop()] = min(1 + sum(weights[each] for each in shown), MAX_COPIES + 1)
    return weights[root]
