"""Keeps a stage's render list in step with its actors.

Each actor has one marker, and one more for every path by which a clone shows it: a `Copy`. Markers are made
and removed as the tree is edited. Their settings and entries wait for `flush`, which visits only what is dirty.
Below a clone's marker, the copy of its source is the first child.

An actor that casts a shadow and clips to its allocation has a second marker, its *inside*, so that the clip spares
the shadow. The inside has the same owner, and takes the clip, the hit box, the content and the children.
"""

from __future__ import annotations

from collections.abc import Iterator
from threading import get_ident
from typing import TYPE_CHECKING, Any, TypeAlias

from renderlist import Marker, Matrix, Painter, Redirect, RenderList, Static, UsageError
from renderlist.base.color import TRANSPARENT
from renderlist.scene.labels import LayerRule

from ..animation.animatable import stage_changed
from ..core.node import Dirty, Node
from ..core.signals import invoke
from ..core.transform import TURNING, pose
from ..effects.box import paint_face, paint_underlay
from ..effects.decorated import BACKGROUND, clip_of, filters_of, paint_background
from ..input.interactive import left_stage
from ..layout import engine
from ..layout.placeable import announce_allocation
from . import clone_budget as clones
from .fast_paths import sync_moves, sync_new

if TYPE_CHECKING:
    from ..stage import Stage

_NEEDS_SIZE = BACKGROUND | {"pivot", "clip_to_allocation", "effects"}
_ALL = Dirty.POSE | Dirty.OPACITY | Dirty.VISIBILITY | Dirty.CLIP | Dirty.PAINT | Dirty.COMPOSITE | Dirty.GEOMETRY
_NEW = Dirty.NEW | Dirty.LABELS | _ALL
_PLACE = Dirty.POSE | Dirty.GEOMETRY
# An actor's paint may change other actors, whose paint may do the same; but not for ever.
_MAX_ROUNDS = 32
# The markers of this many siblings are made at once.
_MANY = 32
_NO_MARKERS: Iterator[Marker] = iter(())


class Copy:
    """An actor as one clone shows it. `clone` is set on the copy of the source itself."""

    __slots__ = ("clone", "dirty", "index", "marker", "mirror", "node", "size")

    def __init__(self, node: Node, mirror: Mirror, clone: Node | None) -> None:
        self.node, self.mirror, self.clone = node, mirror, clone
        self.marker: Marker | None = None
        self.dirty = 0
        self.size: tuple[float, float] | None = None
        node.copies = node.copies or []
        self.index = len(node.copies)
        node.copies.append(self)
        mirror.copy_count += 1

    def forget(self) -> None:
        """Leave the node's copies. The last takes this one's place, so that it costs the same among many."""
        copies = self.node.copies
        assert copies is not None
        self.mirror.copy_count -= 1
        last = copies.pop()
        if last is not self:
            copies[self.index], last.index = last, self.index
        self.node.copies = copies or None

    def invalidate(self, bits: int) -> None:
        if not self.dirty:
            self.mirror.dirty.append(self)
        self.dirty |= bits


Instance: TypeAlias = Node | Copy


class Mirror:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.thread = stage, get_ident()
        self.render_list = RenderList(0, 0, on_scrap=self._record_again)
        self.dirty: list[Instance] = []
        #: What `paint` methods raised since the stage last looked.
        self.errors: list[Exception] = []
        #: How many boxes layout has worked out.
        self.laid_out = 0
        #: The time of the last change to layout since the last flush. Eased layouts start from it.
        self.changed_at: float | None = None
        #: The nodes that move unannounced, and those of them whose positions were read since the last tick.
        self.moving: set[Node] = set()
        self.sampled: set[Node] = set()
        self.copy_count = 0
        self.insides: dict[Instance, Marker] = {}
        self._painter = Painter(self.render_list)
        self._unmeasured: set[Node] = set()
        self._flushing = False
        self._demoted: list[Marker] = []
        self.render_list._scene.labels.on_demoted = self._demoted.append

    def adopt(self, root: Node) -> None:
        if clones.in_use:
            clones.check_room({self: clones.copies_within(root)}, root)
        self.build(root, self.render_list.root, None, copy=False)

    def inside(self, instance: Instance) -> Marker:
        """The marker that holds an instance's content and children."""
        marker = self.insides.get(instance, instance.marker)
        assert marker is not None
        return marker

    def build(self, root: Node, under: Marker, index: int | None, *, copy: bool, clone: Node | None = None) -> None:
        """Make the markers of a subtree."""
        moving: list[Node] = []
        # Each level is an iterator: a tuple for each of 100,000 waiting children would keep the collector busy.
        # It comes with the markers of its nodes, if those were made at once.
        stack = [(iter((root,)), _NO_MARKERS, under, copy, clone)]
        while stack:
            nodes, made, under, copy, clone = stack[-1]
            for node in nodes:
                instance: Instance = node
                if copy:
                    instance = Copy(node, self, clone)
                else:
                    node.mirror, node.size = self, None
                    if node.motion is not None or node.owner._watches_stage:
                        moving.append(node)
                marker = instance.marker = next(made, None) or under._new_child(instance, index)
                instance.dirty, index = _NEW, None
                self.dirty.append(instance)
                if node.children or node.source:
                    children = node.children or []
                    at_once = len(children) >= _MANY and not copy and node.source is None
                    made = iter(marker._first_children(children)) if at_once else _NO_MARKERS
                    stack.append((iter(children), made, marker, copy, None))
                    if node.source is not None:
                        stack.append((iter((node.source,)), _NO_MARKERS, marker, True, node))
                    break
            else:
                stack.pop()
        if moving:
            _announce(moving)

    def flush(self) -> None:
        """Lay out, and bring the markers of dirty actors up to date."""
        if self._flushing:
            raise UsageError("a stage cannot be drawn or picked from within layout or paint")
        self._flushing = True
        repainted: set[Instance] = set()
        waiting: list[Instance] = []
        try:
            for turn in range(_MAX_ROUNDS):
                self._lay_out()
                dirty, self.dirty = self.dirty, []
                if turn:
                    # A paint that always asks for another is an animation, and goes on in the next frame.
                    waiting += [each for each in dirty if each.dirty == Dirty.PAINT and each in repainted]
                    dirty = [each for each in dirty if each.dirty != Dirty.PAINT or each not in repainted]
                    repainted.update(each for each in dirty if each.dirty == Dirty.PAINT)
                if not dirty:
                    break
                self._sync_all(dirty)
        finally:
            self.dirty += waiting
            self._flushing, self.changed_at = False, None

    def _sync_all(self, dirty: list[Instance]) -> None:
        instance = None
        try:
            dirty = sync_moves(self, dirty)
            for instance in sync_new(self, dirty):
                if instance.mirror is self:
                    try:
                        self._sync(instance)
                    except Exception as error:
                        self.errors.append(error)
        except BaseException:  # Ctrl-C, after which a notebook goes on using the stage
            if instance is not None and instance.marker is not None:
                instance.dirty, instance.size = _ALL | Dirty.LABELS, None
            self.dirty += dirty
            raise

    def follow_hints(self) -> None:
        """The list takes the hint "always" from markers that move, however they were moved. Tell their actors."""
        while self._demoted:
            node = self._demoted.pop().owner
            if type(node) is Node and not node.dirty & Dirty.LABELS:
                node.values["static"] = Static.AUTO
                node.emit("notify static", Static.AUTO)

    def _lay_out(self) -> None:
        # Placing children makes them dirty, so the list grows, and the loop reaches any depth.
        geometry = Dirty.GEOMETRY
        for instance in self.dirty:
            if not instance.dirty & geometry:
                continue
            node = instance if type(instance) is Node else instance.node
            if node.layout is not None and instance.mirror is self:
                try:
                    engine.settle(node)
                except Exception as error:
                    self.errors.append(error)

    def actors_at(
        self, x: float, y: float, reactive_only: bool = False, layers: tuple[LayerRule, ...] = ()
    ) -> Iterator[tuple[Node, float, float]]:
        """The actors whose allocations show at a stage point, topmost first, each with the point in its space.

        With `reactive_only`, bare groups that are not reactive may be missing or out of date.
        """
        self.flush()
        for node in [each for each in self._unmeasured if not reactive_only or each.values.get("reactive")]:
            self._unmeasured.discard(node)
            if node.mirror is self and node.marker is not None:
                self.inside(node).hit_box = (0.0, 0.0, *engine.allocation(node)[2:])
        for marker, local_x, local_y in self.render_list.markers_at(x, y):
            if not layers or self.render_list._scene.labels.admitted(layers)[marker._row]:
                yield marker.owner, local_x, local_y

    def _sync(self, instance: Instance) -> None:
        bits, instance.dirty = instance.dirty, 0
        node, marker = instance.node, instance.marker
        assert marker is not None
        actor, values = node.owner, node.current()
        clone = instance.clone if isinstance(instance, Copy) else None
        paints = actor._paints or not BACKGROUND.isdisjoint(values)
        if "shadow_color" in values and values.get("clip_to_allocation") and instance not in self.insides:
            self._add_inside(instance, marker)
            bits, instance.size = bits | _ALL, None
        inside = self.inside(instance) if self.insides else marker
        watched = instance is node and node.signals and "allocation_changed" in node.signals
        if (
            paints
            or watched
            or clone
            or node.source
            or engine.size_is_known(node)
            or not _NEEDS_SIZE.isdisjoint(values)
        ):
            x, y, width, height = engine.allocation(node)
            if instance.size != (width, height):
                instance.size = width, height
                bits |= Dirty.POSE | Dirty.CLIP * ("clip_to_allocation" in values) | Dirty.PAINT * paints
                bits |= Dirty.COMPOSITE * ("effects" in values)
                if instance is node:
                    inside.hit_box = 0.0, 0.0, width, height
                if node.source is not None:
                    inside.children[0].owner.invalidate(Dirty.POSE)
        else:
            # Only a pick needs the size of a bare group, and measuring it may visit all its children.
            (x, y), width, height, instance.size = engine.position(node), 0.0, 0.0, None
            if instance is node:
                self._unmeasured.add(node)

        if clone is not None:
            _, _, to_width, to_height = engine.allocation(clone)
            marker.transform = Matrix.scaling(to_width / width if width else 1.0, to_height / height if height else 1.0)
        elif bits & _PLACE:
            if TURNING.isdisjoint(values):
                marker.place(x + values.get("translation_x", 0.0), y + values.get("translation_y", 0.0))
            else:
                marker.transform = pose(values, x, y, width, height)
        if bits & ~_PLACE:
            self._sync_look(instance, bits, values, width, height, clone is None)
            if bits & Dirty.PAINT and (paints or not bits & Dirty.NEW):
                if inside is not marker:
                    with self._painter.marker(marker):
                        paint_underlay(self._painter, values, width, height)
                self._record(node, inside, values, width, height, inside is marker)
        if watched and not node.dead:
            announce_allocation(node)

    def _add_inside(self, instance: Instance, marker: Marker) -> None:
        """It stays until the actor leaves the stage, so a shadow that comes and goes costs this only once."""
        children = marker.children
        inside = self.insides[instance] = marker.add_child(instance)
        for child in children:
            child.move(inside)
        marker.hit_box = 0.0, 0.0, 0.0, 0.0

    def _sync_look(
        self, instance: Instance, bits: int, values: dict[str, Any], width: float, height: float, own: bool
    ) -> None:
        """A property that was never set needs no write: the marker's default is the same."""
        marker = instance.marker
        assert marker is not None
        if own and bits & Dirty.VISIBILITY and "visible" in values:
            marker.visible = values["visible"]
        fades = "opacity" in values
        if own and bits & Dirty.OPACITY and fades:
            marker.opacity = values["opacity"]
        inside = self.insides.get(instance) if self.insides else None
        if bits & Dirty.CLIP and ("clip" in values or "clip_to_allocation" in values):
            clip = clip_of(values, width, height)
            if inside is None:
                marker.clip = clip
            else:
                marker.clip, inside.clip = (None, clip) if values.get("clip") is None else (clip, None)
        if bits & (Dirty.COMPOSITE | Dirty.OPACITY) and (fades or "offscreen_redirect" in values):
            marker.redirect = values.get("offscreen_redirect", Redirect.AUTO)
            if inside is not None:  # so that the clip is still antialiased only once
                always = values.get("offscreen_redirect") is Redirect.ALWAYS
                inside.redirect = Redirect.ALWAYS if always else Redirect.NEVER
        if bits & Dirty.COMPOSITE and "effects" in values:
            try:
                marker.filters = filters_of(instance.node, width, height)
            except Exception as error:  # the actor keeps its old effects, and must still be painted
                self.errors.append(error)
        if own and bits & Dirty.LABELS and "layers" in values:
            marker.layers = values["layers"]
        if bits & Dirty.LABELS and "static" in values:
            marker.static = values["static"]

    def _record(
        self, node: Node, marker: Marker, values: dict[str, Any], width: float, height: float, underlay: bool = True
    ) -> None:
        painter, actor = self._painter, node.owner
        painter.push_marker(marker)
        try:
            background = paint_background if underlay else paint_face
            if node.parent is not None or node.mirror is not self:  # the stage's colour is the clear colour
                background(painter, values, width, height)
            elif not (BACKGROUND - {"background_color"}).isdisjoint(values):
                background(painter, {**values, "background_color": TRANSPARENT}, width, height)
            if actor._paints:
                actor.paint(painter)
            painter.pop_marker()
            if painter._open:
                raise UsageError(f"the paint method of {actor!r} left a marker open")
        except BaseException:
            painter._unwind()
            raise

    def _record_again(self, marker: Marker) -> None:
        instance: Instance = marker.owner
        instance.dirty |= Dirty.PAINT
        try:
            self._sync(instance)
        except Exception as error:
            self.errors.append(error)


def attach(parent: Node, index: int, child: Node) -> None:
    """Give a child that has just been inserted its markers, under each marker of the parent."""
    index += parent.source is not None
    if (mirror := parent.mirror) is not None and (under := parent.marker) is not None:
        if mirror.insides:
            under = mirror.inside(parent)
        if child.marker is None:
            mirror.build(child, under, index, copy=False)
        else:
            child.marker.move(under, index)
    for copy in parent.copies or ():
        if copy.marker is not None:
            copy.mirror.build(child, copy.mirror.inside(copy), index, copy=True)


def detach(node: Node) -> None:
    """Take a subtree off its stage, if it is on one."""
    if node.marker is not None:
        _remove(node.marker)


def drop_copies(parent: Node, index: int) -> None:
    """Remove the copies of the child at `index` that belong to copies of its parent."""
    for copy in parent.copies or ():
        if copy.marker is not None and (children := copy.mirror.inside(copy)._children):
            _remove(children[index + (parent.source is not None)])


def show_source(clone: Node) -> None:
    assert clone.source is not None
    for instance in _instances(clone):
        if instance.mirror is not None and instance.marker is not None:
            instance.mirror.build(clone.source, instance.mirror.inside(instance), 0, copy=True, clone=clone)


def hide_source(clone: Node) -> None:
    for instance in _instances(clone) if clone.source is not None else ():
        if instance.mirror is not None and instance.marker is not None:
            _remove(instance.mirror.inside(instance).children[0])


def _instances(node: Node) -> list[Instance]:
    return [node, *(node.copies or ())]


def _remove(root: Marker) -> None:
    instances: list[Instance] = [marker.owner for marker in root._subtree()] if root._children else [root.owner]
    if (mirror := root.owner.mirror).insides:
        instances = list(dict.fromkeys(instances))
        for instance in instances:
            mirror.insides.pop(instance, None)
    root.remove()
    moving = []
    for instance in instances:
        instance.marker = None
        if isinstance(instance, Copy):
            instance.forget()
        elif instance.mirror is not None:
            if instance.input is not None:
                left_stage(instance)
            instance.mirror._unmeasured.discard(instance)
            if instance.mirror.moving:
                engine.stop_moving(instance)
            instance.mirror = None
            if instance.motion is not None or instance.owner._watches_stage:
                moving.append(instance)
        instance.dirty = 0
    _announce(moving)


def _announce(nodes: list[Node]) -> None:
    for node in nodes:
        if node.motion is not None and not node.dead:
            stage_changed(node)
        invoke(node.owner.stage_changed)
