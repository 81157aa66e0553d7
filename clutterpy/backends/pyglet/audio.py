"""Plays a stream of samples through pyglet's media player, whichever backend opens the windows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pyglet

# Otherwise importing pyglet.media opens a hidden window.
pyglet.options.shadow_window = False

from pyglet import media  # noqa: E402


def has_device() -> bool:
    return type(media.get_audio_driver()).__name__ not in ("SilentDriver", "NoneType")


class _Stream(media.StreamingSource):  # type: ignore[misc]
    """It never ends, so pyglet posts no event that would need its own loop."""

    def __init__(self, read: Callable[[int], bytes], rate: int) -> None:
        self.audio_format, self._read = media.codecs.AudioFormat(2, 16, rate), read

    def is_precise(self) -> bool:
        return True

    def get_audio_data(self, count: int, compensation_time: float = 0.0) -> Any:
        data = self._read(self.audio_format.align(int(count)))
        return media.codecs.AudioData(data, len(data))


class Speaker:
    """It starts at once. `read(count)` gives so many bytes of 16-bit stereo, and is called from any thread."""

    def __init__(self, read: Callable[[int], bytes], rate: int, volume: float) -> None:
        self._player = media.Player()
        self._player.volume = volume
        self._player.queue(_Stream(read, rate))
        self._player.play()

    @property
    def time(self) -> float:
        """The seconds played. pyglet holds the device to this."""
        return float(self._player.time)

    def set_volume(self, volume: float) -> None:
        if volume != self._player.volume:
            self._player.volume = volume

    def close(self) -> None:
        self._player.pause()
        self._player.delete()
