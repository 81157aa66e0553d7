"""The errors that clutterpy adds to those of renderlist. All derive from `Error`."""

from __future__ import annotations

from renderlist import Error


class UnknownPropertyError(Error, AttributeError, TypeError):
    """A keyword or attribute names no property. The message suggests one."""


class ScriptError(Error):
    """A scene file cannot be loaded. The message names the file, the object and the member."""


#: The methods that users override, and that layout calls.
_HOOKS = frozenset(("content_size", "minimum_content_size", "measure", "arrange", "constrain"))


def is_accident(error: BaseException) -> bool:
    """Whether a caught error cut the toolkit's own work short. A refusal did not, nor did a fault in a user's code."""
    if isinstance(error, Error | MemoryError):
        return isinstance(error, MemoryError)
    import traceback

    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:]
    foreign = [
        each for each in frames if not each.f_globals.get("__name__", "").startswith(("clutterpy.", "renderlist."))
    ]
    return not any(each is frames[0] or each.f_code.co_name in _HOOKS for each in foreign)
