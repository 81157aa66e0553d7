"""The actor. Its tree and transform are here; each other concern is a base class in its own package."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from operator import index as as_index
from typing import TYPE_CHECKING, Any, ClassVar, Unpack, overload

from renderlist import InvalidValueError, Painter, Static, Texture, UsageError
from renderlist.base import siblings
from renderlist.scene.labels import layer_names

from .animation.animatable import Animatable
from .core.checks import converted, flag, number, optional, point, string
from .core.flags import Dirty, Feature
from .core.node import Node
from .core.properties import Property, properties_of
from .core.signals import SignalSlot
from .effects.decorated import Decorated
from .input.interactive import Interactive
from .layout import engine
from .layout.placeable import Placeable
from .layout.projection import stage_matrix
from .sync import tree_edits as tree

if TYPE_CHECKING:
    from .core.forward import Stage

Point = tuple[float, float]


class Actor(Placeable, Decorated, Animatable, Interactive):
    """A rectangular part of the scene, which may have children. They are painted in order, over their parent.

    Subclasses draw by overriding `paint`. Moving, fading, hiding or clipping an actor does not paint it again.
    """

    __slots__ = ()
    _state_type = Node
    #: The features that every actor of the class has.
    _class_features: ClassVar[int] = 0

    id = Property(optional(string), None)
    """A name by which `find`, style sheets and tests can pick the actor out. It need not be unique."""
    visible = Property(flag, True, Dirty.VISIBILITY | Dirty.GEOMETRY)
    """Whether the actor and its descendants are shown. A hidden actor gets no input and takes no room in layout."""
    pivot = Property(point, (0.0, 0.0), Dirty.POSE)
    """The point about which the actor is scaled and rotated, in fractions of its size: (0.5, 0.5) is its centre."""
    pivot_z = Property(number, 0.0, Dirty.POSE)
    """How far in front of the actor the pivot lies, in logical pixels, for `rotation_x` and `rotation_y`."""
    scale_x = Property(number, 1.0, Dirty.POSE)
    """The factor by which the actor is stretched sideways about its `pivot`. A negative one mirrors it."""
    scale_y = Property(number, 1.0, Dirty.POSE)
    """The factor by which the actor is stretched vertically about its `pivot`. A negative one mirrors it."""
    rotation_x = Property(number, 0.0, Dirty.POSE)
    """The degrees by which the actor is tilted about the horizontal line through its `pivot`."""
    rotation_y = Property(number, 0.0, Dirty.POSE)
    """The degrees by which the actor is swung about the vertical line through its `pivot`, as a door is."""
    rotation_z = Property(number, 0.0, Dirty.POSE)
    """The degrees by which the actor is turned clockwise about its `pivot`."""
    translation_x = Property(number, 0.0, Dirty.POSE)
    """How far the actor is drawn to the right of where layout put it, in logical pixels."""
    translation_y = Property(number, 0.0, Dirty.POSE)
    """How far the actor is drawn below where layout put it, in logical pixels."""
    translation_z = Property(number, 0.0, Dirty.POSE)
    """A distance towards the viewer that is added to `z`, in logical pixels."""
    z = Property(number, 0.0, Dirty.POSE)
    """The actor's distance towards the viewer, in logical pixels. It changes the apparent size, not the paint order."""
    layers = Property[frozenset[str], str | Iterable[str]](layer_names, frozenset[str](), Dirty.LABELS)
    """The names by which a `LayerFilter` in a frame graph selects the actor and its descendants."""
    static = Property(converted(Static), Static.AUTO, Dirty.LABELS)
    """Whether the actor and its descendants count as unchanging. It matters only with `RenderOptions.gpu_draws`."""

    destroyed = SignalSlot[[]]()
    """Emitted once, when the actor or one of its ancestors is destroyed."""
    child_added = SignalSlot[["Actor"]]()
    """Emitted with an actor that has just become a child of this one."""
    child_removed = SignalSlot[["Actor"]]()
    """Emitted with a child that has just been removed, destroyed or moved to another parent."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        paints, watches = cls.paint is not Actor.paint, cls.stage_changed is not Actor.stage_changed
        cls._class_features = Feature.PAINTS * paints | Feature.WATCHES_STAGE * watches

    def __init__(self, *, children: Iterable[Actor] = (), **properties: Unpack[ActorProperties]) -> None:
        bound = self._start_with(properties)  # handing keywords on to a base would copy them twice
        if children:
            if isinstance(children, Actor):
                raise InvalidValueError(f"children must be a list of actors, not {children!r} alone")
            nodes, kind = [*map(_node_of, children)], type(self)
            direct = kind.add_child is Actor.add_child and kind.insert_child is Actor.insert_child
            own = self._node
            for node in nodes[tree.start_with_leaves(own, nodes) if direct else 0 :]:
                if direct and node.parent is None and own.signals is None:
                    tree.insert(own, len(own.children or ()), node)
                else:
                    self.add_child(node.owner)
        if bound:
            self._bind_all(bound)

    @property
    def parent(self) -> Actor | None:
        """The actor of which this one is a child, or None if there is none."""
        return None if self._node.parent is None else self._node.parent.owner

    @property
    def children(self) -> Children:
        """The actor's children from the bottom one to the top one, as a read-only sequence that stays up to date."""
        return Children(self._node)

    @property
    def stage(self) -> Stage | None:
        """The stage at the root of the actor's tree, or None if the actor is not on one."""
        return None if self._node.host is None else self._node.host.stage

    @property
    def is_destroyed(self) -> bool:
        """Whether the actor was destroyed. Changing it then raises `StaleHandleError`."""
        return self._node.dead

    def add_child(self, child: Actor) -> None:
        """Put `child` on top of the other children, taking it from its parent if it has one."""
        self.insert_child(len(self._node.children or ()), child)

    def insert_child(self, index: int, child: Actor) -> None:
        """Put `child` at `index`, as `list.insert` would once it had been taken from its parent."""
        node, old = self._node, _node_of(child).parent
        tree.insert(node, as_index(index), child._node)
        if old is not node:
            if old is not None:
                if child._node.style is not None and old.host is not None:
                    child._node.style.moved(child)
                old.emit("child_removed", child)
            if node.signals:
                node.emit("child_added", child)
        elif node.style is not None:
            node.style.reordered(self)

    def remove_child(self, child: Actor) -> None:
        """Take `child` out. It can be added again, here or elsewhere."""
        self._node.check_usable()
        _node_of(child).check_usable()
        if child._node.parent is not self._node:
            raise InvalidValueError(f"{child!r} is not a child of {self!r}")
        tree.remove(child._node)

    def destroy(self) -> None:
        """Remove this actor and its descendants for good. Destroying it again does nothing."""
        if not self._node.dead:
            self._node.check_usable()
            tree.destroy(self._node)

    def walk(self) -> Iterator[Actor]:
        """Iterate over this actor and its descendants, in the order in which they are painted."""
        return (node.owner for node in self._node.subtree())

    def find(self, id: str) -> Actor | None:
        """Return the first actor with that `id` among this one and its descendants, or None."""
        return next((node.owner for node in self._node.subtree() if node.values.get("id") == id), None)

    def paint(self, painter: Painter) -> None:
        """Record the actor's content, over its background, with (0, 0) at its top left.

        Children come afterwards, or where `painter.paint_children()` is called. The recording is kept until the
        actor is resized or `queue_redraw` is called.
        """

    def stage_changed(self) -> None:
        """Called after the actor has joined or left a stage, or was destroyed on one. Start and stop timers here."""

    def _sole_texture(self) -> Texture | None:
        """The texture, if all that `paint` would do for a plain box is to stretch one over it.

        It may depend only on the actor's class and its "source".
        """
        return None

    def _forget_caches(self) -> None:
        """Drop what the actor has worked out from its properties: an interrupt may have left that half written."""
        for name, prop in (*properties_of(Placeable).items(), *properties_of(Decorated).items()):
            if prop.on_change is not None and name in self._node.values:
                prop.on_change(self)

    def _break_cycles(self) -> None:
        """Called last as the actor is destroyed. Drop whatever refers back to it."""

    def queue_redraw(self) -> None:
        """Have `paint` called again before the next frame."""
        self._node.check_usable()
        self._node.invalidate(Dirty.PAINT)

    def to_stage(self, x: float, y: float) -> Point:
        """Return where a point of this actor's own space is on the stage, after transforms and perspective."""
        x, y, w = stage_matrix(self._node).apply(x, y)
        return x / (w or 1e-300), y / (w or 1e-300)

    def from_stage(self, x: float, y: float) -> Point | None:
        """Return the point of this actor's own space that shows at a point of the stage, or None if it is edge-on."""
        m = stage_matrix(self._node)
        a, c, u = m.a - x * m.zx, m.c - x * m.zy, x * m.tz - m.tx
        b, d, v = m.b - y * m.zx, m.d - y * m.zy, y * m.tz - m.ty
        determinant = a * d - b * c
        return ((u * d - c * v) / determinant, (a * v - u * b) / determinant) if abs(determinant) > 1e-24 else None

    def stage_vertices(self) -> tuple[Point, ...]:
        """Return the actor's corners on the stage: top left, top right, bottom left and bottom right."""
        _, _, width, height = engine.allocation(self._node)
        return tuple(self.to_stage(x, y) for y in (0.0, height) for x in (0.0, width))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """The picture that Jupyter shows, and its size in logical pixels."""
        # Drawing takes a stage, which lies above this module.
        return import_module("clutterpy.testing.portrait").portrait(self)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        name = self._node.values.get("id") if hasattr(self, "_node") else None
        return f"<{type(self).__name__}{'' if name is None else f' {name!r}'}>"


class Children(Sequence[Actor]):
    """An actor's children. Iteration goes over them as they were when it began, so the loop may remove them."""

    __slots__ = ("_parent",)

    def __init__(self, parent: Node) -> None:
        self._parent = parent

    def __len__(self) -> int:
        return len(self._parent.children or ())

    @overload
    def __getitem__(self, index: int) -> Actor: ...
    @overload
    def __getitem__(self, index: slice) -> list[Actor]: ...
    def __getitem__(self, index: int | slice) -> Actor | list[Actor]:
        found = (self._parent.children or [])[index]
        return [node.owner for node in found] if isinstance(found, list) else found.owner

    def __iter__(self) -> Iterator[Actor]:
        return iter(self[:])

    def __reversed__(self) -> Iterator[Actor]:
        return reversed(self[:])

    def __contains__(self, actor: object) -> bool:
        return isinstance(actor, Actor) and actor._node.parent is self._parent

    def index(self, actor: Any, start: int = 0, stop: int | None = None) -> int:
        if (
            actor in self
            and (found := siblings.index_of(self._parent.children or [], actor._node)) in range(len(self))[start:stop]
        ):
            return found
        raise InvalidValueError(f"{actor!r} is not a child of {self._parent.owner!r}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self[:] == list(other)

    def __repr__(self) -> str:
        return repr(self[:])


def _node_of(actor: Actor) -> Node:
    if not isinstance(actor, Actor):
        raise InvalidValueError(f"expected an Actor, not {actor!r}")
    try:
        return actor._node
    except AttributeError:
        raise UsageError(f"{type(actor).__name__}.__init__ must call super().__init__()") from None


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .core.observable import Bindable
    from .effects.decorated import DecoratedKeywords
    from .input.interactive import InteractiveKeywords
    from .layout.manager import LayoutManager
    from .layout.placeable import PlaceableKeywords

    class ActorCommonKeywords(DecoratedKeywords, PlaceableKeywords, InteractiveKeywords, total=False):
        width: Bindable[float | None]
        height: Bindable[float | None]
        id: Bindable[str | None]
        visible: Bindable[bool]
        pivot: Bindable[Sequence[float]]
        pivot_z: Bindable[float]
        scale_x: Bindable[float]
        scale_y: Bindable[float]
        rotation_x: Bindable[float]
        rotation_y: Bindable[float]
        rotation_z: Bindable[float]
        translation_x: Bindable[float]
        translation_y: Bindable[float]
        translation_z: Bindable[float]
        z: Bindable[float]
        layers: Bindable[str | Iterable[str]]
        static: Bindable[Static | str]

    class ActorProperties(ActorCommonKeywords, total=False):
        layout: Bindable[LayoutManager | None]

    class ActorKeywords(ActorProperties, total=False):
        children: Iterable[Actor]
else:
    ActorProperties = dict
