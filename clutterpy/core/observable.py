"""Values that tell of their changes, and values that are computed from them."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from operator import attrgetter
from threading import get_ident
from typing import Any, Generic, Protocol, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from renderlist import InvalidValueError, UsageError
from renderlist.base.help import describe_attributes

from .signals import Signal, invoke

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)

#: While the function of a computed value runs, the observables that it has read.
_reads: ContextVar[dict[Observable[Any], None] | None] = ContextVar("reads", default=None)


class Follower(Protocol):
    def _on_source_changed(self) -> None: ...


class Observed(Protocol[T_co]):
    """An `Observable` of this type or a narrower one, as far as a type checker can tell."""

    def _observed_value(self) -> T_co: ...


#: What a property takes: a value, or an observable to bind it to.
Bindable: TypeAlias = T | Observed[T]


@describe_attributes
class Observable(Generic[T]):
    """A value that tells of its changes, and that properties can be bound to.

    It keeps neither the owners of those properties nor its mapped values alive.
    """

    __slots__ = ("__weakref__", "_followers", "_value", "changed")
    _is_derived = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        OBSERVABLE_TYPES.add(cls)

    def __init__(self, value: T) -> None:
        self._value = value
        self._followers: WeakKeyDictionary[Follower, None] = WeakKeyDictionary()
        self.changed: Signal[[T]] = Signal()
        """Emitted with the new value after each change, on the thread that set it."""

    @property
    def value(self) -> T:
        """The present value. Setting it updates all that is bound to it. A computed or mapped one cannot be set."""
        if (reads := _reads.get()) is not None:
            reads[self] = None
        return self._observed_value()

    @value.setter
    def value(self, value: T) -> None:
        if self._is_derived:
            raise UsageError("a computed or mapped value follows its source, and cannot be set")
        self._store(value)

    def map(self, function: Callable[[T], U]) -> Observable[U]:
        """Return a read-only observable that is always `function` of this one's value. A binding to it goes one way."""
        return computed(lambda: _untracked(function, self.value))

    def _observed_value(self) -> T:
        return self._value

    def _store(self, value: T) -> None:
        if not same(value, self._value):
            self._value = value
            _untracked(_propagate, self)

    def _announce_value(self) -> None:
        """Bindings and derived values come first, so that the handlers of `changed` find them up to date."""
        value = self._value
        for follower in self._live_followers():
            invoke(follower._on_source_changed)
        # If a widget has corrected the value meanwhile, that has been announced already.
        if self._value is value:
            self.changed.emit(value)

    def _live_followers(self) -> list[Follower]:
        return [follower for reference in self._followers.keyrefs() if (follower := reference()) is not None]

    def __repr__(self) -> str:
        return f"Observable({self._value!r})"


#: Every assignment asks whether its value is an observable, and this answers twice as fast as `isinstance`.
OBSERVABLE_TYPES: set[type] = {Observable}


class _Computed(Observable[T]):
    """A change first marks all that depend on it, and they are then worked out on demand.

    So a function never sees one source new and another, derived from it, still old.
    """

    __slots__ = ("_function", "_is_unannounced", "_running_on", "_sources", "_stale_on")
    _is_derived = True

    def __init__(self, function: Callable[[], T]) -> None:
        self._function = function
        #: Each with the value that the function last saw.
        self._sources: dict[Observable[Any], object] = {}
        #: Threads, or None. Others than the one that made a change go on reading the last value.
        self._running_on: int | None = None
        self._stale_on: int | None = None
        self._is_unannounced = False
        super().__init__(self._run())

    def _observed_value(self) -> T:
        """A function that reads its own result gets the last one."""
        if self._stale_on == get_ident() != self._running_on:
            invoke(self._refresh)
        return self._value

    def _on_source_changed(self) -> None:
        self._observed_value()
        if self._is_unannounced:
            self._is_unannounced = False
            self._announce_value()

    def _refresh(self) -> None:
        self._stale_on = None
        if any(source._observed_value() is not seen for source, seen in self._sources.items()):
            value = self._run()
            if not same(value, self._value):
                self._value, self._is_unannounced = value, True

    def _run(self) -> T:
        reads: dict[Observable[Any], None] = {}
        token, self._running_on = _reads.set(reads), get_ident()
        try:
            return self._function()
        finally:
            _reads.reset(token)
            self._running_on = None
            reads.pop(self, None)
            # A function that raised is tried again when anything that it read before raising changes.
            for source in self._sources.keys() - reads.keys():
                source._followers.pop(self, None)
            for source in reads:
                source._followers[self] = None
            self._sources = {source: source._value for source in reads}


def computed(function: Callable[[], T]) -> Observable[T]:
    """Return a read-only `Observable` of `function()`, which follows every observable that the function reads."""
    if not callable(function):
        raise InvalidValueError(f"computed needs a function, not {function!r}")
    return _Computed(function)


def same(one: object, other: object) -> bool:
    equal = one is other or one == other
    return not hasattr(equal, "__len__") and bool(equal)  # arrays answer with arrays


def _propagate(source: Observable[Any]) -> None:
    """Mark all that is computed from `source`, then announce the change."""
    reached, seen = [source], {source}
    for each in reached:
        for follower in each._live_followers():
            if isinstance(follower, _Computed) and follower not in seen:
                follower._stale_on = get_ident()
                seen.add(follower)
                reached.append(follower)
    source._announce_value()


def peek(observable: Observable[T]) -> T:
    """Its value, which a computed value that is running does not come to depend on."""
    return _untracked(attrgetter("value"), observable)  # type: ignore[no-any-return]


def _untracked(function: Callable[[T], U], argument: T) -> U:
    """Call a function whose reads are no concern of the computed value that is running."""
    token = _reads.set(None)
    try:
        return function(argument)
    finally:
        _reads.reset(token)
