"""Writes a recording as Python. Every text goes through `_Writer.string`, which quotes it and takes passwords out."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...actor import Point
from . import steps
from .passwords import Passwords
from .recorder import MAX_STEPS, Recorder
from .shortening import shortened

#: Seconds: a still press that is held for the first is a long one, and a release within the second of a move flings.
_LONG_PRESS, _FLING = 0.5, 0.05


def identifier(program: Path) -> str:
    return re.sub(r"[^0-9A-Za-z]+", "_", program.stem).strip("_").lower() or "program"


def script_of(recorder: Recorder, program: Path, arguments: Sequence[str], folder: Path) -> str:
    recorder.passwords.finish(recorder.steps)
    writer = _Writer(recorder.passwords)
    body = [line for step in shortened(recorder.steps, recorder.passwords) for line in writer.lines(step)]
    if len(recorder.steps) >= MAX_STEPS:
        body.append(f"# The recording stopped here, at its limit of {MAX_STEPS:,} steps.")
    else:
        body += (line for outcome in recorder.outcomes() for line in writer.lines(outcome))
    try:
        path = Path(os.path.relpath(program, folder))
    except ValueError:  # it is on another drive
        path = program
    call = ", ".join([f"Path(__file__).parent / {_quoted(path.as_posix())}", *map(writer.string, arguments)])
    imports = ["import os"] * bool(writer.variables) + ["from pathlib import Path", ""]
    imports += ["import clutterpy as cp"] * writer.needs_events + ["from clutterpy import testing", ""]
    if writer.variables:
        imports.append("# Passwords are not recorded. Where the real one matters, put it in the environment.")
        imports += [*(f'{name} = os.environ.get("TEST_{name}", "stand-in")' for name in writer.variables.values()), ""]
    head = ['"""Recorded with `clutterpy record`."""', "", *imports, "", f"@testing.with_program({call})"]
    body = body or ["driver.wait(0)"]
    return "\n".join([*head, f"def test_{identifier(program)}(driver):", *(f"    {line}" for line in body), ""])


class _Writer:
    def __init__(self, passwords: Passwords) -> None:
        self._passwords = passwords
        #: For each password, the name that stands for it.
        self.variables: dict[str, str] = {}
        self.needs_events = False
        self._fingers: dict[int, str] = {}

    def string(self, text: str) -> str:
        parts = enumerate(self._passwords.split(text))
        return " + ".join(self._variable(part) if at % 2 else _quoted(part) for at, part in parts if part) or '""'

    def lines(self, step: steps.Step) -> Iterator[str]:
        driver = f"driver.windows[{step.window}]" if step.window else "driver"
        lines = list(self._calls(step, driver))
        if step.pause > 0:
            yield f"driver.wait({math.ceil(round(step.pause * 10, 3)) / 10:g})"
        yield from lines

    def _calls(self, step: steps.Step, driver: str) -> Iterator[str]:
        match step:
            case steps.Stroke():
                yield from self._stroke(step, driver)
            case steps.Move(stroke, point):
                yield (
                    f"{self._finger(stroke)}.move({_point(point)})"
                    if stroke.is_touch
                    else f"{driver}.hover({_point(point)})"
                )
            case steps.Lift(stroke):
                yield (
                    f"{self._finger(stroke)}.lift()"
                    if stroke.is_touch
                    else _call(driver, "pointer_up", *_button(stroke))
                )
            case steps.Hover(place):
                yield _call(driver, "hover", *self._target(place, driver))
            case steps.Scroll(place, dx, dy, modifiers):
                amounts = (f"{name}={_number(value)}" for name, value in (("dx", dx), ("dy", dy)) if value)
                yield _call(driver, "scroll", *self._target(place, driver), *amounts, *_modifiers(modifiers))
            case steps.Key(keys):
                yield _call(driver, "press", *map(_quoted, keys.split(" ")))
            case steps.Typed(text):
                yield _call(driver, "type", self.string(text))
            case steps.Edit():
                yield from self._edit(step, driver)
            case steps.Clipboard(text):
                yield f"{driver}.stage.clipboard = {self.string(text)}"
            case steps.Resize((width, height)):
                yield f"{driver}.stage.width, {driver}.stage.height = {_number(width)}, {_number(height)}"
            case steps.Drop((x, y), paths):
                self.needs_events, files = True, ", ".join(map(self.string, paths))
                yield f"{driver}.stage.dispatch(cp.FileDropEvent({_number(x)}, {_number(y)}, [{files}]))"
            case steps.Close():
                self.needs_events = True
                yield f"{driver}.stage.dispatch(cp.CloseEvent())"
            case steps.Outcome():
                yield from self._outcome(step, driver)

    def _stroke(self, stroke: steps.Stroke, driver: str) -> Iterator[str]:
        target, path = self._target(stroke.place, driver), steps.corners([stroke.place.point, *stroke.path])
        options = [] if stroke.is_touch else [*_button(stroke), *_modifiers(stroke.modifiers)]
        seconds = 0.0 if stroke.ended is None else stroke.ended - stroke.began
        if stroke.is_split or stroke.ended is None or stroke.is_touch or path[2:] or not stroke.path:
            if not (stroke.is_split or stroke.ended is None or stroke.path or seconds >= _LONG_PRESS):
                count = [f"count={stroke.count}"] * (stroke.count > 1)
                yield _call(driver, "tap" if stroke.is_touch else "click", *target, *options, *count)
                return
            down = _call(driver, "touch" if stroke.is_touch else "pointer_down", *target, *options)
            yield f"{self._finger(stroke)} = {down}" if stroke.is_touch else down
            if not stroke.is_split and stroke.ended is not None:
                yield from self._way(stroke, path[1:], seconds)
            return
        (x, y), (end_x, end_y) = path
        if stroke.drop is not None and (name := self._usable(stroke.drop.names)):
            way = f"to={self._name(name, driver)}"
        else:
            way = f"by={_point((end_x - x, end_y - y))}"
        is_flung = stroke.ended - stroke.moved < _FLING
        fling = [f"seconds={_number(max(seconds, 0.05))}", "fling=True"] * is_flung
        yield _call(driver, "drag", *target, way, *fling, *options)

    def _way(self, stroke: steps.Stroke, points: list[Point], seconds: float) -> Iterator[str]:
        moving = max(stroke.moved - stroke.began, 0)
        for point in points:
            yield from self.lines(steps.Move(stroke, point, window=stroke.window, pause=moving / len(points)))
        rest = seconds - moving
        yield from self.lines(steps.Lift(stroke, window=stroke.window, pause=rest * (rest >= _FLING)))

    def _edit(self, edit: steps.Edit, driver: str) -> Iterator[str]:
        is_plain = not edit.after or self._passwords.is_harmless(edit.focus, edit.after)
        value = _quoted(edit.after) if is_plain else self._variable(edit.after)
        if edit.names is not None:
            name = self._usable(edit.names)
            yield f"{self._actor(name, driver)}.text = {value}" if name else "# A password was entered here."
            return
        if edit.before:
            yield _call(driver, "press", '"primary+a"', '"delete"')
        if edit.after:
            yield _call(driver, "type", value)

    def _outcome(self, outcome: steps.Outcome, driver: str) -> Iterator[str]:
        value = outcome.value
        if outcome.actor in self._passwords.fields or self._passwords.are_in(str(value)):
            return
        name = self._usable(outcome.names)
        if name is not None and name.number is None and value not in _texts_in(name):
            test = "is" if isinstance(value, bool) else "=="
            shown = _quoted(value) if isinstance(value, str) else repr(value)
            yield f"assert {self._actor(name, driver)}.{outcome.attribute} {test} {shown}"
        elif outcome.attribute == "text" and isinstance(value, str) and value:
            yield f"assert {driver}.find_all(text={_quoted(value)})"

    def _target(self, place: steps.Place, driver: str) -> list[str]:
        if (name := self._usable(place.names)) is None:
            return [_point(place.point)]
        return [self._name(name, driver), *([] if name.at is None else [f"at={_point(name.at)}"])]

    def _usable(self, names: list[steps.Name]) -> steps.Name | None:
        return next((name for name in names if not any(map(self._passwords.are_in, _texts_in(name)))), None)

    def _name(self, name: steps.Name, driver: str) -> str:
        return _quoted(name.query) if isinstance(name.query, str) else self._actor(name, driver)

    def _actor(self, name: steps.Name, driver: str) -> str:
        query = name.query if isinstance(name.query, dict) else {"id" if name.is_id else "text": name.query}
        words = (_quoted(value) if key == "id" else f"{key}={_quoted(value)}" for key, value in query.items())
        return (
            _call(driver, "find", *words)
            if name.number is None
            else f"{_call(driver, 'find_all', *words)}[{name.number}]"
        )

    def _variable(self, password: str) -> str:
        return self.variables.setdefault(password, f"PASSWORD_{len(self.variables) + 1}".removesuffix("_1"))

    def _finger(self, stroke: steps.Stroke) -> str:
        return self._fingers.setdefault(id(stroke), f"finger_{len(self._fingers) + 1}")


def _texts_in(name: steps.Name) -> list[str]:
    return [name.query] if isinstance(name.query, str) else [text for key, text in name.query.items() if key != "role"]


def _quoted(text: str) -> str:
    """`repr` escapes all that is not printable, line breaks and the controls of direction included."""
    literal = str.__repr__(text)
    return f'"{literal[1:-1]}"' if '"' not in text else literal


def _call(driver: str, method: str, *arguments: str) -> str:
    return f"{driver}.{method}({', '.join(arguments)})"


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _point(point: Point) -> str:
    return f"({_number(point[0])}, {_number(point[1])})"


def _button(stroke: steps.Stroke) -> list[str]:
    return [f"button={_quoted(stroke.button)}"] * (stroke.button != "left")


def _modifiers(held: frozenset[str]) -> list[str]:
    return [f"modifiers=[{', '.join(map(_quoted, sorted(held)))}]"] * bool(held)
