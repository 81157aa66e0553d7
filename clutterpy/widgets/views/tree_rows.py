"""The rows of a tree, and dragging them to other places."""

from __future__ import annotations

from typing import Any

from ...actor import Actor
from ...core.events import PressEvent
from ...layout import BinLayout, BoxLayout
from ..choices import Checkbox
from ..label import Icon, Label
from ..widget import Widget
from .columns import ShownColumn
from .dragging import RowDrag
from .models.tree_model import TreeNode
from .table_rows import CellBox, TableRow
from .tree_moves import move_node, takes_children

INDENT = 18.0
# Seconds for which a dragged item must rest on a closed one to open it.
_SPRING = 0.7


class TreeCell(CellBox):
    """The first cell of a row: an arrow, perhaps a check box and an icon, and then the column's own content."""

    __slots__ = ("arrow", "box", "content", "icon")

    def __init__(self, row: TreeRow, column: ShownColumn) -> None:
        view: Any = row.view
        self.arrow = Icon(None, width=16, height=16)
        self.box = Checkbox(role="none", focusable=False, on_change=row.check) if view.checkable else None
        self.icon = Icon() if view.icon is not None else None
        self.content: Widget
        if column.create is None:
            self.content = Label(role="none", ellipsize=True, max_lines=1, x_expand=True, y_align="center")
        else:
            self.content = Widget(role="none", layout=BinLayout(x_align=column.align, y_align="center"), x_expand=True)
        parts: list[Actor] = [each for each in (self.arrow, self.box, self.icon, self.content) if each is not None]
        role = "cell" if view.columns else "none"
        super().__init__(role=role, classes="cell", layout=BoxLayout(), min_width=0, children=parts)


class TreeRow(TableRow):
    __slots__ = ()

    @property
    def node(self) -> TreeNode | None:
        return self.key if isinstance(self.key, TreeNode) else None

    def check(self, on: bool) -> None:
        view: Any = self.view
        if self.node is not None:
            view._check(self.node, on)

    def is_on_arrow(self, event: Any) -> bool:
        cell = self._cells.get(0)
        return (
            isinstance(cell, TreeCell) and cell.arrow.icon is not None and -6 <= event.position_in(cell.arrow)[0] < 20
        )

    def show_state(self) -> None:
        view: Any = self.view
        node, cell = self.node, self._cells.get(0)
        if node is None or not isinstance(cell, TreeCell):
            return
        is_parent, indent = view._is_parent(node), node.depth * INDENT
        cell.arrow.icon = None if not is_parent else "chevron-down" if node.is_open else "chevron-right"
        cell.arrow.margin = (0, indent, 0, 0) if view.is_right_to_left else (0, 0, 0, indent)
        self.toggle_state("expanded", is_parent and node.is_open)
        if cell.box is not None:
            cell.box.checked, cell.box.indeterminate = node.check is True, node.check is None

    def clear(self) -> None:
        for cell in self._cells.values():
            if (holder := cell.content if isinstance(cell, TreeCell) else cell)._node.children:
                self._empty(holder)

    def _cell_for(self, index: int, spare: Widget | None) -> Widget:
        return super()._cell_for(index, spare) if index else TreeCell(self, self._shared.columns[0])

    def _fill_made(self, cell: Widget, column: ShownColumn, item: Any, rebuild: bool) -> None:
        if not isinstance(cell, TreeCell):
            return super()._fill_made(cell, column, item, rebuild)
        view: Any = self.view
        if cell.icon is not None:
            cell.icon.icon = view.icon(item)
            cell.icon.visible = cell.icon.icon is not None
        if isinstance(cell.content, Label):
            cell.content.text = column.text_of(item)
        else:
            super()._fill_made(cell.content, column, item, rebuild)

    def _default_name(self) -> str:
        columns = self._shared.columns
        return super()._default_name() or (columns[0].text_of(self.item) if columns and self.index >= 0 else "")


class TreeDrag(RowDrag):
    """A row goes before or after another, or into one that can have children."""

    __slots__ = ("_carried", "_resting", "_target")

    def __init__(self) -> None:
        self._carried: TreeNode | None = None
        #: The new parent, and the place among its children as they are now.
        self._target: tuple[TreeNode, int | None] | None = None
        self._resting: tuple[TreeNode, Any] | None = None
        super().__init__()

    def _accepts(self, view: Any, event: PressEvent) -> bool:
        return bool(view._reorders)

    def _start(self, view: Any, press: PressEvent) -> None:
        if view._model.length:
            position = view._heights.line_at(press.position_in(view._sheet)[1])
            self._carried = view._model.nodes[position]
            view._go(position)

    def _reach(self, view: Any, x: float, y: float) -> None:
        if self._carried is None or not view._model.length:
            return
        position = view._heights.line_at(y)
        node: TreeNode = view._model.nodes[position]
        top, height = view._heights.top(position), view._heights[position]
        share, width = (y - top) / height, view._viewport.width
        is_inside = 0.25 <= share < 0.75 and takes_children(view, node)
        assert node.parent is not None
        if is_inside:
            self._target = node, None
        elif share >= 1:  # below all rows
            self._target = view._root, None
        elif share >= 0.5 and node.is_open and node.children:
            self._target = node, 0
        else:
            self._target = node.parent, node.place + (share >= 0.5)
        if self._carried in self._target[0].lineage():
            self._target = None
        self._rest_on(view, node if is_inside and self._target and not node.is_open else None)
        line = None
        if self._target is not None and not is_inside:
            start = min((self._target[0].depth + 1) * INDENT + 8, width)
            level = max(top + height * (share >= 0.5) - view.scroll_y - 1, 0)
            line = 0 if view.is_right_to_left else start, level, width - start, 2
        view._put_mark("drop-mark", line)
        view._put_mark("drop-ring", (0, top - view.scroll_y, width, height) if self._target and is_inside else None)

    def _rest_on(self, view: Any, node: TreeNode | None) -> None:
        if self._resting is not None and self._resting[0] is not node:
            self._resting[1].cancel()
            self._resting = None
        if self._resting is None and node is not None:
            self._resting = node, view.stage.call_later(_SPRING, lambda: view._open(node, True))

    def _stop(self, view: Any, is_dropped: bool) -> None:
        node, target, self._carried, self._target = self._carried, self._target, None, None
        self._rest_on(view, None)
        view._put_mark("drop-mark", None)
        view._put_mark("drop-ring", None)
        if is_dropped and node is not None and target is not None and node in view._model.nodes:
            parent, place = target
            move_node(
                view,
                node,
                parent,
                place if place is None or node.parent is not parent or place <= node.place else place - 1,
            )
