"""Keeps a property and an `Observable` equal."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol
from weakref import ref

from .observable import Observable, peek, same
from .signals import Signal


class Target(Protocol):
    """The private side of the object whose property is bound."""

    owner: Any
    dead: bool

    def is_easing(self, name: str) -> bool: ...

    def poster(self) -> Callable[[Callable[[], object]], None] | None:
        """What hands a call to the object's own thread; None if it may be used from this one."""


class Binding:
    """Only the property's signal holds it, so it ends with the object."""

    __slots__ = ("__weakref__", "_is_posted", "_is_writing", "_name", "_observable", "_target")

    def __init__(self, target: Target, name: str, signal: Signal[[Any]], observable: Observable[Any]) -> None:
        self._target, self._name, self._observable = ref(target), name, observable
        self._is_posted = self._is_writing = False
        self._write_property(target, peek(observable))
        signal.connect(self._on_property_changed)
        observable._followers[self] = None

    def release(self, signal: Signal[[Any]]) -> None:
        del self._observable._followers[self]
        signal.disconnect(self._on_property_changed)

    def _on_source_changed(self) -> None:
        if (target := self._target()) is None or target.dead:
            return
        if (post := target.poster()) is not None:
            if not self._is_posted:
                self._is_posted = True
                post(self._on_posted)
        elif not same(value := self._observable._observed_value(), getattr(target.owner, self._name)):
            self._write_property(target, value)

    def _on_posted(self) -> None:
        self._is_posted = False
        if self in self._observable._followers:
            self._on_source_changed()

    def _on_property_changed(self, value: object) -> None:
        # An echo of what was written could overwrite a newer value from another thread.
        if not self._is_writing and not self._observable._is_derived:
            self._observable._store(value)

    def _write_property(self, target: Target, value: object) -> None:
        observable, was_writing, self._is_writing = self._observable, self._is_writing, True
        try:
            setattr(target.owner, self._name, value)
            # A widget may correct it, as a slider does a value out of range. Two that cannot agree stop here.
            if not (was_writing or observable._is_derived or target.dead or target.is_easing(self._name)):
                taken = getattr(target.owner, self._name)
                if not same(taken, value) and observable._value is value:
                    observable._store(taken)
        finally:
            self._is_writing = was_writing
