"""Lets a method of several steps end quietly if a handler destroys its actor on the way."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from renderlist import StaleHandleError

Method = TypeVar("Method", bound=Callable[..., None])


def ends_if_destroyed(method: Method) -> Method:
    """The steps after the destruction are left out. Calling it on an actor that is destroyed already still raises."""

    @wraps(method)
    def run(self: Any, *args: Any, **kwargs: Any) -> None:
        was_dead = self._node.dead
        try:
            method(self, *args, **kwargs)
        except StaleHandleError:
            if was_dead or not self._node.dead:
                raise

    return cast(Method, run)
