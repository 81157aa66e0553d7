"""What the pointer, the focus and the grabs of one stage share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from renderlist.graph.lenses import Lens

from ..core.node import Host, Node
from .routing import is_within, takes_input

#: A pointer's kind and id.
PointerKey = tuple[str, int]


class Picking(Protocol):
    """`sync.picking.Picker`, which explains the methods."""

    def lenses(self, point: tuple[float, float] | None = None) -> Sequence[Lens | None]: ...

    def hits(self, x: float, y: float, reactive_only: bool) -> Iterator[tuple[Node, Lens | None]]: ...

    def prepare(self, reactive_only: bool) -> None: ...


class InputState:
    def __init__(self, host: Host, picker: Picking) -> None:
        self.host, self.picker = host, picker
        #: The actors that hold the grabs, innermost last.
        self.grabbed: list[Node] = []
        self.focus: Node | None = None
        #: The actors that each pointer is over, from the stage down.
        self.under: dict[PointerKey, dict[Node, None]] = {}
        #: For each kind of pointer: the time, place, button, target, grab and click count of its last press.
        self.last_press: dict[str, tuple[float, tuple[float, float], str, int, int, int]] = {}
        #: What has to be told of a tree edit, once users' handlers may run again.
        self.later: deque[Callable[[], object]] = deque()
        #: Whether the pointer or focus must be looked at again, although nothing needs drawing.
        self.stale = False
        #: `TextInput.serial`.
        self.composition = 0

    @property
    def root(self) -> Node:
        return self.host.root

    @property
    def top(self) -> Node:
        """The actor to which input is confined."""
        return self.grabbed[-1] if self.grabbed else self.host.root

    def accepts(self, node: Node) -> bool:
        """Whether the keyboard or the pointer could reach a node now."""
        return takes_input(node) and is_within(node, self.top)


def input_of(node: Node) -> InputState | None:
    """That of the node's stage."""
    return None if node.host is None else node.host.service(InputState)
