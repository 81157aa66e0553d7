"""The errors that clutterpy adds to those of renderlist. All derive from `Error`."""

from __future__ import annotations

import traceback

from renderlist import Error


class UnknownPropertyError(Error, AttributeError, TypeError):
    """A keyword or attribute names no property. The message suggests one."""


class ScriptError(Error):
    """A scene file cannot be loaded. The message names the file, the object and the member."""


def passes_through_toolkit(error: BaseException) -> bool:
    """Whether any code of these packages was running below the place that caught `error`."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:]
    return any(frame.f_globals.get("__name__", "").startswith(("clutterpy.", "renderlist.")) for frame in frames)
