"""What a tree knows of its items: a node for each that has been read, and the list of those that have rows."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from .model import Model, own_key


class TreeNode:
    __slots__ = ("check", "children", "depth", "has_children", "is_open", "item", "key", "parent", "place", "read_at")

    def __init__(self, parent: TreeNode | None, item: Any, key: Hashable) -> None:
        self.parent, self.item, self.key = parent, item, key
        self.depth: int = -1 if parent is None else parent.depth + 1
        #: Among its siblings, as they are shown.
        self.place = 0
        #: None while some of its descendants are checked and others are not.
        self.check: bool | None = parent is not None and parent.check is True
        self.children: list[TreeNode] = []
        #: None until someone has asked.
        self.has_children: bool | None = None
        self.is_open = False
        #: The tree's version when the children were last read.
        self.read_at = -1

    def lineage(self) -> Iterator[TreeNode]:
        """It and its ancestors, but for the root, which has no item."""
        node = self
        while node.parent is not None:
            yield node
            node = node.parent

    def descendants(self, enters: Callable[[TreeNode], bool] = lambda node: True) -> Iterator[TreeNode]:
        """Those that have been read, in the order shown. `enters` says whether to go on into a node."""
        stack = [iter(self.children)]
        while stack:
            for node in stack[-1]:
                yield node
                if enters(node) and node.children:
                    stack.append(iter(node.children))
                    break
            else:
                stack.pop()

    def take_children(self, items: Iterable[Any], key: Callable[[Any], Hashable] | None) -> None:
        """Children whose keys it had before keep their nodes, and so all their state."""
        old: dict[Hashable, deque[TreeNode]] = defaultdict(deque)
        for child in self.children:
            old[child.key].append(child)
        children, name_of = [], key or own_key
        for place, item in enumerate(items):
            if old.get(name := name_of(item)):
                child = old[name].popleft()
                child.item, child.has_children = item, None
            else:
                child = TreeNode(self, item, name)
            child.place = place
            children.append(child)
        self.children = children
        if old:
            self.sum_up_checks()

    def set_check(self, on: bool) -> None:
        for node in (self, *self.descendants()):
            node.check = on
        if self.parent is not None:
            self.parent.sum_up_checks()

    def sum_up_checks(self) -> None:
        for node in self.lineage():
            checks = {child.check for child in node.children} or {bool(node.check)}
            node.check = checks.pop() if len(checks) == 1 else None

    def move_under(self, parent: TreeNode) -> None:
        old = self.parent
        if old is not None and old is not parent:
            old.children.remove(self)
            parent.children.append(self)
            self.parent, deeper = parent, parent.depth + 1 - self.depth
            for node in (self, *self.descendants()):
                node.depth += deeper
            old.sum_up_checks()


class _Items(Sequence[Any]):
    __slots__ = ("_nodes",)

    def __init__(self, nodes: list[TreeNode]) -> None:
        self._nodes = nodes

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> Any:
        return self._nodes[index].item


class TreeModel(Model):
    """A row's key is its node, so equal items under different parents are told apart. The list is never changed."""

    __slots__ = ("nodes",)

    def __init__(self, nodes: list[TreeNode]) -> None:
        super().__init__(_Items(nodes), None)
        self.nodes = nodes

    def key_of(self, index: int, item: Any) -> Hashable:
        return self.nodes[index]

    def key_at(self, index: int) -> Hashable:
        return self.nodes[index]

    def snapshot(self) -> Model:
        return self

    def end_of(self, index: int) -> int:
        """The index after the last row that is under a row."""
        node = last = self.nodes[index]
        while last.is_open and last.children:
            last = last.children[-1]
        return index + 1 if last is node else self.nodes.index(last, index) + 1
