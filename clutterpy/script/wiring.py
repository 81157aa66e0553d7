"""The `signals` member: handlers by name, and changes of state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from ..core.signals import Signal, SignalSlot
from . import values
from .document import blame
from .model import BuildContext, Definition, Sets
from .motion import state_changer

#: The handler that most files name to end the program. If the program gives none, it destroys the script's stages.
QUIT = "clutter_main_quit"


@dataclass(frozen=True)
class Wire:
    """A signal that waits for the handler `name`, which gets `extra` after the signal's own arguments."""

    owner: Definition
    signal: Signal[...]
    name: str
    extra: tuple[Any, ...]


def read_signals(context: BuildContext, definition: Definition, value: Any) -> list[Wire]:
    """Connect the signals that change a state, and return those that wait for a handler."""
    wires = []
    for each in values.sequence(value):
        if (
            isinstance(each, dict)
            and "handler" not in each
            and {"states", "target-state", "target_state"} & each.keys()
        ):
            entry = values.record(each, ("name", "target-state"), ("states", "warp"))
            _signal(definition, entry["name"]).connect(state_changer(context, entry))
        else:
            entry = values.record(each, ("name", "handler"), ("object", "after", "swapped"))
            extra = (context.find(entry["object"]).object,) if "object" in entry else ()
            signal = _signal(definition, entry["name"])
            wires.append(Wire(definition, signal, values.string(entry["handler"]), extra))
    return wires


def _signal(definition: Definition, value: Any) -> Signal[...]:
    name, kind = values.string(value).replace("_", "-"), definition.kind
    if name.startswith("notify::") and name not in kind.signals:
        member = kind.member(name := name.removeprefix("notify::"))
        if not isinstance(member, Sets) or not hasattr(definition.object, "notify"):
            raise InvalidValueError(
                f"{definition.type} has no property {name!r} to watch{suggestion(name, kind.names())}"
            )
        return cast("Signal[...]", definition.object.notify(member.name))
    own = {each.replace("_", "-"): each for each in dir(kind.cls) if isinstance(getattr(kind.cls, each), SignalSlot)}
    known = own | dict(kind.signals)
    if name not in known:
        raise InvalidValueError(f"{definition.type} has no signal {name!r}{suggestion(name[:100], known)}")
    if not hasattr(definition.object, known[name]):
        raise InvalidValueError(f"it needs an 'animatable' to have the signal {name!r}")
    return cast("Signal[...]", getattr(definition.object, known[name]))


def connect(file: str, wires: list[Wire], handlers: object, quit: Callable[..., None]) -> None:
    """Connect all the wires, or none."""
    names = [each for each in (handlers if isinstance(handlers, Mapping) else dir(handlers)) if isinstance(each, str)]
    public, found = {name for name in names if not name.startswith("_")}, []
    for wire in wires:
        with blame(file, wire.owner, "signals"):
            if wire.name in public:
                handler = handlers[wire.name] if isinstance(handlers, Mapping) else getattr(handlers, wire.name)
            elif wire.name == QUIT:
                handler = quit
            else:
                raise InvalidValueError(f"no handler {wire.name!r} was given{suggestion(wire.name[:100], public)}")
            if not callable(handler):
                raise InvalidValueError(f"the handler {wire.name!r} is not callable")
            found.append(handler)
    for wire, handler in zip(wires, found, strict=True):
        wire.signal.connect(_with_extra(handler, wire.extra) if wire.extra else handler)


def _with_extra(handler: Callable[..., object], extra: tuple[Any, ...]) -> Callable[..., object]:
    return lambda *arguments: handler(*arguments, *extra)
