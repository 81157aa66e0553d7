"""The private side of an actor: its place in the tree, and what about it is out of date."""

from __future__ import annotations

from collections.abc import Iterator
from threading import get_ident
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from renderlist import Marker, StaleHandleError, UsageError

from .properties import Property, State

if TYPE_CHECKING:
    from ..actor import Actor
    from ..layout.engine import LayoutState
    from ..sync.scene_sync import Copy, Mirror


class Dirty:
    """Bits for what a property change puts out of date. Plain integers: flag enums are slow."""

    POSE = 1
    OPACITY = 2
    VISIBILITY = 4
    CLIP = 8
    PAINT = 16
    #: Offscreen redirection and effects
    COMPOSITE = 32
    #: Position or size, which go through layout
    GEOMETRY = 64
    NEW = 128
    #: Layers and the static hint
    LABELS = 256


_PLACING = Dirty.POSE | Dirty.GEOMETRY


class Node(State):
    """`marker`, `mirror`, `dirty` and `size` describe the actor on its stage; `copies`, its clones' pictures of it."""

    __slots__ = (
        "__weakref__",
        "_copies",
        "_key",
        "box",
        "children",
        "clones",
        "dead",
        "dirty",
        "input",
        "layout",
        "marker",
        "mirror",
        "parent",
        "size",
        "source",
    )
    owner: Actor

    def __init__(self, owner: Actor, values: dict[str, Any]) -> None:
        self.owner = owner
        self.values = values
        self.signals = self.motion = None
        self.parent: Node | None = None
        self.children: list[Node] | None = None
        self._key = 0.0
        self.dead = False
        #: x, y, width and height in the parent; None while layout has not worked them out.
        self.box: tuple[float, float, float, float] | None = None
        self.layout: LayoutState | None = None
        self.input: Any = None
        #: For a clone, what it shows; for any actor, the clones that show it.
        self.source: Node | None = None
        self.clones: WeakSet[Node] | None = None
        self.mirror: Mirror | None = None
        self.marker: Marker | None = None
        self.dirty = 0
        self.size: tuple[float, float] | None = None
        self._copies: list[Copy] | None = None

    @property
    def node(self) -> Node:
        """Itself, so that it can stand where a `Copy` can."""
        return self

    @property
    def copies(self) -> list[Copy] | None:
        return self._copies

    @copies.setter
    def copies(self, copies: list[Copy] | None) -> None:
        self._copies = copies
        if self.motion is not None:
            self.motion.touch()

    def check_usable(self) -> None:
        if self.dead:
            raise StaleHandleError(f"{self.owner!r} was destroyed")
        if self.mirror is not None and self.mirror.thread != get_ident():
            raise UsageError(f"{self.owner!r} is on a stage that another thread owns; post to the stage instead")

    def check_thread(self) -> None:
        """For calls that may be made on a destroyed actor, and then do nothing."""
        if not self.dead:
            self.check_usable()

    def changed(self, prop: Property[Any]) -> None:
        if prop.affects & Dirty.GEOMETRY:
            self.owner._geometry_changed(prop.name)
        if prop.affects:
            self.invalidate(prop.affects)

    def invalidate(self, bits: int) -> None:
        if self.mirror is not None:
            if not self.dirty:
                self.mirror.dirty.append(self)
            self.dirty |= bits
        if self._copies:
            for copy in self._copies:
                copy.invalidate(bits)
        if self.motion is not None and self.motion.posed and bits & _PLACING:
            self.motion.touch()

    def subtree(self) -> Iterator[Node]:
        """This node and its descendants, in paint order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack += reversed(node.children)

    def lineage(self) -> Iterator[Node]:
        """This node, then its ancestors."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def is_shown_by(self, other: Node) -> bool:
        """Whether painting `other` paints this node: as itself, as a descendant, or through clones."""
        seen, stack = {self}, [self]
        while stack:
            node = stack.pop()
            if node is other:
                return True
            for shower in (node.parent, *(node.clones or ())):
                if shower is not None and shower not in seen:
                    seen.add(shower)
                    stack.append(shower)
        return False
