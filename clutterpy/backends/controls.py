"""Keeps a window and the stage's properties about it the same, whichever of the two changes."""

from __future__ import annotations

import math
from typing import Any

from renderlist import Texture
from renderlist.base.geometry import Array
from renderlist.resources.texture import pixels_of

from ..core.added_names import set_ours
from ..core.node import Host
from ..core.platform import Limits, PlatformWindow, Size, WindowState
from ..layout.needs import needed

LONGEST_SIDE = 16384
ICON_SIDE = 256


class Controls:
    def __init__(self, host: Host, platform: PlatformWindow) -> None:
        self._host, self._platform = host, platform
        #: A window must be on the desktop before it can be asked to fill it or to leave it.
        self.is_shown = False
        self.has_limits = False
        #: What the window was last asked for, and what it last reported. Only a change in either is passed on, so
        #: that a report from before a request does not undo it.
        self._told: dict[str, object] = {**WindowState()._asdict(), "decorated": True, "limits": Limits()}
        self._seen: dict[str, object] = WindowState()._asdict()
        self._text_input: object = None
        self._serial: int | None = None

    def follow_stage(self) -> None:
        stage, platform = self._host.stage, self._platform
        owner = None if stage.owner is None or stage.owner.is_destroyed else stage.owner._node.host
        over = None if owner is None else owner.window
        self.has_limits = bool(stage.minimum_size or stage.maximum_size)
        self._tell("decorated", stage.decorated)
        self._tell("owner", over)
        if self._is_news("icon", stage.icon):
            platform.set_icon(None if stage.icon is None else _icon_pixels(stage.icon))
        if stage.position is not None:
            self._tell("position", (round(stage.position[0]), round(stage.position[1])))
        elif over is not None and not self.is_shown and (corner := over.position) is not None:
            x, y = (
                round((a / over.density - b / platform.density) / 2)
                for a, b in zip(over.size, platform.size, strict=True)
            )
            platform.set_position((corner[0] + x, corner[1] + y))
        if stage.fullscreen:  # some window managers will not fill the screen with a window that has limits
            self._tell("limits", Limits())
        if self.is_shown:
            self._tell("maximized", stage.maximized)
            self._tell("fullscreen", stage.fullscreen)
            self._tell("minimized", stage.minimized)
        self.follow_limits(resized=False)

    def follow_window(self) -> None:
        platform, state = self._platform, self._platform.state
        reported: dict[str, object] = state._asdict()
        if not state.minimized and (position := platform.position) is not None:
            reported["position"] = position
        news = {name: value for name, value in reported.items() if self._seen.get(name) != value}
        self._seen |= news
        for name, value in news.items():
            if self._host.window is platform:  # a handler may have closed it
                self._told[name] = value
                set_ours(self._host.stage, name, value)

    @property
    def has_new_limits(self) -> bool:
        return self._limits() != self._told["limits"]

    def follow_limits(self, resized: bool) -> None:
        """Hand the limits on. Bring the stage within them if they are new, or if the program has `resized` it."""
        stage, limits = self._host.stage, self._limits()
        if (self._tell("limits", limits) or resized) and not stage.maximized:
            for axis, name in enumerate(("width", "height")):
                if not stage.is_destroyed:
                    least, most = self._bounds(axis)
                    if not least <= (side := getattr(stage, name)) <= most:
                        setattr(stage, name, least if side < least else most)

    def follow_caret(self) -> None:
        stage = self._host.stage
        wanted, told = stage.text_input, None
        serial = None if wanted is None or wanted.is_password else wanted.serial
        if self._serial is not None and serial != self._serial:
            self._platform.discard_composition()
        self._serial = serial
        if wanted is not None:
            x, y, width, height = (round(min(max(each * stage.scale_factor, 0), LONGEST_SIDE)) for each in wanted.caret)
            told = (x, y, max(width, 1), height), wanted.is_password
        elif self._host.root.is_watched("text_entered"):  # the stage takes what is typed, and cannot show a pre-edit
            told = (0, 0, 1, 1), True
        if told != self._text_input:
            self._text_input = told
            self._platform.set_text_input(*told or (None, False))

    def _is_news(self, name: str, value: object) -> bool:
        is_news, self._told[name] = self._told.get(name) != value, value
        return is_news

    def _tell(self, name: str, value: Any) -> bool:
        if is_news := self._is_news(name, value):
            getattr(self._platform, f"set_{name}")(value)
        return is_news

    def _limits(self) -> Limits:
        stage = self._host.stage
        if stage.fullscreen:
            return Limits()
        if stage.minimum_size is None and stage.maximum_size is None:
            return Limits(stage.resizable)
        least, most = map(self._pixels, self._bounds(0), self._bounds(1))
        return Limits(stage.resizable, least if stage.minimum_size else None, most if stage.maximum_size else None)

    def _pixels(self, width: float, height: float) -> Size:
        scale = self._host.stage.scale_factor
        width, height = (math.ceil(min(max(side * scale - 1e-6, 1), LONGEST_SIDE)) for side in (width, height))
        return width, height

    def _bounds(self, axis: int) -> tuple[float, float]:
        """The least and greatest logical size on an axis. Text wraps, so a layout's height is for the present width."""
        stage, bounds = self._host.stage, [0.0, math.inf]
        for end, limit in enumerate(() if stage.fullscreen else (stage.minimum_size, stage.maximum_size)):
            if isinstance(limit, str):
                side = needed(self._host.root, axis, stage.width if axis else None)[end]
                bounds[end] = min(math.ceil(side), LONGEST_SIDE // stage.scale_factor)
            elif limit is not None:
                bounds[end] = limit[axis]
        return bounds[0], max(bounds)


def _icon_pixels(texture: Texture) -> Array:
    import numpy as np
    from PIL import Image

    data = pixels_of(texture).data
    assert data is not None
    image = Image.frombytes("RGBa", (texture.width, texture.height), data.tobytes())
    image.thumbnail((ICON_SIDE, ICON_SIDE), Image.Resampling.LANCZOS)
    return np.asarray(image.convert("RGBA"))
