"""An actor that plays a Lottie animation. rlottie draws each frame at the size at which it is seen."""

from __future__ import annotations

import sys
import warnings
import weakref
from collections.abc import Callable, Mapping
from ctypes import CDLL, c_size_t, c_void_p
from functools import cache
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from renderlist import Painter, Texture
from renderlist.base.geometry import Array
from renderlist.resources.texture import Pixels
from renderlist.toolkit import pixels_of, texture_from

from ..animation.clock import EPSILON
from ..core.observable import Bindable
from ..core.properties import with_defaults
from .lottie_file import LottieFile
from .playable import Content, Playable, Source
from .sources import MediaError, MediaSource, failure

if TYPE_CHECKING:
    from ..core.forward import Stage

#: An animation that is seen larger than this, in device pixels, is stretched.
MAX_RENDERED_SIDE = 4096


class LottieWarning(UserWarning):
    """Warns that an animation uses something that is not drawn. `Lottie.omitted` lists it."""


def _callers_level() -> int:
    """The `stacklevel` of the program's own line, which may construct, assign or bind."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1)))
    return next((level for level, name in enumerate(modules, 1) if not name.startswith("clutterpy.")), 1)


@cache
def _drawer(library: CDLL) -> Callable[..., None]:
    """The wrapper's own method copies the picture twice, and keeps a ctypes type for every size that it has seen."""
    draw = library["lottie_animation_render"]
    draw.argtypes, draw.restype = (c_void_p, c_size_t, c_void_p, c_size_t, c_size_t, c_size_t), None
    return draw


class Renderings:
    """A Lottie animation's `Content`. A frame is drawn only for a recording that is in view."""

    def __init__(self, source: MediaSource | Mapping[str, Any]) -> None:
        try:
            from rlottie_python.rlottie_wrapper import LottieAnimation
        except ImportError:
            raise MediaError("Lottie needs an extra: pip install 'clutterpy[lottie]'") from None
        file = LottieFile(source)
        self.size, self.duration, self._rate = file.size, file.duration, file.rate
        self.markers, self.omitted = file.markers, tuple(sorted(file.omitted))
        self._animation = LottieAnimation(data=file.json, key_size=1)
        if not self._animation.animation_p:
            raise failure(file.name, "it is not a Lottie animation that rlottie can read")
        if self.omitted:
            warnings.warn(f"left out of {file.name}: {', '.join(self.omitted)}", LottieWarning, _callers_level())
        self._draw: Callable[..., None] = _drawer(self._animation.rlottie_lib)
        self._frame: int = 0
        self._asked_for: int = 0
        #: The pictures that recordings use, one for each size, with the frame that each holds.
        self._drawn: weakref.WeakKeyDictionary[Pixels, int] = weakref.WeakKeyDictionary()

    def show(self, time: float, stage: Stage, is_moving: bool) -> bool:
        self._frame = int((time + 100 * EPSILON) % self.duration * self._rate)
        return True

    def must_paint(self) -> bool:
        asked_for, self._asked_for = self._asked_for, self._frame
        return asked_for != self._frame

    def texture(self, painter: Painter, width: float, height: float, size: tuple[float, float]) -> Texture | None:
        if not painter.in_view(0.0, 0.0, width, height) or not (scale := painter.pixel_scale(0.0, 0.0, width, height)):
            return None
        # rlottie keeps the proportions, so the side that is stretched more decides.
        scale = min(scale * max(size[0] / self.size[0], size[1] / self.size[1]), MAX_RENDERED_SIDE / max(self.size))
        across, down = (max(round(side * scale), 1) for side in self.size)
        pixels = next((each for each in self._drawn if (each.width, each.height) == (across, down)), None)
        if pixels is None:
            pixels = pixels_of(Texture(self._render(across, down), premultiplied=True, streaming=True))
        elif self._drawn[pixels] != self._frame:
            texture_from(pixels).write(self._render(across, down), premultiplied=True)
        self._drawn[pixels] = self._frame
        return texture_from(pixels)

    def seek(self) -> None:
        pass

    def rest(self) -> None:
        pass

    def close(self) -> None:
        self._animation.lottie_animation_destroy()

    def _render(self, width: int, height: int) -> Array:
        pixels = np.zeros((height, width, 4), np.uint8)
        self._draw(self._animation.animation_p, self._frame, pixels.ctypes.data, width, height, 4 * width)
        pixels[..., 0], pixels[..., 2] = pixels[..., 2], pixels[..., 0].copy()
        return pixels


class Lottie(Playable):
    """Plays a Lottie animation from a path, bytes, a binary file, JSON text or a dict. It needs the extra `lottie`."""

    __slots__ = ()

    source = Source[MediaSource | Mapping[str, object] | None]()
    """The animation: a path, a file's bytes, a binary file that can seek, JSON as text or as a dict, or None.

    Setting it starts from the beginning. If the new source raises `MediaError`, nothing has changed.
    """

    def __init__(
        self, source: Bindable[MediaSource | Mapping[str, object] | None] = None, **properties: Unpack[LottieKeywords]
    ) -> None:
        super().__init__(source, **with_defaults(properties))

    @property
    def markers(self) -> dict[str, float]:
        """The positions that the file has named, in seconds by name. Each can be given to `seek`."""
        return dict(self._content.markers) if isinstance(self._content, Renderings) else {}

    @property
    def omitted(self) -> tuple[str, ...]:
        """The features that the file uses and that are left out, such as "text". A `LottieWarning` names them too."""
        return self._content.omitted if isinstance(self._content, Renderings) else ()

    def _open(self, source: MediaSource | Mapping[str, object]) -> Content:
        return Renderings(source)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .playable import PlayableKeywords

    class LottieKeywords(PlayableKeywords, total=False):
        pass
else:
    LottieKeywords = dict
