"""An actor that plays a video."""

from __future__ import annotations

import math
import weakref
from typing import TYPE_CHECKING, Unpack

from renderlist import Painter, Texture
from renderlist.resources.texture import Pixels
from renderlist.toolkit import texture_from

from ..core.checks import flag, fraction
from ..core.node import host_of
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .playable import Content, Playable, Source, is_live
from .sources import MediaError, MediaSource

if TYPE_CHECKING:
    from ..core.forward import Stage
    from .sound import Sound

#: Sound is played between these rates.
_SLOWEST, _FASTEST = 0.5, 4.0
#: Seconds by which the picture may be off the sound before it is set right.
_MAX_DRIFT = 0.01
#: Seconds. In a window, a video asks this often whether it is in view, and stops decoding this long after a no.
_LOOK_PERIOD = 0.5


class Pictures:
    """A video's `Content`: its frames, as streaming textures."""

    def __init__(self, source: MediaSource, allow_urls: bool) -> None:
        from .decoder import Decoder
        from .video_file import VideoFile

        self.file = VideoFile(source, allow_urls)
        self.size, self.duration = self.file.size, self.file.duration
        self._decoder = decoder = Decoder(self.file)
        #: The pictures that recordings use, by how often they are halved.
        self._levels: weakref.WeakValueDictionary[int, Pixels] = weakref.WeakValueDictionary()
        self._closer = weakref.finalize(self, decoder.close)
        #: Seconds that it has played since it was last known to be in view, and the stage's time at the last count.
        self._unseen, self._counted_at = 0.0, math.inf
        self._is_looking = False

    def show(self, time: float, stage: Stage, is_moving: bool) -> bool:
        if is_moving and is_live(stage) and stage.options.video_culling:
            # One long step says nothing: no frame was drawn in which to be seen.
            self._unseen += min(max(stage.time - self._counted_at, 0.0), _LOOK_PERIOD / 4)
            self._counted_at = stage.time
            if self._unseen > 2 * _LOOK_PERIOD:
                self._decoder.rest()
                host_of(stage).counts["video_steps_skipped"] += 1
                return False
        try:
            return self._decoder.go_to(time, not is_live(stage), is_moving)
        finally:
            planes = self._decoder.frame.planes
            for pixels in self._levels.values():
                if pixels.planes is not planes:
                    pixels.show(planes)

    def must_paint(self) -> bool:
        was_looking, self._is_looking = self._is_looking, self._unseen > _LOOK_PERIOD
        return self._is_looking and not was_looking

    def texture(self, painter: Painter, width: float, height: float, size: tuple[float, float]) -> Texture | None:
        if self._is_looking and painter.in_view(0.0, 0.0, width, height):
            self._unseen, self._is_looking = 0.0, False
        if (scale := painter.pixel_scale(0.0, 0.0, width, height)) is None:
            return None
        # A picture that is shown small is converted small, which is both quicker and free of aliasing.
        stored = self.file.pixels
        shown = max(scale * size[0] / stored[0], scale * size[1] / stored[1], 2**-12)
        level = max(math.floor(1e-6 - math.log2(shown)), 0)
        if (pixels := self._levels.get(level)) is None:
            pixels = Pixels(max(stored[0] >> level, 1), max(stored[1] >> level, 1), None, streaming=True)
            pixels.show(self._decoder.frame.planes)
            self._levels[level] = pixels
        return texture_from(pixels)

    def seek(self) -> None:
        self._decoder.seek()

    def rest(self) -> None:
        self._decoder.rest()

    def close(self) -> None:
        self._closer()


class Video(Playable):
    """Plays a video from a path, bytes or a binary file object. It needs the extra `video`.

    It opens an http or https URL only with `allow_urls`, and never anything that the file itself names.
    """

    __slots__ = ("_allows_urls", "_sound")

    source = Source[MediaSource | None]()
    """The video: a path, a file's bytes, a binary file that can seek, or None.

    Setting it starts from the beginning. If the new source raises `MediaError`, nothing has changed.
    """
    volume = Property(fraction, 1.0)
    """How loud the sound is, from 0 for silence to 1 for the file's own level."""
    muted = Property(flag, False)
    """Whether the sound is turned off. The picture goes on playing."""

    def __init__(
        self,
        source: Bindable[MediaSource | None] = None,
        *,
        allow_urls: bool = False,
        **properties: Unpack[VideoProperties],
    ) -> None:
        self._allows_urls = flag(allow_urls, "allow_urls")
        self._sound: Sound | None = None
        super().__init__(source, **with_defaults(properties))

    @property
    def has_sound(self) -> bool:
        """Whether the file has a sound track."""
        return isinstance(self._content, Pictures) and self._content.file.has_sound

    def _open(self, source: MediaSource) -> Content:
        return Pictures(source, self._allows_urls)

    def _use(self, given: object, content: Content | None) -> None:
        self._silence()  # before its file is closed
        super()._use(given, content)

    def _steer(self, time: float | None = None) -> None:
        if time is None:
            self._silence()
        super()._steer(time)

    def _step(self, seconds: float) -> None:
        stage, content = self._clock_stage(), self._content
        is_audible = self.has_sound and not self.muted and _SLOWEST <= self._speed <= _FASTEST
        if is_audible and stage is not None and is_live(stage) and isinstance(content, Pictures):
            try:
                self._follow_sound(stage, content)
            except MediaError as error:
                return self._fail(error.with_traceback(None))
        else:
            self._silence()
        super()._step(seconds)

    def _follow_sound(self, stage: Stage, content: Pictures) -> None:
        from ..backends.pyglet.audio import has_device
        from .sound import Sound

        if self._sound is None:
            if not has_device():
                return
            self._sound = Sound(content.file, self._now(), self._speed, self.loop)
            stage.closed.connect(self._silence)  # its clock stops then, so no step would notice
        heard = self._sound.play(self.volume)
        if heard is not None and abs(heard - self._now()) > _MAX_DRIFT * self._speed:
            self._steer(heard)

    def _silence(self) -> None:
        if self._sound is not None:
            self._sound.close()
            self._sound = None
            if (stage := self._clock_stage()) is not None and self._silence in stage.closed:
                stage.closed.disconnect(self._silence)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .playable import PlayableKeywords

    class VideoProperties(PlayableKeywords, total=False):
        volume: Bindable[float]
        muted: Bindable[bool]

    class VideoKeywords(VideoProperties, total=False):
        allow_urls: bool
else:
    VideoProperties = dict
