"""The private side of the actor tree: a `Node` for each actor, and a `Host` for what the actors of a stage share.

Changes are only noted here. `clutterpy.sync` carries them to the render list, in the next frame.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from threading import get_ident
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakSet, ref

from renderlist import Marker, RenderList, RenderOptions, StaleHandleError, UsageError

from .errors import is_accident
from .flags import PLAIN_PROPERTIES, REVERSIBLE_PROPERTIES, Dirty, Feature, features_of_values
from .layout_state import LayoutState, Rect
from .properties import Motion, Property, State, WeakOwner

if TYPE_CHECKING:
    from .forward import Actor, Stage
    from .platform import PlatformWindow

T = TypeVar("T")
# They go by name, since a subclass may declare them again.
_DECIDE_INPUT = frozenset(("visible", "enabled", "focusable", "reactive"))
# Looking these up in their classes would show in every assignment.
_GEOMETRY, _PAINT, _DECORATED, _SETTLES = Dirty.GEOMETRY, Dirty.PAINT, Feature.DECORATED, Feature.SETTLES


class Node(State):
    """`host`, `marker`, `dirty` and `size` describe the actor on its stage; `copies`, its clones' pictures of it."""

    __slots__ = (
        "_key",
        "box",
        "children",
        "clones",
        "copies",
        "dirty",
        "features",
        "host",
        "input",
        "layout",
        "marker",
        "masked",
        "memo",
        "parent",
        "size",
        "source",
        "style",
    )
    owner: Actor

    def __init__(self, owner: Actor, values: dict[str, Any], is_plain: bool) -> None:
        self.owner = owner
        self.values = values
        self.signals = self.motion = None
        self.dead = False
        self.features = owner._class_features
        if not is_plain:
            self.features |= features_of_values(values)
        self.parent: Node | None = None
        self.children: list[Node] | None = None
        self._key = 0.0
        #: Its allocation in the parent; None while layout has not worked it out.
        self.box: Rect | None = None
        self.layout: LayoutState[Node] | None = None
        #: What `clutterpy.input` and the styling of widgets keep for it.
        self.input: Any = None
        self.style: Any = None
        #: For a clone, what it shows; for any actor, the clones that show it.
        self.source: Node | None = None
        self.clones: WeakSet[Node] | None = None
        #: The actors whose mask it is.
        self.masked: WeakSet[Node] | None = None
        self.copies: list[Copy] | None = None
        self.host: Host | None = None
        self.marker: Marker | None = None
        self.dirty = 0
        #: The size that its marker was last written for.
        self.size: tuple[float, float] | None = None
        #: What the record phase has worked out about its paint. Whatever asks for another paint drops it.
        self.memo: Any = None

    @property
    def node(self) -> Node:
        """Itself, so that it can stand where a `Copy` can."""
        return self

    def set_feature(self, feature: int, on: object) -> None:
        self.features = self.features | feature if on else self.features & ~feature

    def set_copies(self, copies: list[Copy] | None) -> None:
        self.copies = copies
        self.set_feature(Feature.CLONED, copies)
        if self.motion is not None:
            self.motion.invalidate()

    def set_motion(self, motion: Motion | None) -> None:
        self.motion = motion
        if motion is not None:
            self.features |= Feature.ANIMATED
        else:  # transitions write to `values` without announcing every step
            self.features = self.features & ~(Feature.ANIMATED | Feature.OF_VALUES) | features_of_values(self.values)

    def watchers_changed(self) -> None:
        super().watchers_changed()
        self.set_feature(Feature.POSITION_WATCHED, self.is_watched("notify x") or self.is_watched("notify y"))
        was_watched = self.features & Feature.ALLOCATION_WATCHED
        self.set_feature(Feature.ALLOCATION_WATCHED, self.is_watched("allocation_changed"))
        if self.host is not None and self.features & Feature.ALLOCATION_WATCHED and not was_watched:
            self.owner._start_announcing()

    def check_usable(self) -> None:
        if self.dead:
            raise StaleHandleError(f"{self.owner!r} was destroyed")
        if self.host is not None and self.host.thread != get_ident():
            self.host.touch(self)

    def check_thread(self) -> None:
        """For calls that may be made on a destroyed actor, and then do nothing."""
        if not self.dead:
            self.check_usable()

    def poster(self) -> Callable[[Callable[[], object]], None] | None:
        return None if self.host is None or self.host.is_on_own_thread else self.host.stage.post

    def changed(self, prop: Property[Any]) -> None:
        name = prop.name
        if name in REVERSIBLE_PROPERTIES:
            feature, neutral = REVERSIBLE_PROPERTIES[name]
            if self.values.get(name, neutral) != neutral:
                self.features |= feature | _DECORATED
            else:
                self.features = self.features & ~Feature.OF_VALUES | features_of_values(self.values)
        elif name not in PLAIN_PROPERTIES:
            self.features |= _DECORATED
        if name in _DECIDE_INPUT and (host := self.host) is not None:
            host.focus_version += name != "reactive"
            if self in host.unmeasured and self.values.get("reactive"):
                host.unmeasured_reactive.add(self)
        if bits := prop.affects:
            if bits & _GEOMETRY:
                self.owner._geometry_changed(name)
            self.invalidate(bits)

    def invalidate(self, bits: int) -> None:
        if bits & _PAINT:
            self.memo = None
        if (host := self.host) is not None:
            if not self.dirty:
                host.dirty.append(self)
            self.dirty |= bits
            if self.features & _SETTLES and (bits & _GEOMETRY or self.features & Feature.ALLOCATION_WATCHED):
                host.unsettled[self] = None
        if self.copies:
            for copy in self.copies:
                copy.invalidate(bits)
        if self.motion is not None and self.motion.posed and bits & Dirty.PLACEMENT:
            self.motion.invalidate()

    def defer(self, callback: Callable[[], object]) -> None:
        """Have a call made once before the next layout, unless the actor has left its stage by then."""
        if self.host is not None:
            self.host.deferred[callback] = self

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
        """Whether painting `other` paints this node: as itself, as a descendant, or through clones and masks."""
        seen, stack = {self}, [self]
        while stack:
            node = stack.pop()
            if node is other:
                return True
            for shower in (node.parent, *(node.clones or ()), *(node.masked or ())):
                if shower is not None and shower not in seen:
                    seen.add(shower)
                    stack.append(shower)
        return False

    def set_mask(self, old: Node | None, new: Node | None) -> None:
        if old is not None and old.masked is not None:
            old.masked.discard(self)
        if new is None:
            masks_in_use.discard(ref(self))
        else:
            new.masked = new.masked or WeakSet()
            new.masked.add(self)
            masks_in_use.add(ref(self, masks_in_use.discard))


#: The nodes that have an actor as their mask. Unlike a `WeakSet`, it is quick to see that it is empty.
masks_in_use: set[ref[Node]] = set()


class Remains(WeakOwner, Node):
    """What a destroyed actor keeps in the place of its node, so that the two no longer hold each other.

    Whoever still has the old node can still reach the actor through it.
    """

    dead = True
    dirty = 0
    box = children = clones = copies = host = input = layout = marker = motion = parent = signals = None
    masked = memo = size = source = None

    def __init__(self, node: Node) -> None:
        self._owner = ref(node.owner)
        self.values, self.features, self.style = node.values, node.features, node.style


class Copy:
    """An actor as one clone shows it. `clone` is set on the copy of the source itself."""

    __slots__ = ("clone", "dirty", "host", "index", "marker", "node", "size")

    def __init__(self, node: Node, host: Host, clone: Node | None) -> None:
        self.node, self.host, self.clone = node, host, clone
        self.marker: Marker | None = None
        self.dirty = 0
        self.size: tuple[float, float] | None = None
        copies = node.copies or []
        self.index = len(copies)
        copies.append(self)
        host.copies.add(self)
        node.set_copies(copies)

    def forget(self) -> None:
        """Leave the node's copies. The last takes this one's place, so that it costs the same among many."""
        copies = self.node.copies
        assert copies is not None
        self.host.copies.remove(self)
        last = copies.pop()
        if last is not self:
            copies[self.index], last.index = last, self.index
        self.node.set_copies(copies or None)

    def invalidate(self, bits: int) -> None:
        if not self.dirty:
            self.host.dirty.append(self)
        self.dirty |= bits
        if bits & Dirty.GEOMETRY and self.node.features & Feature.ARRANGES:
            self.host.unsettled[self.node] = None


#: What owns a marker.
Instance: TypeAlias = Node | Copy


class Host:
    """The state that the actors of one stage share, and the work that waits for its next frame."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        #: Gives the time on the stage's clock, once it has one.
        self.now: Callable[[], float] = float
        self._own_thread = get_ident()
        #: Every change compares this with its own thread. It is 0 while calls wait in `on_touch`.
        self.thread = self._own_thread
        self._on_touch: list[Callable[[], object]] = []
        #: The clock, the input state and the like, by their classes.
        self.services: dict[type, Any] = {}
        self.window: PlatformWindow | None = None
        self.options = RenderOptions()
        self.render_list = RenderList(0, 0)

        #: For the style phase: calls, each with the actor that asked for it.
        self.deferred: dict[Callable[[], object], Node] = {}
        #: For the layout phase: the nodes whose managers must run, or whose allocations must be announced.
        self.unsettled: dict[Node, None] = {}
        #: The nodes that were changed while layout was at work, so that its results may be out of date.
        self.disturbed: dict[Node, None] = {}
        #: For the rest of a frame: those of them that layout left as they were; and whether layout has given up.
        self.relaid_in_vain: set[Node] = set()
        self.layout_has_failed = False
        #: Called when layout has settled, to move what stands beside another actor, wherever transforms put that.
        self.followers: list[Callable[[], object]] = []
        #: For the record phase.
        self.dirty: list[Instance] = []
        #: What the next frame raises when it is done, and the errors that may have left our own work half finished.
        self.errors: list[Exception] = []
        self.suspect_errors: list[Exception] = []

        self.copies: set[Copy] = set()
        #: The second markers of the instances that have one. See `sync.markers`.
        self.insides: dict[Instance, Marker] = {}
        #: The bare groups whose hit boxes are out of date, and those of them that are reactive.
        self.unmeasured: set[Node] = set()
        self.unmeasured_reactive: set[Node] = set()
        #: The time of the last change to layout since the last frame. Eased layouts start from it.
        self.changed_at: float | None = None
        #: The nodes that move unannounced, and those of them whose positions were read since the last tick.
        self.moving: set[Node] = set()
        self.sampled: set[Node] = set()
        #: Rises when the tree changes, or which of its actors can take the focus.
        self.focus_version = 0
        #: Counters since the last frame, by their names in `Stats`.
        self.counts: defaultdict[str, int] = defaultdict(int)

    @property
    def root(self) -> Node:
        return self.stage._node

    @property
    def is_on_own_thread(self) -> bool:
        return self._own_thread == get_ident()

    def provide(self, *services: object) -> None:
        self.services.update((type(each), each) for each in services)

    def service(self, kind: type[T]) -> T:
        found: T = self.services[kind]
        return found

    def inside(self, instance: Instance) -> Marker:
        """The marker that holds an instance's content and children."""
        marker = self.insides.get(instance, instance.marker)
        assert marker is not None
        return marker

    def failed(self, error: Exception) -> None:
        """Note an error for the frame to raise. If it was an accident, the next frame starts afresh."""
        self.errors.append(error)
        if is_accident(error):
            self.suspect_errors.append(error)

    def on_touch(self, callback: Callable[[], object]) -> None:
        """Have a call made once, just before the stage or one of its actors is next used. It costs nothing else."""
        if callback not in self._on_touch:
            self._on_touch.append(callback)
        self.thread = 0

    def cancel_on_touch(self, callback: Callable[[], object]) -> None:
        self._on_touch = [each for each in self._on_touch if each != callback]
        self.thread = 0 if self._on_touch else self._own_thread

    def touch(self, node: Node) -> None:
        """Called by a change that finds `thread` is not its own."""
        if not self.is_on_own_thread:
            raise UsageError(f"{node.owner!r} is on a stage that another thread owns; post to the stage instead")
        calls, self._on_touch, self.thread = self._on_touch, [], self._own_thread
        try:
            while calls:
                calls[0]()
                del calls[0]
        finally:
            for call in calls:
                self.on_touch(call)


def host_of(actor: Actor) -> Host:
    """The host of a stage, or of an actor that must be on one."""
    node = actor._node
    node.check_usable()
    if node.host is None:
        raise UsageError(f"{actor!r} is not on a stage")
    return node.host


def showing_host(node: Node) -> Host | None:
    """The node's host, or else that of a stage on which a clone shows it."""
    return node.host or (node.copies[0].host if node.copies else None)


def showing_stage(node: Node) -> Stage | None:
    return None if (host := showing_host(node)) is None else host.stage
