"""Moving a tree's items, in its nodes and in the user's lists."""

from __future__ import annotations

from collections.abc import MutableSequence
from typing import Any

from renderlist import InvalidValueError

from ...core.lifetime import ends_if_destroyed
from .models.model import own_key
from .models.tree_model import TreeNode


def takes_children(tree: Any, node: TreeNode) -> bool:
    if tree.has_children is not None and tree._is_parent(node):
        return True
    return tree._items_under(node) is not None


@ends_if_destroyed
def move_node(tree: Any, node: TreeNode, parent: TreeNode, index: int | None) -> None:
    """`index` counts the parent's children without the node; None is after them all."""
    old = node.parent
    tree._read(parent)
    index = len(parent.children) - (old is parent) if index is None else index
    if old is None or (old is parent and index == node.place):
        return
    if tree.move is None:
        source, target = lists = tree._items_under(old), tree._items_under(parent)
        if not all(isinstance(each, MutableSequence) for each in lists) or target is not tree._items_under(parent):
            raise InvalidValueError("to reorder, items and children_of must give the tree's own lists; or set move")
        if node.place >= len(source) or (tree.key or own_key)(source[node.place]) != node.key:
            tree.refresh()  # the list has changed unannounced
            return
        target.insert(index, source.pop(node.place))
    elif tree.move(node.item, parent.item, index) is False:
        return
    node.move_under(parent)
    parent.is_open = True
    tree.refresh()
    tree._go_to(node)
    tree._node.emit("moved", node.item, parent.item, index)


def step_node(tree: Any, node: TreeNode, key: str) -> None:
    """Up or down among the siblings, out to the parent's level, or into the sibling before."""
    parent = node.parent
    assert parent is not None
    if key in ("up", "down") and 0 <= (place := node.place + (1 if key == "down" else -1)) < len(parent.children):
        move_node(tree, node, parent, place)
    elif key == "left" and parent.parent is not None:
        move_node(tree, node, parent.parent, parent.place + 1)
    elif key == "right" and node.place and takes_children(tree, before := parent.children[node.place - 1]):
        move_node(tree, node, before, None)
