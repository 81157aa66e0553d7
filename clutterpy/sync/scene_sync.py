"""Brings a stage's render list up to date with its actors, in the phases style, layout and record.

Whatever a phase changes is queued on the `Host`. A change is therefore either taken up before `flush` returns, or
still queued then, and `is_pending` says so.
"""

from __future__ import annotations

from renderlist import Marker, RenderList, Static, UsageError, toolkit

from ..animation.clock import Clock
from ..core.flags import Dirty
from ..core.node import Host, Instance, Node
from ..layout import changes
from ..text import fonts
from ..text.labelled import Labelled
from . import clone_budget, markers
from .fast_paths import place_moved
from .lookahead import Lookahead
from .marker_writer import MarkerWriter
from .parts import Extra, Part
from .settling import Settling, is_settled

# An actor's paint may change other actors, whose paint may do the same. The rest waits for the next frame.
_MAX_ROUNDS = 32


class SceneSync:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._is_flushing = False
        self._is_damaged = False
        self._postponed = 0
        self._start_list()
        fonts.watchers.add(self)
        host.provide(Lookahead(host))

    @property
    def is_pending(self) -> bool:
        """Whether the next frame would differ from the last."""
        host = self._host
        return self._is_damaged or bool(host.dirty) or not is_settled(host) or host.render_list.changed

    @property
    def has_new_work(self) -> bool:
        """Whether anything has changed since `flush`, other than the paints that it left for the next frame."""
        return len(self._host.dirty) > self._postponed or not is_settled(self._host)

    def adopt_root(self) -> None:
        host = self._host
        if clone_budget.in_use:
            clone_budget.check_room({host: clone_budget.copies_within(host.root)}, host.root)
        markers.announce(markers.build(host, host.root, host.render_list.root, None, copy=False))

    def flush(self) -> None:
        """Style, lay out and record what has changed."""
        host = self._host
        if self._is_flushing:
            raise UsageError("a stage cannot be drawn or picked from within layout or paint")
        try:
            self._is_flushing = True
            self._run_phases()
            stage, render_list = host.stage, host.render_list
            if not stage.is_destroyed and (render_list.width, render_list.height) != (
                size := (stage.width, stage.height)
            ):
                render_list.resize(*size)
        except BaseException:
            self.request_rebuild()
            raise
        finally:
            self._is_flushing, host.changed_at, host.layout_has_failed = False, None, False
            host.relaid_in_vain.clear()

    def apply_static_demotions(self) -> None:
        """Reset `static` to AUTO on the actors whose markers the engine demoted because they moved."""
        while self._demoted:
            node = self._demoted.pop().owner
            if type(node) is Node and not node.dirty & Dirty.LABELS:
                node.values["static"] = Static.AUTO
                node.emit("notify static", Static.AUTO)

    def request_rebuild(self) -> None:
        """Have the list made again from the actors before the stage is next used.

        An interrupt can leave any cache half written. Only the actors' tree and properties are trusted after one.
        """
        self._is_damaged = True
        self._host.on_touch(self._rebuild)

    def _run_phases(self) -> None:
        host, settling = self._host, None
        repainted: set[Instance] = set()
        waiting: list[Instance] = []
        for turn in range(_MAX_ROUNDS):
            if host.followers or not is_settled(host):
                settling = settling or Settling(host)
                settling.run()
            dirty, host.dirty = host.dirty, []
            if turn:
                # A paint that always asks for another is an animation, and goes on in the next frame.
                waiting += [each for each in dirty if each.dirty == Dirty.PAINT and each in repainted]
                dirty = [each for each in dirty if each.dirty != Dirty.PAINT or each not in repainted]
                repainted.update(each for each in dirty if each.dirty == Dirty.PAINT)
            if not dirty:
                break
            self._record(dirty)
        host.dirty += waiting
        self._postponed = len(host.dirty)

    def _record(self, dirty: list[Instance]) -> None:
        host = self._host
        if host.options.direct_moves:
            dirty = place_moved(host, dirty)
        host.service(Lookahead).start_over(dirty)
        try:
            self._writer.write_all(dirty)
        finally:
            host.service(Lookahead).start_over()

    def _record_again(self, markers: list[Marker]) -> None:
        instances: list[Instance] = [marker.owner for marker in markers if not marker.removed]
        for index, instance in enumerate(instances):
            if type(instance) is Part:
                instance.dirty, instances[index] = Dirty.PAINT, instance.node
            elif type(instance) is Extra and instance.marker and (above := instance.marker.parent):
                instance.shown, instances[index] = None, above.owner
                instances[index].dirty |= Dirty.COMPOSITE
            instances[index].dirty |= Dirty.PAINT
        self._writer.write_all(instances, in_view=True)

    def _fonts_changed(self) -> None:
        """A label that was measured and recorded without a layout of its own hears of fonts only from here."""
        if not self._host.root.dead:
            for node in {*self._host.root.subtree(), *(copy.node for copy in self._host.copies)}:
                if isinstance(node.owner, Labelled):
                    node.owner._fonts_changed()

    def _start_list(self) -> None:
        render_list = self._host.render_list = RenderList(0, 0, on_scrap=lambda marker: self._record_again([marker]))
        toolkit.on_scraps(render_list, self._record_again)
        self._writer = MarkerWriter(self._host)
        self._demoted: list[Marker] = []
        toolkit.on_demoted(render_list, self._demoted.append)

    def _rebuild(self) -> None:
        host = self._host
        if host.root.dead:
            return
        before = [each for each in toolkit.owners_within(host.render_list.root) if type(each) is Node]
        for copy in list(host.copies):
            copy.marker = None
            copy.node.set_copies([each for each in copy.node.copies or () if each.host is not host] or None)
            for index, other in enumerate(copy.node.copies or ()):
                other.index = index
        for queue in (host.copies, host.insides, host.unmeasured, host.unmeasured_reactive, host.unsettled, host.dirty):
            queue.clear()
        host.disturbed.clear()
        host.focus_version += 1
        for node in host.root.subtree():
            for child in node.children or ():
                child.parent = node
        self._start_list()
        joined = markers.build(host, host.root, host.render_list.root, None, copy=False)
        shown = dict.fromkeys(each.node for each in host.dirty)
        staying, known = set(host.dirty), set(before)
        left = [node for node in known if node not in staying and node.host is host and markers.leave(host, node)]
        changes.forget_everything(list(shown))
        clock = host.service(Clock)
        clock.scheduler.reset()
        for node in shown:
            node.owner._forget_caches()
        self._is_damaged = False
        markers.announce([*left, *(node for node in joined if node not in known)])
        clock.recover()
