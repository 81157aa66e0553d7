"""The errors that clutterpy adds to those of renderlist. All derive from `Error`."""

from __future__ import annotations

from renderlist import Error


class UnknownPropertyError(Error, AttributeError, TypeError):
    """A keyword or attribute names no property. The message suggests one."""


class ScriptError(Error):
    """A scene file cannot be loaded. The message names the file, the object and the member."""
