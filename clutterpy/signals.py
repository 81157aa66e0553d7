"""Signals: lists of callbacks that an object calls when something happens."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, ParamSpec, Self, overload

from renderlist import InvalidValueError

P = ParamSpec("P")


class Signal(Generic[P]):
    """`connect` also works as a decorator."""

    __slots__ = ("_handlers",)

    def __init__(self) -> None:
        self._handlers: tuple[Callable[P, object], ...] = ()

    def __len__(self) -> int:
        return len(self._handlers)

    def connect(self, handler: Callable[P, object]) -> Callable[P, object]:
        if not callable(handler):
            raise InvalidValueError(f"a handler must be callable, not {handler!r}")
        self._handlers += (handler,)
        return handler

    def disconnect(self, handler: Callable[P, object]) -> None:
        if handler not in self._handlers:
            raise InvalidValueError(f"{handler!r} is not connected")
        index = self._handlers.index(handler)
        self._handlers = self._handlers[:index] + self._handlers[index + 1 :]

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for handler in self._handlers:
            handler(*args, **kwargs)


class SignalSlot(Generic[P]):
    """Declares a signal in a `PropertyObject` class. Each object makes its own on first use."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Signal[P]: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance._node.signal(self.name)

    def __set__(self, instance: object, value: object) -> None:
        raise InvalidValueError(f"{self.name} is a signal; use {self.name}.connect(handler)")
