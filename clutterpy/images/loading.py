"""What an image keeps for a source that must be decoded: its load, and the playing of its frames.

Loader threads only decode. Everything else happens on the stage's thread, to which they post.
"""

from __future__ import annotations

import os
import time
import weakref
from collections.abc import Hashable
from functools import cache
from typing import TYPE_CHECKING, Any

from renderlist import UsageError
from renderlist.base.checks import within
from renderlist.base.choice import Choice

from ..core.flags import Dirty
from ..core.node import showing_stage
from ..core.signals import report
from ..text import fonts
from .cache import Holder, image_cache
from .decoding import ImageError, Picture, name_of

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from ..animation.clock import Timer
    from ..core.forward import Actor, Stage


class Load(Choice):
    """When an image decodes its source."""

    NOW = "now"
    """The source is decoded before the constructor or the assignment returns."""
    BACKGROUND = "background"
    """The source is decoded on another thread, once the image is on a stage."""
    VISIBLE = "visible"
    """The source is decoded on another thread, once the image is in view. Out of view, the cache may drop it."""


#: For each stage, its loads that are under way, oldest first.
_pending: weakref.WeakKeyDictionary[Stage, dict[Loader, None]] = weakref.WeakKeyDictionary()


@cache
def _threads() -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(min(os.cpu_count() or 1, 4), "clutterpy-images")


class Loader:
    """One image's hold on one source."""

    def __init__(self, given: Any, load: Load, decode_size: int | None) -> None:
        self.given, self.load, self._decode_size = given, load, decode_size
        self._source = os.path.abspath(os.fsdecode(given)) if isinstance(given, str | os.PathLike) else given
        self.picture: Picture | None = None
        self.error: ImageError | None = None
        #: The natural size. It outlasts a released picture, so that layout does not shift.
        self.size: tuple[float, float] | None = None
        self.frame = self._plays = 0
        self._image: Any = lambda: None
        self._clones_stage: Any = self._image
        self._holders: weakref.WeakSet[Holder] | None = None
        self._job: tuple[Future[tuple[Hashable, Picture]], dict[Loader, None]] | None = None
        self._timer: Timer | None = None
        self._seen_at: object = None
        if load is Load.NOW:
            self._accept(*image_cache._fetch(self._source, decode_size))

    def attach(self, image: Actor) -> None:
        self._image = weakref.ref(image)
        self.resume()
        image_cache._trim(image_cache.limit)

    def close(self) -> None:
        self._cancel()
        self._stop()
        self._let_go()

    def resume(self) -> None:
        """Bring the load and the animation in step with the image's stage."""
        self._cancel()
        self._stop()
        if self._image().is_destroyed:
            self._let_go()
        elif self.load is Load.BACKGROUND:
            self.start()
        self.play()

    def follow_clones(self) -> None:
        """`resume` for an image that only clones show, and so hears of no stage but by being painted."""
        stage = showing_stage(self._image()._node)
        if stage is not None and (self._clones_stage() is not stage or (self._timer is None and self._job is None)):
            self._clones_stage = weakref.ref(stage)
            self.resume()

    # Loading

    def start(self) -> None:
        stage = showing_stage(self._image()._node)
        if stage is not None and self.picture is None and self.error is None and self._job is None:
            self._seen_at = self._place() if self.load is Load.VISIBLE else None
            future = _threads().submit(image_cache._fetch, self._source, self._decode_size)
            self._job = future, _pending.setdefault(stage, {})
            self._job[1][self] = None
            future.add_done_callback(lambda _: None if future.cancelled() else stage.post(self.finish))

    def finish(self) -> None:
        """Hand over what was decoded, if it is ready."""
        if self._job is None or not self._job[0].done():
            return
        (future, others), image = self._job, self._image()
        self._cancel()
        # A fast scroll leaves loads behind it, which would keep those now in view waiting.
        for stale in [each for each in list(others)[:16] if each.can_release()]:
            stale.release()
        try:
            self._accept(*future.result())
        except ImageError as error:
            self.error = error
        image.queue_redraw()
        if self.error is None:
            image.queue_relayout()
            self.play()
            image_cache._trim(image_cache.limit)
            image._node.emit("loaded")
        elif len(image.failed):
            image.failed.emit(self.error)
        else:
            report(self.error)

    def can_release(self) -> bool:
        image = self._image()
        if image is None:
            return False
        if image.is_destroyed:
            return True
        node = image._node
        if self.load is not Load.VISIBLE or node.copies or node.host is None:
            return self.load is Load.VISIBLE and not node.copies
        if not node.host.is_on_own_thread:
            return False
        if not all(each.values.get("visible", True) for each in node.lineage()):
            return True
        # An effect can need what is outside the stage. Released where it was asked for, it would be asked for again.
        if self._place() == self._seen_at:
            return False
        xs, ys = zip(*image.stage_vertices(), strict=True)
        stage = node.host.stage
        return bool(max(xs) < -1 or max(ys) < -1 or min(xs) > stage.width + 1 or min(ys) > stage.height + 1)

    def release(self) -> None:
        """Go back to waiting for the image to come into view."""
        self.close()
        if (image := self._image()) is not None and not image.is_destroyed:
            image.queue_redraw()

    def _place(self) -> object:
        image = self._image()
        return None if image.stage is None else (image.to_stage(0.0, 0.0), image.stage.width, image.stage.height)

    def _accept(self, key: Hashable, picture: Picture) -> None:
        if key is not None:
            picture, self._holders = image_cache._hold(key, picture, self)
        first = picture.frames[0]
        self.size = picture.drawing.size if picture.drawing else (float(first.width), float(first.height))
        self.picture = picture
        if picture.drawing and picture.drawing.has_text:
            fonts.watchers.add(self)

    def _fonts_changed(self) -> None:
        if (image := self._image()) is not None and not image.is_destroyed:
            image._node.invalidate(Dirty.PAINT)

    def _cancel(self) -> None:
        if self._job is not None:
            (future, others), self._job = self._job, None
            future.cancel()
            del others[self]

    def _let_go(self) -> None:
        if self._holders is not None:
            self._holders.discard(self)
        self.picture = self._holders = None

    # Playing

    def play(self) -> None:
        """Have the next frame come in its time, if there is one and the image is playing."""
        self._stop()
        picture, image = self.picture, self._image()
        if picture is None or len(picture.frames) == 1 or not image.playing:
            return
        if (stage := showing_stage(image._node)) is None:
            return
        if self.frame + 1 < len(picture.frames) or self._plays + 1 != picture.plays:
            # A repeating timer tells whoever waits for the stage to settle that this never ends.
            call = stage.call_later if picture.plays else stage.call_every
            self._timer = call(picture.durations[self.frame], self.next_frame)

    def seek(self, frame: int) -> None:
        self.frame, self._plays = frame, 0
        self._image().queue_redraw()
        self.play()

    def next_frame(self) -> None:
        assert self.picture is not None
        self.frame = (self.frame + 1) % len(self.picture.frames)
        self._plays += self.frame == 0
        self._image().queue_redraw()
        self.play()

    def _stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None


def wait_for_images(stage: Stage, timeout: float = 30.0) -> None:
    """Return once the stage's images that are loading, or are in view and will load, have loaded or failed.

    It draws frames to learn what is in view. The stage's clock stands still.
    """
    from concurrent.futures import wait

    deadline = time.monotonic() + within(timeout, "timeout")
    while True:
        stage.update()
        pending = _pending.get(stage)
        if not pending:
            return
        for loader in list(pending):
            if loader._job is not None and not wait([loader._job[0]], max(deadline - time.monotonic(), 0)).done:
                raise UsageError(f"{name_of(loader.given)} was still loading after {timeout:g} s")
            loader.finish()
        if time.monotonic() > deadline and pending:
            raise UsageError(f"images kept starting to load for {timeout:g} s")
