"""Typed, checked, observable properties, and the base class of the objects that have them.

An object keeps only the values that were set, in one dict on its `State`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar, overload

from renderlist import Color, InvalidValueError, UsageError
from renderlist.base.checks import finite, numbers, suggestion, within

from .errors import UnknownPropertyError
from .signals import Signal

T = TypeVar("T")
Check = Callable[[Any, str], T]


class Motion(Protocol):
    """What animation attaches to an object while it eases or has transitions running."""

    #: Whether the object's transform is being written from arrays, which hold a copy of what it is made from.
    posed: bool

    def touch(self) -> None:
        """Called when something has changed that decides how the object's transitions reach the picture."""

    def intercept(self, prop: Property[Any], value: Any) -> bool:
        """Called with each checked value that the user sets. True means that it must not be stored."""

    def write_back(self, values: dict[str, Any]) -> None:
        """Bring `values` up to date with what is being animated outside it."""


class State:
    """The private side of a `PropertyObject`."""

    __slots__ = ("motion", "owner", "signals", "values")

    def __init__(self, owner: Any, values: dict[str, Any]) -> None:
        self.owner = owner
        self.values = values
        self.signals: dict[str, Signal[...]] | None = None
        self.motion: Motion | None = None

    def current(self) -> dict[str, Any]:
        """The values that were set, with animated ones as they are now."""
        if self.motion is not None:
            self.motion.write_back(self.values)
        return self.values

    def check_usable(self) -> None:
        """Raise if the object must not be changed now."""

    def changed(self, prop: Property[Any]) -> None:
        self.owner._changed(prop.name)

    def signal(self, name: str) -> Signal[...]:
        if self.signals is None:
            self.signals = {}
        if name not in self.signals:
            self.signals[name] = Signal()
        return self.signals[name]

    def emit(self, name: str, *args: Any) -> None:
        if self.signals and name in self.signals:
            self.signals[name].emit(*args)


class Property(Generic[T]):
    """Declares a property. `check(value, name)` returns the value to store, or raises.

    `affects` is the `Affects` of a change to an actor. `on_change(owner)` runs after a change,
    and once after construction if a value was given.
    """

    def __init__(
        self,
        check: Check[T],
        default: T,
        affects: int = 0,
        *,
        on_change: Callable[[Any], None] | None = None,
        doc: str = "",
    ) -> None:
        self.check, self.default, self.affects, self.on_change = check, default, int(affects), on_change
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.signal_name = f"notify {name}"

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: PropertyObject, owner: type) -> T: ...
    def __get__(self, instance: PropertyObject | None, owner: type) -> Any:
        if instance is None:
            return self
        try:
            state = instance._node
        except AttributeError:
            raise _unmade(instance, self.name) from None
        return (state.values if state.motion is None else state.current()).get(self.name, self.default)

    def __set__(self, instance: PropertyObject, value: Any) -> None:
        state = instance._node
        state.check_usable()
        value = self.check(value, self.name)
        if state.motion is None or not state.motion.intercept(self, value):
            self.store(state, value)

    def store(self, state: State, value: T) -> None:
        """Set a checked value at once, whatever is easing."""
        old = state.values.get(self.name, self.default)
        state.values[self.name] = value
        if old is value or old == value:
            return
        if self.on_change is None and not state.signals:
            state.changed(self)
        else:
            self.announce(state, value)

    def announce(self, state: State, value: T) -> None:
        """Tell all who depend on the property that it has changed to `value`."""
        if self.on_change is not None:
            self.on_change(state.owner)
        state.changed(self)
        if state.signals:
            state.emit(self.signal_name, value)


class PropertyObject:
    """An object with `Property` attributes: a keyword constructor, change signals, and no silent typos."""

    __slots__ = ("__weakref__", "_node")
    _node: State
    _state_type: ClassVar[type[State]] = State
    _properties: ClassVar[dict[str, Property[Any]]] = {}
    #: The checks of those properties that a constructor only has to store.
    _constructor_checks: ClassVar[dict[str, Check[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls._properties = {name: member for name, member in members.items() if isinstance(member, Property)}
        cls._constructor_checks = {name: each.check for name, each in cls._properties.items() if not each.on_change}
        for name, member in vars(cls).items():
            # Reading would give the class's value, while layout and painting went on using the property's default.
            if not hasattr(member, "__get__") and isinstance(getattr(super(cls, cls), name, None), Property):
                raise UsageError(f"{cls.__name__}.{name} hides a property; pass {name}=... to super().__init__()")

    def __init__(self, **properties: Any) -> None:
        self._start_with(properties)

    def _start_with(self, values: dict[str, Any]) -> None:
        """Check the constructor's keywords, and keep their dict as the object's own."""
        checks, later = self._constructor_checks, []
        for name, value in values.items():
            if name in checks:
                values[name] = checks[name](value, name)
            elif name in self._properties:
                values[name] = self._properties[name].check(value, name)
                later.append(name)
            elif getattr(getattr(type(self), name, None), "fset", None):
                later.append(name)
            else:
                raise self._unknown(name)
        _set(self, "_node", self._state_type(self, values))
        if later:
            self._finish_starting(later, values)

    def _finish_starting(self, names: list[str], values: dict[str, Any]) -> None:
        """Run the `on_change` of these properties, and the setters of those that are Python's own kind."""
        given = {name: values.pop(name) for name in names if name not in self._properties}
        for name in names:
            if name in given:
                setattr(self, name, given[name])
            elif (on_change := self._properties[name].on_change) is not None:
                on_change(self)

    def notify(self, name: str) -> Signal[[Any]]:
        """The signal that is emitted with the new value whenever the property `name` changes."""
        if name not in self._properties:
            raise self._unknown(name)
        if self._node.motion is not None:
            self._node.motion.touch()
        return self._node.signal(self._properties[name].signal_name)

    def __copy__(self) -> Self:
        raise UsageError(f"{self!r} cannot be copied, since both would share one state; make another")

    def _changed(self, name: str) -> None:
        """Called after a property of an object that is not an actor has changed."""

    def _unknown(self, name: str) -> UnknownPropertyError:
        kind = type(self)
        if hasattr(kind, name):
            return UnknownPropertyError(f"{kind.__name__}.{name} cannot be set")
        settable = [*self._properties, *(each for each in dir(kind) if getattr(getattr(kind, each), "fset", None))]
        return UnknownPropertyError(f"{kind.__name__} has no property {name!r}{suggestion(name, settable)}")

    if not TYPE_CHECKING:  # type checkers would take this to allow any attribute

        def __setattr__(self, name: str, value: Any) -> None:
            prop = self._properties.get(name)
            if prop is not None:
                try:
                    return prop.__set__(self, value)
                except AttributeError:
                    if hasattr(self, "_node"):
                        raise
                    raise _unmade(self, name) from None
            try:
                return _set(self, name, value)
            except AttributeError:
                if getattr(getattr(type(self), name, None), "fset", None):
                    raise
                raise self._unknown(name) from None


_set = object.__setattr__


def _unmade(instance: PropertyObject, name: str) -> UnknownPropertyError:
    return UnknownPropertyError(
        f"{type(instance).__name__}.__init__ must call super().__init__() before it uses {name}"
    )


# Checks

number = finite
length: Check[float] = within


def fraction(value: Any, name: str) -> float:
    return within(value, name, 0.0, 1.0)


def flag(value: Any, name: str) -> bool:
    if isinstance(value, str) or value not in (True, False):
        raise InvalidValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def string(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise InvalidValueError(f"{name} must be a string, not {value!r}")
    return value


def point(value: Any, name: str) -> tuple[float, float]:
    x, y = numbers(value, 2, name)
    return x, y


def converted(convert: Callable[[Any], T]) -> Check[T]:
    """A check from a converter, such as an enum, that raises `InvalidValueError`."""

    def check(value: Any, name: str) -> T:
        try:
            return convert(value)
        except InvalidValueError as error:
            raise InvalidValueError(f"{name}: {error}") from None

    return check


color = converted(Color.parse)


def instance_of(kind: type[T]) -> Check[T]:
    def check(value: Any, name: str) -> T:
        if not isinstance(value, kind):
            article = "an" if kind.__name__[0] in "AEIO" else "a"
            raise InvalidValueError(f"{name} must be {article} {kind.__name__}, not {value!r}")
        return value

    return check


def optional(check: Check[T]) -> Check[T | None]:
    return lambda value, name: None if value is None else check(value, name)


def corners(value: Any, name: str) -> float | tuple[float, ...]:
    """One radius, or four from the top left clockwise."""
    if isinstance(value, tuple | list):
        return tuple(within(radius, name) for radius in numbers(value, 4, name))
    return within(value, name)
