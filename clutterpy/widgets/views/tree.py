"""The virtual tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError

from ...backends.accessibility import Item
from ...core.checks import flag, optional
from ...core.events import KeyPressEvent, ReleaseEvent, TextEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot, handles, report
from ..generic import Items, ItemT
from .column_view import ColumnView
from .columns import Order, ShownColumn, TableColumn
from .common import TypeAhead, function, key_for
from .item_view import row_height
from .list_row import ListRow
from .models.limits import check_count
from .models.model import Model, own_key
from .models.sources import Source
from .models.tree_model import TreeModel, TreeNode
from .queries import sorted_indices
from .tree_moves import step_node
from .tree_rows import INDENT, TreeDrag, TreeRow

# Opening all of a tree that is deeper than this would hardly end.
_DEEPEST = 1000


def _own_children(item: Any) -> Any:
    return item.get("children") if isinstance(item, Mapping) else getattr(item, "children", None)


def _refresh(tree: TreeView) -> None:
    tree.refresh()


def _show_columns(tree: TreeView) -> None:
    tree._show_columns()


class TreeView(ColumnView[ItemT]):
    """Shows nested items as rows that the user can expand and collapse.

    `items` are the top items. An item's children are read when they are first needed. An index is a place in
    `shown_items`.
    """

    __slots__ = ("_deepest", "_root", "_typing", "_version")
    _default_sheet = "views/data/tree.css"
    _model: TreeModel

    children_of: Property[Callable[[ItemT], Iterable[ItemT] | None], Callable[[ItemT], Iterable[ItemT] | None]] = (
        Property(function, _own_children, on_change=_refresh)
    )
    """The function that gives an item's children, or None for a leaf.

    By default it reads the key or attribute "children".
    """
    has_children: Property[Callable[[ItemT], object] | None, Callable[[ItemT], object] | None] = Property(
        optional(function), None, on_change=_refresh
    )
    """The function that tells whether an item has children.

    With None, the children of every item in view are read to find that out.
    """
    text: Property[Callable[[ItemT], object], Callable[[ItemT], object]] = Property(
        function, str, on_change=_show_columns
    )
    """The function that gives the text of an item's row, in a tree without columns."""
    icon: Property[Callable[[ItemT], Any] | None, Callable[[ItemT], Any] | None] = Property(
        optional(function), None, on_change=_show_columns
    )
    """The function that gives an item's icon, or None for an item that has none."""
    row_height = Property[float | None, float | None](optional(row_height), 28.0, on_change=lambda tree: tree._update())
    """The height of every row in pixels. With None, each row is as high as its content."""
    checkable = Property(flag, False, on_change=_show_columns)
    """Whether each row has a check box."""
    reorderable = Property(flag, False)
    """Whether the user can move items by dragging or with Alt and the arrows, while the tree is not sorted."""
    move: Property[
        Callable[[ItemT, ItemT | None, int], object] | None, Callable[[ItemT, ItemT | None, int], object] | None
    ] = Property(optional(function), None)
    """The function that moves an item in your data, given the item, its new parent and its index there.

    It refuses by returning False. With None, the tree changes the lists that `items` and `children_of` give.
    """

    expanded: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with an item when it has been expanded."""
    collapsed: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with an item when it has been collapsed."""
    check_changed: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with the item that the user or `set_checked` has checked or unchecked."""
    moved: SignalSlot[[ItemT, ItemT | None, int]] = SignalSlot()
    """Emitted with the item, its new parent or None, and its index there, when the user has moved it."""

    def __init__(
        self,
        items: Bindable[Items[ItemT]] = (),
        columns: Bindable[Iterable[TableColumn | str]] = (),
        **properties: Unpack[TreeViewKeywords[ItemT]],
    ) -> None:
        if "children" in properties:
            raise InvalidValueError("the children of a TreeView are its parts; children_of gives those of an item")
        self._root, self._version, self._deepest, self._typing = TreeNode(None, None, None), 0, 0, TypeAhead()
        super().__init__(items, **with_defaults(properties, role="tree", columns=columns))
        self._sheet.add_action(TreeDrag())
        self.restyled.connect(self._show_states)

    @property
    def shown_items(self) -> list[ItemT]:
        """The item of each row from the top, in view or not. Those under a collapsed item have no rows."""
        return [node.item for node in self._model.nodes]

    @property
    def checked_items(self) -> list[ItemT]:
        """The checked items among those that have been read.

        The unread children of a checked item count as checked too, but are not listed.
        """
        return [node.item for node in self._root.descendants() if node.check]

    def parent_of(self, item: ItemT) -> ItemT | None:
        """Return the item that this one lies under, or None for a top item."""
        parent = self._node_of(item).parent
        return None if parent is None else parent.item

    def is_expanded(self, item: ItemT) -> bool:
        """Return whether an item is expanded."""
        return self._node_of(item).is_open

    def is_checked(self, item: ItemT) -> bool | None:
        """Return whether an item is checked, or None if only some of the items under it are."""
        return self._node_of(item).check

    def set_checked(self, item: ItemT, checked: bool = True) -> None:
        """Check or uncheck an item and all that lies under it."""
        self._node.check_usable()
        self._check(self._node_of(item), flag(checked, "checked"))

    @ends_if_destroyed
    def expand(self, item: ItemT, *, recursive: bool = False) -> None:
        """Show an item's children, and expand its ancestors. With `recursive`, expand all under it too."""
        self._node.check_usable()
        node = self._node_of(item)
        if recursive:
            self._open_all(node)
        for each in reversed(list(node.lineage())):
            self._open(each, True)

    def collapse(self, item: ItemT) -> None:
        """Hide an item's children."""
        self._node.check_usable()
        self._open(self._node_of(item), False)

    def expand_all(self) -> None:
        """Expand every item. This reads the whole tree, and does not emit `expanded`."""
        self._node.check_usable()
        self._open_all(self._root)

    def collapse_all(self) -> None:
        """Collapse every item. This does not emit `collapsed`."""
        self._node.check_usable()
        for node in self._root.descendants():
            node.is_open = False
        self._show_nodes(self._open_nodes(self._root))

    @ends_if_destroyed
    def reveal(self, *path: ItemT) -> None:
        """Select an item and scroll to it. If it has not been read yet, give its ancestors first."""
        self._node.check_usable()
        node = self._root
        for item in path:
            self._read(node)
            node = self._node_of(item, node)
        if node.parent is not None:
            for each in reversed(list(node.parent.lineage())):
                self._open(each, True)
            self._go_to(node)

    # Nodes

    def _node_of(self, item: Any, under: TreeNode | None = None) -> TreeNode:
        """Of equal items, the first child, or else the first row, or else the first that has been read."""
        key, top = (self.key or own_key)(item), under or self._root
        for nodes in (top.children, self._model.nodes if top is self._root else (), top.descendants()):
            for node in nodes:
                if node.key == key:
                    return node
        raise InvalidValueError(f"{item!r} is not in the tree, or its parent has never been opened")

    def _items_under(self, node: TreeNode) -> Any:
        return self.items if node.parent is None else self.children_of(node.item)

    def _read(self, node: TreeNode) -> None:
        if node.read_at == self._version:
            return
        try:
            found = self._items_under(node)
            check_count(len(items := [] if found is None else list(found)), "show")
            if (order := sorted_indices(Source(items), self._order)) is not None:
                items = [items[index] for index in order.tolist()]
            node.take_children(items, self.key)
        except Exception as error:  # such as a folder that may not be read
            if node.parent is None:
                raise
            report(error)
            node.children = []
        node.read_at, node.has_children = self._version, bool(node.children)

    def _is_parent(self, node: TreeNode) -> bool:
        if node.has_children is None:
            if self.has_children is None:
                node.read_at = -1
                self._read(node)
            else:
                try:
                    node.has_children = bool(self.has_children(node.item))
                except Exception as error:
                    report(error)
                    node.has_children = False
        return bool(node.has_children)

    def _enters(self, node: TreeNode) -> bool:
        if node.is_open:
            self._read(node)
        return node.is_open

    def _open_nodes(self, top: TreeNode) -> list[TreeNode]:
        self._read(top)
        return list(top.descendants(self._enters))

    def _new_model(self) -> Model:
        self._version += 1
        return self._model_of(self._open_nodes(self._root))

    def _model_of(self, nodes: list[TreeNode]) -> TreeModel:
        self._deepest, self._divided_for = max(map(attrgetter("depth"), nodes), default=0), None
        return TreeModel(nodes)

    def _count_items(self) -> int:
        return self._model.count

    def _show_nodes(self, nodes: list[TreeNode]) -> None:
        self._adopt(self._model_of(nodes), anchored=True)
        self._update()
        self._adopted()

    @ends_if_destroyed
    def _open(self, node: TreeNode, is_open: bool) -> None:
        if node.is_open == is_open or (is_open and not self._is_parent(node)):
            return
        nodes = self._model.nodes
        if all(each.is_open or each is node for each in node.lineage()) and node in nodes:
            index = nodes.index(node)
            end, node.is_open = self._model.end_of(index), is_open
            if index < (self.current or 0) < end:  # the keys, and a selection that would be lost, go to the parent
                was_selected = self.current in self._selected
                self._current = self._origin = self._model.keys_of([index])
                if was_selected:
                    self._untold, self._selected = True, {**self._selected, **self._current}
            self._show_nodes(nodes[: index + 1] + (self._open_nodes(node) if is_open else []) + nodes[end:])
        node.is_open = is_open
        self._node.emit("expanded" if is_open else "collapsed", node.item)

    def _open_all(self, top: TreeNode) -> None:
        def enters(node: TreeNode) -> bool:
            if node.depth > _DEEPEST:
                raise InvalidValueError(f"the tree is more than {_DEEPEST} deep; is an item among its own descendants?")
            if is_parent := self._is_parent(node):
                self._read(node)
            return is_parent

        self._read(top)
        for node in list(top.descendants(enters)):
            node.is_open = bool(node.children)
        self._show_nodes(self._open_nodes(self._root))

    def _check(self, node: TreeNode, on: bool) -> None:
        if node.check is not on:
            node.set_check(on)
            self._show_states()
            self._node.emit("check_changed", node.item)

    @ends_if_destroyed
    def _go_to(self, node: TreeNode) -> None:
        if node in self._model.nodes:
            self.scroll_to_item(index := self._model.nodes.index(node))
            self._go(index)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        for node in list(self._root.descendants()):
            node.parent = None

    # Moving items

    @property
    def _reorders(self) -> bool:
        return self.reorderable and not self._order

    @property
    def _sweeps(self) -> bool:
        return not self.reorderable

    # Columns and rows

    def _new_columns(self) -> list[ShownColumn]:
        self._header.parent.visible = bool(self.columns)  # type: ignore[union-attr]
        self._toggle_mark("plain", not self.columns)
        return super()._new_columns() or [ShownColumn(TableColumn("", self.text))]

    def _least_widths(self) -> list[float]:
        widths = super()._least_widths()
        if widths and self._cells.columns[0].column.width is None:
            widths[0] += self._deepest * INDENT + 24 * (self.checkable + (self.icon is not None))
        return widths

    def _divide_columns(self) -> None:
        super()._divide_columns()
        if self._cells.columns:
            self._made_columns.append(0)

    def _show_in_order(self, order: Order) -> None:
        before, self._order = self._order, order
        try:
            model = self._new_model()
        except Exception:
            self._order = before
            raise
        self._adopt(model)

    def _new_row(self) -> ListRow:
        row = TreeRow(self, self._cells)
        row.role = "tree-item"
        return row

    def _mark(self, row: ListRow) -> None:
        super()._mark(row)
        assert isinstance(row, TreeRow)
        row.show_state()

    def _show_states(self) -> None:
        for row in self._rows.values():
            self._mark(row)

    def _describe_row(self, row: ListRow, item: Item) -> Item:
        item = super()._describe_row(row, item)
        if not isinstance(node := row.key, TreeNode):
            return item
        words = [f"level {node.depth + 1}", *["collapsed"] * (self._is_parent(node) and not node.is_open)]
        checks = {"checked"} if node.check else {"checked", "indeterminate"} if node.check is None else set()
        if self.checkable and node.check is False:
            words.append("not checked")
        return item._replace(states=item.states | checks, place=node.place, description=", ".join(words))

    # The pointer and the keys

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        assert isinstance(row, TreeRow)
        node = row.node
        if node is not None and row.is_on_arrow(event):
            return self._open(node, not node.is_open)
        super()._clicked(row, event)
        if node is not None and event.click_count == 2 and not event.modifiers and not self.is_destroyed:
            self._open(node, not node.is_open)

    @handles("text_entered")
    def _typed(self, event: TextEvent) -> None:
        if event.target is self and self._model.count:
            event.stop()
            column, nodes = self._cells.columns[0], self._model.nodes
            found = self._typing.find(
                event.text, event.time, self.current, len(nodes), lambda at: column.text_of(nodes[at].item)
            )
            if found is not None:
                self._go_to(nodes[found])

    def _key(self, event: KeyPressEvent) -> None:
        if event.target is not self or (index := self.current) is None:
            return super()._key(event)
        node, key = self._model.nodes[index], key_for(self, event)
        is_arrow = event.matches("left", "right")
        if event.matches("alt+up", "alt+down", "alt+left", "alt+right") and self._reorders:
            step_node(self, node, key)
        elif event.matches("space") and self._typing.is_typing(event.time):
            return None
        elif event.matches("space") and self.checkable:
            self._check(node, node.check is not True)
        elif self._is_parent(node) and (
            (is_arrow and node.is_open == (key == "left")) or (event.matches("enter") and not self.activated)
        ):
            self._open(node, not node.is_open)
        elif is_arrow and key == "right" and node.is_open and node.children:
            self._go_to(node.children[0])
        elif is_arrow and key == "left" and node.parent is not None and node.depth:
            self._go_to(node.parent)
        else:
            return super()._key(event)
        event.stop()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Collection, Hashable
    from typing import Generic

    from .scroll_view import ScrollingKeywords
    from .selection import SelectionMode

    class TreeViewKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        key: Bindable[Callable[[ItemT], Hashable] | None]
        follow: Bindable[bool]
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        row_height: Bindable[float | None]
        frozen_columns: Bindable[int]
        movable_columns: Bindable[bool]
        children_of: Bindable[Callable[[ItemT], Iterable[ItemT] | None]]
        has_children: Bindable[Callable[[ItemT], object] | None]
        text: Bindable[Callable[[ItemT], object]]
        icon: Bindable[Callable[[ItemT], Any] | None]
        checkable: Bindable[bool]
        reorderable: Bindable[bool]
        move: Bindable[Callable[[ItemT, ItemT | None, int], object] | None]
        current: int | None
        on_activate: Callable[[ItemT], object] | None
else:
    TreeViewKeywords = dict
