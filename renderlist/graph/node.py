"""The base of all nodes, and the walk that turns each leaf, depth first, into a render view."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableSequence
from typing import Any, ClassVar, TypedDict

from ..base.errors import Error, GraphError, InvalidValueError
from ..base.help import describe_attributes
from .steps import Schedule, schedule
from .view import RenderView
from .watched import Check, Edits, Watched, WatchedList, is_built_in

MAX_DEPTH = 100
MAX_NODES = 10_000
MAX_VIEWS = 1024


def _a_node(value: Any) -> Node:
    if not isinstance(value, Node):
        raise InvalidValueError(f"a child must be a frame graph node, not {value!r}")
    return value


def _children(value: Any, name: str) -> WatchedList[Node]:
    if not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list of nodes, not {value!r}")
    return WatchedList(value, _a_node)


def kind_of(kind: type, optional: bool = False) -> Check:
    def check(value: Any, name: str) -> Any:
        if not isinstance(value, kind) and not (optional and value is None):
            raise InvalidValueError(f"{name} must be a {kind.__name__}{' or None' * optional}, not {value!r}")
        return value

    return check


def child_path(path: str, kind: str, index: int, id: object = None) -> str:
    """A node is named by its kind, and its `id` or else its place among its siblings."""
    label = f"[{id!r}]" if isinstance(id, str) else f"[{index}]" if path else ""
    return f"{path}/{kind}{label}" if path else kind + label


class NodeKeywords(TypedDict, total=False):
    """The keywords that every node takes."""

    id: str | None
    enabled: bool


@describe_attributes
class Node(Watched):
    """A node of a frame graph, the tree that says how a frame is drawn. This base class only groups its children.

    Each leaf draws once, with the settings of all the nodes above it. A subclass adds its own in `configure`.
    """

    fields: ClassVar[tuple[str, ...]] = ()
    """The attributes that are saved with a node of this class. Its constructor must take them as keywords."""
    _checks: ClassVar[Mapping[str, Check]] = {"children": _children, "id": kind_of(str, True), "enabled": kind_of(bool)}
    _compiled: tuple[object, Schedule] | None = None

    def __init__(self, *children: Node, id: str | None = None, enabled: bool = True) -> None:
        self.children: MutableSequence[Node] = list(children)
        """The nodes below this one, in the order in which they are drawn."""
        self.id = id
        """A name for `find` and for error messages, or None."""
        self.enabled = enabled
        """Whether the node is used. If not, it is passed over with all the nodes below it."""

    def configure(self, view: RenderView) -> RenderView:
        """Return the settings for this node and those below it, given its parent's. Errors get the node's path."""
        return view

    def views(self) -> tuple[RenderView, ...]:
        """Return the settings of each leaf, in the order of drawing. An impossible graph raises `GraphError`."""
        return self._schedule().views

    def walk(self) -> Iterator[Node]:
        """Yield this node and those below it, depth first and each once."""
        seen, stack = set(), [self]
        while stack:
            if id(node := stack.pop()) not in seen:
                seen.add(id(node))
                yield node
                stack += reversed(node.children)

    def find(self, id: str) -> Node | None:
        """Return the first node at or below this one that has this `id`, or None."""
        return next((node for node in self.walk() if node.id == id), None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{'' if self.id is None else f' {self.id!r}'}>"

    def _among_siblings(self, view: RenderView) -> RenderView:
        """The view of a leaf that is not an only child."""
        return view

    def _schedule(self) -> Schedule:
        stamp, compiled = Edits.stamp, self._compiled
        if compiled is None or compiled[0] is not stamp:
            views, built_in = self._leaves()
            result = compiled[1] if compiled and compiled[1].views == views else schedule(views)
            # A user's node may depend on anything, so it is asked every time.
            compiled = vars(self)["_compiled"] = stamp if built_in else None, result
        return compiled[1]

    def _leaves(self) -> tuple[tuple[RenderView, ...], bool]:
        views, built_in, visits = [], True, 0
        stack: list[tuple[Node, int, RenderView, tuple[Node, ...]]] = [(self, 0, RenderView(), ())]
        while stack:
            node, index, view, above = stack.pop()
            if not node.enabled:
                continue
            path, visits = child_path(view.path, type(node).__name__, index, node.id), visits + 1
            check_place(node, path, above, visits)
            built_in &= is_built_in(node)
            try:
                view = node.configure(view._replace(path=path))
            except (Error, ValueError) as error:
                raise GraphError(f"{path}: {error}") from error
            if not isinstance(view, RenderView):
                raise GraphError(f"{path}: configure must return a RenderView, not {view!r}")
            if not node.children:
                views.append(node._among_siblings(view) if above and len(above[-1].children) > 1 else view)
                if len(views) > MAX_VIEWS:
                    raise GraphError(f"{path}: a graph has at most {MAX_VIEWS} leaves")
            above += (node,)
            stack += reversed([(child, index, view, above) for index, child in enumerate(node.children)])
        return tuple(views), built_in


def schedule_of(graph: Node) -> Schedule:
    """The graph's views and steps. It is the same object for as long as they stay the same."""
    return graph._schedule()


def check_place(node: Node, path: str, above: tuple[Node, ...], visits: int) -> None:
    if any(node is each for each in above):
        raise GraphError(f"{path}: this node is its own ancestor")
    if len(above) >= MAX_DEPTH or visits > MAX_NODES:
        raise GraphError(f"{path}: a graph has at most {MAX_NODES:,} nodes, {MAX_DEPTH} deep")
