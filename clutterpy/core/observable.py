"""Values that tell of their changes, and the bindings that keep a widget's property equal to one."""

from __future__ import annotations

from collections.abc import Callable
from threading import get_ident
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary, ref

from renderlist import InvalidValueError, UsageError

from ..actor import Actor
from .signals import Signal, invoke

T = TypeVar("T")
U = TypeVar("U")


class Observable(Generic[T]):
    """A value that widgets can be bound to. It keeps neither them nor its mapped values alive."""

    __slots__ = ("__weakref__", "_followers", "_function", "_source", "_value", "changed")

    def __init__(self, value: T) -> None:
        self._value = value
        self._source: Observable[Any] | None = None
        self._function: Callable[[Any], T] | None = None
        self._followers: WeakKeyDictionary[Binding | Observable[Any], None] = WeakKeyDictionary()
        #: With the new value, on the thread that set it.
        self.changed: Signal[[T]] = Signal()

    @property
    def value(self) -> T:
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        if self._source is not None:
            raise UsageError("a mapped value follows its source, and cannot be set")
        self._store(value)

    def map(self, function: Callable[[T], U]) -> Observable[U]:
        """A read-only value that is always `function` of this one. A binding to it goes one way."""
        mapped = Observable(function(self._value))
        mapped._source, mapped._function = self, function
        self._followers[mapped] = None
        return mapped

    def _store(self, value: T) -> None:
        if _same(value, self._value):
            return
        self._value = value
        for reference in self._followers.keyrefs():
            if (follower := reference()) is not None:
                invoke(follower._follow)
        # If a widget has put the value right meanwhile, that has been told already.
        if self._value is value:
            self.changed.emit(value)

    def _follow(self) -> None:
        assert self._source is not None and self._function is not None
        self._store(self._function(self._source._value))

    def __repr__(self) -> str:
        return f"Observable({self._value!r})"


def _same(one: object, other: object) -> bool:
    equal = one is other or one == other
    return not hasattr(equal, "__len__") and bool(equal)  # arrays answer with arrays


class Binding:
    """Only the actor's signal holds it, so it ends with the actor."""

    __slots__ = ("__weakref__", "_actor", "_is_giving", "_is_posted", "_name", "_observable", "_thread")

    def __init__(self, actor: Actor, name: str, observable: Observable[Any]) -> None:
        if not isinstance(observable, Observable):
            raise InvalidValueError(f"expected an Observable, not {observable!r}")
        self._actor, self._name, self._observable = ref(actor), name, observable
        self._thread, self._is_posted, self._is_giving = get_ident(), False, False
        signal = actor.notify(name)
        self._give(actor, observable.value)
        signal.connect(self._lead)
        observable._followers[self] = None

    def release(self) -> None:
        del self._observable._followers[self]
        if (actor := self._actor()) is not None and not actor.is_destroyed:
            actor.notify(self._name).disconnect(self._lead)

    def _follow(self) -> None:
        if (actor := self._actor()) is None or actor.is_destroyed:
            return
        if (stage := actor.stage) is not None and get_ident() != self._thread:
            if not self._is_posted:
                self._is_posted = True
                stage.post(self._arrive)
            return
        if not _same(value := self._observable._value, getattr(actor, self._name)):
            self._give(actor, value)

    def _give(self, actor: Actor, value: object) -> None:
        was_giving, self._is_giving = self._is_giving, True
        try:
            setattr(actor, self._name, value)
            # A widget may correct it, as a slider does a value out of range. Two that cannot agree stop here.
            if not (was_giving or actor.is_destroyed or self._name in actor.transitions):
                taken = getattr(actor, self._name)
                if not _same(taken, value) and self._observable._value is value and self._observable._source is None:
                    self._observable._store(taken)
        finally:
            self._is_giving = was_giving

    def _arrive(self) -> None:
        self._is_posted = False
        if self in self._observable._followers:
            self._follow()

    def _lead(self, value: object) -> None:
        # An echo of what was given could overwrite a newer value from another thread.
        if not self._is_giving and self._observable._source is None:
            self._observable._store(value)
