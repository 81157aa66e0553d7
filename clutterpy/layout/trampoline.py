"""Lets layout managers measure their children by plain calls, in trees of any depth.

When calls nest too deep, they are unwound and made again one by one, innermost first. Each caches its result, so
its caller then finds the answer without recursing.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import get_ident, local
from typing import Any, TypeVar

from renderlist import UsageError

T = TypeVar("T")
Call = tuple[Any, ...]

# A level takes up to ten Python frames.
_MAX_DEPTH = 24


class _TooDeep(BaseException):
    """Not an `Exception`, so that it passes through users' handlers."""

    def __init__(self, call: Call) -> None:
        self.calls = [call]


class _Work(local):
    def __init__(self) -> None:
        self.depth = 0
        self.active: set[Call] = set()
        self.epoch: object = None


_work = _Work()
#: The epoch outside any call. What was checked in it is up to date on every thread.
latest_epoch = object()
#: The threads that are in the middle of measuring or arranging. It is nearly always empty, which is quick to see.
at_work: set[int] = set()


def new_epoch() -> None:
    """Have each box that depends on other actors checked against them before it is next read."""
    global latest_epoch
    latest_epoch = object()


def epoch() -> object:
    """It stands still during a call, whatever other threads do to their own actors."""
    return _work.epoch if _work.depth else latest_epoch


def call_bounded(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function that caches its result. Its first argument is a node."""
    work, call = _work, (function, *arguments)
    if not (depth := work.depth):
        return _drive(call)  # type: ignore[no-any-return]
    if call in (active := work.active):
        raise UsageError(f"the layout of {arguments[0].owner!r} depends on itself")
    if depth > _MAX_DEPTH:
        raise _TooDeep(call)
    active.add(call)
    work.depth = depth + 1
    try:
        return function(*arguments)
    except _TooDeep as unwinding:
        unwinding.calls.append(call)
        raise
    finally:
        work.depth = depth
        active.discard(call)


def _drive(call: Call) -> Any:
    work, waiting, thread = _work, [call], get_ident()
    deferred: dict[Call, int] = {}
    try:
        work.depth, work.epoch = 1, latest_epoch
        work.active.add(call)
        at_work.add(thread)
        while True:
            call = waiting[-1]
            try:
                result = call[0](*call[1:])
            except _TooDeep as unwinding:
                innermost = unwinding.calls[0]
                deferred[innermost] = deferred.get(innermost, 0) + 1
                if deferred[innermost] > _MAX_DEPTH:
                    raise UsageError(f"{innermost[1].owner!r} keeps changing while it is laid out") from None
                waiting += reversed(unwinding.calls)
                work.active.update(unwinding.calls)
                continue
            work.active.discard(waiting.pop())
            if not waiting:
                return result
    finally:
        work.depth = 0
        work.active.clear()
        at_work.discard(thread)
