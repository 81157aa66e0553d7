"""Timelines, transitions, ClutterAnimator and ClutterState. Each is built after its members are read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion, within

from ..animation import KeyframeTransition, PropertyTransition, StateMachine, Timeline, TransitionGroup
from ..animation.easing import ease
from ..animation.transitions import property_of
from ..core.properties import PropertyObject, properties_of
from . import values
from .members import notes
from .model import BuildContext, Definition, Kind, Member, Sets, Step
from .values import boolean, choice, mode, record, same, seconds, sequence, string

_PAIRS = {"position": ("x", "y"), "size": ("width", "height")}
# Straight pieces to each stretch of a spline.
_SPLINE_PIECES = 16


class _Key(NamedTuple):
    """A property's value in a state. `before` and `after` are delays, as fractions of the transition's duration."""

    value: Any
    mode: str
    before: float
    after: float


Keys = dict[tuple[Any, str], _Key]


def _converted(target: Definition, name: Any, raw: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Yield each property that the member `name` sets, with the `raw` values converted and checked for it."""
    name = string(name).replace("_", "-")
    if name in _PAIRS and name in target.kind.members:
        pairs = [values.fields(*_PAIRS[name])(each) for each in raw]
        for index, part in enumerate(_PAIRS[name]):
            yield from _converted(target, part, [pair[index] for pair in pairs])
        return
    member = target.kind.member(name)
    if not isinstance(member, Sets) or member.name not in properties_of(target.object):
        close = "" if member else suggestion(name[:100], target.kind.names())
        raise InvalidValueError(f"{target} has no property {name!r} that can be animated{close}")
    target.notes.setdefault("animated", set()).add(member.name)
    check = property_of(target.object, member.name).check
    yield member.name, [check(member.convert(each), name) for each in raw]


def _row(value: Any, what: str, *lengths: int) -> list[Any]:
    if not isinstance(value, list) or len(value) not in lengths:
        raise values.expected(what, value)
    return value


def _share(value: Any) -> float:
    return within(values.number(value), "a share of the duration", 0, 1)


def _is_alive(target: Any) -> bool:
    return not getattr(target, "is_destroyed", False)


# Timelines and transitions


def _timing(given: dict[str, Any], duration: float) -> dict[str, Any]:
    markers = {}
    for each in given.get("markers", ()):
        marker = record(each, ("name",), ("time", "progress"))
        time = _share(marker["progress"]) * duration if "progress" in marker else seconds(marker.get("time"))
        markers[string(marker["name"])] = time
    count = given.get("repeat-count", -1 if given.get("loop") else 0)
    return {
        "delay": given.get("delay", 0.0),
        "repeat": math.inf if count == -1 else count,
        "auto_reverse": given.get("auto-reverse", False),
        "backward": given.get("direction", False),
        "hold": given.get("hold", False),
        "markers": markers,
    }


def _timeline(context: BuildContext, definition: Definition) -> Timeline:
    given = definition.notes
    duration = given.get("duration", 1.0)
    return Timeline(duration, given.get("progress-mode", "linear"), owner=context.stage, **_timing(given, duration))


def _transition(context: BuildContext, definition: Definition) -> Timeline | Callable[[Any], Timeline]:
    """Build a transition. Without an `animatable`, return a function that builds it for a given actor."""
    given = definition.notes
    if "animatable" in given:
        context.place = definition, "animatable"
        return _transition_of(context, definition, context.find(given["animatable"], PropertyObject))

    def make(target: PropertyObject) -> Timeline:
        with context.blamed():
            return _transition_of(context, definition, context.definition_of(target))

    return make


def _transition_of(context: BuildContext, definition: Definition, target: Definition, depth: int = 0) -> Timeline:
    given, made = definition.notes, list[Timeline]()
    duration, curve = given.get("duration", 1.0), given.get("progress-mode", "linear")
    timing = _timing(given, duration)
    context.place = definition, None
    if definition.type == "ClutterTransitionGroup":
        for each in given.get("transitions", ()):
            if not isinstance(each, Definition) or each.kind.build is not _transition or depth > 16:
                raise values.expected("transitions, defined in place and at most 16 groups deep", each)
            each.notes.setdefault("duration", duration)
            own = context.find(each.notes["animatable"], PropertyObject) if "animatable" in each.notes else target
            made.append(_transition_of(context, each, own, depth + 1))
        return TransitionGroup(made, **timing)
    if "property-name" not in given or given.keys().isdisjoint(("interval", "keys")):
        raise InvalidValueError("it needs a 'property-name', and an 'interval' or 'keys'")
    if "keys" in given:
        rows = [_row(each, "[progress, mode, value]", 3) for each in given["keys"]]
        for name, stops in _converted(target, given["property-name"], [row[2] for row in rows]):
            keys = [(_share(row[0]), stop, mode(row[1])) for row, stop in zip(rows, stops, strict=True)]
            made.append(KeyframeTransition(target.object, name, keys, duration=duration, **timing))
    else:
        interval = given["interval"]
        if not isinstance(interval, dict) or interval.keys() == {"id"}:
            interval = context.find(interval, dict).members
        ends = record(interval, ("final",), ("initial", "value-type"))
        for name, (*start, end) in _converted(
            target, given["property-name"], [ends[each] for each in ("initial", "final") if each in ends]
        ):
            more = timing | ({"from_": start[0]} if start else {})
            made.append(PropertyTransition(target.object, name, end, duration=duration, mode=curve, **more))
    return made[0] if len(made) == 1 else TransitionGroup(made)


# ClutterAnimator


def _animator(context: BuildContext, definition: Definition) -> Timeline:
    given, duration = definition.notes, definition.notes.get("duration", 2.0)
    if "timeline" in given:
        context.place = definition, "timeline"
        given = context.find(given["timeline"], Timeline).notes
        duration = given.get("duration", 1.0)
    context.place = definition, "properties"
    members = _animator_members(context, definition, duration)
    return TransitionGroup(members, Timeline(duration, owner=context.stage), **_timing(given, duration))


def _animator_members(context: BuildContext, definition: Definition, duration: float) -> list[Timeline]:
    members: list[Timeline] = []
    for each in definition.notes.get("properties", ()):
        entry = record(each, ("object", "name", "keys"), ("ease-in", "interpolation"))
        target = context.find(entry["object"], PropertyObject)
        rows = [_row(row, "[progress, mode, value]", 3) for row in sequence(entry["keys"])]
        rows.sort(key=lambda row: _share(row[0]))
        eases_in = boolean(entry.get("ease-in", False))
        cubic = choice(linear=False, cubic=True)(entry.get("interpolation", "linear"))
        for name, stops in _converted(target, entry["name"], [row[2] for row in rows]) if rows else ():
            # The property is left alone until its first key. With `ease-in`, its value then replaces that key.
            start = rows[0][0] if rows[0][0] < rows[-1][0] else 0.0
            keys = [((row[0] - start) / (1 - start), stop, mode(row[1])) for row, stop in zip(rows, stops, strict=True)]
            if cubic and all(type(stop) is float for stop in stops):
                keys = _spline(keys, eases_in, property_of(target.object, name).check)
            if eases_in and len(keys) > 1:
                del keys[0]
            timing: dict[str, Any] = {"duration": (1 - start) * duration, "delay": start * duration}
            members += [KeyframeTransition(target.object, name, keys, **timing)] if _is_alive(target.object) else []
    return members


def _spline(keys: list[tuple[Any, Any, str]], eases_in: bool, check: Callable[[Any, str], Any]) -> list[Any]:
    """Keys along a Catmull-Rom curve through the given ones. Values that the property refuses are left out."""
    points, result = [keys[0][1], *(key[1] for key in keys), keys[-1][1]], keys[: 1 + eases_in]
    for index, ((begin, *_), last) in list(enumerate(pairwise(keys)))[eases_in:]:
        a, b, c, d = points[index : index + 4]
        for piece in range(1, _SPLINE_PIECES):
            t = ease(last[2], share := piece / _SPLINE_PIECES)
            value = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
            with suppress(InvalidValueError):
                result.append((begin + (last[0] - begin) * share, check(value, ""), "linear"))
        result.append((last[0], c, "linear"))
    return result


# ClutterState


def _state_machine(context: BuildContext, definition: Definition) -> StateMachine:
    context.place = definition, "transitions"
    keys: dict[tuple[str | None, str], Keys] = {}
    entries: dict[tuple[str | None, str], dict[str, Any]] = {}
    for each in definition.notes.get("transitions", ()):
        entry = record(each, ("target",), ("source", "duration", "keys", "animator"))
        pair = None if entry.get("source") is None else string(entry["source"]), string(entry["target"])
        entries.setdefault(pair, {}).update(entry)
        keys.setdefault(pair, {}).update(_state_keys(context, entry.get("keys", [])))

    states: dict[str, Keys] = {name: {} for pair in keys for name in pair if name is not None}
    for (_, target), some in keys.items():
        # A state's values come from its transition with no source, or else from all the transitions into it.
        states[target] |= keys.get((None, target), some)
    usual = definition.notes.get("duration", 1.0)
    machine = StateMachine(duration=usual, mode="linear")
    for name, some in states.items():
        settings: dict[Any, dict[str, Any]] = {}
        for (owner, prop), key in some.items():
            settings.setdefault(owner, {})[prop] = key.value
        machine.add_state(name, settings)
    for (source, target), entry in entries.items():
        length = entry.get("duration", entries.get((None, target), {}).get("duration"))
        duration = usual if length is None else seconds(length)
        animation = partial(_play, states[target] | keys[source, target], duration)
        if "animator" in entry:
            animator = context.find(entry["animator"], TransitionGroup)
            duration = animator.notes.get("duration", 2.0)
            animation = partial(_play_animator, context, animator, duration)
            animation()
        machine.add_transition(source, target, duration=duration, animation=animation)
    if "state" in definition.notes:
        context.place = definition, "state"
        context.later(Step.SIGNALS, machine.jump, definition.notes["state"])
    return machine


def _state_keys(context: BuildContext, rows: Any) -> Keys:
    keys: Keys = {}
    for each in sequence(rows):
        owner, member, curve, value, *delays = _row(
            each, "[object, property, mode, value, pre-delay, post-delay]", 4, 5, 6
        )
        before, after = map(_share, (*delays, 0, 0)[:2])
        target = context.find(owner, PropertyObject)
        for name, (stop,) in _converted(target, member, [value]):
            keys[target.object, name] = _Key(stop, mode(curve), before, after)
    return keys


def _play(keys: Keys, duration: float) -> Timeline:
    members: list[Timeline] = [Timeline(duration)]
    for (target, name), (value, curve, before, after) in keys.items():
        if _is_alive(target):
            length = max(1 - before - after, 0.0) * duration
            members.append(
                PropertyTransition(target, name, value, duration=length, mode=curve, delay=before * duration)
            )
    return TransitionGroup(members)


def _play_animator(context: BuildContext, animator: Definition, duration: float) -> Timeline:
    return TransitionGroup(_animator_members(context, animator, duration), Timeline(duration))


def state_changer(context: BuildContext, entry: dict[str, Any]) -> Callable[..., None]:
    """The handler for a signal that names a `target-state`."""
    if "states" not in entry:
        raise InvalidValueError("a signal with a 'target-state' needs 'states', the id of a ClutterState")
    machine: StateMachine = context.find(entry["states"], StateMachine).object
    name, warps = string(entry["target-state"]), boolean(entry.get("warp", False))
    if name not in machine.states:
        raise InvalidValueError(f"{entry['states']!r} has no state {name!r}{values.hint(name, machine.states)}")

    def change(*arguments: object) -> None:
        (machine.jump if warps else machine.go)(name)

    return change


_TIMELINE: dict[str, Member] = {
    **notes(duration=seconds, delay=seconds, loop=boolean, repeat_count=values.integer, auto_reverse=boolean),
    **notes(direction=choice(forward=False, backward=True), progress_mode=mode, markers=sequence, hold=boolean),
}
_TRANSITION = _TIMELINE | notes(animatable=same, remove_on_complete=boolean)
_PROPERTY = _TRANSITION | notes(property_name=string, interval=same)
_SIGNALS = {name.replace("_", "-"): name for name in ("started", "completed", "new_frame", "marker_reached")}
_SIGNALS["stopped"] = "completed"

KINDS = {
    "ClutterTimeline": Kind(Timeline, _TIMELINE, _SIGNALS, build=_timeline),
    "ClutterPropertyTransition": Kind(PropertyTransition, _PROPERTY, _SIGNALS, build=_transition),
    "ClutterKeyframeTransition": Kind(
        KeyframeTransition, _PROPERTY | notes(keys=sequence), _SIGNALS, build=_transition
    ),
    "ClutterTransitionGroup": Kind(
        TransitionGroup, _TRANSITION | notes(transitions=sequence), _SIGNALS, build=_transition
    ),
    "ClutterInterval": Kind(
        dict, notes(value_type=string, initial=same, final=same), build=lambda context, definition: definition.notes
    ),
    "ClutterAnimator": Kind(
        TransitionGroup, notes(duration=seconds, properties=sequence, timeline=same), _SIGNALS, build=_animator
    ),
    "ClutterState": Kind(
        StateMachine,
        notes(duration=seconds, transitions=sequence, state=string),
        {"completed": "arrived", "notify::state": "changed"},
        build=_state_machine,
    ),
}
