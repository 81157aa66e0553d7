"""Signals: lists of callbacks that an object calls when something happens.

Users' callbacks never raise into the toolkit: `invoke` hands what they raise to `report`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from types import CoroutineType
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

from renderlist import InvalidValueError, UsageError
from renderlist.base.help import Described

P = ParamSpec("P")
Method = TypeVar("Method", bound=Callable[..., object])

_collectors: list[list[BaseException]] = []
#: The last `MemoryError` that was reported. It can strike anywhere, so the frame that it struck is not trusted.
memory_errors: deque[Exception] = deque(maxlen=1)
# asyncio holds its tasks only weakly.
_tasks: set[object] = set()


def report(error: BaseException) -> None:
    """Log an exception that has no caller to go to, with its traceback."""
    if isinstance(error, MemoryError):
        memory_errors.append(error)
    if _collectors:
        _collectors[-1].append(error)
    else:
        import logging

        logging.getLogger("clutterpy").error("%s: %s", type(error).__name__, error, exc_info=error)


@contextmanager
def collect_errors() -> Iterator[list[BaseException]]:
    """Within the block, what handlers raise goes into the list instead of the log. The innermost block gets it."""
    errors: list[BaseException] = []
    _collectors.append(errors)
    try:
        yield errors
    finally:
        _collectors[:] = [other for other in _collectors if other is not errors]


def invoke(callback: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Exception | None:
    """Call a user's callback, and report and return what it raises. An `async def` one becomes a task."""
    try:
        result = callback(*args, **kwargs)
        if type(result) is CoroutineType:
            _start(result)
    except Exception as error:
        report(error)
        return error
    return None


def _start(coroutine: Coroutine[Any, Any, object]) -> None:
    import asyncio

    def finished(task: asyncio.Task[object]) -> None:
        _tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            report(error)

    try:
        task = asyncio.get_running_loop().create_task(coroutine)
    except RuntimeError:
        coroutine.close()
        name = getattr(coroutine, "__qualname__", coroutine)
        raise UsageError(f"the handler {name} is async, so it needs 'await cp.run_async(stage)'") from None
    _tasks.add(task)
    task.add_done_callback(finished)


class Signal(Generic[P]):
    """A list of functions, its handlers, that are called when something happens.

    Handlers run in the order in which they were connected. If one raises, the error is logged and the rest still run.
    """

    __slots__ = ("_handlers",)

    def __init__(self) -> None:
        self._handlers: tuple[Callable[P, object], ...] = ()

    def __len__(self) -> int:
        """Return the number of handlers, so that a signal with none is false."""
        return len(self._handlers)

    def __contains__(self, handler: object) -> bool:
        return handler in self._handlers

    def connect(self, handler: Callable[P, object]) -> Callable[P, object]:
        """Have `handler` called at each emission. It is returned, so this also works as a decorator."""
        if not callable(handler):
            raise InvalidValueError(f"a handler must be callable, not {handler!r}")
        self._handlers += (handler,)
        return handler

    def disconnect(self, handler: Callable[P, object]) -> None:
        """Stop calling `handler`. Raises `InvalidValueError` if it is not connected."""
        if handler not in self._handlers:
            raise InvalidValueError(f"{handler!r} is not connected")
        index = self._handlers.index(handler)
        self._handlers = self._handlers[:index] + self._handlers[index + 1 :]

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        """Call each handler with these arguments."""
        handlers = self._handlers
        for handler in handlers:
            if handlers is self._handlers or handler in self._handlers:
                invoke(handler, *args, **kwargs)


def handlers_of(signal: Signal[...]) -> Iterator[Callable[..., object]]:
    """The handlers for one emission. Those that are disconnected on the way are left out."""
    return (handler for handler in signal._handlers if handler in signal._handlers)


def handles(*signals: str) -> Callable[[Method], Method]:
    """Make a method the first handler of some of its own actor's input signals.

    It is connected when the signal is first used, so a control that is never touched pays nothing for it.
    """

    def mark(method: Method) -> Method:
        vars(method)["_handles"] = signals
        return method

    return mark


class SignalSlot(Described, Generic[P]):
    """Declares a signal in a subclass of an actor, effect or action. Each instance gets a `Signal` of its own."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self.name = owner, name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Signal[P]: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None:
            return self
        try:
            state = instance._node
        except AttributeError:
            kind = type(instance).__name__
            raise UsageError(f"{kind}.__init__ must call super().__init__() before it uses a signal") from None
        return state.signal(self.name)

    def __set__(self, instance: object, value: object) -> None:
        raise InvalidValueError(f"{self.name} is a signal; use {self.name}.connect(handler)")
