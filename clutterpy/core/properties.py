"""Typed, checked, observable properties, and the base class of the objects that have them.

An object keeps only the values that were set, in one dict on its `State`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import FunctionType, GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar, overload
from weakref import ref

from renderlist import InvalidValueError, StaleHandleError, UsageError
from renderlist.base.checks import suggestion
from renderlist.base.help import Described

from .added_names import SharedName, adopt, shared_name, shared_names
from .binding import Binding
from .checks import Check
from .errors import UnknownPropertyError
from .flags import PLAIN_PROPERTIES
from .observable import OBSERVABLE_TYPES, Bindable, Observable, peek
from .signals import Signal

#: What a property gives, and what it takes.
T = TypeVar("T")
if TYPE_CHECKING:
    from typing_extensions import TypeVar as DefaultedTypeVar

    # The bound lets pyright accept a lambda as a check.
    S = DefaultedTypeVar("S", bound=Any, default=Any)
else:
    S = TypeVar("S")
T_co = TypeVar("T_co", covariant=True)
S_contra = TypeVar("S_contra", contravariant=True)
_ASSIGNING = "__set__", "store", "announce"


class Motion(Protocol):
    """What animation attaches to an object while it eases or has transitions running."""

    #: Whether the object's transform is being written from arrays, which hold a copy of what it is made from.
    posed: bool

    def invalidate(self) -> None:
        """Called when something has changed that decides how the object's transitions reach the picture."""

    def drives(self, name: str) -> bool: ...

    def intercept(self, prop: Property[Any], value: Any) -> bool:
        """Called with each checked value that the user sets. True means that it must not be stored."""

    def write_back(self, values: dict[str, Any]) -> None:
        """Bring `values` up to date with what is being animated outside it."""


class State:
    """The private side of a `PropertyObject`."""

    __slots__ = ("__weakref__", "dead", "motion", "owner", "signals", "values")

    def __init__(self, owner: Any, values: dict[str, Any], is_plain: bool) -> None:
        """`is_plain` says that `values` holds only plain properties."""
        self.owner, self.dead = owner, False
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

    def set_motion(self, motion: Motion | None) -> None:
        self.motion = motion

    def is_easing(self, name: str) -> bool:
        return self.motion is not None and self.motion.drives(name)

    def poster(self) -> Callable[[Callable[[], object]], None] | None:
        """What hands a call to the object's own thread; None if it may be used from this one."""
        return None

    def is_watched(self, signal_name: str) -> bool:
        """Whether a handler is connected to a signal."""
        return bool(self.signals and self.signals.get(signal_name))

    def watchers_changed(self) -> None:
        """Called when a signal that tells of values gains its first handler, or loses its last."""
        if self.motion is not None:
            self.motion.invalidate()

    def signal(self, name: str) -> Signal[...]:
        if (signals := self.signals) is None:
            signals = self.signals = {}
        elif name in signals:
            return signals[name]
        tells_values = name[:7] == "notify " or name == "allocation_changed"
        signal: Signal[...] = ChangeSignal(self) if tells_values else Signal()
        owner = self.owner
        if name in owner._own_handlers and not self.dead:
            for method in owner._own_handlers[name]:
                signal.connect(getattr(owner, method))
        signals[name] = signal
        return signal

    def emit(self, name: str, *args: Any) -> None:
        if self.signals and name in self.signals:
            self.signals[name].emit(*args)


class WeakOwner:
    """For a `State` with an `_owner` slot. It and its object are then freed without the collector's help."""

    __slots__ = ()

    if not TYPE_CHECKING:

        @property
        def owner(self) -> Any:
            return self._owner()

        @owner.setter
        def owner(self, owner: Any) -> None:
            self._owner = ref(owner)


class ChangeSignal(Signal[...]):
    """Tells of a value's changes. Fast paths skip such signals, so its object must know whether anyone listens."""

    __slots__ = ("_state", "binding")

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = ref(state)
        self.binding: Binding | None = None

    def connect(self, handler: Callable[..., object]) -> Callable[..., object]:
        super().connect(handler)
        if len(self) == 1 and (state := self._state()) is not None:
            state.watchers_changed()
        return handler

    def disconnect(self, handler: Callable[..., object]) -> None:
        super().disconnect(handler)
        if not len(self) and (state := self._state()) is not None:
            state.watchers_changed()


class Property(Described, Generic[T, S]):
    """Declares a property: an attribute that is checked, and can be watched, bound and animated.

    `check(value, name)` returns the value to store, or raises. `affects` says, as `Affects` flags, what an actor must
    do again after a change. `on_change(owner)` runs after a change, and once after construction if a value was given.
    """

    def __init__(
        self,
        check: Check[S, T],
        default: T,
        affects: int = 0,
        *,
        on_change: Callable[[Any], None] | None = None,
        doc: str = "",
    ) -> None:
        self.check: Check[Any, T] = check
        self.default = default
        """The value that the property has until it is set."""
        self.affects, self.on_change = int(affects), on_change
        self._doc, self._is_stock = doc, False

    if not TYPE_CHECKING:  # `Property[T]` leaves `S` out, which `Generic` only allows from Python 3.13 on
        __class_getitem__ = classmethod(GenericAlias)

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self.name = owner, name
        self.signal_name = f"notify {name}"
        self._is_stock = owner.__module__.startswith("clutterpy.")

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

    def __set__(self, instance: PropertyObject, value: Bindable[S]) -> None:
        state = instance._node
        state.check_usable()
        checked = self.check(value, self.name)
        if state.motion is None or not state.motion.intercept(self, checked):
            self.store(state, checked)

    def store(self, state: State, value: T) -> None:
        """Set a checked value at once, whatever is easing."""
        old = state.values.get(self.name, self.default)
        state.values[self.name] = value
        if old is value or old == value:
            return
        if self.on_change is None and not (state.signals and self.signal_name in state.signals):
            state.changed(self)
        else:
            self.announce(state, value)

    def announce(self, state: State, value: T) -> None:
        """Tell all who depend on the property that it has changed to `value`."""
        if self.on_change is not None:
            try:
                self.on_change(state.owner)
            except StaleHandleError:
                if not state.dead:
                    raise
            if state.dead:  # by a handler of something that `on_change` did
                return
        state.changed(self)
        if state.signals:
            state.emit(self.signal_name, value)


class DerivedProperty(Property[T, S]):
    """A property that reads as something other than what is stored."""

    def read(self, instance: Any) -> T:
        raise NotImplementedError

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: PropertyObject, owner: type) -> T: ...
    def __get__(self, instance: PropertyObject | None, owner: type) -> Any:
        return self if instance is None else self.read(instance)


class Accessor(Protocol[T_co, S_contra]):
    """The type of a Python `property` that is made by a call."""

    def __get__(self, instance: object, owner: type) -> T_co: ...

    def __set__(self, instance: object, value: S_contra) -> None: ...


class PropertyObject:
    """An object with `Property` attributes: a keyword constructor, change signals, and no silent typos."""

    __slots__ = ("__weakref__", "_node")
    _node: State
    _state_type: ClassVar[type[State]] = State
    _properties: ClassVar[dict[str, Property[Any]]] = {}
    #: What assigning to each property calls.
    _property_setters: ClassVar[dict[str, Callable[[Any, Any], None]]] = {}
    #: The checks of those properties that a constructor only has to store, and of the plain ones among them.
    _constructor_checks: ClassVar[dict[str, Check[Any, Any]]] = {}
    _plain_checks: ClassVar[dict[str, Check[Any, Any]]] = {}
    #: By signal, the names of the methods that are marked with `handles`, those of base classes first.
    _own_handlers: ClassVar[dict[str, tuple[str, ...]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        shared = shared_names(cls)
        # With one base, what that has gathered stands for all the classes above.
        sources = (cls,) if len(cls.__bases__) == 1 else cls.__mro__[::-1]
        properties, handlers = (dict(cls._properties), dict(cls._own_handlers)) if len(sources) == 1 else ({}, {})
        for source in sources:
            for name, member in vars(source).items():
                if type(member) is SharedName:
                    if isinstance(member.theirs, Property):
                        properties[name] = member.theirs
                    elif hasattr(member.theirs, "__set__"):
                        properties.pop(name, None)
                elif isinstance(member, Property):
                    properties[name] = member
                # Reading would give the class's value, while layout and painting went on using the property's default.
                elif properties.pop(name, None) and source is cls and not hasattr(member, "__get__"):
                    raise UsageError(f"{cls.__name__}.{name} hides a property; pass {name}=... to super().__init__()")
                elif type(member) is FunctionType:
                    for signal in getattr(member, "_handles", ()):
                        handlers[signal] = tuple(dict.fromkeys((*handlers.get(signal, ()), name)))
        cls._properties, cls._own_handlers = properties, handlers
        cls._property_setters = {name: each.__set__ for name, each in (properties | shared).items()}
        checks = cls._constructor_checks = {name: p.check for name, p in properties.items() if not p.on_change}
        cls._plain_checks = {name: checks[name] for name in PLAIN_PROPERTIES.intersection(checks)}

    def __init__(self, **properties: Any) -> None:
        if bound := self._start_with(properties):
            self._bind_all(bound)

    def _start_with(self, values: Any) -> dict[str, Observable[Any]] | None:
        """Check the constructor's keywords, and keep their dict as the object's own. Returns those to bind."""
        plain, checks, is_plain = self._plain_checks, self._constructor_checks, True
        later: tuple[str, ...] = ()
        bound: dict[str, Observable[Any]] | None = None
        for name, value in values.items():
            if type(value) in OBSERVABLE_TYPES and self._would_bind(name, value):
                bound, value = {**(bound or {}), name: value}, peek(value)
            if name in plain:
                values[name] = plain[name](value, name)
                continue
            is_plain = False
            if name in checks:
                values[name] = checks[name](value, name)
            elif name in self._properties:
                values[name] = self._properties[name].check(value, name)
                later += (name,)
            elif getattr(getattr(type(self), name, None), "fset", None):
                later += (name,)
            else:
                raise unknown_property(self, name)
        _set(self, "_node", self._state_type(self, values, is_plain))
        if later:
            self._finish_starting(later, values)
        return bound

    def _would_bind(self, name: str, observable: Observable[Any]) -> bool:
        """Not for a user's property whose check accepts the observable itself: that one holds it."""
        if (prop := self._properties.get(name)) is None or prop._is_stock:
            return prop is not None
        try:
            return not isinstance(prop.check(observable, name), Observable)
        except Exception:
            return True

    def _bind_all(self, bound: dict[str, Observable[Any]]) -> None:
        for name, observable in bound.items():
            self.bind(name, observable)

    def _finish_starting(self, names: tuple[str, ...], values: dict[str, Any]) -> None:
        """Run the `on_change` of these properties, and the setters of those that are Python's own kind."""
        known, given = self._properties, {}
        for name in names:
            if name not in known:
                given[name] = values.pop(name)
        for name in names:
            if name in given:
                setattr(self, name, given[name])
            elif (on_change := known[name].on_change) is not None:
                on_change(self)

    def notify(self, name: str) -> Signal[[Any]]:
        """Return the signal that is emitted with the new value whenever the property `name` changes."""
        return self._change_signal(name)

    def bind(self, name: str, observable: Observable[Any]) -> None:
        """Give a property the observable's value, and from then on keep the two equal, whichever changes."""
        self._node.check_usable()
        signal = self._change_signal(name)
        if not isinstance(observable, Observable):
            raise InvalidValueError(f"expected an Observable, not {observable!r}")
        if signal.binding is not None:
            self._properties[name].check(observable.value, name)
            self.unbind(name)
        signal.binding = Binding(self._node, name, signal, observable)

    def unbind(self, name: str) -> None:
        """End a binding. The property keeps its value."""
        self._node.check_usable()
        signal = self._change_signal(name) if name in self._properties else None
        if signal is None or signal.binding is None:
            raise InvalidValueError(f"{name!r} of {self!r} is not bound")
        signal.binding.release(signal)
        signal.binding = None

    def _change_signal(self, name: str) -> ChangeSignal:
        signal = self._node.signal(find_property(self, name).signal_name)
        assert isinstance(signal, ChangeSignal)
        return signal

    def __copy__(self) -> Self:
        raise UsageError(f"{self!r} cannot be copied, since both would share one state; make another")

    def _changed(self, name: str) -> None:
        """Called after a property of an object that is not an actor has changed."""

    if not TYPE_CHECKING:  # type checkers would take this to allow any attribute

        def __setattr__(self, name: str, value: Any) -> None:
            setter = self._property_setters.get(name)
            if setter is not None:
                try:
                    if type(value) in OBSERVABLE_TYPES and self._would_bind(name, value):
                        shared = shared_name(type(self), name)
                        if shared is None or not shared.is_plain_in(self):
                            return self.bind(name, value)
                    return setter(self, value)
                except AttributeError:
                    if hasattr(self, "_node"):
                        raise
                    if not adopt(self, name, value, _unmade(self, name)):
                        raise _unmade(self, name) from None
                except (InvalidValueError, OSError) as refusal:
                    if not adopt(self, name, value, refusal):
                        raise
                return None
            try:
                return _set(self, name, value)
            except (AttributeError, InvalidValueError) as refusal:
                if adopt(self, name, value, refusal):
                    return None
                if isinstance(refusal, InvalidValueError) or getattr(getattr(type(self), name, None), "fset", None):
                    raise
                raise unknown_property(self, name) from None


_set = object.__setattr__


def with_defaults(keywords: Mapping[str, object], /, **defaults: object) -> dict[str, Any]:
    """A constructor's keywords over its defaults, to pass on to a base class, whose own types know fewer of them."""
    defaults.update(keywords)
    return defaults


def properties_of(thing: PropertyObject | type[PropertyObject]) -> Mapping[str, Property[Any]]:
    """The properties of an object or a class, by name."""
    return thing._properties


def is_only_stored(prop: Property[Any]) -> bool:
    """Whether a property is the toolkit's own, and assigning it does no more than `Property` itself does."""
    kind = type(prop)
    return prop._is_stock and all(getattr(kind, name) is getattr(Property, name) for name in _ASSIGNING)


def find_property(owner: PropertyObject, name: str) -> Property[Any]:
    if name not in owner._properties:
        raise unknown_property(owner, str(name))
    return owner._properties[name]


def unknown_property(owner: PropertyObject, name: str) -> UnknownPropertyError:
    kind = type(owner)
    if hasattr(kind, name):
        return UnknownPropertyError(f"{kind.__name__}.{name} cannot be set")
    settable = [*owner._properties, *(each for each in dir(kind) if getattr(getattr(kind, each), "fset", None))]
    return UnknownPropertyError(f"{kind.__name__} has no property {name!r}{suggestion(name, settable)}")


def _unmade(instance: PropertyObject, name: str) -> UnknownPropertyError:
    return UnknownPropertyError(
        f"{type(instance).__name__}.__init__ must call super().__init__() before it uses {name}"
    )
